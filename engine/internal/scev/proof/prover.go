package proof

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// prover shows that linear forms are not negative. It takes the atom that is defined last and replaces it by a bound in
// terms of others: from its structure, from a guard, or failing those from its range. This is variable elimination done
// depth first, with fixed limits. A prover serves one question, so its fuel never depends on other questions.
type prover struct {
	kb   *Base
	at   Point
	fuel int
	used [proofDepth + 1]factID // the guard applied at each depth, plus one
}

func (kb *Base) newProver(at Point) prover {
	if at.supposed != 0 { // it is one case of many, and those that can be decided are easy
		return prover{kb: kb, at: at, fuel: caseFuel}
	}
	return prover{kb: kb, at: at, fuel: proofFuel}
}

func (p *prover) rangeOf(e expr.Expr) apint.Range { return p.kb.RangeAt(e, p.at) }

// slack returns a form that is not negative exactly when an ordering comparison holds.
func (p *prover) slack(c Comparison) linear {
	if c.Pred.IsGreater() {
		c = c.Swapped()
	}
	high, low := p.linearize(c.Right, c.Pred.IsSigned()), p.linearize(c.Left, c.Pred.IsSigned())
	high.add(&low, -1)
	if c.Pred.IsStrict() {
		high.constant = high.constant.Plus(-1)
	}
	return high
}

func (p *prover) atLeast(value *linear, bound apint.Int, depth int) bool {
	room := linear{constant: bound.Neg()}
	room.add(value, 1)
	return p.nonNegative(room, depth)
}

func (p *prover) atMost(value *linear, bound apint.Int, depth int) bool {
	room := linear{constant: bound}
	room.add(value, -1)
	return p.nonNegative(room, depth)
}

func (p *prover) nonNegative(goal linear, depth int) bool {
	if p.fuel--; p.fuel < 0 || goal.broken {
		return false
	}
	goal.tighten()
	bounds, finite := p.bounds(&goal)
	if finite && (bounds.Lo.Sign() >= 0 || bounds.Hi.Sign() < 0) {
		return bounds.Lo.Sign() >= 0
	}
	last := 0
	for i := range goal.count {
		if p.later(goal.atoms[i], goal.atoms[last]) {
			last = i
		}
	}
	chosen, coefficient := goal.atoms[last], goal.coefficients[last]
	if depth > 0 && (p.byStructure(&goal, chosen, depth-1) || p.byGuards(&goal, chosen, depth-1)) {
		return true
	}
	bounds, finite = p.interval(chosen)
	if !finite && coefficient < 0 {
		return false
	}
	goal.addAtom(chosen, -coefficient)
	goal.constant = goal.constant.Add(bounds.Scale(apint.New(coefficient)).Lo)
	return p.nonNegative(goal, depth)
}

// later orders atoms so that one is eliminated before those that it is made from.
func (p *prover) later(a, b atom) bool {
	x := p.kb.X
	switch {
	case x.Latest(a.e) != x.Latest(b.e):
		return x.Latest(a.e) > x.Latest(b.e)
	case (a.as == asIteration) != (b.as == asIteration):
		return b.as == asIteration
	case x.Size(a.e) != x.Size(b.e):
		return x.Size(a.e) > x.Size(b.e)
	case a.e != b.e:
		return x.Compare(a.e, b.e) > 0
	}
	return a.as > b.as
}

// eliminate cancels an atom of the goal against a form that is known not to be negative, and proves what is left.
func (p *prover) eliminate(goal *linear, chosen atom, known *linear, depth int) bool {
	wanted, offered := goal.coefficientOf(chosen), known.coefficientOf(chosen)
	if wanted*offered <= 0 {
		return false
	}
	// The goal is an integer, so its multiple is not negative as soon as it is above minus the multiplier.
	scale := max(offered, -offered)
	rest := linear{constant: apint.New(scale - 1)}
	rest.add(goal, scale)
	rest.add(known, -max(wanted, -wanted))
	return p.nonNegative(rest, depth)
}

// substitute proves the goal with an atom replaced by a bound on the side that the goal needs.
func (p *prover) substitute(goal *linear, chosen atom, bound linear, depth int) bool {
	rest, coefficient := *goal, goal.coefficientOf(chosen)
	rest.addAtom(chosen, -coefficient)
	rest.add(&bound, coefficient)
	return p.nonNegative(rest, depth)
}

func (p *prover) byGuards(goal *linear, chosen atom, depth int) bool {
	kb := p.kb
	var buffer [nearUsed + firstFacts]factID
	defer func() { p.used[depth] = 0 }()
	for _, id := range kb.factsAbout(buffer[:0], kb.core(chosen.e), p.at) {
		c := kb.facts[id].Comparison
		if p.used[depth] = 0; c.Pred == ir.NE || slices.Contains(p.used[:], id+1) || p.fuel < 0 {
			continue
		}
		p.used[depth] = id + 1
		if c.Pred == ir.EQ {
			c.Pred = LessOrEqual(chosen.as == asSigned)
			if p.byGuard(goal, chosen, c, depth) {
				return true
			}
			c.Pred = c.Pred.Swapped()
		}
		if p.byGuard(goal, chosen, c, depth) {
			return true
		}
	}
	return false
}

