module github.com/gombat/gombat/benchmarks/concurrency

go 1.26

require (
	github.com/anishathalye/porcupine v1.3.1
	github.com/hashicorp/golang-lru/v2 v2.0.7
	github.com/gombat/gombat v0.0.0
	golang.org/x/sync v0.21.0
)

require (
	github.com/agext/levenshtein v1.2.3 // indirect
	github.com/aymanbagabas/go-udiff v0.4.2 // indirect
	gopkg.in/yaml.v3 v3.0.1 // indirect
)

replace github.com/gombat/gombat => ../../
