module github.com/gombat/gombat/benchmarks/concurrency

go 1.26.0

require (
	github.com/Workiva/go-datastructures v1.1.7
	github.com/alitto/pond/v2 v2.7.1
	github.com/alphadose/haxmap v1.4.1
	github.com/anishathalye/porcupine v1.3.1
	github.com/bep/lazycache v0.8.1
	github.com/eapache/go-resiliency v1.7.0
	github.com/hashicorp/golang-lru/v2 v2.0.7
	github.com/jackc/puddle v1.3.0
	github.com/jellydator/ttlcache/v3 v3.4.1
	github.com/jonboulle/clockwork v0.5.0
	github.com/panjf2000/ants/v2 v2.12.1
	github.com/puzpuzpuz/xsync/v3 v3.5.1
	github.com/gombat/gombat v0.0.0
	golang.org/x/sync v0.25.0
	golang.org/x/time v0.16.0
)

require (
	github.com/agext/levenshtein v1.2.3 // indirect
	github.com/aymanbagabas/go-udiff v0.4.2 // indirect
	golang.org/x/exp v0.0.0-20221031165847-c99f073a8326 // indirect
	gopkg.in/yaml.v3 v3.0.1 // indirect
)

replace github.com/gombat/gombat => ../../
