package verify

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Touched is Func for a function that was valid before some edits, which left its blocks and edges alone. It looks only
// at what those can have broken, and says whether all is well; Func names the fault.
func Touched(f *ir.Func, g *flow.Graph, touched ir.Touched) bool {
	c := checker{f: f, g: g, types: f.Module.Types}
	for _, v := range touched.Instrs {
		for use := range f.Uses(v) {
			if f.Erased(v) || !g.DominatesUse(f, v, use) {
				return false
			}
		}
	}
	for _, v := range touched.Operands {
		if f.IsConst(v) && !c.constant(v) {
			return false
		}
	}
	for _, b := range touched.Blocks {
		if !c.instructions(b) {
			return false
		}
	}
	return !slices.ContainsFunc(touched.Instrs, func(v ir.Value) bool { return f.Op(v).IsPad() })
}
