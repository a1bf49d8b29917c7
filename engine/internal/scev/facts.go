package scev

import (
	"math"
	"slices"
	"sort"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// point is a place in a block, or on one of the edges that leave it. The zero point is nowhere: no guard holds there.
type point struct {
	block    ir.Block
	position int32 // 0 on arrival, then one more than the position of the next instruction
	to       ir.Block
}

func (a *Analysis) before(v ir.Value) point {
	return point{block: a.G.BlockOf(v), position: int32(a.G.Position(v)) + 1}
}

func (a *Analysis) entry(l flow.Loop) point { return point{block: a.G.Header(l)} }

func atEnd(b ir.Block) point { return point{block: b, position: math.MaxInt32} }

func onEdge(from, to ir.Block) point { return point{from, math.MaxInt32, to} }

// fact is a comparison that holds at a point and wherever that dominates. Its leaves are defined before the point, so
// they cannot have changed without the point being passed again.
type fact struct {
	comparison
	since  point
	tested bool // a branch tested it, so its sides are not poison
}

type factID uint32

// covers reports whether a fact may be used at a point. One about a loop that has been left is true of its last iteration
// but is never needed, and ignoring it keeps the ranges of a row of loops from depending on each other.
func (a *Analysis) covers(f *fact, at point) bool {
	if f.since.block == at.block {
		return f.since.position <= at.position && (f.since.to == 0 || f.since.to == at.to)
	}
	return f.since.to == 0 && a.G.Dominates(f.since.block, at.block) &&
		a.G.InLoop(max(a.X.Innermost(f.left), a.X.Innermost(f.right)), at.block)
}

// factsAbout appends the facts that mention key and hold at a point, nearest first.
func (a *Analysis) factsAbout(found []factID, key expr.Expr, at point) []factID {
	if int(key) >= len(a.nodes) || a.nodes[key].about == 0 || at.block == 0 {
		return found
	}
	list := a.about[a.nodes[key].about-1]
	end := a.factsUpTo(list, at.block)
	for i := end - 1; i >= 0; i-- {
		if i < end-nearFacts {
			i = min(i, firstFacts-1)
		}
		if a.covers(&a.facts[list[i]], at) {
			found = append(found, list[i])
		}
		if len(found) == nearUsed {
			i = min(i, firstFacts)
		}
	}
	return found
}

// factsUpTo counts the facts of a list that start in b or earlier.
func (a *Analysis) factsUpTo(list []factID, b ir.Block) int {
	index := a.G.Index(b)
	later := func(i int) bool { return a.G.Index(a.facts[list[i]].since.block) > index }
	if len(list) == 0 || !later(len(list)-1) {
		return len(list)
	}
	return sort.Search(len(list), later)
}

// core returns e without its constant term. Facts are filed under cores, so that a guard on n also bounds n - 1.
func (a *Analysis) core(e expr.Expr) expr.Expr {
	if kind := a.X.Kind(e); kind != expr.Add && kind != expr.AddRec {
		return e
	}
	if a.node(e).core == expr.None {
		core, _ := a.X.SplitConstant(e)
		a.node(e).core = core
	}
	return a.node(e).core
}

// keys appends what a fact about e is filed under: the cores of e and of the parts that a proof may split it into.
func (a *Analysis) keys(keys []expr.Expr, e expr.Expr) []expr.Expr {
	x := a.X
	if x.Kind(e) == expr.Constant || len(keys) == cap(keys) {
		return keys
	}
	if core := a.core(e); !slices.Contains(keys, core) {
		keys = append(keys, core)
	}
	switch x.Kind(e) {
	case expr.ZExt, expr.SExt, expr.Trunc:
		return a.keys(keys, x.Arg(e, 0))
	case expr.AddRec:
		if turns := x.Counter(x.Loop(e), 1); turns != e {
			keys = a.keys(keys, turns)
		}
		return a.keys(keys, x.Start(e))
	case expr.Add, expr.Mul:
		for _, rest := range a.terms(e) {
			if rest != expr.None && rest != e {
				keys = a.keys(keys, rest)
			}
		}
	}
	return keys
}

// publish records that a comparison holds from a point on.
func (a *Analysis) publish(c comparison, since point) { a.record(c, since, false) }

func (a *Analysis) record(c comparison, since point, tested bool) {
	c, ok := a.onIntegers(c)
	if !ok || a.X.Bits(c.left) > maxBits {
		return
	}
	f := fact{a.narrowed(c), since, tested}
	var buffer [12]expr.Expr
	keys := a.keys(buffer[:0:len(buffer)/2], f.left)
	keys = a.keys(buffer[:len(keys)], f.right)
	for i, key := range keys {
		if a.node(key).about == 0 {
			a.about = append(a.about, nil)
			a.node(key).about = uint32(len(a.about))
		}
		list := &a.about[a.node(key).about-1]
		end := a.factsUpTo(*list, since.block)
		if i == 0 {
			if slices.ContainsFunc((*list)[max(0, end-nearFacts):end], func(id factID) bool { return a.facts[id] == f }) {
				return
			}
			a.facts = append(a.facts, f)
			a.version++
		}
		*list = slices.Insert(*list, end, factID(len(a.facts)-1))
	}
}
