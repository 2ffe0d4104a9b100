module github.com/gombat/gombat

go 1.26

require (
	github.com/agext/levenshtein v1.2.3
	github.com/aymanbagabas/go-udiff v0.4.2
	github.com/looplab/fsm v1.0.3
	gopkg.in/yaml.v3 v3.0.1
)
