package memory

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Repeats reports whether an instruction of l gives the same result for the same operands throughout one run of l.
func (m *Function) Repeats(v ir.Value, l flow.Loop) bool {
	if !m.mayRepeat(v) {
		return false
	}
	return !m.f.Effects(v).Any(ir.Reads) || !slices.ContainsFunc(m.Reads(v), func(loc Location) bool { return m.Written(loc, l) })
}
