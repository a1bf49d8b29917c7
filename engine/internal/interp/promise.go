package interp

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// A promise is what attributes or metadata say about a value.
type promise struct {
	ranges          []ir.Interval
	align           uint64
	dereferenceable uint64
	nonNull         bool
	noUndef         bool
}

func promiseOf(attrs *ir.Attrs) promise {
	p := promise{
		align: attrs.Align, dereferenceable: attrs.Dereferenceable,
		nonNull: attrs.Has(ir.NonNull), noUndef: attrs.Has(ir.NoUndef),
	}
	if attrs.Range != nil {
		p.ranges = []ir.Interval{*attrs.Range}
	}
	return p
}

func promiseOfResult(f *ir.Func, v ir.Value) promise {
	p := promiseOf(f.ValueAttrs(v))
	p.ranges, p.noUndef = f.Ranges(v), f.IsNoUndef(v)
	p.nonNull = p.nonNull || f.Metadata(v, "nonnull") != ""
	for operand := range f.Module.Node(f.Metadata(v, "align")).Operands() {
		align, _ := operand.Int()
		p.align = align.Low64()
	}
	return p
}

// keep returns v, or poison where it breaks the promise.
func (m *Machine) keep(p *promise, v Value, t ir.Type) Value {
	if p.ranges != nil && v.parts == nil {
		v = poisonIf(!slices.ContainsFunc(p.ranges, func(r ir.Interval) bool { return inRange(v.Bits, r, t.Bits()) }), v)
	}
	if t.IsPointer() {
		v = poisonIf(p.nonNull && v.Bits.IsZero() || p.align > 1 && v.Bits.Low64()%p.align != 0, v)
		if p.dereferenceable > 0 {
			m.locate(v, p.dereferenceable, 1)
		}
	}
	m.undefinedIf(p.noUndef && v.hasPoison(), "a noundef value is poison")
	return v
}

func inRange(n apint.Int, r ir.Interval, bits int) bool {
	return n.Sub(r.Lo).Unsigned(bits).Less(r.Hi.Sub(r.Lo).Unsigned(bits))
}
