package indvars

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// narrowComparison is the last resort for ext, an extension of a variable that may wrap. Where it
// is compared with an invariant that the narrow type can hold, the invariant is truncated instead.
// Both sides are then extensions of one kind, which keep the order of their operands; a signed order
// between zero extensions is the unsigned one.
func (s *simplifier) narrowComparison(ext ir.Value) bool {
	f, l, variable := s.f, s.loopOf(ext), s.f.Arg(ext, 0)
	signed, narrow := f.Op(ext) == ir.OpSExt, f.Type(variable)
	if f.NumUses(ext) != 1 || !s.isRegister(narrow) {
		return false
	}
	use := f.AppendUses(nil, ext)[0]
	compare := use.User
	if f.Op(compare) != ir.OpICmp || s.loopOf(compare) != l {
		return false
	}
	bound, entry := f.Arg(compare, 1-use.Index), s.entry(l)
	if s.g.Contains(l, s.loopOf(bound)) || !s.a.RangeAt(s.of(bound), entry).View(signed).Within(apint.Domain(narrow.Bits(), signed)) {
		return false
	}
	if !s.allows(l, removedExtension) {
		return false
	}
	pred, operands := f.Pred(compare), [2]ir.Value{}
	if !signed {
		pred = pred.Unsigned()
	}
	operands[use.Index], operands[1-use.Index] = variable, s.resizeBefore(l, bound, narrow, signed)
	s.replace(compare, f.Builder(f.Before(compare)).ICmp(pred, operands[0], operands[1], f.Hint(compare, "narrow")))
	s.count(l, removedExtension)
	return true
}
