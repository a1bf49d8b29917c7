package indvars

import (
	"cmp"
	"slices"

	"scevscript/engine/internal/ir"
)

// widen removes extensions from loops by computing their operands wide; see widening for why that holds.
// Each widened value is replaced by the truncation of its wide copy, which costs nothing, so no variable
// is kept twice. The widest type goes first, since its wide copies serve the narrower ones too.
func (s *simplifier) widen() {
	w := widening{simplifier: s}
	pending := s.extensions
	slices.SortStableFunc(pending, func(a, b ir.Value) int { return cmp.Compare(s.f.Type(b).Bits(), s.f.Type(a).Bits()) })
	for len(pending) > 0 {
		wide, n := s.f.Type(pending[0]), 1
		for n < len(pending) && s.f.Type(pending[n]) == wide {
			n++
		}
		extensions := pending[:n]
		pending = pending[n:]
		if !s.isRegister(wide) {
			continue
		}
		for _, signed := range [...]bool{true, false} {
			extensions = slices.DeleteFunc(extensions, func(ext ir.Value) bool { return s.f.NumUses(ext) == 0 || !s.isWorkable(s.loopOf(ext)) })
			w.reset(wide, signed)
			w.solve(extensions)
			w.build(w.wantedBy(extensions))
		}
		for _, ext := range extensions {
			if s.f.NumUses(ext) > 0 && s.isInductive(s.f.Arg(ext, 0)) && !s.narrowComparison(ext) {
				s.decline(s.loopOf(ext), variableMayWrap)
			}
		}
	}
}

// isRegister reports whether the target computes in type t as cheaply as in a narrower one.
func (s *simplifier) isRegister(t ir.Type) bool {
	if layout := s.f.Module.Layout; len(layout.NativeInts) > 0 {
		return layout.IsNativeInt(t.Bits())
	}
	return t.Bits() <= s.unit.Target.RegisterBits
}

// wantedBy returns the values whose wide copies remove some of the extensions, in program order.
func (w *widening) wantedBy(extensions []ir.Value) []ir.Value {
	var wanted []ir.Value
	want := func(n *node) {
		if !n.wanted {
			n.wanted = true
			wanted = append(wanted, n.value)
		}
	}
	for _, ext := range extensions {
		if n := w.node(w.f.Arg(ext, 0)); n != nil && n.varies && w.serves(n.value, ext) && w.allows(w.loopOf(ext), widenedVariable) {
			want(n)
		}
	}
	for next := 0; next < len(wanted); next++ {
		user := wanted[next]
		operands, _ := w.operands(user)
		for i, operand := range operands {
			n := w.node(operand)
			if n != nil && (!w.isOutside(operand, user) || n.varies && w.exactFor(operand, user, i)) {
				want(n)
			}
		}
	}
	slices.SortFunc(wanted, func(a, b ir.Value) int {
		return cmp.Or(cmp.Compare(w.g.Index(w.f.BlockOf(a)), w.g.Index(w.f.BlockOf(b))), w.f.Compare(a, b))
	})
	return wanted
}

// serves reports whether v's wide copy equals ext, an extension of v. The two kinds of extension agree
// on what is not negative.
func (w *widening) serves(v, ext ir.Value) bool {
	sameKind := (w.f.Op(ext) == ir.OpSExt) == w.signed
	return w.exactAt(v, ext) && (sameKind || w.f.Flags(ext).Has(ir.NNeg) || w.nonNegative(v, ext))
}

// build makes the wide copies, then moves every user over to them.
func (w *widening) build(wanted []ir.Value) {
	f := w.f
	for _, v := range wanted {
		w.node(v).widened = w.makeWide(v)
	}
	for _, v := range wanted {
		if f.Op(v) != ir.OpPhi {
			continue
		}
		for i := range f.Args(v) {
			f.AddIncoming(w.node(v).widened, w.wideOperand(f.Arg(v, i), v, i), f.Targets(v)[i])
		}
		if w.g.IsHeader(f.BlockOf(v)) {
			w.count(w.loopOf(v), widenedVariable)
		}
	}
	var users []ir.Value
	for i := 0; i < len(wanted); i++ {
		users = f.AppendUsers(users[:0], wanted[i])
		for _, user := range users {
			if w.widenUser(wanted[i], user) {
				wanted = append(wanted, user)
			}
		}
	}
	for _, v := range wanted {
		w.retire(v)
	}
}

func (w *widening) makeWide(v ir.Value) ir.Value {
	f, name := w.f, w.f.Hint(v, "wide")
	wide := func(i int) ir.Value { return w.wideOperand(f.Arg(v, i), v, i) }
	b := f.Builder(f.Before(v))
	switch op := f.Op(v); {
	case op == ir.OpPhi:
		return b.Insert(ir.Instr{Op: op, Type: w.wide, Name: name})
	case op == ir.OpSelect:
		widened := b.Select(f.Arg(v, 0), wide(1), wide(2), name)
		f.CopyMetadata(widened, v)
		return widened
	case op == ir.OpCall:
		return b.Intrinsic(f.Intrinsic(v), w.wide, []ir.Value{wide(0), wide(1)}, name)
	case op == ir.OpTrunc:
		return resize(b, f.Arg(v, 0), w.wide, w.signed, name)
	case op.IsCast():
		return b.Cast(op, f.Flags(v), f.Arg(v, 0), w.wide, name)
	case w.falls(v):
		step, _ := f.Int(f.Arg(v, 1))
		return b.Binary(op, w.wideFlags(v), wide(0), f.ConstInt(w.wide, step), name)
	case op == ir.OpShl || op == ir.OpLShr || op == ir.OpAShr:
		amount, _ := shiftAmount(f, v)
		return b.Binary(op, w.wideFlags(v), wide(0), f.ConstInt64(w.wide, int64(amount)), name)
	default:
		return b.Binary(op, w.wideFlags(v), wide(0), wide(1), name)
	}
}

