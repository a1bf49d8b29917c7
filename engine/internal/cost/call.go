package cost

import (
	"slices"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/poly"
)

// price bounds the work of a call by what is known just before it.
func (b *body) price(s site, m metric) nest.Work {
	price := nest.Work{Call: s.call}
	delete(b.leads, s.call)
	if m == work {
		op, nested := b.operationOfCall(s)
		if op.routine != nil && !nested {
			price.Bound, b.routines[s.call] = b.priceOfOperation(op), op.name
		}
		if op.routine != nil && !s.callback {
			return price
		}
	}
	var dearest nest.Work
	for _, target := range s.targets {
		one := b.priceOf(target, s, m)
		if dearest.Why == "" && (one.Why != "" || dearest.IsBelow(one)) {
			b.leads[s.call] = target
		}
		if dearest = dearest.Or(one); dearest.Why != "" {
			break
		}
	}
	price = price.Plus(dearest)
	price.Call = s.call
	return price
}

func (b *body) priceOf(target *ir.Func, s site, m metric) nest.Work {
	callee := b.nodes[target]
	switch {
	case (target == b.f || b.inCircle && callee.component == b.component) && s.symbol != "" && !s.callback:
		return nest.Work{Bound: poly.SizeOf(b.recursiveCall().Poly().Plus(1))}
	case callee.component == b.component:
		return nest.Work{Why: MutualRecursion}
	}
	cost := callee.cost.in(m)
	switch {
	case s.callback && m == work && s.routine != nil && cost.Why == "":
		// Each of the routine's steps is one call.
		if bound, ok := b.translated(cost.bound, 0); ok {
			op, _ := b.operationOfCall(s)
			return nest.Work{Bound: bound.Times(b.priceOfOperation(op))}
		}
		return nest.Work{Why: Callback}
	case cost.Why != "" || cost.isFree():
		return nest.Work{Why: cost.Why}
	case s.callback:
		return nest.Work{Why: Callback}
	}
	bound, ok := b.translated(cost.bound, s.call)
	if !ok {
		return nest.Work{Why: nest.VaryingCount}
	}
	return nest.Work{Bound: bound.Merge(b.nest.Guards(b.placeOf(s.call)))}
}

func (b *body) placeOf(v ir.Value) nest.Place { return nest.Place{From: b.f.BlockOf(v)} }

// translated restates a callee's bound by what is known just before a call, or for no call, by what holds of every call.
// A size that depends on an input with no such value can still have a small bound from the callee's ranges.
func (b *body) translated(bound poly.Bound, call ir.Value) (poly.Bound, bool) {
	values, lost := b.arguments(bound.Poly(), call)
	if len(lost) == 0 {
		return bound.Map(values), true
	}
	return bound.Resize(func(size poly.Poly) (poly.Bound, bool) {
		if !size.Mentions(lost...) {
			return poly.SizeOf(size.Map(values)), true
		} else if limit, ok := (poly.Facts{}).Constantly(size, true); ok {
			return poly.SizeOf(limit), true
		}
		for _, v := range lost {
			factor, _, linear := size.Linear(v)
			if slope, steady := factor.Constant(); !linear || !steady || slope.Sign() < 0 || slope.Sign() > 0 && !b.mayPeak(termOf(v)) {
				return poly.Bound{}, false
			}
		}
		return poly.SizeOf(size.Map(func(v *poly.Atom) poly.Poly {
			if slices.ContainsFunc(lost, v.Is) {
				return b.peakOfTerm(termOf(v))
			}
			return values(v)
		})), true
	})
}

// arguments returns what each of a callee's terms in p is just before a call, and the terms for which that is unknown.
func (b *body) arguments(p poly.Poly, call ir.Value) (value func(*poly.Atom) poly.Poly, lost []*poly.Atom) {
	values := map[string]poly.Poly{}
	for _, variable := range p.AppendVariables(nil) {
		t := termOf(variable)
		if value, ok := b.argument(t, call); ok {
			values[t.key] = value
		} else {
			lost = append(lost, variable)
		}
	}
	return func(variable *poly.Atom) poly.Poly { return values[termOf(variable).key] }, lost
}

func (b *body) argument(t *term, call ir.Value) (poly.Poly, bool) {
	if t.kind == peak {
		subject := subject{text: t.subject.text, param: noParam}
		if arg := b.operand(call, t.subject.param); b.subjectOf(t.form, arg, call).text != "" {
			subject = b.subjectOf(t.form, arg, call)
		} else if arg != 0 && t.form == stringOf {
			if length, ok := b.fixedLength(arg); ok {
				return poly.Int(length), true
			}
		}
		return b.peak(t.form, subject), true
	}
	if call == 0 {
		return poly.Poly{}, false
	}
	if t.kind == length {
		return b.lengthBefore(t, call)
	} else if t.kind != parameter {
		return b.readBefore(t, call)
	}
	if arg := b.operand(call, t.param); arg != 0 && b.bitsOf(b.f.Type(arg)) == t.bits {
		return b.nest.Lift(arg, t.signed, call)
	}
	return poly.Poly{}, false
}

// operand returns an argument of a call, or none.
func (b *body) operand(call ir.Value, i int) ir.Value {
	if call == 0 || i < 0 || i >= len(b.f.CallArgs(call)) {
		return 0
	}
	return b.f.CallArgs(call)[i]
}
