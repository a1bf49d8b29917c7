package verify

import "scevscript/engine/internal/ir"

// A class is a set of types that an operand may have.
type class struct {
	name     string
	kinds    uint16 // by ir.Kind
	ofVector bool   // vectors of those kinds belong too
}

const (
	intKind      = 1 << ir.KindInt
	floatKind    = 1 << ir.KindFloat
	pointerKinds = 1<<ir.KindPointer | 1<<ir.KindTypedPointer
)

// These never change; Go has no constant structs.
var (
	integer     = &class{"an integer", intKind, false}
	pointer     = &class{"a pointer", pointerKinds, false}
	vector      = &class{"a vector", 1 << ir.KindVector, false}
	integers    = &class{"an integer", intKind, true}
	floats      = &class{"a floating-point number", floatKind, true}
	pointers    = &class{"a pointer", pointerKinds, true}
	comparables = &class{"an integer or a pointer", intKind | pointerKinds, true}
)

func (c *checker) inClass(t ir.Type, cl *class) bool {
	if cl.ofVector {
		t = c.types.Scalar(t)
	}
	return cl.kinds>>t.Kind()&1 != 0
}

// needs checks the type of an operand of v against a class.
func (c *checker) needs(v, arg ir.Value, cl *class) bool {
	t := c.f.Type(arg)
	return c.inClass(t, cl) || c.fail(v, "needs %s, but %s has type %s", cl.name, c.describe(arg), c.types.String(t))
}

// hasType checks the exact type of an operand of v.
func (c *checker) hasType(v, arg ir.Value, want ir.Type) bool {
	t := c.f.Type(arg)
	return t == want || c.fail(v, "needs type %s, but %s has type %s", c.types.String(want), c.describe(arg), c.types.String(t))
}

// yields checks the type of v itself.
func (c *checker) yields(v ir.Value, want ir.Type) bool {
	t := c.f.Type(v)
	return t == want || c.fail(v, "has type %s, but its operands make it %s", c.types.String(t), c.types.String(want))
}

// typed checks the types of anything but a phi.
func (c *checker) typed(v ir.Value) bool {
	f := c.f
	switch op, args, t := f.Op(v), f.Args(v), f.Type(v); {
	case op.IsIntBinary():
		return c.needs(v, args[0], integers) && c.hasType(v, args[0], t) && c.hasType(v, args[1], t)
	case op.IsBinary(), op == ir.OpFNeg:
		return c.needs(v, args[0], floats) && c.hasType(v, args[0], t) && c.hasType(v, args[len(args)-1], t)
	case op.IsCast():
		return c.cast(v)
	case op.IsCall():
		return c.call(v)
	case op.IsTerminator():
		return c.terminator(v)
	}
	return c.other(v)
}

func (c *checker) other(v ir.Value) bool {
	f := c.f
	switch args, t := f.Args(v), f.Type(v); f.Op(v) {
	case ir.OpICmp:
		return c.comparison(v, comparables)
	case ir.OpFCmp:
		return c.comparison(v, floats)
	case ir.OpSelect:
		return (f.Type(args[0]) == ir.I1 || c.hasType(v, args[0], c.types.WithScalar(t, ir.I1))) &&
			c.hasType(v, args[1], t) && c.hasType(v, args[2], t)
	case ir.OpFreeze:
		return c.hasType(v, args[0], t)
	case ir.OpGEP:
		return c.gep(v)
	case ir.OpAlloca:
		return c.sized(v, f.SourceType(v)) && (len(args) == 0 || c.needs(v, args[0], integer))
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW:
		return c.access(v)
	case ir.OpCmpXchg:
		return c.access(v) && c.hasType(v, args[2], f.Type(args[1]))
	case ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		return c.needs(v, args[0], vector) && c.lanes(v)
	case ir.OpExtractValue, ir.OpInsertValue:
		return c.member(v)
	case ir.OpLandingPad:
		return c.personality(v) &&
			(len(args) > 0 || f.Flags(v).Has(ir.Cleanup) || c.fail(v, "needs a clause or the keyword cleanup"))
	case ir.OpCatchPad, ir.OpCleanupPad:
		return c.personality(v)
	}
	return true
}

func (c *checker) cast(v ir.Value) bool {
	op, from, to := c.f.Op(v), c.f.Type(c.f.Arg(v, 0)), c.f.Type(v)
	return c.types.CanCast(op, from, to) || op == ir.OpBitCast && from == to && !to.IsAggregate() ||
		c.fail(v, "cannot %s %s to %s", op, c.types.String(from), c.types.String(to))
}

func (c *checker) comparison(v ir.Value, cl *class) bool {
	args := c.f.Args(v)
	t := c.f.Type(args[0])
	return c.needs(v, args[0], cl) && c.hasType(v, args[1], t) && c.yields(v, c.types.WithScalar(t, ir.I1))
}

