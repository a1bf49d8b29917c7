package paths

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/linear"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev/proof"
)

// entryGuards is how many blocks before the loop are searched for branches.
const entryGuards = 6

// reach assumes the branches that an iteration must pass to get to b. They are taken in the order in which they ran.
func (r *Run) reach(b ir.Block, iteration uint8) {
	g := r.ev.G
	var chain []ir.Block
	for steps := 0; b != g.Header(r.loop) && len(chain) < maxGuards && steps < maxEntries; b, steps = g.Idom(b), steps+1 {
		here := site{reachedSite, iteration, uint32(b)}
		if _, known := r.decided(here); known {
			break
		}
		if r.onlyWayInto(b) != 0 {
			r.decisions, chain = append(r.decisions, decision{site: here}), append(chain, b)
		}
	}
	for _, b := range slices.Backward(chain) {
		r.assumeEdge(r.onlyWayInto(b), b, iteration)
	}
}

// Takes assumes that an iteration takes an edge of one of the loop's own blocks.
func (r *Run) Takes(edge flow.Edge, iteration int) {
	r.reach(edge.From, uint8(iteration))
	r.assumeEdge(edge.From, edge.To, uint8(iteration))
}

func (r *Run) assumeEntry() {
	g := r.ev.G
	for b, steps := g.Header(r.loop), 0; b != 0 && steps < entryGuards; b, steps = g.Idom(b), steps+1 {
		if from := r.onlyWayInto(b); from != 0 {
			r.assumeEdge(from, b, 0)
		}
	}
}

// onlyWayInto returns the block whose branch decides that b is entered, or none.
func (r *Run) onlyWayInto(b ir.Block) (from ir.Block) {
	switch g := r.ev.G; {
	case g.IsHeader(b):
		from = g.Entering(g.LoopOf(b))
	case len(g.Preds(b)) == 1:
		from = g.Preds(b)[0]
	}
	if from == 0 || len(r.ev.G.Succs(from)) < 2 {
		return 0
	}
	return from
}

// assumeEdge assumes what taking an edge shows. Branching on poison is undefined, so what is tested is defined.
func (r *Run) assumeEdge(from, to ir.Block, iteration uint8) {
	f, u := r.ev.F, use{iteration: iteration, defined: true}
	if cond, yes, no := f.CondBr(f.Last(from)); cond != 0 && yes != no {
		r.assume(cond, yes == to, u)
	} else if f.Op(f.Last(from)) == ir.OpSwitch && f.Targets(f.Last(from))[0] != to {
		r.assumeCase(f.Last(from), to, u.as(true))
	}
}

// assumeCase puts the value that a switch tests between the least and the largest case that lead to a block.
func (r *Run) assumeCase(terminator ir.Value, to ir.Block, u use) {
	f := r.ev.F
	tested := f.Arg(terminator, 0)
	if !r.readable(tested) {
		return
	}
	domain := apint.Domain(r.ev.Width(tested), true)
	hull := apint.Interval{Lo: domain.Hi, Hi: domain.Lo}
	cases, targets := f.Cases(terminator)
	for i, target := range targets {
		if c, _ := f.Int(cases[i]); target == to {
			c = c.Signed(r.ev.Width(tested))
			hull.Lo, hull.Hi = apint.Min(hull.Lo, c), apint.Max(hull.Hi, c)
		}
	}
	r.confine(r.read(tested, u), hull)
	if id := f.Intrinsic(tested); (id == ir.SCmp || id == ir.UCmp) && r.readable(f.Arg(tested, 0)) {
		switch less := proof.Less(id == ir.SCmp); {
		case hull.Hi.Sign() < 0:
			r.compare(less, f.Arg(tested, 0), f.Arg(tested, 1), u)
		case hull.Lo.Sign() > 0:
			r.compare(less, f.Arg(tested, 1), f.Arg(tested, 0), u)
		}
	}
}

func (r *Run) confine(f linear.Form, within apint.Interval) {
	r.atLeast(f, linear.Constant(within.Lo))
	r.atLeast(linear.Constant(within.Hi), f)
}

