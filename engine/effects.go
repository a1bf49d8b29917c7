package engine

import (
	"scevscript/engine/internal/ir"
)

// Effects lists what an instruction may do besides computing and branching: "reads" or "writes" memory, "throws",
// "stops" by never returning, "synchronizes" as a volatile or atomic access does, or is "convergent".
func (v Value) Effects() (names []string) {
	if v.Block().IsZero() {
		return nil
	}
	effects := v.fn.ir.Effects(v.id)
	if v.fn.ir.Flags(v.id).Has(ir.Atomic) {
		effects |= ir.Synchronizes
	}
	for _, known := range [...]struct {
		effect ir.Effects
		name   string
	}{
		{ir.Reads, "reads"}, {ir.Writes, "writes"}, {ir.MayThrow, "throws"}, {ir.MayNotReturn, "stops"},
		{ir.Synchronizes, "synchronizes"}, {ir.IsConvergent, "convergent"},
	} {
		if effects.Any(known.effect) {
			names = append(names, known.name)
		}
	}
	return names
}

// Alignment returns the bytes to which the address of an access is promised to be aligned, or 0.
func (v Value) Alignment() uint64 {
	if v.Address().IsZero() {
		return 0
	}
	return v.fn.ir.Align(v.id)
}

// Size returns the bytes that a load or store of t touches, or 0 if that is no fixed number.
func (t Type) Size() uint64 {
	if t.IsZero() || !t.layout.IsSized(t.id) || t.layout.StoreSize(t.id).Scalable {
		return 0
	}
	return t.layout.StoreSize(t.id).Bytes
}

// HasAttribute reports whether f has a string attribute, such as "no-builtins", or one of optsize, minsize, strictfp,
// mustprogress, willreturn, nounwind and presplitcoroutine.
func (f Function) HasAttribute(name string) bool {
	if f.IsZero() {
		return false
	}
	attrs := f.fn.ir.Attrs()
	_, has := attrs.Strings[name]
	return has || attrs.Set&map[string]ir.Attr{
		"optsize": ir.OptSize, "minsize": ir.MinSize, "strictfp": ir.StrictFP, "mustprogress": ir.MustProgress,
		"willreturn": ir.WillReturn, "nounwind": ir.NoUnwind, "presplitcoroutine": ir.PresplitCoroutine,
	}[name] != 0
}
