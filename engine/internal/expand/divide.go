package expand

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// divide lowers a udiv or a urem.
//
// Where the divisor is 0 or poison the expression has no value, or lies in an arm or a step that is ignored. Any result
// will do then, but dividing would be undefined behaviour. So unless the divisor is safe at the use it is made so.
func (p *planner) divide(op ir.Op, a, b expr.Expr, at Position) Operand {
	x, bits := p.x, p.x.Bits(a)
	dividend := p.value(a, at)
	if c, ok := x.Unsigned(b); ok && !c.IsZero() {
		if shift, isPower := c.Log2(); isPower && op == ir.OpUDiv {
			return p.binary(ir.OpLShr, dividend, p.constant(apint.New(int64(shift)), bits), at)
		}
		return p.binary(op, dividend, p.value(b, at), at)
	}
	s := Step{instruction: instruction{Op: op, Type: ir.Int(bits)}, Args: [3]Operand{dividend}}
	if x.Kind(b) == expr.UMax && x.Is(x.Arg(b, 0), 1) && p.known(b, at) == 0 { // counts come raised to 1 already
		return p.divideClamped(&s, x.Rebuild(b, x.Args(b)[1:]), at)
	}
	divisor := p.value(b, at)
	safe := func(at Position) bool {
		return p.dividedBy(divisor, at) || p.exactAndDefined(divisor, b, at) && p.nonZero(b, at)
	}
	if p.Why != "" || !safe(at) {
		return p.divideClamped(&s, b, at)
	}
	s.Args[1], s.CanTrap = divisor, true
	return p.emitGuarded(&s, at, safe)
}

// divideClamped divides by umax(b, 1), freezing b if it may be poison at the use. The division stays behind whatever
// showed that it is not, and also behind a test that shows b to be non-zero.
func (p *planner) divideClamped(s *Step, b expr.Expr, at Position) Operand {
	plain := p.value(b, at)
	if p.Why != "" {
		return 0
	}
	divisor, defined, tested := plain, p.exactAndDefined(plain, b, at), p.nonZero(b, at)
	if defined {
		s.CanTrap = !p.exactAndDefined(plain, b, Position{})
	} else {
		divisor = p.freeze(plain, at)
	}
	s.Args[1] = p.extreme(ir.UMax, divisor, p.constant(apint.New(1), p.x.Bits(b)), s.Type, at)
	canTrap := s.CanTrap
	return p.emitGuarded(s, at, func(at Position) bool {
		return (!canTrap || p.exactAndDefined(plain, b, at)) && (!tested || p.nonZero(b, at))
	})
}

func (p *planner) nonZero(e expr.Expr, at Position) bool {
	return p.a.Shows(ir.NE, e, p.x.Int(0, p.x.Bits(e)), p.analysed(at))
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