// assume assumes that an i1 has the wanted value.
func (r *Run) assume(cond ir.Value, want bool, u use) {
	r.ev.B.Conjuncts(cond, want, r.loop, func(part ir.Value, want bool) {
		if r.record(part, want, u) {
			r.assumePart(part, want, u)
		}
	})
	r.record(cond, want, u)
}

// record notes a condition's value, and reports whether that is news.
func (r *Run) record(cond ir.Value, want bool, u use) bool {
	d := decision{site: r.siteOf(cond, u), defined: u.defined}
	if want {
		d.taken = 1
	}
	old, known := r.decided(d.site)
	if known && old.taken != d.taken {
		r.impossible = true
	}
	if r.impossible || known && (old.defined || !u.defined) || len(r.decisions) > maxEntries {
		return false
	}
	r.decisions = append(r.decisions, d)
	return true
}

func (r *Run) assumePart(cond ir.Value, want bool, u use) {
	f := r.ev.F
	if c, constant := f.Int(cond); constant {
		r.impossible = c.IsZero() == want
	} else if f.Op(cond) == ir.OpICmp && r.readable(f.Arg(cond, 0)) {
		pred := f.Pred(cond)
		if !want {
			pred = pred.Inverse()
		}
		if r.compare(pred, f.Arg(cond, 0), f.Arg(cond, 1), u); r.addresses && u.defined && !pred.HoldsIfEqual() {
			r.differ(f.Arg(cond, 0), f.Arg(cond, 1), u)
		}
	} else if first, second, isAnd := behaviour.Logical(f, cond); first != 0 && isAnd != want {
		r.offer(choice{kind: disjunction, cases: 2, take: func(i int) {
			if r.assume(first, want == (i == 0), u); i == 1 {
				r.assume(second, want, u)
			}
		}})
	} else if r.isJoin(cond) {
		r.offerJoin(cond, choice{kind: disjunction}, u, func(input ir.Value) { r.assume(input, want, u) })
	}
}

// TellAddressesApart lets later proofs use that two loads which give different numbers have different addresses. That
// costs cases, and seldom helps.
func (r *Run) TellAddressesApart() { r.addresses = true }

// differ assumes that two values are not equal, and so are not loads of one address with no write between them.
func (r *Run) differ(a, b ir.Value, u use) {
	f, g := r.ev.F, r.ev.G
	for _, v := range [2]ir.Value{a, b} {
		if f.Op(v) != ir.OpLoad || !memory.IsPlain(f, v) || g.LoopOfValue(v) != r.loop || !r.readable(f.Arg(v, 0)) {
			return
		}
	}
	if g.BlockOf(a) == g.BlockOf(b) && r.ev.M.LastWrite(a) == r.ev.M.LastWrite(b) {
		r.compare(ir.NE, f.Arg(a, 0), f.Arg(b, 0), u)
	}
}

func (r *Run) compare(pred ir.Predicate, a, b ir.Value, u use) {
	if u.signed = pred.IsSigned(); pred.IsEquality() {
		u.signed = r.prefersSigned(a, u)
	}
	gap := r.read(b, u).Minus(r.read(a, u))
	if pred.IsGreater() {
		gap = gap.Times(-1)
	}
	switch values, ok := r.sys.Interval(gap); {
	case !ok:
	case pred == ir.EQ:
		r.sys.AssumeEqual(gap, linear.Form{})
	case pred == ir.NE && values.Hi.Sign() <= 0:
		r.sys.Assume(gap.Times(-1).Offset(-1))
	case pred == ir.NE && values.Lo.Sign() < 0:
		r.offer(choice{kind: inequality, about: gap, cases: 2, take: func(i int) { r.sys.Assume(gap.Times(int64(1 - 2*i)).Offset(-1)) }})
	case pred == ir.NE, pred.IsStrict():
		r.sys.Assume(gap.Offset(-1))
	default:
		r.sys.Assume(gap)
	}
}

// prefersSigned picks the reading of v that needs the fewest cases. Either would be right.
func (r *Run) prefersSigned(v ir.Value, u use) bool {
	at := r.siteOf(v, u)
	if i := slices.IndexFunc(r.entries, func(e entry) bool { return e.site == at }); i >= 0 {
		return r.entries[i].signed
	}
	return IsSigned(r.ev, v)
}