func (p *prover) byGuard(goal *linear, chosen atom, guard Comparison, depth int) bool {
	known := p.slack(guard)
	if p.eliminate(goal, chosen, &known, depth) {
		return true
	}
	// The signed reading of a value is never above the unsigned one, so a guard on the other reading may serve.
	other, coefficient := atom{chosen.e, asSigned}, goal.coefficientOf(chosen)
	if chosen.as == asSigned {
		other.as = asUnsigned
	}
	if chosen.as == asIteration || (chosen.as == asUnsigned) != (coefficient > 0) || known.coefficientOf(other) == 0 {
		return false
	}
	converted := *goal
	converted.addAtom(chosen, -coefficient)
	converted.addAtom(other, coefficient)
	return p.eliminate(&converted, other, &known, depth)
}

func (p *prover) byStructure(goal *linear, chosen atom, depth int) bool {
	kb, x, e, signed := p.kb, p.kb.X, chosen.e, chosen.as == asSigned
	needsUpper := goal.coefficientOf(chosen) < 0
	with := func(bound expr.Expr, signed bool) bool {
		return p.substitute(goal, chosen, p.linearize(bound, signed), depth)
	}
	if chosen.as == asIteration {
		most := kb.loops[x.Loop(e)].Max
		return needsUpper && most != expr.None && x.Kind(most) != expr.Constant && with(most, false)
	}
	if x.Size(e) > MaxSize {
		return false
	}
	bothReadings := p.rangeOf(e).NonNegative()
	switch kind := x.Kind(e); {
	case kind.IsMinMax() && (kind.IsSigned() == signed || bothReadings) && kind.IsMax() != needsUpper:
		return slices.ContainsFunc(x.Args(e), func(operand expr.Expr) bool { return with(operand, kind.IsSigned()) })
	case kind.IsMinMax(), kind == expr.Select:
		// It equals one of its operands, under any reading.
		operands := x.Args(e)
		if kind == expr.Select {
			operands = operands[1:]
		} else if bothReadings {
			signed = kind.IsSigned()
		}
		return !slices.ContainsFunc(operands, func(operand expr.Expr) bool { return !with(operand, signed) })
	case kind == expr.UDiv && !signed:
		return p.byQuotient(goal, chosen, depth)
	case kind == expr.Trunc:
		return needsUpper && !signed && with(x.Arg(e, 0), false)
	case kind == expr.SExt:
		return !needsUpper && with(x.Arg(e, 0), true)
	case kind == expr.AddRec && p.byMonotony(goal, chosen, depth):
		return true
	case kind == expr.Add, kind == expr.Mul, kind == expr.AddRec:
		if _, divisor := kb.asRemainder(e); divisor != expr.None && needsUpper && !signed {
			bound := p.linearize(divisor, false)
			if bound.constant = bound.constant.Plus(-1); p.substitute(goal, chosen, bound, depth) {
				return true
			}
		}
		return p.byExactSum(goal, chosen, depth)
	}
	return false
}

// byQuotient uses d*q <= n <= d*q + d - 1 for q = n /u d, or just q <= n if d is no constant.
func (p *prover) byQuotient(goal *linear, chosen atom, depth int) bool {
	x := p.kb.X
	divisor, constant := x.Unsigned(x.Arg(chosen.e, 1))
	d, small := smallCoefficient(divisor)
	if constant = constant && small && d > 0; !constant {
		d = 1
	}
	below := p.linearize(x.Arg(chosen.e, 0), false)
	below.addAtom(chosen, -d)
	above := linear{constant: apint.New(d - 1)}
	above.add(&below, -1)
	return p.eliminate(goal, chosen, &below, depth) || constant && p.eliminate(goal, chosen, &above, depth)
}

// byMonotony bounds a recurrence that moves only one way by its start.
func (p *prover) byMonotony(goal *linear, chosen atom, depth int) bool {
	x, signed := p.kb.X, chosen.as == asSigned
	flags := p.kb.NoWrap(chosen.e)
	rising, falling := flags.Has(NUW), flags.Has(NoUnderflow)
	if signed {
		step := p.kb.RangeAt(x.Step(chosen.e), p.kb.Entry(x.Loop(chosen.e)))
		rising, falling = flags.Has(NSW) && step.NonNegative(), flags.Has(NSW) && step.S.Hi.Sign() <= 0
	}
	if goal.coefficientOf(chosen) > 0 && !rising || goal.coefficientOf(chosen) < 0 && !falling {
		return false
	}
	return p.substitute(goal, chosen, p.linearize(x.Start(chosen.e), signed), depth)
}

// byExactSum bounds a value that may have wrapped by its unwrapped sum. Reducing a sum that is not below the type's range
// cannot raise it, and reducing one that is not above the range cannot lower it.
func (p *prover) byExactSum(goal *linear, chosen atom, depth int) bool {
	signed := chosen.as == asSigned
	bothReadings := p.rangeOf(chosen.e).NonNegative()
	var previous linear
	for _, view := range [2]bool{signed, !signed} {
		sum, ok := p.unwrapped(chosen.e, view, 0)
		if !ok || sum == previous {
			continue
		}
		previous = sum
		bits := p.kb.X.Bits(chosen.e)
		domain := apint.Domain(bits, signed)
		if bothReadings {
			domain = domain.Join(apint.Domain(bits, true))
		}
		needsUpper := goal.coefficientOf(chosen) < 0
		if p.substitute(goal, chosen, sum, depth) &&
			(needsUpper && p.atLeast(&sum, domain.Lo, depth) || !needsUpper && p.atMost(&sum, domain.Hi, depth)) {
			return true
		}
	}
	return false
}
