package smt

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// maxUnroll bounds how many iterations of one loop may match one of its partner.
const maxUnroll = 8

// The two functions, as indices.
const (
	original    = 0
	replacement = 1
)

// An alignment says which iterations of a loop match one iteration of its partner.
type alignment struct {
	peeled  int  // so many come before the first that matches
	unroll  int  // so many make one
	rotated bool // the header's test belongs to the iteration before
}

// A link is two loops that are taken to run in step, or one that has no partner. It is a guess, which the proof checks.
type link struct {
	loops      [2]flow.Loop // NoLoop on the side that lacks one
	inner      []*link
	alignments [][2]alignment // the first is the one in use
}

func (k *link) isPair() bool {
	return k.loops[original] != flow.NoLoop && k.loops[replacement] != flow.NoLoop
}

// A census counts what a loop does, its inner loops included.
type census struct{ loads, stores, events, exits int }

func censusOf(s Subject, l flow.Loop) census {
	c := census{exits: len(s.G.Exits(l))}
	for _, b := range s.G.Blocks(l) {
		for v := range s.F.Instrs(b) {
			switch roleOf(s.F, v) {
			case loads:
				c.loads++
			case stores:
				c.stores++
			case isEvent:
				c.events++
			default:
			}
		}
	}
	return c
}

// linkLoops pairs the loops directly inside two others in order, so that the pairs are as alike as can be. Between two
// pairs, the original's lone loops come first.
func linkLoops(subjects [2]Subject, parents [2]flow.Loop, present [2]bool) []*link {
	var children [2][]flow.Loop
	for side := range subjects {
		if present[side] {
			children[side] = subjects[side].G.Children(parents[side])
		}
	}
	n, m := len(children[original]), len(children[replacement])
	best := make([][]int, n+1) // best[i][j] is the most likeness among the loops from i and from j on
	for i := range best {
		best[i] = make([]int, m+1)
	}
	for i := n - 1; i >= 0; i-- {
		for j := m - 1; j >= 0; j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+likeness(subjects, children[original][i], children[replacement][j]))
		}
	}
	var links []*link
	for i, j := 0, 0; i < n || j < m; {
		k := &link{}
		switch {
		case i < n && best[i][j] == best[i+1][j]:
			k.loops[original], i = children[original][i], i+1
		case i == n || best[i][j] == best[i][j+1]:
			k.loops[replacement], j = children[replacement][j], j+1
		default:
			k.loops, i, j = [2]flow.Loop{children[original][i], children[replacement][j]}, i+1, j+1
		}
		k.inner = linkLoops(subjects, k.loops, [2]bool{k.loops[original] != flow.NoLoop, k.loops[replacement] != flow.NoLoop})
		k.alignments = alignmentsOf(subjects, k)
		links = append(links, k)
	}
	return links
}

func likeness(subjects [2]Subject, old, updated flow.Loop) int {
	before, after := subjects[original], subjects[replacement]
	a, b := censusOf(before, old), censusOf(after, updated)
	header, other := before.G.Header(old), after.G.Header(updated)
	score := 1
	for _, alike := range []bool{
		a.stores == b.stores && a.events == b.events, a.loads == b.loads, a.stores+a.events > 0 && b.stores+b.events > 0,
		before.G.Innermost(old) == after.G.Innermost(updated),
		!before.F.IsBlockNumbered(header) && before.F.BlockName(header) == after.F.BlockName(other),
	} {
		if alike {
			score += 2
		}
	}
	return score
}

// testsFirst reports whether a loop is left from its header, and not from a latch.
func testsFirst(s Subject, l flow.Loop) bool {
	exits := s.G.Exits(l)
	fromLatch := slices.ContainsFunc(exits, func(e flow.Edge) bool { return slices.Contains(s.G.Latches(l), e.From) })
	return len(exits) > 0 && exits[0].From == s.G.Header(l) && s.F.Op(s.F.Terminator(exits[0].From)) == ir.OpBr && !fromLatch
}

// isRepeatable reports whether a header does the same each time that it is run from one state, as rotation needs.
// The choices for a freeze and for the poison in a store are made anew.
func isRepeatable(s Subject, l flow.Loop) bool {
	for v := range s.F.Instrs(s.G.Header(l)) {
		if s.F.Op(v) == ir.OpFreeze || roleOf(s.F, v) == stores {
			return false
		}
	}
	return true
}

// alignmentsOf lists the ways in which two loops may run in step, the likeliest first.
func alignmentsOf(subjects [2]Subject, k *link) [][2]alignment {
	plain := [2]alignment{{unroll: 1}, {unroll: 1}}
	if !k.isPair() {
		return [][2]alignment{plain}
	}
	likely := plain
	for side, s := range subjects {
		other := 1 - side
		mine, theirs := censusOf(s, k.loops[side]), censusOf(subjects[other], k.loops[other])
		likely[side].rotated = testsFirst(s, k.loops[side]) && isRepeatable(s, k.loops[side]) && !testsFirst(subjects[other], k.loops[other])
		work, more := mine.loads+mine.stores+mine.events, theirs.loads+theirs.stores+theirs.events
		if work == 0 {
			work, more = mine.exits, theirs.exits
		}
		if s.G.Innermost(k.loops[side]) && work > 0 && more > work && more%work == 0 && more/work <= maxUnroll {
			likely[side].unroll = more / work
		}
	}
	all := slices.Compact([][2]alignment{likely, plain})
	for peeled := 1; peeled <= 2 && len(k.inner) == 0; peeled++ {
		likely[original].peeled = peeled
		all = append(all, likely)
	}
	return all
}
