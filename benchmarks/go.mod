module github.com/gombat/gombat/benchmarks

go 1.26

require (
	github.com/RoaringBitmap/roaring v0.9.4
	github.com/Workiva/go-datastructures v1.1.7
	github.com/alicebob/miniredis/v2 v2.39.0
	github.com/armon/go-radix v1.0.0
	github.com/bits-and-blooms/bitset v1.22.0
	github.com/cometbft/cometbft v0.37.5
	github.com/emirpasic/gods v1.18.1
	github.com/go-git/go-billy/v5 v5.5.0
	github.com/hashicorp/go-immutable-radix v1.3.0
	github.com/hashicorp/golang-lru/v2 v2.0.5
	github.com/hashicorp/yamux v0.1.2
	github.com/leanovate/gopter v0.2.11
	github.com/gombat/gombat v0.0.0
	github.com/spf13/afero v1.15.0
	go.etcd.io/bbolt v1.5.0
	golang.org/x/time v0.3.0
	pgregory.net/rapid v1.3.0
)

require (
	github.com/agext/levenshtein v1.2.3 // indirect
	github.com/aymanbagabas/go-udiff v0.4.2 // indirect
	github.com/hashicorp/golang-lru v0.5.1 // indirect
	github.com/mschoch/smat v0.2.0 // indirect
	github.com/petermattis/goid v0.0.0-20180202154549-b0b1615b78e5 // indirect
	github.com/sasha-s/go-deadlock v0.3.1 // indirect
	github.com/yuin/gopher-lua v1.1.1 // indirect
	golang.org/x/sys v0.46.0 // indirect
	golang.org/x/text v0.28.0 // indirect
	gopkg.in/yaml.v3 v3.0.1 // indirect
)

replace github.com/gombat/gombat => ../
