package evolution

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
)

// maxInPlace is how many stores may rewrite a string that is being scanned.
const maxInPlace = 8

// ReadsAhead reports whether a load of a character finds in each iteration what was there when its loop was entered. The loop
// may rewrite the string in place, if the load moves on by one byte each time and all stores stay behind it:
//
//	for (; *s; s++) *s = toupper(*s);
//	for (out = s; *s; s++) if (*s != ' ') *out++ = *s;
//
// In iteration k such a store comes after the load, and writes one of the bytes 0 to k, which are never loaded again.
func (ev *Evolution) ReadsAhead(load ir.Value) bool {
	l, where := ev.G.LoopOfValue(load), ev.M.Of(load)
	if !ev.M.Written(where, l) {
		return true
	}
	x, f, address := ev.X, ev.F, ev.Operand(load, 0)
	if ev.G.Irreducible(l) || !x.IsAffine(address, l) || !x.Is(x.Step(address), 1) {
		return false
	}
	writers := ev.M.Writers(where, l)
	return len(writers) <= maxInPlace && !slices.ContainsFunc(writers, func(w ir.Value) bool {
		return f.Op(w) != ir.OpStore || f.Type(f.Arg(w, 0)) != ir.I8 || !memory.IsPlain(f, w) || ev.G.LoopOfValue(w) != l ||
			!ev.G.DefDominates(load, w) || ev.Operand(w, 1) != address && !ev.trails(f.Arg(w, 1), x.Start(address), l)
	})
}

// trails reports whether a pointer is start in the first iteration of l, and moves on by 0 or 1 in each, without wrapping.
// It is a header phi, or an element whose subscript is one.
func (ev *Evolution) trails(pointer ir.Value, start expr.Expr, l flow.Loop) bool {
	x, f := ev.X, ev.F
	moving, signed := pointer, false
	first := func(e expr.Expr) expr.Expr { return e }
	if f.Op(pointer) == ir.OpGEP && f.IsInstr(pointer) && len(f.Args(pointer)) == 2 && f.SourceType(pointer) == ir.I8 {
		base := ev.Operand(pointer, 0)
		if base == expr.None || !x.DefinedBefore(base, l) {
			return false
		}
		moving, signed = f.Arg(pointer, 1), true
		if op := f.Op(moving); op == ir.OpSExt || op == ir.OpZExt {
			moving, signed = f.Arg(moving, 0), op == ir.OpSExt
		}
		if ev.Width(f.Arg(pointer, 1)) != x.Bits(base) {
			return false
		}
		// Only a subscript that starts at 0 is looked for, which every extension keeps.
		first = func(e expr.Expr) expr.Expr {
			if x.Is(e, 0) {
				return base
			}
			return expr.None
		}
	}
	if f.Op(moving) != ir.OpPhi || f.BlockOf(moving) != ev.G.Header(l) {
		return false
	}
	phi := ev.HeaderPhi(moving)
	if phi == nil || phi.First == expr.None || first(phi.First) != start {
		return false
	}
	return slices.ContainsFunc([]bool{signed, !signed}, func(reading bool) bool {
		step, exact := ev.Stride(phi, reading)
		return exact && (reading == signed || ev.Width(moving) == x.Bits(start)) && step.Lo.Sign() >= 0 && !apint.New(1).Less(step.Hi)
	})
}
