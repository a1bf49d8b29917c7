package verify

import (
	"strings"

	"scevscript/engine/internal/ir"
)

func (c *checker) call(v ir.Value) bool {
	f := c.f
	site, args := f.CallSite(v), f.CallArgs(v)
	result, params, variadic := c.types.Signature(site.Type)
	if len(args) < len(params) || len(args) > len(params) && !variadic {
		return c.fail(v, "passes %d arguments to a function that takes %d", len(args), len(params))
	}
	for i, t := range params {
		if !c.hasType(v, args[i], t) {
			return false
		}
	}
	callee := f.Callee(v)
	callable := f.Op(callee) == ir.OpInlineAsm || c.needs(v, callee, pointer) && c.pointsTo(v, callee, site.Type)
	return callable && c.yields(v, result) && (f.Intrinsic(v) == ir.NotIntrinsic || c.intrinsic(v))
}

// intrinsicShape spells the result and the parameters of the intrinsics whose
// operands the engine reads, or returns "". A final * allows further operands.
//
//	I  integers, the same type each time    i  any integers    b  i1
//	F  floats, the same type each time      p  pointers        v  void
//	O  a struct of I and its overflow bit   .  anything
func intrinsicShape(id ir.Intrinsic) string {
	switch id {
	case ir.SMax, ir.SMin, ir.UMax, ir.UMin, ir.SAddSat, ir.UAddSat, ir.SSubSat, ir.USubSat, ir.SShlSat, ir.UShlSat,
		ir.LoopDecrementReg:
		return "III"
	case ir.Abs, ir.Ctlz, ir.Cttz:
		return "IIb"
	case ir.Ctpop, ir.BSwap, ir.BitReverse:
		return "II"
	case ir.Expect:
		return "III*"
	case ir.SCmp, ir.UCmp:
		return "iII"
	case ir.FShl, ir.FShr:
		return "IIII"
	case ir.SAddWithOverflow, ir.UAddWithOverflow, ir.SSubWithOverflow, ir.USubWithOverflow, ir.SMulWithOverflow,
		ir.UMulWithOverflow:
		return "OII"
	case ir.VScale:
		return "i"
	case ir.FAbs, ir.Sqrt:
		return "FF"
	case ir.FMA, ir.FMulAdd:
		return "FFFF"
	case ir.Assume:
		return "vb"
	case ir.Guard:
		return "vb*"
	case ir.PtrMask:
		return "ppi"
	case ir.ThreadLocalAddress:
		return "pp"
	case ir.Prefetch:
		return "vp*"
	case ir.MemCpy, ir.MemMove:
		return "vppi*"
	case ir.MemSet:
		return "vp.i*"
	case ir.LifetimeStart, ir.LifetimeEnd:
		return "v.*"
	}
	return ""
}

func (c *checker) intrinsic(v ir.Value) bool {
	f, args := c.f, c.f.CallArgs(v)
	shape, open := strings.CutSuffix(intrinsicShape(f.Intrinsic(v)), "*")
	if shape == "" {
		return true
	}
	fits := len(args) == len(shape)-1 || open && len(args) >= len(shape)
	var common ir.Type
	if fits && len(args) > 0 {
		common = f.Type(args[0])
	}
	fits = fits && c.fitsLetter(shape[0], f.Type(v), common)
	for i := 1; fits && i < len(shape); i++ {
		fits = c.fitsLetter(shape[i], f.Type(args[i-1]), common)
	}
	return fits || c.fail(v, "calls %s with the wrong signature", c.describe(f.Callee(v)))
}

func (c *checker) fitsLetter(letter byte, t, common ir.Type) bool {
	switch letter {
	case 'I':
		return t == common && c.inClass(t, integers)
	case 'F':
		return t == common && c.inClass(t, floats)
	case 'O':
		return t.Kind() == ir.KindStruct && c.types.Len(t) == 2 &&
			c.types.Member(t, 0) == common && c.types.Member(t, 1) == c.types.WithScalar(common, ir.I1)
	case 'i':
		return c.inClass(t, integers)
	case 'p':
		return c.inClass(t, pointers)
	case 'b':
		return t == ir.I1
	case 'v':
		return t == ir.Void
	}
	return true
}
