package scev

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Verdict is the answer to a question that may be undecidable.
type Verdict uint8

// The verdicts.
const (
	Unknown Verdict = iota
	True
	False
)

func verdictOf(holds bool) Verdict {
	if holds {
		return True
	}
	return False
}

// decide tries to prove a comparison, and then its inverse.
func (a *Analysis) decide(c comparison, at point) Verdict {
	switch {
	case a.holds(c, at) || a.holdsByInduction(c):
		return True
	case a.holds(c.inverse(), at) || a.holdsByInduction(c.inverse()):
		return False
	}
	return Unknown
}

// isTrue reports whether an i1 expression is provably true at a point.
func (a *Analysis) isTrue(cond expr.Expr, at point) bool {
	x := a.X
	if kind := x.Kind(cond); x.Size(cond) <= maxSize && (kind == expr.UMin || kind == expr.SeqUMin || kind == expr.UMax) {
		for _, operand := range x.Args(cond) {
			if a.isTrue(operand, at) == (kind == expr.UMax) {
				return kind == expr.UMax
			}
		}
		return kind != expr.UMax || a.stated(a.asComparison(cond, true), at) // a guard may test the "or" as a whole
	}
	return a.holds(a.asComparison(cond, true), at)
}

// holds reports whether a comparison is provably true at a point.
func (a *Analysis) holds(c comparison, at point) bool {
	x := a.X
	if c.left == c.right {
		return c.pred.HoldsIfEqual()
	}
	c, ok := a.onIntegers(c)
	if !ok {
		return false
	}
	c = a.narrowed(c)
	if verdict := compareRanges(c.pred, a.rangeAt(c.left, at), a.rangeAt(c.right, at)); verdict != Unknown {
		return verdict == True
	}
	switch {
	case a.stated(c, at):
		return true
	case x.Bits(c.left) > 2*maxBits:
		return false
	case c.pred.IsEquality():
		return a.equalityHolds(c, at)
	case a.ordered(c, at):
		return true
	}
	// A value that is neither above nor equal to another is below it.
	return c.pred.IsStrict() && a.stated(comparison{ir.NE, c.left, c.right}, at) && a.ordered(comparison{c.pred.OrEqual(), c.left, c.right}, at)
}

func (a *Analysis) ordered(c comparison, at point) bool {
	p := a.newProver(at)
	return p.nonNegative(p.slack(c), proofDepth)
}

func (a *Analysis) equalityHolds(c comparison, at point) bool {
	x := a.X
	difference := x.Sub(c.left, c.right)
	if verdict := compareRanges(c.pred, a.rangeAt(difference, at), a.rangeOf(x.Int(0, x.Bits(difference)))); verdict != Unknown {
		return verdict == True
	}
	for _, signed := range [2]bool{false, true} {
		below, above := comparison{lessOrEqual(signed), c.left, c.right}, comparison{lessOrEqual(signed), c.right, c.left}
		if c.pred == ir.EQ && a.ordered(below, at) && a.ordered(above, at) ||
			c.pred == ir.NE && (a.ordered(below.inverse(), at) || a.ordered(above.inverse(), at)) {
			return true
		}
	}
	return false
}

// stated reports whether one guard says as much as c. For equality it is enough that the differences agree.
func (a *Analysis) stated(c comparison, at point) bool {
	x := a.X
	var keyBuffer [4]expr.Expr
	var buffer [nearUsed + firstFacts]factID
	keys := a.keys(a.keys(keyBuffer[:0], c.left), c.right)
	if !c.pred.IsEquality() {
		keys = keys[:min(1, len(keys))]
	}
	for _, key := range keys {
		for _, id := range a.factsAbout(buffer[:0], key, at) {
			for _, known := range [2]comparison{a.facts[id].comparison, a.facts[id].swapped()} {
				if known.pred.Implies(c.pred) && (known.left == c.left && known.right == c.right ||
					c.pred.IsEquality() && x.Bits(known.left) == x.Bits(c.left) && x.Sub(known.left, known.right) == x.Sub(c.left, c.right)) {
					return true
				}
			}
		}
	}
	return false
}

// holdsByInduction proves a comparison of recurrences for the first iteration and, from the guards on the backedge, for
// each next one.
func (a *Analysis) holdsByInduction(c comparison) bool {
	x := a.X
	l := max(x.Loop(c.left), x.Loop(c.right))
	if l == flow.NoLoop || a.G.Latch(l) == 0 {
		return false
	}
	first, next := [2]expr.Expr{c.left, c.right}, [2]expr.Expr{c.left, c.right}
	for i, side := range first {
		if x.Loop(side) == l {
			first[i], next[i] = x.Start(side), x.PostInc(side)
		} else if !x.DefinedBefore(side, l) {
			return false
		}
	}
	return a.holds(comparison{c.pred, first[0], first[1]}, a.entry(l)) &&
		a.holds(comparison{c.pred, next[0], next[1]}, onEdge(a.G.Latch(l), a.G.Header(l)))
}

// staysInDomain proves that start + step * k fits for every iteration k of l.
func (a *Analysis) staysInDomain(start expr.Expr, step apint.Int, l flow.Loop, signed bool) bool {
	coefficient, small := smallCoefficient(step)
	if !small {
		return false
	}
	p := a.newProver(a.entry(l))
	p.fuel /= 3 // this is asked of many recurrences, and the proofs that succeed are short
	value, domain := p.linearize(start, signed), apint.Domain(a.X.Bits(start), signed)
	value.addAtom(atom{a.X.Counter(l, 1), asIteration}, coefficient)
	if coefficient < 0 {
		return p.atLeast(&value, domain.Lo, proofDepth)
	}
	return p.atMost(&value, domain.Hi, proofDepth)
}

// largest returns an upper bound on the unsigned value of e. A difference such as n - i has no useful range until it is
// shown not to be negative.
func (a *Analysis) largest(e expr.Expr, at point) apint.Int {
	x, most := a.X, a.rangeAt(e, at).U.Hi
	switch kind := x.Kind(e); {
	case x.Size(e) > maxSize:
	case kind == expr.UDiv:
		most = apint.Min(most, a.largest(x.Arg(e, 0), at).Div(apint.Max(a.rangeAt(x.Arg(e, 1), at).U.Lo, apint.New(1))))
	case kind == expr.Add:
		for _, signed := range [2]bool{true, false} {
			if exact := a.exactSum(e, signed, at); exact.Hi.Less(most) && exact.Hi.Sign() >= 0 {
				p := a.newProver(at)
				if sum, ok := p.unwrapped(e, signed, 0); ok && p.nonNegative(sum, proofDepth) {
					most = exact.Hi
				}
			}
		}
	}
	return most
}

// fits proves that the exact result of an add, sub or mul fits.
func (a *Analysis) fits(op ir.Op, l, r expr.Expr, signed bool, at point) bool {
	p := a.newProver(at)
	domain, left, right := apint.Domain(a.X.Bits(l), signed), p.rangeOf(l).View(signed), p.rangeOf(r).View(signed)
	if op == ir.OpMul {
		return left.Mul(right).Within(domain)
	}
	sign := int64(1)
	if op == ir.OpSub {
		sign = -1
	}
	bounds := left.Add(right.Scale(apint.New(sign)))
	if bounds.Within(domain) {
		return true
	}
	exact, second := p.linearize(l, signed), p.linearize(r, signed)
	exact.add(&second, sign)
	return (domain.Has(bounds.Lo) || p.atLeast(&exact, domain.Lo, proofDepth)) && (domain.Has(bounds.Hi) || p.atMost(&exact, domain.Hi, proofDepth))
}
