package source

// Roots returns the folders of this module and of the standard library, as this
// program's stacks spell them, for a reader of those stacks in another process.
func Roots() (module, standard string) { return moduleRoot, standardRoot }
