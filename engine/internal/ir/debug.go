package ir

import "slices"

// Record is a debug record of one function. Zero is none.
type Record uint32

// DebugKind says what a debug record tells.
type DebugKind uint8

// The kinds of debug record.
const (
	DebugValue   DebugKind = iota // the variable has this value from here on
	DebugDeclare                  // the variable lives at this address
	DebugAssign                   // as DebugValue, and linked to a store to Address
	DebugLabel
)

// Debug is the contents of a #dbg_* record or of a call to llvm.dbg.*. Its values are weak uses.
type Debug struct {
	Kind     DebugKind
	IsCall   bool    // it is spelled as a call
	List     bool    // Args are wrapped in a DIArgList, and Expr names them with DW_OP_LLVM_arg
	Args     []Value // none if the location is an empty node
	Variable Metadata
	Expr     Metadata

	AssignID    Metadata
	Address     Value
	AddressExpr Metadata

	Empty  Metadata // what stands for the location if there are no Args
	Offset string   // the operand that early versions of llvm.dbg.value had, with its comma

	// Head and Tail are the text before the first operand and after the last of those above.
	Head, Tail string
}

// record links the records before one instruction in a ring, which is held by its last member.
// Contents never change: an edit points body at new ones.
type record struct {
	next Record
	body uint32
}

// HasDebugRecords reports whether the function has ever had a debug record.
func (f *Func) HasDebugRecords() bool { return len(f.records) > 0 }

// Debug returns the contents of r. The caller must not change its Args.
func (f *Func) Debug(r Record) Debug { return f.debug[f.records[r].body] }

// AppendRecords appends, in order, the debug records that stand just before the instruction v.
func (f *Func) AppendRecords(buf []Record, v Value) []Record {
	last := f.values[v].records
	for r, done := last, last == 0; !done; done = r == last {
		if r = f.records[r].next; f.records[r].body != 0 {
			buf = append(buf, r)
		}
	}
	return buf
}

// newRecord returns a ring of one empty record.
func (f *Func) newRecord() Record {
	if len(f.records) == 0 {
		f.records, f.debug = append(f.records, record{}), append(f.debug, Debug{})
	}
	r := Record(len(f.records))
	f.records = append(f.records, record{next: r})
	return r
}

// AddDebug makes a record just before the instruction v, which must be neither a phi nor a pad.
func (f *Func) AddDebug(v Value, d Debug) Record {
	r := f.newRecord()
	f.do(editRecords, uint32(v), uint32(f.joinRecords(f.values[v].records, r)), 0)
	f.SetDebug(r, d)
	return r
}

// SetDebug replaces the contents of r.
func (f *Func) SetDebug(r Record, d Debug) {
	d.Args = slices.Clone(d.Args)
	f.debug = append(f.debug, d)
	f.do(editRecordBody, uint32(r), uint32(len(f.debug)-1), 0)
}

// AsValue turns the contents of a DebugDeclare into those of a DebugValue for v, in the same
// spelling. It declares llvm.dbg.value if that is needed.
func (f *Func) AsValue(d Debug, v Value) Debug {
	d.Kind, d.Args, d.Head = DebugValue, []Value{v}, "#dbg_value("
	if d.IsCall {
		d.Head = "call void @llvm.dbg.value("
		f.declare("llvm.dbg.value", f.Module.Types.Func(Void, []Type{MetadataType, MetadataType, MetadataType}, false))
	}
	return d
}

// EraseDebug removes r. To say that a variable's value is lost, use KillDebug instead.
func (f *Func) EraseDebug(r Record) { f.do(editRecordBody, uint32(r), 0, 0) }

// DebugUses returns the records that mention v, oldest first. Edits leave the slice as it is.
func (f *Func) DebugUses(v Value) []Record {
	if !f.HasDebugRecords() {
		return nil
	}
	if f.debugUses == nil {
		f.debugUses = map[Value][]Record{}
		for r := range f.records {
			f.indexRecord(Record(r))
		}
	}
	var found []Record
	for _, r := range f.debugUses[v] {
		if d := &f.debug[f.records[r].body]; d.Address == v || slices.Contains(d.Args, v) {
			found = append(found, r)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// indexRecord notes what r mentions now. Entries that no longer hold are skipped when read.
func (f *Func) indexRecord(r Record) {
	if f.debugUses == nil {
		return
	}
	d := &f.debug[f.records[r].body]
	for _, v := range d.Args {
		f.debugUses[v] = append(f.debugUses[v], r)
	}
	if d.Address != 0 {
		f.debugUses[d.Address] = append(f.debugUses[d.Address], r)
	}
}

// ReplaceDebugUses makes the records that mention old mention v.
func (f *Func) ReplaceDebugUses(old, v Value) {
	for _, r := range f.DebugUses(old) {
		f.SetDebug(r, f.Debug(r).replaced(old, v))
	}
}

func (d Debug) replaced(old, v Value) Debug {
	d.Args = slices.Clone(d.Args)
	for i, arg := range d.Args {
		if arg == old {
			d.Args[i] = v
		}
	}
	if d.Address == old {
		d.Address = v
	}
	return d
}

// KillDebug makes the records that mention v say that the value is unavailable.
func (f *Func) KillDebug(v Value) {
	if len(f.DebugUses(v)) > 0 {
		f.ReplaceDebugUses(v, f.Poison(f.Type(v)))
	}
}

// leaveRecords hands the records before v, which is about to go, to whatever then follows them.
func (f *Func) leaveRecords(v Value) {
	last := f.values[v].records
	if last == 0 {
		return
	}
	f.do(editRecords, uint32(v), 0, 0)
	switch b, next, prev := f.BlockOf(v), f.Next(v), f.Prev(v); {
	case next != 0:
		f.do(editRecords, uint32(next), uint32(f.joinRecords(last, f.values[next].records)), 0)
	case f.Op(prev).IsTerminator(): // it replaces v
		f.do(editRecords, uint32(prev), uint32(f.joinRecords(f.values[prev].records, last)), 0)
	default:
		f.do(editTrailing, uint32(b), uint32(f.joinRecords(last, f.blocks[b].trailing)), 0)
	}
}

// adoptRecords gives v the records that were left at the end of its block, if it now ends it.
func (f *Func) adoptRecords(v Value) {
	b := f.BlockOf(v)
	if last := f.blocks[b].trailing; last != 0 && f.Next(v) == 0 && f.Op(v) != OpPhi && !f.Op(v).IsPad() {
		f.do(editTrailing, uint32(b), 0, 0)
		f.do(editRecords, uint32(v), uint32(f.joinRecords(last, f.values[v].records)), 0)
	}
}

// joinRecords chains two rings, each given by its last record, and returns the last of the whole.
func (f *Func) joinRecords(early, late Record) Record {
	if early == 0 || late == 0 {
		return early | late
	}
	f.do(editSplice, uint32(early), uint32(late), 0)
	return late
}

// splice joins two rings, or parts them again.
func (f *Func) splice(a, b Record) {
	f.records[a].next, f.records[b].next = f.records[b].next, f.records[a].next
}
