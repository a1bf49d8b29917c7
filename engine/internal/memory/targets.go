package memory

import (
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A Target is what one run of an instruction writes: Size bytes, or else as many as Length says, from Offset bytes beyond
// Pointer.
type Target struct {
	Pointer, Length ir.Value
	Offset, Size    int64
}

// Targets returns those writes of an instruction in l that may touch a location. It fails unless each has a known extent
// from one of the instruction's operands.
func (m *Function) Targets(w ir.Value, loc Location, l flow.Loop) (targets []Target, ok bool) {
	const largest = 1 << 16
	f := m.f
	ok = !m.touches(w, writes, func(other Location, e effect) bool {
		switch id := f.Intrinsic(w); {
		case !m.overlap(&loc, &other, l, true):
		case e.arg == noArg || !f.Type(f.Arg(w, int(e.arg))).IsPointer():
			return true
		case id == ir.MemSet || id == ir.MemCpy || id == ir.MemMove:
			targets = append(targets, Target{Pointer: f.Arg(w, 0), Length: f.Arg(w, 2)})
		case e.span.hi-e.span.lo > largest || e.span.lo < -largest || e.span.lo > largest:
			return true
		default:
			targets = append(targets, Target{Pointer: f.Arg(w, int(e.arg)), Offset: e.span.lo, Size: e.span.hi - e.span.lo})
		}
		return false
	})
	return targets, ok
}
