package expand

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// divide lowers a udiv or a urem.
//
// Where the divisor is 0 or poison the expression has no value, or lies in an arm or a step that is ignored. Any result
// will do then, but dividing would be undefined behaviour. So unless the divisor is safe at the use it is frozen and
// raised to 1. Either way the division stays behind a test that shows its divisor to be non-zero.
func (p *planner) divide(op ir.Op, a, b expr.Expr, at Position) Operand {
	bits := p.x.Bits(a)
	dividend, divisor := p.value(a, at), p.value(b, at)
	if c, ok := p.x.Unsigned(b); ok && !c.IsZero() {
		if shift, isPower := c.Log2(); isPower && op == ir.OpUDiv {
			return p.binary(ir.OpLShr, dividend, p.constant(apint.New(int64(shift)), bits), at)
		}
		return p.binary(op, dividend, divisor, at)
	}
	if p.Why != "" {
		return 0
	}
	nonZero := func(at Position) bool {
		return p.a.Shows(ir.NE, b, p.x.Int(0, bits), p.analysed(at))
	}
	safe := func(at Position) bool {
		return p.dividedBy(divisor, at) || p.exactAndDefined(divisor, at) && nonZero(at)
	}
	s := Step{instruction: instruction{Op: op, Type: ir.Int(bits)}, Args: [3]Operand{dividend, divisor}}
	if s.CanTrap = safe(at); s.CanTrap {
		return p.emitGuarded(&s, at, safe)
	}
	if !p.exactAndDefined(divisor, Position{}) {
		divisor = p.freeze(divisor, at)
	}
	s.Args[1] = p.extreme(ir.UMax, divisor, p.constant(apint.New(1), bits), s.Type, at)
	if !nonZero(at) {
		nonZero = nil
	}
	return p.emitGuarded(&s, at, nonZero)
}

// dividedBy reports whether the program cannot pass a position without dividing by the operand.
func (p *planner) dividedBy(divisor Operand, at Position) bool {
	if divisor < 0 || p.f.NumUses(ir.Value(divisor)) > maxUses {
		return false
	}
	for use := range p.f.Uses(ir.Value(divisor)) {
		if use.Index == 1 && p.f.Op(use.User).IsDivision() && p.certain(use.User, at) {
			return true
		}
	}
	return false
}

// splitRemainder finds k*(a - b*(a udiv b)) among the terms of the sum e. It returns the quotient, k and the other terms.
func (p *planner) splitRemainder(e expr.Expr) (quotient expr.Expr, k apint.Int, rest expr.Expr) {
	x := p.x
	if len(x.Args(e)) > maxWalk {
		return expr.None, k, e
	}
	for _, term := range x.Args(e) {
		if x.Kind(term) != expr.Mul {
			continue
		}
		for _, factor := range x.Args(term) {
			if x.Kind(factor) != expr.UDiv {
				continue
			}
			a, b := x.Arg(factor, 0), x.Arg(factor, 1)
			have, product := x.SplitFactor(term)
			unit, want := x.SplitFactor(x.Mul(factor, b))
			if product != want || unit.IsZero() || !have.Mod(unit).IsZero() {
				continue
			}
			k = have.Div(unit).Neg()
			if rest = x.Sub(x.Sub(e, term), x.Scale(a, k)); p.countTerms(rest)+p.countTerms(a) < p.countTerms(e) {
				return factor, k, rest
			}
		}
	}
	return expr.None, k, e
}

// countTerms counts the terms of a sum that are not constants.
func (p *planner) countTerms(e expr.Expr) int {
	switch {
	case p.x.Kind(e) == expr.Constant:
		return 0
	case p.x.Kind(e) != expr.Add:
		return 1
	case p.x.Kind(p.x.Arg(e, 0)) == expr.Constant:
		return len(p.x.Args(e)) - 1
	}
	return len(p.x.Args(e))
}

// remainder lowers what the UDiv quotient leaves over.
func (p *planner) remainder(quotient expr.Expr, at Position) Operand {
	a, b := p.x.Arg(quotient, 0), p.x.Arg(quotient, 1)
	e := p.x.URem(a, b)
	if o := p.known(e, at); o != 0 {
		return o
	}
	if c, ok := p.x.Unsigned(b); ok {
		if _, isPower := c.Log2(); isPower {
			return p.value(e, at) // a mask
		}
	}
	return p.remember(e, p.divide(ir.OpURem, a, b, at), at)
}
