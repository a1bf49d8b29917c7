package proof

import (
	"slices"
	"sort"

	"scevscript/engine/internal/expr"
)

// fact is a comparison that holds at a point and wherever that dominates. Its leaves are defined before the point, so
// they cannot have changed without the point being passed again.
type fact struct {
	Comparison
	since  Point
	place  int32 // of since
	tested bool  // a branch tested it, so its sides are not poison
}

type factID uint32

// covers reports whether a fact may be used at a point. One about a loop that has been left is true of its last iteration
// but is never needed, and ignoring it keeps the ranges of a row of loops from depending on each other.
func (kb *Base) covers(f *fact, at Point) bool {
	if f.since.block == at.block {
		return f.since.position <= at.position && (f.since.to == 0 || f.since.to == at.to)
	}
	return f.since.to == 0 && kb.G.Dominates(f.since.block, at.block) &&
		kb.G.InLoop(max(kb.X.Innermost(f.Left), kb.X.Innermost(f.Right)), at.block)
}

// factsAbout appends the facts that mention key and hold at a point, nearest first.
func (kb *Base) factsAbout(found []factID, key expr.Expr, at Point) []factID {
	if at.supposed != 0 {
		found = kb.supposedAbout(found, key)
	}
	if int(key) >= len(kb.nodes) || kb.nodes[key].about == 0 || at.block == 0 {
		return found
	}
	list := kb.about[kb.nodes[key].about-1]
	end := kb.factsUpTo(list, kb.place(at))
	for i := end - 1; i >= 0; i-- {
		if i < end-nearFacts {
			i = min(i, firstFacts-1)
		}
		if kb.covers(&kb.facts[list[i]], at) {
			found = append(found, list[i])
		}
		if len(found) >= nearUsed {
			i = min(i, firstFacts)
		}
	}
	return found
}

// factsUpTo counts the facts of a list that start at a place or earlier.
func (kb *Base) factsUpTo(list []factID, place int32) int {
	later := func(i int) bool { return kb.facts[list[i]].place > place }
	if len(list) == 0 || !later(len(list)-1) {
		return len(list)
	}
	return sort.Search(len(list), later)
}

// core returns e without its constant term. Facts are filed under cores, so that a guard on n also bounds n - 1.
func (kb *Base) core(e expr.Expr) expr.Expr {
	if kind := kb.X.Kind(e); kind != expr.Add && kind != expr.AddRec {
		return e
	}
	if kb.node(e).core == expr.None {
		core, _ := kb.X.SplitConstant(e)
		kb.node(e).core = core
	}
	return kb.node(e).core
}

// keys appends what a fact about e is filed under: the cores of e and of the parts that a proof may split it into.
func (kb *Base) keys(keys []expr.Expr, e expr.Expr) []expr.Expr {
	x := kb.X
	if e == expr.None || x.Kind(e) == expr.Constant || len(keys) == cap(keys) {
		return keys
	}
	if core := kb.core(e); !slices.Contains(keys, core) {
		keys = append(keys, core)
	}
	switch x.Kind(e) {
	case expr.ZExt, expr.SExt, expr.Trunc:
		return kb.keys(keys, x.Arg(e, 0))
	case expr.AddRec:
		if turns := x.Counter(x.Loop(e), 1); turns != e {
			keys = kb.keys(keys, turns)
		}
		return kb.keys(keys, x.Start(e))
	case expr.Add, expr.Mul:
		for _, rest := range kb.Terms(e) {
			if rest != expr.None && rest != e {
				keys = kb.keys(keys, rest)
			}
		}
	}
	return keys
}

// maxKeys limits what one fact is filed under.
const maxKeys = 12

func (kb *Base) keysOf(buffer *[maxKeys]expr.Expr, c Comparison) []expr.Expr {
	left := kb.keys(buffer[:0:maxKeys/2], c.Left)
	return kb.keys(buffer[:len(left)], c.Right)
}
