package lsr

import (
	"math/bits"

	"scevscript/engine/internal/ir"
)

// A writer puts formulas into a loop. It spells every address base + scaled index + constant, beside its access.
type writer struct {
	*loop
	b    ir.Builder
	made []ir.Value // in the current block, for reuse
}

func (w *writer) moveTo(at ir.Position, like ir.Value) {
	if at.Block != w.b.At.Block {
		w.made = w.made[:0]
	}
	w.b = ir.Builder{F: w.f, At: at, Loc: w.f.Metadata(like, "dbg")}
}

func (w *writer) serve(u *use, f *formula, register ir.Value) {
	w.moveTo(u.at, u.value)
	if u.isTest() {
		w.f.ReplaceUses(u.value, w.compare(u, f, register))
		w.markDead(u.value)
		return
	}
	value := register
	if f.kind == fromVariable {
		value = w.combination(f, register)
	}
	if u.kind == AddressUse {
		for _, s := range u.sites {
			w.moveTo(w.f.Before(s.User), s.User)
			w.f.SetArg(s.User, s.Index, w.finish(value, f, s))
		}
		return
	}
	// One result serves all, as the entries of a phi that come from one block require.
	result := w.finish(value, f, u.sites[0])
	for _, s := range u.sites {
		if u.kind == OutsideUse && w.f.Op(s.User) == ir.OpPhi && len(w.f.Args(s.User)) == 1 && w.f.BlockOf(s.User) == u.at.Block {
			w.f.ReplaceUses(s.User, result) // the result comes after this phi
			w.markDead(s.User)
		} else {
			w.f.SetArg(s.User, s.Index, result)
		}
	}
}

// finish adds the offsets to a formula's value, and gives it the type of the operand that it replaces.
func (w *writer) finish(value ir.Value, f *formula, s site) ir.Value {
	return w.b.PointerCast(w.add(value, w.number(f.offset+s.offset, f.bits)), w.f.Type(w.f.Arg(s.User, s.Index)), "lsr.cast")
}

func (w *writer) variable(f *formula) ir.Value {
	if f.post {
		return w.candidates[f.candidate].next
	}
	return w.candidates[f.candidate].current
}

// combination computes a formula without its offset.
func (w *writer) combination(f *formula, register ir.Value) ir.Value {
	v := w.variable(f)
	if f.onVariable {
		for range f.links {
			v = w.add(v, register)
		}
		return w.add(v, w.multiple(register, f.stride))
	}
	v = w.integer(v, f.bits)
	if f.scale < 0 && f.base == 0 {
		return w.make(ir.OpSub, register, w.multiple(v, -f.scale))
	}
	return w.add(register, w.multiple(v, f.scale))
}

func (w *writer) compare(u *use, f *formula, limit ir.Value) ir.Value {
	v := w.variable(f)
	if f.base == 0 {
		v = w.integer(v, f.bits)
	} else {
		limit = w.b.PointerCast(limit, w.f.Type(v), "lsr.cast")
	}
	return w.b.ICmp(u.test.holdsIf, v, limit, "lsr.test")
}

func (w *writer) number(n int64, bits int) ir.Value { return w.f.ConstInt64(ir.Int(bits), n) }

func (w *writer) is(v ir.Value, n int64) bool {
	value, ok := w.f.Int64(v)
	return ok && value == n
}

func (w *writer) integer(v ir.Value, bits int) ir.Value {
	if w.f.Type(v).IsPointer() {
		v = w.b.Cast(ir.OpPtrToInt, 0, v, ir.Int(w.bitsOf(v)), "lsr.address")
	}
	if w.bitsOf(v) > bits {
		v = w.b.Cast(ir.OpTrunc, 0, v, ir.Int(bits), "lsr.narrow")
	}
	return v
}

func (w *writer) multiple(v ir.Value, k int64) ir.Value {
	width := w.bitsOf(v)
	switch {
	case k == 0:
		return w.number(0, width)
	case k == 1 || w.is(v, 0):
		return v
	case k > 0 && k&(k-1) == 0 && bits.TrailingZeros64(uint64(k)) < width:
		return w.make(ir.OpShl, v, w.number(int64(bits.TrailingZeros64(uint64(k))), width))
	}
	return w.make(ir.OpMul, v, w.number(k, width))
}

// add adds an integer to an integer or a pointer.
func (w *writer) add(x, y ir.Value) ir.Value {
	switch {
	case w.is(y, 0):
		return x
	case w.is(x, 0):
		return y
	case w.f.Type(x).IsPointer():
		return w.make(ir.OpGEP, x, y)
	case w.f.IsConst(x):
		return w.make(ir.OpAdd, y, x)
	}
	return w.make(ir.OpAdd, x, y)
}

func (w *writer) make(op ir.Op, x, y ir.Value) (v ir.Value) {
	f := w.f
	for _, old := range w.made[max(0, len(w.made)-maxReuse):] {
		if f.Op(old) == op && f.Arg(old, 0) == x && f.Arg(old, 1) == y && f.Precedes(old, w.b.At.Before) {
			return old
		}
	}
	if op == ir.OpGEP {
		v = w.b.PtrAdd(0, x, y, "lsr.at")
	} else {
		v = w.b.Binary(op, 0, x, y, "lsr")
	}
	w.made = append(w.made, v)
	return v
}
