// Package base groups the packages that know nothing of models: Go values, call stacks, YAML
// files and text. They import no other group.
package base
