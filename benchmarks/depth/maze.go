package main

import (
	"image"
	"math/rand/v2"

	"github.com/gombat/gombat/mbt"
)

const mazeSide, exitDistance = 40, 90

var directions = map[string]image.Point{"north": {0, -1}, "east": {1, 0}, "south": {0, 1}, "west": {-1, 0}}

// A cell of the maze knows the one before it on the only way from the entrance, and the length of that way.
type cell struct {
	before   image.Point
	distance int
}

// digMaze joins all cells by a depth-first search that goes on from an older cell at times, which
// makes many side passages. The exit is the last cell that it reaches at exitDistance.
func digMaze() (cells map[image.Point]cell, exit image.Point) {
	random := rand.New(rand.NewPCG(3, 4))
	cells = map[image.Point]cell{{}: {}}
	for open := []image.Point{{}}; len(open) > 0; {
		i := len(open) - 1
		if random.IntN(4) == 0 {
			i = random.IntN(len(open))
		}
		var untouched []image.Point
		for _, name := range []string{"north", "east", "south", "west"} {
			next := open[i].Add(directions[name])
			if _, dug := cells[next]; !dug && next.In(image.Rect(0, 0, mazeSide, mazeSide)) {
				untouched = append(untouched, next)
			}
		}
		if len(untouched) == 0 {
			open = append(open[:i], open[i+1:]...)
			continue
		}
		next := untouched[random.IntN(len(untouched))]
		cells[next] = cell{open[i], cells[open[i]].distance + 1}
		if cells[next].distance == exitDistance {
			exit = next
		}
		open = append(open, next)
	}
	return cells, exit
}

// maze has 1,600 cells, and one exit 90 moves from the entrance. A move into a wall is wasted. The
// coordinates are two variables. The depth is the distance from the entrance, on the way to the exit.
func maze(g *gauge) mbt.Runnable {
	cells, exit := digMaze()
	onTheWay := map[image.Point]bool{}
	for p := exit; p != (image.Point{}); p = cells[p].before {
		onTheWay[p] = true
	}
	m := mbt.New[*image.Point]("maze")
	m.Setup(func(t *mbt.T) *image.Point {
		g.beginTest(t)
		return &image.Point{}
	})
	mbt.Observe(m, "x", func(p *image.Point) int { return p.X })
	mbt.Observe(m, "y", func(p *image.Point) int { return p.Y })
	for _, name := range []string{"north", "east", "south", "west"} {
		move := directions[name]
		m.Transition(name).Do(func(p *image.Point, t *mbt.T) {
			next := p.Add(move)
			if c, inside := cells[next]; inside && (c.before == *p || cells[*p].before == next) {
				*p = next
			}
			if onTheWay[*p] {
				g.reach(cells[*p].distance)
			}
			mbt.Equal(t, "outside", *p == exit, false)
		})
	}
	return m
}
