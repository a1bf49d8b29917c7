package passes

import (
	"cmp"
	"fmt"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
)

// isReader reports whether v's result depends on its operands and on memory alone.
func isReader(f *ir.Func, v ir.Value) bool {
	if f.Op(v) == ir.OpLoad {
		return memory.IsPlain(f, v)
	}
	return f.Op(v) == ir.OpCall && f.Effects(v) == ir.Reads && f.IsRemovable(v) && f.Type(v) != ir.Void && f.Type(v) != ir.Token &&
		!f.Attrs().Has(ir.StrictFP)
}

// unwritten narrows the loops that a reader's operands let it leave to those that do not change what it reads.
// Another thread that did would race with it.
func (h *hoister) unwritten(v ir.Value, loops []flow.Loop) []flow.Loop {
	m := h.memory
	for i, l := range slices.Backward(loops) {
		if h.f.Op(v) == ir.OpLoad && m.Written(m.Of(v), l) || h.f.Op(v) == ir.OpCall && !m.Invariant(v, l) {
			return loops[i+1:]
		}
	}
	return loops
}

// canLoadEarly reports whether an access's address can be read wherever it exists, at the alignment that it promises.
func canLoadEarly(f *ir.Func, m *memory.Function, access ir.Value) bool {
	address, t := f.Access(access)
	size := f.Module.Layout.StoreSize(t)
	return !size.Scalable && m.Dereferenceable(address, int64(size.Bytes)) &&
		knownAlignment(f, address) >= cmp.Or(f.Align(access), f.Module.Layout.Align(t))
}

// knownAlignment follows constant offsets back to an object or a parameter that states its alignment.
func knownAlignment(f *ir.Func, pointer ir.Value) uint64 {
	var offset apint.Int
	for pointer = f.StripPointerCasts(pointer); f.Op(pointer) == ir.OpGEP; pointer = f.StripPointerCasts(f.Arg(pointer, 0)) {
		step, variable := f.DecomposeGEP(pointer, nil)
		if offset = offset.Add(step); len(variable) > 0 {
			return 1
		}
	}
	align := f.ValueAttrs(pointer).Align
	if g := f.GlobalOf(pointer); g != nil {
		align = g.Align
	} else if f.Op(pointer) == ir.OpAlloca {
		align = f.Align(pointer)
	}
	return min(max(align, 1), 1<<offset.TrailingZeros(32))
}

// mergeHoistedReads keeps one of the equal loads and addresses that have come to stand in a preheader, with no write
// between them. Without that, two mentions of p->q->count would not be seen to be one place.
func (h *hoister) mergeHoistedReads(l flow.Loop) {
	f, preheader := h.f, h.g.Preheader(l)
	if preheader == 0 {
		return
	}
	first := map[string]ir.Value{}
	for v := range f.Instrs(preheader) {
		switch op := f.Op(v); {
		case f.Effects(v).Any(ir.Writes):
			clear(first)
		case h.g.BlockOf(v) != preheader && (op == ir.OpLoad || op == ir.OpGEP || op == ir.OpBitCast):
			key := fmt.Sprint(op, f.Type(v), f.Flags(v), f.SourceType(v), f.Args(v), f.AttachmentText(v))
			if equal := first[key]; equal != 0 {
				f.ReplaceUses(v, equal)
				f.Erase(v)
			} else {
				first[key] = v
			}
		}
	}
}
