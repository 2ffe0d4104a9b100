package source

import (
	"reflect"
	"strings"
)

// Roots returns the folders of this module and of the standard library, as this
// program's stacks spell them, for a reader of those stacks in another process.
func Roots() (module, standard string) { return moduleRoot, standardRoot }

// InEngine reports whether a file, given from the module's root, is part of the engine.
func InEngine(file string) bool {
	return !strings.Contains(file, "_test.go") && (strings.HasPrefix(file, "mbt/") || strings.HasPrefix(file, "internal/"))
}

// PublicPackage is the import path of package mbt.
var PublicPackage = modulePath + "/mbt"

var modulePath, _, _ = strings.Cut(reflect.TypeFor[Pos]().PkgPath(), "/internal/")