// wideOperand returns the extension of v, which is operand i of a value that is being widened.
func (w *widening) wideOperand(v, user ir.Value, i int) ir.Value {
	if n := w.node(v); n != nil && n.widened != 0 && (!w.isOutside(v, user) || w.exactFor(v, user, i)) {
		return n.widened
	}
	return w.resizeBefore(w.loopOf(user), v, w.wide, w.signed)
}

// widenUser makes user take v's wide copy if it can. It reports whether user now has a wide copy itself.
func (w *widening) widenUser(v, user ir.Value) bool {
	f, widened := w.f, w.node(v).widened
	if f.NumUses(user) == 0 {
		return false
	}
	switch f.Op(user) {
	case ir.OpSExt, ir.OpZExt:
		if w.serves(v, user) {
			w.replace(user, resize(f.Builder(f.Before(user)), widened, f.Type(user), w.signed, f.Hint(user, "wide")))
			w.count(w.loopOf(user), removedExtension)
		}
	case ir.OpICmp:
		w.widenComparison(v, user)
	case ir.OpPhi:
		return w.widenExitPhi(v, user)
	}
	return false
}

// widenComparison compares wide copies in place of v and another operand. Sign extension keeps both
// orders, and zero extension the unsigned one.
func (w *widening) widenComparison(v, compare ir.Value) {
	f, side, l := w.f, 0, w.loopOf(compare)
	if f.Arg(compare, 0) != v {
		side = 1
	}
	pred, other := f.Pred(compare), f.Arg(compare, 1-side)
	if !w.isWorkable(l) || !w.exactAt(v, compare) {
		return
	}
	n := w.node(other)
	isWidened := n != nil && n.widened != 0 && (w.signed || !pred.IsSigned()) && w.exactAt(other, compare)
	var wideOther ir.Value
	switch {
	case isWidened:
		wideOther = n.widened
	case !w.isOutside(other, compare):
		return
	case pred.IsSigned() != w.signed && w.nonNegative(v, compare):
		// The wide copy is both extensions, so take the one in which guards speak of the bound.
		wideOther = w.resizeBefore(l, other, w.wide, pred.IsSigned())
	case w.signed || !pred.IsSigned():
		wideOther = w.resizeBefore(l, other, w.wide, w.signed)
	default:
		return
	}
	w.setArg(compare, side, w.node(v).widened)
	w.setArg(compare, 1-side, wideOther)
}

// widenExitPhi carries v's wide copy out of its loop, so that the truncation runs only once.
func (w *widening) widenExitPhi(v, phi ir.Value) bool {
	f := w.f
	_, hasRoom := f.AtStart(f.BlockOf(phi))
	if n := w.node(phi); n != nil && n.widened != 0 || len(f.Args(phi)) != 1 || !hasRoom {
		return false
	}
	exactness := notEverywhere
	if w.exactFor(v, phi, 0) {
		exactness = everywhere
	}
	widened := f.Insert(f.Before(phi), ir.Instr{
		Op: ir.OpPhi, Type: w.wide, Args: []ir.Value{w.node(v).widened}, Targets: []ir.Block{f.Targets(phi)[0]}, Name: f.Hint(phi, "wide"),
	})
	n := w.add(phi)
	n.widened, n.exactness = widened, exactness
	return true
}

// retire replaces v with the truncation of its wide copy. That is made even if only debug records want
// it: they fall back on the wide copy when it is deleted.
func (w *widening) retire(v ir.Value) {
	f, at := w.f, w.f.Before(v)
	switch f.Op(v) {
	case ir.OpTrunc:
		return
	case ir.OpPhi:
		at, _ = f.AtStart(f.BlockOf(v))
	}
	var flag ir.Flags
	if w.exactEverywhere(v) {
		flag = noWrapFlag(w.signed)
	}
	narrow := f.Builder(at).Cast(ir.OpTrunc, flag, w.node(v).widened, f.Type(v), f.Hint(v, "narrow"))
	if w.truncations == nil {
		w.truncations = map[ir.Value]truncation{}
	}
	w.truncations[narrow] = truncation{of: w.of(v), flag: flag}
	w.replace(v, narrow)
}

// resize returns v as type t.
func resize(b ir.Builder, v ir.Value, t ir.Type, signed bool, name string) ir.Value {
	switch from := b.F.Type(v); {
	case from == t:
		return v
	case from.Bits() > t.Bits():
		return b.Cast(ir.OpTrunc, 0, v, t, name)
	case signed:
		return b.Cast(ir.OpSExt, 0, v, t, name)
	}
	return b.Cast(ir.OpZExt, 0, v, t, name)
}
