package expand

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
)

// A Span holds all the bytes that an access touches in one run of a loop, in terms of what is known
// before it. They are the Size bytes from Start on, counted round the end of the address space.
type Span struct {
	Start, Size expr.Expr
	// Given are the i1 conditions under which that is so: those of a conditional count, and those that
	// keep Size from wrapping.
	Given []expr.Expr
}

// Each loop adds less than a 2^spareBits-th of the address space to a Size, and there are fewer loops than that.
const spareBits = 4

// A constant bound beyond this is only the range of a counter's type. No check that rests on it would pass.
const maxBoundBits = 28

// SpanOf finds the span of an access whose address moves by a fixed step in each loop from its own
// out to scope. It goes by strict counts, so it holds for runs that never leave a loop too.
//
// In iteration k <= count the address is start + step*k, modulo the size of the address space. That
// lies within |step|*count bytes of start, on the side of the step's sign, whether or not it wraps.
func SpanOf(a *scev.Analysis, access ir.Value, scope flow.Loop) (s Span, ok bool) {
	x, f, g := a.X, a.F, a.G
	pointer, t := f.Access(access)
	size, inner := f.Module.Layout.StoreSize(t), g.LoopOfValue(access)
	s.Start = a.OfAt(pointer, f.BlockOf(access))
	if size.Scalable || s.Start == expr.None || x.Bits(s.Start) < 4*spareBits || g.Depth(inner)-g.Depth(scope) >= 1<<spareBits-2 ||
		apint.FromUint64(size.Bytes).BitLen() > x.Bits(s.Start)-spareBits {
		return s, false
	}
	s.Size = x.Const(apint.FromUint64(size.Bytes), x.Bits(s.Start))
	for l := inner; l != g.Parent(scope); l = g.Parent(l) {
		if !x.DefinedBefore(s.Start, l) && !s.sweep(a, l) {
			return s, false
		}
	}
	unsettled := func(e expr.Expr) bool {
		return !x.DefinedBefore(e, scope) || x.Any(e, func(part expr.Expr) bool {
			op := f.Op(x.Value(part))
			return op == ir.OpUndef || op == ir.OpPoison
		})
	}
	return s, !unsettled(s.Start) && !unsettled(s.Size) && !slices.ContainsFunc(s.Given, unsettled)
}

// sweep widens s from one iteration of l to all.
func (s *Span) sweep(a *scev.Analysis, l flow.Loop) bool {
	x, strict := a.X, a.StrictCount(l)
	count := strict.Max
	if strict.Exact == expr.None && strict.Conditional != expr.None {
		count, s.Given = strict.Conditional, append(s.Given, strict.Conditions...)
	}
	if !x.IsAffine(s.Start, l) || count == expr.None {
		return false
	}
	if n, constant := x.Unsigned(count); constant && strict.Exact == expr.None && n.BitLen() > maxBoundBits {
		return false
	}
	step, bits := x.Step(s.Start), x.Bits(s.Start)
	speed, room := a.Simplify(x.MinMax(expr.SMax, step, x.Neg(step)), 0), apint.Pow2(bits-spareBits)
	if fastest := a.Range(speed).U.Hi; fastest.BitLen() <= bits/2+spareBits {
		room = room.Div(fastest.Plus(1))
	} else {
		room = apint.Pow2((bits - spareBits) / 2)
		s.below(a, speed, room)
	}
	s.below(a, count, room)
	count = x.Resize(count, bits, false)
	back := a.Simplify(x.MinMax(expr.SMin, step, x.Int(0, bits)), 0)
	s.Start, s.Size = x.Add(x.Start(s.Start), x.Mul(back, count)), x.Add(s.Size, x.Mul(speed, count))
	return true
}

// below makes it a condition that e is less than limit, unless that is plain.
func (s *Span) below(a *scev.Analysis, e expr.Expr, limit apint.Int) {
	if x := a.X; !a.Range(e).U.Hi.Less(limit) {
		s.Given = append(s.Given, x.ICmp(ir.ULT, e, x.Const(limit, x.Bits(e))))
	}
}

// Disjoint returns an i1 that is true only if two spans share no byte, or None if their addresses
// cannot be compared. Two arcs of a circle are apart exactly when neither starts within the other.
func Disjoint(f *ir.Func, x *expr.Arena, s, t Span) expr.Expr {
	types := f.Module.Types
	from, to := x.PtrToInt(s.Start), x.PtrToInt(t.Start)
	if from == expr.None || to == expr.None || types.AddrSpace(x.Type(s.Start)) != types.AddrSpace(x.Type(t.Start)) || x.Bits(from) != x.Bits(s.Size) {
		return expr.None
	}
	return All(x, slices.Concat(s.Given, t.Given, []expr.Expr{
		x.ICmp(ir.UGE, x.Sub(to, from), s.Size), x.ICmp(ir.UGE, x.Sub(from, to), t.Size),
	}))
}
