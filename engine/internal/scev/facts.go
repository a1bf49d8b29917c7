package scev

import (
	"math"
	"slices"
	"sort"

	"scevscript/engine/internal/apint"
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

// publishGuards publishes what holds in b because of the one edge that leads there, and because of its assumes.
func (a *Analysis) publishGuards(b ir.Block) {
	info, generation := &a.blocks[a.G.Index(b)], a.loops[a.G.LoopOf(b)].generation
	if info.guarded == generation {
		return
	}
	info.guarded = generation
	if preds := a.G.Preds(b); len(preds) == 1 {
		a.publishEdge(preds[0], b)
	}
	for v := a.F.First(b); v != 0; v = a.F.Next(v) {
		if a.F.Op(v) == ir.OpCall && (a.F.Intrinsic(v) == ir.Assume || a.F.Intrinsic(v) == ir.Guard) &&
			len(a.F.CallArgs(v)) > 0 && a.F.Type(a.F.Arg(v, 0)) == ir.I1 {
			after := a.before(v)
			after.position++
			a.publishCondition(a.F.Arg(v, 0), true, flow.Edge{From: b, To: b}, after)
		}
	}
}

// scopeOf returns the first point of all that an edge dominates.
func (a *Analysis) scopeOf(from, to ir.Block) point {
	if len(a.G.Preds(to)) == 1 || a.G.IsHeader(to) && a.G.Entering(a.G.LoopOf(to)) == from {
		return point{block: to}
	}
	return onEdge(from, to)
}

// publishEdge publishes what taking an edge shows. Branching on poison is undefined, so the tested values equal their
// expressions.
func (a *Analysis) publishEdge(from, to ir.Block) {
	if from == 0 || len(a.G.Succs(from)) < 2 {
		return
	}
	f, edge, since := a.F, flow.Edge{From: from, To: to}, a.scopeOf(from, to)
	if cond, yes, _ := f.CondBr(f.Last(from)); cond != 0 {
		a.publishCondition(cond, yes == to, edge, since)
	} else if f.Op(f.Last(from)) == ir.OpSwitch {
		for _, c := range a.switchConditions(edge, true) {
			a.record(c, since, true)
		}
	}
}

// switchConditions returns comparisons that together say that a switch takes an edge, or that it does not. It gives none
// if that needs an "or", or too many.
func (a *Analysis) switchConditions(edge flow.Edge, taken bool) []comparison {
	terminator := a.F.Last(edge.From)
	cases, targets := a.F.Cases(terminator)
	if len(cases) > maxConjuncts {
		return nil
	}
	viewer := edge
	if !taken {
		viewer.To = edge.From
	}
	tested := a.seenAcross(a.F.Arg(terminator, 0), viewer)
	// The default is on one side of the question; the cases on the other side decide it.
	defaultIsWanted := (a.F.Targets(terminator)[0] == edge.To) == taken
	var conditions []comparison
	for i, value := range cases {
		if wanted := (targets[i] == edge.To) == taken; wanted != defaultIsWanted {
			conditions = append(conditions, comparison{ir.NE, tested, a.value(value)})
		}
	}
	switch {
	case defaultIsWanted:
		return conditions
	case len(conditions) == 1:
		return []comparison{conditions[0].inverse()}
	}
	return nil
}

func (a *Analysis) publishCondition(cond ir.Value, want bool, edge flow.Edge, since point) {
	f := a.F
	a.conjuncts(cond, want, func(part ir.Value, want bool) {
		if f.Op(part) != ir.OpICmp {
			a.record(a.asComparison(a.seenAcross(part, edge), want), since, true)
			return
		}
		c := comparison{f.Pred(part), a.seenAcross(f.Arg(part, 0), edge), a.seenAcross(f.Arg(part, 1), edge)}
		if !want {
			c = c.inverse()
		}
		a.record(c, since, true)
		if f.Flags(part).Has(ir.SameSign) && c.pred.IsUnsigned() {
			a.publish(comparison{c.pred.Signed(), c.left, c.right}, since)
		}
		for _, operand := range f.Args(part) {
			a.publishExactness(operand, edge, since)
		}
	})
}

// publishExactness turns "v is not poison" into a bound on n, where v is n + c with a no-wrap flag.
func (a *Analysis) publishExactness(v ir.Value, edge flow.Edge, since point) {
	f := a.F
	if f.Op(v) != ir.OpAdd || !f.Flags(v).Has(ir.NSW) {
		return
	}
	c, constant := f.Int(f.Arg(v, 1))
	n, bits := a.seenAcross(f.Arg(v, 0), edge), a.bits(v)
	if !constant || a.X.Kind(n) == expr.AddRec {
		return
	}
	if c.Sign() > 0 {
		a.publish(comparison{ir.SLE, n, a.X.Const(apint.MaxSigned(bits).Sub(c), bits)}, since)
	} else {
		a.publish(comparison{ir.SGE, n, a.X.Const(apint.MinSigned(bits).Sub(c), bits)}, since)
	}
}

// assume publishes the conditions of a what-if question for the whole function.
func (a *Analysis) assume(conditions []expr.Expr) {
	x := a.X
	for _, cond := range conditions {
		switch kind := x.Kind(cond); {
		case x.Innermost(cond) != flow.NoLoop:
		case kind == expr.UMin || kind == expr.SeqUMin:
			a.assume(x.Args(cond))
		default:
			a.publish(a.asComparison(cond, true), point{block: a.F.Entry()})
		}
	}
}
