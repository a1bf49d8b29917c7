package cost

import (
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/poly"
)

// A side is one of the bounds on what a function returns, in one reading of its bits.
type side struct{ upper, signed bool }

// result bounds what a call returns by what is known just before it, as a search returns less than the length that it is given.
func (b *body) result(call ir.Value, upper, signed bool) (poly.Poly, bool) {
	s := b.siteOf(b.f, call)
	if s.symbol == "" || s.callback || len(s.targets) != 1 || b.f.CalledFunc(call) == nil {
		return poly.Poly{}, false
	}
	callee := b.nodes[s.targets[0]]
	if callee == nil || callee.component == b.component {
		return poly.Poly{}, false
	}
	limit := b.returned(callee, side{upper, signed})
	if limit == nil {
		return poly.Poly{}, false
	}
	values, lost := b.arguments(*limit, call)
	return limit.Map(values), len(lost) == 0
}

// returned bounds a function's result by its inputs, or returns nil.
func (a *Analysis) returned(n *node, which side) *poly.Poly {
	limit, known := n.results[which]
	if known {
		return limit
	}
	if b, err := a.open(n); err == nil { // an error that matters comes again with the function's cost
		b.nest.Metered(func() { limit = b.extreme(which) })
	}
	if n.results == nil {
		n.results = map[side]*poly.Poly{}
	}
	n.results[which] = limit
	return limit
}

func (b *body) extreme(which side) (limit *poly.Poly) {
	sign := func(p poly.Poly) poly.Poly {
		if which.upper {
			return p
		}
		return p.Neg()
	}
	for _, block := range b.scev.G.Order() {
		ret := b.f.Terminator(block)
		if b.f.Op(ret) != ir.OpRet || len(b.f.Args(ret)) == 0 {
			continue
		}
		value, ok := b.nest.Lift(b.f.Arg(ret, 0), which.signed, ret)
		if !ok {
			return nil
		}
		most, ok := b.nest.Above(sign(value), nest.Place{From: block})
		if !ok {
			return nil
		} else if limit != nil {
			most = poly.Facts{}.Max(sign(*limit), most)
		}
		most = sign(most)
		limit = &most
	}
	return limit
}
