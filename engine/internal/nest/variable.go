package nest

import (
	"iter"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// maxGuardsTried is how many guards may stand in for one variable.
const maxGuardsTried = 3

// byBounds replaces v, which has no formula, by something that bounds it on the right side.
func (t *tracer) byBounds(p poly.Poly, v *poly.Atom, at Place, to goal) []way {
	facts := t.Guards(at)
	factor, rest, linear := p.Linear(v)
	coef, steady := factor.Constant()
	if !linear || !steady || !p.Integral() {
		return t.byRelaxing(p, v, at, to)
	}
	s, upper := SymbolOf(v), coef.Sign() > 0
	if s.Value != 0 && t.f.Op(s.Value) == ir.OpPhi && t.g.IsHeader(t.f.BlockOf(s.Value)) {
		if ways := t.byChanges(p, t.g.LoopOfValue(s.Value), at, to); ways != nil {
			return ways
		}
	}
	tried := 0
	for limit := range t.limitsOf(v, upper, facts) {
		// A bound in terms of later values could lead back here.
		if tried == maxGuardsTried || t.latest(limit, goal{horizon: max(t.order(v)-1, to.horizon)}) != nil && !t.isPart(limit, v) {
			continue
		}
		if ways := t.trace(rest.Add(limit.Scale(coef)), at, to); ways != nil {
			return ways
		}
		tried++
	}
	if limit, ok := facts.Constantly(v.Poly(), upper); ok {
		return t.trace(rest.Add(limit.Scale(coef)), at, to)
	}
	if upper && t.client.peak != nil {
		if peak, ok := t.client.peak(s); ok {
			return t.trace(rest.Add(peak.Scale(coef)), at, to)
		}
	}
	return nil
}

// isPart reports whether a limit on the hoisted instruction v is made of leaves that are read when it is, or earlier.
func (n *Analysis) isPart(limit poly.Poly, v *poly.Atom) bool {
	isHoisted := func(v *poly.Atom) bool { return n.x.Instruction(SymbolOf(v).Leaf) != 0 }
	return isHoisted(v) && n.latest(limit, goal{horizon: n.order(v)}) == nil && !slices.ContainsFunc(limit.AppendVariables(nil), isHoisted)
}

// limitsOf yields upper, or lower, bounds on a variable: from the guards, from its operation, and for
// an iteration number, from the count of its loop.
func (n *Analysis) limitsOf(v *poly.Atom, upper bool, facts poly.Facts) iter.Seq[poly.Poly] {
	return func(yield func(poly.Poly) bool) {
		s := SymbolOf(v)
		if s.Loop != flow.NoLoop && !upper {
			yield(poly.Poly{})
			return
		}
		for _, margin := range facts.Margins() {
			factor, rest, linear := margin.Linear(v)
			if coef, ok := factor.Constant(); linear && ok && coef.Sign() < 0 && upper && !yield(poly.Floor(rest, factor.Neg())) {
				return
			} else if linear && ok && coef.Sign() > 0 && !upper && !yield(poly.Floor(rest, factor).Neg()) {
				return
			}
		}
		if s.Loop != flow.NoLoop {
			for _, limit := range n.limits(s.Loop) {
				if !yield(poly.Positive(limit.count)) {
					return
				}
			}
		} else if s.Value = max(s.Value, n.x.Instruction(s.Leaf)); n.client.Result != nil && n.f.Op(s.Value).IsCall() {
			if limit, ok := n.client.Result(s.Value, upper, s.Signed); ok {
				yield(limit)
			}
		} else if upper && n.f.IsInstr(s.Value) {
			for _, limit := range n.operandLimits(s) {
				if !yield(limit) {
					return
				}
			}
		}
	}
}

// operandLimits returns the upper bounds that an operation with no formula has from its operands.
// Each holds in either reading, since the signed reading of a number is never above its unsigned one.
func (n *Analysis) operandLimits(s Symbol) (limits []poly.Poly) {
	v, facts := s.Value, n.Guards(Place{From: n.f.BlockOf(s.Value)})
	natural := func(i int) (poly.Poly, bool) { // the operand, if both readings agree
		p, ok := n.Lift(n.f.Arg(v, i), true, v)
		return p, ok && facts.NonNegative(p)
	}
	add := func(p poly.Poly, ok bool) {
		if ok {
			limits = append(limits, p)
		}
	}
	switch n.f.Op(v) {
	case ir.OpAnd:
		for i := range 2 {
			add(natural(i))
			add(n.Lift(n.f.Arg(v, i), false, v))
		}
	case ir.OpLShr:
		add(n.Lift(n.f.Arg(v, 0), false, v))
	case ir.OpOr, ir.OpXor:
		p, first := natural(0)
		q, second := natural(1)
		add(p.Add(q), first && second)
	case ir.OpSRem:
		_, dividend := natural(0)
		d, ok := n.Lift(n.f.Arg(v, 1), true, v)
		add(facts.Max(d, d.Neg()).Plus(-1), ok && (s.Signed || dividend))
	case ir.OpSDiv, ir.OpAShr:
		_, dividend := natural(0)
		_, divisor := natural(1)
		p, ok := n.Lift(n.f.Arg(v, 0), true, v)
		if divisor || n.f.Op(v) == ir.OpAShr {
			add(facts.Max(p, poly.Poly{}), ok && (s.Signed || dividend))
		} else {
			add(facts.Max(p, p.Neg()), ok && s.Signed)
		}
	}
	return limits
}

// byRelaxing takes apart a function or a product that involves v.
func (t *tracer) byRelaxing(p poly.Poly, v *poly.Atom, at Place, to goal) []way {
	facts, parts := t.Guards(at), to
	parts.via = 0
	r, ok := facts.Relax(p, v, func(part poly.Poly) (poly.Poly, bool) { return t.greatest(part, at, parts) })
	var ways []way
	switch {
	case !ok:
	case r.Each:
		ways = t.lesser(t.trace(r.Cases[0], at, to), t.trace(r.Cases[1], at, to), at, to)
	default:
		cases := make([]way, len(r.Cases))
		for i, c := range r.Cases {
			cases[i] = way{c, at}
		}
		ways = t.traceAll(cases, to)
		for i, w := range ways {
			ways[i].Poly = poly.Floor(w.Poly, poly.Const(r.Divisor))
		}
	}
	if ways == nil && to.via == 0 {
		if limit, ok := facts.Constantly(p, true); ok {
			return []way{{limit, at}}
		}
	}
	return ways
}

// lesser combines two traces of which each, unless it is nil, is a bound.
func (t *tracer) lesser(a, b []way, at Place, to goal) []way {
	if a == nil {
		return b
	} else if b == nil || to.via != 0 {
		return a
	}
	return []way{{poly.Facts{}.Min(largest(a), largest(b)), at}}
}

// byChanges bounds the part q of p that is made of l's phis, in iteration k.
//
//	header:  q = start, or after a backedge, at most q + rise, or else at most a reset
//
// The rise and the resets do not change in l. By induction, q <= max(start, resets) + k*max(rise, 0).
// Without resets a negative rise counts too. The sums are of exact integers, so nothing wraps.
func (t *tracer) byChanges(p poly.Poly, l flow.Loop, at Place, to goal) []way {
	header := t.g.Header(l)
	rest := p.Map(func(v *poly.Atom) poly.Poly {
		if t.isPhiOf(v, header) {
			return poly.Poly{}
		}
		return v.Poly()
	})
	q := p.Sub(rest)
	rises, resets, ok := t.changes(q, l)
	starts, hasStarts := t.across(q, header, t.entries(l))
	if !ok || !hasStarts {
		return nil
	}
	rise := largest(rises)
	if len(resets) > 0 || rise.Degree() > 0 {
		rise = poly.Facts{}.Max(rise, poly.Poly{})
	}
	rest = rest.Add(rise.Mul(t.iteration(l).Poly()))
	cases := slices.Concat(starts, resets)
	for i := range cases {
		// The guards inside l are what bounds its iteration number.
		if cases[i].Poly = rest.Add(cases[i].Poly); rest.Mentions(t.iteration(l)) || i >= len(starts) {
			cases[i].at = at
		}
	}
	return t.traceAll(cases, to)
}

// entries returns the predecessors of l's header that are outside it.
func (n *Analysis) entries(l flow.Loop) []ir.Block {
	return slices.DeleteFunc(slices.Clone(n.g.Preds(n.g.Header(l))), func(b ir.Block) bool { return n.g.InLoop(l, b) })
}

// changes says what each path round l makes of q: it adds at most one of rises, or leaves it at most one of resets.
func (t *tracer) changes(q poly.Poly, l flow.Loop) (rises, resets []way, ok bool) {
	next, ok := t.across(q, t.g.Header(l), t.g.Latches(l))
	fixed := func(p poly.Poly) bool { return t.latest(p, t.before(l)) == nil }
	var classify func(w way) bool
	classify = func(w way) bool {
		if rise := w.Sub(q); fixed(rise) {
			rises = append(rises, way{Poly: rise})
			return true
		} else if fixed(w.Poly) {
			resets = append(resets, way{Poly: w.Poly})
			return true
		}
		if t.latest(w.Poly, t.atHeader(l)) != nil {
			oldRises, oldResets := rises, resets
			ways := t.trace(w.Poly, w.at, t.atHeader(l))
			if ways != nil && !slices.ContainsFunc(ways, func(w way) bool { return !classify(w) }) {
				return true
			}
			rises, resets = oldRises, oldResets
		}
		facts := t.Guards(w.at)
		rise, small := facts.Constantly(w.Sub(q), true)
		if c, _ := rise.Constant(); !small || c.Sign() > 0 {
			if i := slices.IndexFunc(facts.Margins(), func(m poly.Poly) bool { return fixed(w.Add(m)) }); i >= 0 {
				return classify(way{w.Add(facts.Margins()[i]), w.at})
			} else if limit, ok := facts.Constantly(w.Poly, true); ok {
				return classify(way{limit, w.at})
			}
		}
		return small && classify(way{q.Add(rise), w.at})
	}
	ok = ok && !slices.ContainsFunc(next, func(w way) bool { return !classify(w) })
	return rises, resets, ok
}

// mostOf returns a constant that change(next) never exceeds, where next is what a backedge of l makes of q.
func (t *tracer) mostOf(q poly.Poly, l flow.Loop, change func(next poly.Poly) poly.Poly) (most apint.Int, ok bool) {
	t.meter.Run(traceFuel, func() {
		var next []way
		next, ok = t.across(q, t.g.Header(l), t.g.Latches(l))
		for i := 0; ok && i < len(next); i++ {
			var c apint.Int
			if c, ok = t.excess(change(next[i].Poly), next[i].at, t.atHeader(l)); i == 0 || most.Less(c) {
				most = c
			}
		}
	})
	return most, ok
}
