package nest

import (
	"scevscript/engine/internal/behaviour"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// A condition is a union of disjoint cases.
type condition struct {
	cases []poly.Facts
	vague bool // the cases are necessary, but not sufficient
}

func when(f poly.Facts) condition { return condition{cases: []poly.Facts{f}} }

func unknownCondition() condition { return condition{cases: []poly.Facts{nil}, vague: true} }

func (c condition) and(d condition) condition {
	if len(c.cases)*len(d.cases) > maxCases {
		return condition{c.cases, true}
	}
	both := condition{vague: c.vague || d.vague}
	for _, f := range c.cases {
		for _, g := range d.cases {
			both.cases = append(both.cases, f.With(g...))
		}
	}
	return both
}

// or joins conditions that exclude each other.
func (c condition) or(d condition) condition {
	if c.vague || d.vague || len(c.cases)+len(d.cases) > maxCases {
		return unknownCondition()
	}
	return condition{cases: append(c.cases[:len(c.cases):len(c.cases)], d.cases...)}
}

// taken returns when the terminator l.at goes to one of its several successors.
func (l *lifter) taken(to ir.Block) condition {
	if test, ifTrue, _ := l.f.CondBr(l.at); test != 0 {
		return l.is(test, to == ifTrue)
	}
	if l.f.Op(l.at) != ir.OpSwitch || len(l.f.Args(l.at)) > maxGuards {
		return unknownCondition()
	}
	// The default is taken unless a case leads elsewhere.
	values, targets := l.f.Cases(l.at)
	isDefault := to == l.f.Targets(l.at)[0]
	var result condition
	if isDefault {
		result = when(nil)
	}
	for i, value := range values {
		if isDefault && targets[i] != to {
			result = result.and(l.relation(ir.NE, l.f.Arg(l.at, 0), value))
		} else if !isDefault && targets[i] == to {
			result = result.or(l.relation(ir.EQ, l.f.Arg(l.at, 0), value))
		}
	}
	return result
}

func (l *lifter) relation(pred ir.Predicate, operands ...ir.Value) condition {
	return l.checked(l.compare(pred, func(i int, signed bool) poly.Poly { return l.value(operands[i], signed) }))
}

// checked makes a condition of what has just been lifted, and forgets any failure.
func (l *lifter) checked(f poly.Facts) condition {
	if l.failed {
		l.failed = false
		return unknownCondition()
	}
	return when(f)
}

// is returns when the i1 test has a value.
func (l *lifter) is(test ir.Value, want bool) condition {
	f := l.f
	if l.current(test) {
		if f.Op(test) == ir.OpICmp {
			if want {
				return l.relation(f.Pred(test), f.Args(test)...)
			}
			return l.relation(f.Pred(test).Inverse(), f.Args(test)...)
		}
		if f.Op(test) == ir.OpXor && l.isBool(f.Arg(test, 1), true) {
			return l.is(f.Arg(test, 0), !want)
		}
		// The second operand of a select may be poison where the first decides, so it is asked only elsewhere.
		if first, second, isAnd := behaviour.Logical(f, test); first != 0 {
			if want != isAnd {
				return l.is(first, want).or(l.is(first, !want).and(l.is(second, want)))
			}
			return l.is(first, want).and(l.is(second, want))
		}
	}
	bit := l.value(test, false)
	if want {
		return l.checked(poly.Facts{poly.Below(poly.Poly{}, bit)})
	}
	return l.checked(poly.Facts{poly.AtLeast(poly.Poly{}, bit)})
}

func (n *Analysis) isBool(v ir.Value, want bool) bool {
	c, ok := n.f.Int(v)
	return ok && c.IsZero() != want
}
