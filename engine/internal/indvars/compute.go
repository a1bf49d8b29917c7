package indvars

import (
	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A price is what computing an expression at some point would add.
type price struct {
	cost    int
	divides bool
}

// price reports false if e cannot be computed before at, or only from a new variable.
func (s *simplifier) price(e expr.Expr, at ir.Value) (price, bool) {
	if s.x.Kind(e) == expr.Constant {
		return price{}, true
	}
	if s.x.Size(e) > maxClosedFormSize {
		return price{}, false
	}
	estimate, ok := s.expander.Estimate(expand.Request{Expr: e, Before: at, Mode: expand.LSR, NoPhis: true})
	return price{estimate.Cost, estimate.Cost > 0 && s.x.Any(e, s.isDivision)}, ok
}

// isDivision reports whether e is a quotient that no shift gives.
func (s *simplifier) isDivision(e expr.Expr) bool {
	if s.x.Kind(e) != expr.UDiv {
		return false
	}
	divisor, constant := s.x.Constant(s.x.Args(e)[1])
	_, power := divisor.Unsigned(s.x.Bits(e)).Log2()
	return !constant || !power
}

func (s *simplifier) isAffordable(e expr.Expr, at ir.Value, budget int) bool {
	p, ok := s.price(e, at)
	return ok && !p.divides && p.cost <= budget
}

// compute returns e as a value of type t that is available before at, or none.
func (s *simplifier) compute(e expr.Expr, at ir.Value, t ir.Type, name string) ir.Value {
	if n, ok := s.x.Constant(e); ok && t.IsInt() {
		return s.f.ConstInt(t, n)
	}
	v := s.expander.Expand(expand.Request{Expr: e, Before: at, Mode: expand.LSR, NoPhis: true, Type: t, Name: name})
	if v != 0 {
		s.dead = append(s.dead, v)
	}
	return v
}

// resizeBefore converts v, which is defined outside l, before l. It takes the value and not its
// expression, so nothing that v is made of is computed again, or anywhere else.
func (s *simplifier) resizeBefore(l flow.Loop, v ir.Value, t ir.Type, signed bool) ir.Value {
	f, name := s.f, s.f.Hint(v, "wide")
	if n, ok := f.Int(v); ok {
		return f.ConstInt(t, n.Wrap(f.Type(v).Bits(), signed))
	}
	if wide := s.compute(s.x.Resize(s.x.Unknown(v), t.Bits(), signed), s.entry(l), t, name); wide != 0 {
		return wide
	}
	return resize(f.Builder(f.Before(s.entry(l))), v, t, signed, name)
}

// isGoing reports whether v is about to be deleted, so that a new use would spoil that.
func (s *simplifier) isGoing(v ir.Value) bool {
	return int(v) < len(s.replaced) && s.replaced[v] || s.state[s.loopOf(v)].toDelete
}
