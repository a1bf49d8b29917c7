package ir

import "slices"

// Assembler builds bodies for a reader: in order, with forward references, and without a journal. It
// works in slabs of its own, which it reuses, and gives each function a copy that fits.
type Assembler struct {
	// Body is the function so far. Make constants and read types through it.
	Body    Func
	block   Block
	records Record // those that wait for the next instruction
}

// LocalName is a name, or a number if Text is empty. Void instructions have neither.
type LocalName struct {
	Text   string
	Number uint32
}

// Begin starts on the body of f, which is expected to hold about the given number of values.
func (a *Assembler) Begin(f *Func, values int) {
	body := &a.Body
	body.Module, body.Global, a.block, a.records = f.Module, f.Global, 0, 0
	body.reset()
	body.values, body.instrOrder = slices.Grow(body.values, values), slices.Grow(body.instrOrder, values)
	body.args = slices.Grow(body.args, 2*values)
}

// Finish hands the body to f.
func (a *Assembler) Finish(f *Func) { f.copyBody(&a.Body) }

func (a *Assembler) name(n LocalName) text {
	if n.Text == "" {
		return text{n.Number, isNumber}
	}
	return a.Body.keep(n.Text)
}

// Param adds the next parameter.
func (a *Assembler) Param(t Type, name LocalName, offset int) Value {
	f := &a.Body
	v := f.newValue()
	f.values[v] = value{op: OpParam, typ: t, name: a.name(name), aux: uint64(len(f.params)), offset: uint32(offset)}
	f.params = append(f.params, v)
	return v
}

// ReserveValue returns the id of an instruction of type t that Append will define.
func (a *Assembler) ReserveValue(t Type) Value {
	v := a.Body.newValue()
	a.Body.values[v].typ = t
	return v
}

// ReserveBlock returns the id of a block that StartBlock will define.
func (a *Assembler) ReserveBlock() Block { return a.Body.newBlock() }

// StartBlock makes b the last block, and the one that Append fills.
func (a *Assembler) StartBlock(b Block, name LocalName, offset int) {
	f := &a.Body
	f.blocks[b] = block{name: a.name(name), offset: uint32(offset), live: true}
	f.blockOrder.insert(&f.layout, uint32(b), 0)
	a.block = b
}

// TakeAddress records that a blockaddress names b.
func (a *Assembler) TakeAddress(b Block) { a.Body.blocks[b].addressTaken = true }

// Append defines v as the next instruction. Its attachments are in the form of AttachmentText.
func (a *Assembler) Append(v Value, in *Instr, name LocalName, attachments string, offset int) {
	f := &a.Body
	val := &f.values[v]
	f.describe(val, in)
	if in.Type != Void {
		val.name = a.name(name)
	}
	val.class, val.block, val.offset, val.meta = classInstr, a.block, uint32(offset), f.keep(attachments)
	val.records, a.records = a.records, 0
	f.instrOrder.insert(&f.blocks[a.block].instrs, uint32(v), 0)
}

// AppendDebug adds a debug record before the next instruction, and keeps the Args of d.
func (a *Assembler) AppendDebug(d *Debug) {
	f := &a.Body
	r := f.newRecord()
	if a.records != 0 {
		f.splice(a.records, r)
	}
	a.records, f.records[r].body = r, uint32(len(f.debug))
	f.debug = append(f.debug, *d)
}
