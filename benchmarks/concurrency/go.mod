module github.com/gombat/gombat/benchmarks/concurrency

go 1.26

require github.com/gombat/gombat v0.0.0

require (
	github.com/agext/levenshtein v1.2.3 // indirect
	github.com/aymanbagabas/go-udiff v0.4.2 // indirect
	gopkg.in/yaml.v3 v3.0.1 // indirect
)

replace github.com/gombat/gombat => ../../
