package proof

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

// Decide tries to prove a comparison, and then its inverse.
func (kb *Base) Decide(c Comparison, at Point) Verdict {
	switch {
	case kb.Holds(c, at) || kb.HoldsByInduction(c):
		return True
	case kb.Holds(c.Inverse(), at) || kb.HoldsByInduction(c.Inverse()):
		return False
	}
	return Unknown
}

// IsTrue reports whether an i1 expression is provably true at a point.
func (kb *Base) IsTrue(cond expr.Expr, at Point) bool {
	x := kb.X
	if kind := x.Kind(cond); x.Size(cond) <= MaxSize && (kind == expr.UMin || kind == expr.SeqUMin || kind == expr.UMax) {
		for _, operand := range x.Args(cond) {
			if kb.IsTrue(operand, at) == (kind == expr.UMax) {
				return kind == expr.UMax
			}
		}
		return kind != expr.UMax || kb.stated(kb.AsComparison(cond, true), at) // a guard may test the "or" as a whole
	}
	return kb.Holds(kb.AsComparison(cond, true), at)
}

// Holds reports whether a comparison is provably true at a point.
func (kb *Base) Holds(c Comparison, at Point) bool {
	x := kb.X
	if c.Left == c.Right {
		return c.Pred.HoldsIfEqual()
	}
	c, ok := kb.OnIntegers(c)
	if !ok {
		return false
	}
	c = kb.Narrowed(c)
	if verdict := CompareRanges(c.Pred, kb.RangeAt(c.Left, at), kb.RangeAt(c.Right, at)); verdict != Unknown {
		return verdict == True
	}
	switch {
	case kb.stated(c, at):
		return true
	case x.Bits(c.Left) > 2*MaxBits:
		return false
	case c.Pred.IsEquality():
		return kb.equalityHolds(c, at)
	case kb.ordered(c, at):
		return true
	}
	// A value that is neither above nor equal to another is below it.
	return c.Pred.IsStrict() && kb.stated(Comparison{ir.NE, c.Left, c.Right}, at) && kb.ordered(Comparison{c.Pred.OrEqual(), c.Left, c.Right}, at)
}

func (kb *Base) ordered(c Comparison, at Point) bool {
	p := kb.newProver(at)
	return p.nonNegative(p.slack(c), proofDepth)
}

func (kb *Base) equalityHolds(c Comparison, at Point) bool {
	x := kb.X
	difference := x.Sub(c.Left, c.Right)
	if verdict := CompareRanges(c.Pred, kb.RangeAt(difference, at), kb.RangeOf(x.Int(0, x.Bits(difference)))); verdict != Unknown {
		return verdict == True
	}
	for _, signed := range [2]bool{false, true} {
		below, above := Comparison{LessOrEqual(signed), c.Left, c.Right}, Comparison{LessOrEqual(signed), c.Right, c.Left}
		if c.Pred == ir.EQ && kb.ordered(below, at) && kb.ordered(above, at) ||
			c.Pred == ir.NE && (kb.ordered(below.Inverse(), at) || kb.ordered(above.Inverse(), at)) {
			return true
		}
	}
	return false
}

// stated reports whether one guard says as much as c. For equality it is enough that the differences agree.
func (kb *Base) stated(c Comparison, at Point) bool {
	x := kb.X
	var keyBuffer [4]expr.Expr
	var buffer [nearUsed + firstFacts]factID
	keys := kb.keys(kb.keys(keyBuffer[:0], c.Left), c.Right)
	if !c.Pred.IsEquality() {
		keys = keys[:min(1, len(keys))]
	}
	for _, key := range keys {
		for _, id := range kb.factsAbout(buffer[:0], key, at) {
			for _, known := range [2]Comparison{kb.facts[id].Comparison, kb.facts[id].Swapped()} {
				if known.Pred.Implies(c.Pred) && (known.Left == c.Left && known.Right == c.Right ||
					c.Pred.IsEquality() && x.Bits(known.Left) == x.Bits(c.Left) && x.Sub(known.Left, known.Right) == x.Sub(c.Left, c.Right)) {
					return true
				}
			}
		}
	}
	return false
}

// HoldsByInduction proves a comparison of recurrences for the first iteration and, from the guards on the backedge, for
// each next one.
func (kb *Base) HoldsByInduction(c Comparison) bool {
	x := kb.X
	l := max(x.Loop(c.Left), x.Loop(c.Right))
	if l == flow.NoLoop || kb.G.Latch(l) == 0 {
		return false
	}
	first, next := [2]expr.Expr{c.Left, c.Right}, [2]expr.Expr{c.Left, c.Right}
	for i, side := range first {
		if x.Loop(side) == l {
			first[i], next[i] = x.Start(side), x.PostInc(side)
		} else if !x.DefinedBefore(side, l) {
			return false
		}
	}
	return kb.Holds(Comparison{c.Pred, first[0], first[1]}, kb.Entry(l)) &&
		kb.Holds(Comparison{c.Pred, next[0], next[1]}, OnEdge(kb.G.Latch(l), kb.G.Header(l)))
}

// staysInDomain proves that start + step * k fits for every iteration k of l.
func (kb *Base) staysInDomain(start expr.Expr, step apint.Int, l flow.Loop, signed bool) bool {
	coefficient, small := smallCoefficient(step)
	if !small {
		return false
	}
	p := kb.newProver(kb.Entry(l))
	p.fuel /= 3 // this is asked of many recurrences, and the proofs that succeed are short
	value, domain := p.linearize(start, signed), apint.Domain(kb.X.Bits(start), signed)
	value.addAtom(atom{kb.X.Counter(l, 1), asIteration}, coefficient)
	if coefficient < 0 {
		return p.atLeast(&value, domain.Lo, proofDepth)
	}
	return p.atMost(&value, domain.Hi, proofDepth)
}

// Largest returns an upper bound on the unsigned value of e. A difference such as n - i has no useful range until it is
// shown not to be negative.
func (kb *Base) Largest(e expr.Expr, at Point) apint.Int {
	x, most := kb.X, kb.RangeAt(e, at).U.Hi
	switch kind := x.Kind(e); {
	case x.Size(e) > MaxSize:
	case kind == expr.UDiv:
		most = apint.Min(most, kb.Largest(x.Arg(e, 0), at).Div(apint.Max(kb.RangeAt(x.Arg(e, 1), at).U.Lo, apint.New(1))))
	case kind == expr.Add:
		for _, signed := range [2]bool{true, false} {
			if exact := kb.exactSum(e, signed, at); exact.Hi.Less(most) && exact.Hi.Sign() >= 0 {
				p := kb.newProver(at)
				if sum, ok := p.unwrapped(e, signed, 0); ok && p.nonNegative(sum, proofDepth) {
					most = exact.Hi
				}
			}
		}
	}
	return most
}

// Fits proves that the exact result of an add, sub or mul fits.
func (kb *Base) Fits(op ir.Op, l, r expr.Expr, signed bool, at Point) bool {
	p := kb.newProver(at)
	domain, left, right := apint.Domain(kb.X.Bits(l), signed), p.rangeOf(l).View(signed), p.rangeOf(r).View(signed)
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
