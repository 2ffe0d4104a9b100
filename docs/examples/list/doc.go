// Package list holds the README's model. It fails, so it is behind the build tag demo.
package list
