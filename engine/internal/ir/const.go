package ir

import (
	"encoding/binary"
	"math"

	"scevscript/engine/internal/apint"
)

// Constants are interned, so equal constants of one function are one Value. Making one is no edit.

// ConstInt returns the integer of type t that n wraps to.
func (f *Func) ConstInt(t Type, n apint.Int) Value {
	n = n.Signed(t.Bits())
	if small, ok := n.Int64(); ok {
		return f.scalar(OpConstInt, t, uint64(small))
	}
	key := string(n.Append(binary.LittleEndian.AppendUint32([]byte{byte(OpConstInt)}, uint32(t))))
	if v, ok := f.compounds[key]; ok {
		return v
	}
	f.wide = append(f.wide, n)
	return f.addCompound(key, value{op: OpConstInt, typ: t, flags: wideInt, aux: uint64(len(f.wide) - 1)})
}

// wideInt marks an integer constant that does not fit in 64 bits.
const wideInt Flags = 1 << 31

// ConstInt64 is ConstInt for a small number.
func (f *Func) ConstInt64(t Type, n int64) Value {
	if spare := 64 - t.Bits(); spare > 0 {
		n = n << spare >> spare
	}
	return f.scalar(OpConstInt, t, uint64(n))
}

// ConstBool returns true or false.
func (f *Func) ConstBool(b bool) Value {
	if b {
		return f.ConstInt64(I1, 1)
	}
	return f.ConstInt64(I1, 0)
}

// ConstFloat returns x as a float or double; x must be exact in t.
func (f *Func) ConstFloat(t Type, x float64) Value {
	return f.scalar(OpConstFloat, t, math.Float64bits(x))
}

// Zero returns the value of type t whose bits are all zero.
func (f *Func) Zero(t Type) Value {
	switch {
	case t.IsInt():
		return f.scalar(OpConstInt, t, 0)
	case t.IsPointer():
		return f.scalar(OpNull, t, 0)
	case t == Float || t == Double:
		return f.ConstFloat(t, 0)
	}
	return f.scalar(OpZero, t, 0)
}

// Undef returns undef of type t.
func (f *Func) Undef(t Type) Value { return f.scalar(OpUndef, t, 0) }

// Poison returns poison of type t.
func (f *Func) Poison(t Type) Value { return f.scalar(OpPoison, t, 0) }

// GlobalValue returns the address of g.
func (f *Func) GlobalValue(g *Global) Value { return f.scalar(OpGlobal, g.Type, uint64(g.index)) }

// Const returns the compound constant or constant expression that in describes. Its Name is the
// Literal, or a string's Bytes.
func (f *Func) Const(in *Instr) Value {
	key := append(make([]byte, 0, 96), byte(in.Op), byte(in.Pred))
	for _, word := range [...]uint32{uint32(in.Type), uint32(in.Flags), uint32(in.Source), uint32(len(in.Args))} {
		key = binary.LittleEndian.AppendUint32(key, word)
	}
	for _, arg := range in.Args {
		key = binary.LittleEndian.AppendUint32(key, uint32(arg))
	}
	for _, index := range in.Indices {
		key = binary.LittleEndian.AppendUint32(key, index)
	}
	key = append(key, in.Name...)
	if v, ok := f.compounds[string(key)]; ok {
		return v
	}
	var val value
	f.describe(&val, in)
	val.name = f.keep(in.Name)
	return f.addCompound(string(key), val)
}

func (f *Func) addCompound(key string, val value) Value {
	if f.compounds == nil {
		f.compounds = map[string]Value{}
	}
	val.class = classConst
	v := f.newValue()
	f.values[v] = val
	f.compounds[key] = v
	return v
}

// Int returns the value of an integer constant, reduced as signed: true is -1.
func (f *Func) Int(v Value) (apint.Int, bool) {
	switch val := &f.values[v]; {
	case val.op != OpConstInt:
		return apint.Int{}, false
	case val.flags == wideInt:
		return f.wide[val.aux], true
	default:
		return apint.New(int64(val.aux)), true
	}
}

// Int64 is Int for a constant that fits in 64 signed bits.
func (f *Func) Int64(v Value) (int64, bool) {
	if val := &f.values[v]; val.op == OpConstInt && val.flags != wideInt {
		return int64(val.aux), true
	}
	return 0, false
}

// Float returns the value of a constant of type float or double. Other formats have a Literal.
func (f *Func) Float(v Value) (float64, bool) {
	if val := &f.values[v]; val.op == OpConstFloat && (val.typ == Float || val.typ == Double) {
		return math.Float64frombits(val.aux), true
	}
	return 0, false
}

// Bytes returns the contents of a string constant.
func (f *Func) Bytes(v Value) string { return f.str(f.values[v].name) }

// Literal returns the text of a constant that is not interpreted: an unusual float, inline assembly,
// metadata, the label of a blockaddress or the inrange clause of a getelementptr.
func (f *Func) Literal(v Value) string { return f.str(f.values[v].name) }

// constTable is an open-addressed set of the constants that fit in one word.
type constTable struct {
	slots []Value
	used  int
}

const minConstSlots = 32

func (t *constTable) reset() {
	t.slots, t.used = t.slots[:min(len(t.slots), minConstSlots)], 0
	clear(t.slots)
}

func (f *Func) scalar(op Op, t Type, word uint64) Value {
	if 2*f.scalars.used >= len(f.scalars.slots) {
		f.growScalars()
	}
	slot := f.scalarSlot(op, t, word)
	if *slot == 0 {
		*slot = f.newValue()
		val := &f.values[*slot]
		val.op, val.class, val.typ, val.aux = op, classConst, t, word
		f.scalars.used++
	}
	return *slot
}

func (f *Func) scalarSlot(op Op, t Type, word uint64) *Value {
	const golden = 0x9e3779b97f4a7c15
	slots := f.scalars.slots
	hash := (word ^ word>>32 + uint64(t)<<20 + uint64(op)<<12) * golden
	for i := hash >> 32; ; i++ {
		slot := &slots[i&uint64(len(slots)-1)]
		if val := &f.values[*slot]; *slot == 0 || val.aux == word && val.typ == t && val.op == op {
			return slot
		}
	}
}

func (f *Func) growScalars() {
	old := f.scalars.slots
	f.scalars.slots = make([]Value, max(minConstSlots, 4*len(old)))
	for _, v := range old {
		if val := &f.values[v]; v != 0 {
			*f.scalarSlot(val.op, val.typ, val.aux) = v
		}
	}
}
