// Package values holds the properties and generators of the manual's page on values.
package values