func (c *checker) personality(v ir.Value) bool {
	return c.f.Global.Personality || c.fail(v, "handles an exception, so its function needs a personality")
}

func (c *checker) terminator(v ir.Value) bool {
	f := c.f
	switch args := f.Args(v); f.Op(v) {
	case ir.OpRet:
		if len(args) > 0 {
			return c.hasType(v, args[0], f.ResultType())
		}
		return f.ResultType() == ir.Void || c.fail(v, "must return a value of type %s", c.types.String(f.ResultType()))
	case ir.OpBr:
		return len(args) == 0 || c.hasType(v, args[0], ir.I1)
	case ir.OpSwitch:
		return c.needs(v, args[0], integer) && c.cases(v)
	case ir.OpIndirectBr:
		return c.needs(v, args[0], pointer)
	case ir.OpResume, ir.OpCatchSwitch:
		return c.personality(v)
	}
	return true
}

func (c *checker) cases(v ir.Value) bool {
	f := c.f
	cases, _ := f.Cases(v)
	seen := make(map[ir.Value]bool, len(cases))
	for _, value := range cases {
		n, isInt := f.Int(value)
		switch {
		case !isInt:
			return c.fail(v, "has the case %s, which is not an integer constant", c.describe(value))
		case seen[value]:
			return c.fail(v, "has the case %s twice", n)
		case !c.hasType(v, value, f.Type(f.Arg(v, 0))):
			return false
		}
		seen[value] = true
	}
	return true
}

func (c *checker) sized(v ir.Value, t ir.Type) bool {
	return t.IsInt() || t.IsPointer() || c.f.Module.Layout.IsSized(t) || t.Kind() == ir.KindTarget ||
		c.fail(v, "needs a type with a size, not %s", c.types.String(t))
}

// pointsTo checks a typed pointer's pointee. An opaque pointer points to anything.
func (c *checker) pointsTo(v, address ir.Value, want ir.Type) bool {
	t := c.types.Scalar(c.f.Type(address))
	return t.Kind() != ir.KindTypedPointer || c.types.Elem(t) == want ||
		c.fail(v, "needs a pointer to %s, but %s has type %s", c.types.String(want), c.describe(address), c.types.String(t))
}

func (c *checker) access(v ir.Value) bool {
	address, t := c.f.Access(v)
	return c.needs(v, address, pointer) && c.sized(v, t) && c.pointsTo(v, address, t)
}

func (c *checker) gep(v ir.Value) bool {
	f, args := c.f, c.f.Args(v)
	source := f.SourceType(v)
	if !c.needs(v, args[0], pointers) || !c.pointsTo(v, args[0], source) || len(args) > 1 && !c.sized(v, source) {
		return false
	}
	for _, index := range args[1:] {
		if !c.needs(v, index, integers) {
			return false
		}
		if t := f.Type(index); t.IsVector() && c.types.WithScalar(f.Type(v), c.types.Elem(t)) != t {
			return c.fail(v, "mixes vectors of different lengths")
		}
	}
	t := f.GEPType(source, args)
	if t == 0 {
		return c.fail(v, "has indices that do not fit %s", c.types.String(source))
	}
	return c.yields(v, t)
}

func (c *checker) lanes(v ir.Value) bool {
	f, args := c.f, c.f.Args(v)
	t := f.Type(args[0])
	switch elem := c.types.Elem(t); f.Op(v) {
	case ir.OpExtractElement:
		return c.needs(v, args[1], integer) && c.yields(v, elem)
	case ir.OpInsertElement:
		return c.hasType(v, args[1], elem) && c.needs(v, args[2], integer) && c.yields(v, t)
	default:
		mask := f.Type(args[2])
		return c.hasType(v, args[1], t) && c.needs(v, args[2], vector) && c.hasType(v, args[2], c.types.WithScalar(mask, ir.I32)) &&
			(f.IsConst(args[2]) || c.fail(v, "needs a constant mask")) && c.yields(v, c.types.WithScalar(mask, elem))
	}
}

func (c *checker) member(v ir.Value) bool {
	f := c.f
	whole := f.Type(f.Arg(v, 0))
	t := whole
	for _, index := range f.Indices(v) {
		if !t.IsAggregate() || c.types.Member(t, uint64(index)) == 0 {
			return c.fail(v, "has indices that do not fit %s", c.types.String(whole))
		}
		t = c.types.Member(t, uint64(index))
	}
	if f.Op(v) == ir.OpExtractValue {
		return c.yields(v, t)
	}
	return c.hasType(v, f.Arg(v, 1), t) && c.yields(v, whole)
}
