package nest

import (
	"slices"
	"strings"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/poly"
)

const (
	maxDirected = 4  // loops whose directions are told apart
	maxCompared = 64 // instructions of a nest that are compared with each other
)

// Directions returns every way in which two accesses can be ordered when they touch a common byte in one run
// of scope. Each has a character for each loop that holds both, outermost first: '<' if the first's
// iteration is the earlier, '=' or '>'; or beyond maxDirected loops '*', for any of those.
func (n *Analysis) Directions(first, second ir.Value, scope flow.Loop) (vectors []string) {
	if d, known := n.meet(first, second, scope); !d.Never {
		n.meter.Run(questionFuel, func() { vectors = n.refine("", known, d.Loops) })
	}
	return vectors
}

// refine extends a direction by one loop at a time, in each way that what is known leaves possible.
func (n *Analysis) refine(vector string, known poly.Facts, loops []flow.Loop) (vectors []string) {
	if len(loops) == 0 || len(vector) == maxDirected {
		return []string{vector + strings.Repeat("*", len(loops))}
	}
	k := n.iteration(loops[0])
	first, second := k.Poly(), k.Twin().Poly()
	for i, order := range []poly.Facts{{poly.Below(first, second)}, poly.Equal(first, second), {poly.Below(second, first)}} {
		if len(known) == 0 {
			vectors = append(vectors, n.refine(vector+"<=>"[i:i+1], nil, loops[1:])...)
		} else if more := known.With(order...); !more.Impossible() {
			vectors = append(vectors, n.refine(vector+"<=>"[i:i+1], more, loops[1:])...)
		}
	}
	return vectors
}

// A Conflict is two executions, the earlier first, that may have to stay in that order.
type Conflict struct {
	Source, Sink ir.Value
	Direction    string
}

// Conflicts returns one conflict for each direction that is possible in one run of l, sorted by direction.
func (n *Analysis) Conflicts(l flow.Loop) (found []Conflict) {
	acting, seen := n.acting(l), map[string]bool{}
	note := func(first, second ir.Value, vectors []string) {
		for _, vector := range vectors {
			c := oriented(first, second, vector)
			if !seen[c.Direction] && (first != second || strings.Trim(vector, "=") != "") {
				seen[c.Direction], found = true, append(found, c)
			}
		}
	}
	for i, first := range acting {
		if len(acting) > maxCompared { // any direction between two begins one that the deeper has with itself
			note(first, first, n.refine("", nil, n.commonLoops(first, first, l)))
			continue
		}
		for _, second := range acting[i:] {
			note(first, second, n.conflict(first, second, l))
		}
	}
	slices.SortFunc(found, func(a, b Conflict) int { return strings.Compare(a.Direction, b.Direction) })
	return found
}

// acting returns the instructions of l that touch memory, or after which control may not go on.
func (n *Analysis) acting(l flow.Loop) (found []ir.Value) {
	for _, b := range n.g.Blocks(l) {
		for v := range n.f.Instrs(b) {
			if op := n.f.Op(v); n.f.Effects(v).Any(ir.Reads|ir.Writes|ir.MayNotContinue) && (op.IsCall() || !op.IsTerminator()) {
				found = append(found, v)
			}
		}
	}
	return found
}

// conflict returns the directions in which two instructions must keep their order.
func (n *Analysis) conflict(first, second ir.Value, l flow.Loop) []string {
	m, effects := n.scev.M, n.f.Effects(first)|n.f.Effects(second)
	plain := func(v ir.Value) bool {
		return (n.f.Op(v) == ir.OpLoad || n.f.Op(v) == ir.OpStore) && memory.IsPlain(n.f, v)
	}
	misses := func(other, access ir.Value) bool {
		return plain(access) && !m.MayWrite(other, m.Of(access), l) && (n.f.Op(access) == ir.OpLoad || !m.MayRead(other, m.Of(access), l))
	}
	switch {
	case !effects.Any(ir.Writes | ir.MayNotContinue):
		return nil
	case plain(first) && plain(second):
		return n.Directions(first, second, l)
	case !effects.Any(ir.MayNotContinue) && (misses(first, second) || misses(second, first)):
		return nil
	}
	return n.refine("", nil, n.commonLoops(first, second, l))
}

// oriented returns the conflict in which the earlier execution comes first.
func oriented(first, second ir.Value, vector string) Conflict {
	if strings.HasPrefix(strings.TrimLeft(vector, "="), ">") {
		return Conflict{second, first, strings.NewReplacer("<", ">", ">", "<").Replace(vector)}
	}
	return Conflict{first, second, vector}
}
