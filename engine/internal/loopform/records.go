package loopform

import (
	"slices"

	"scevscript/engine/internal/ir"
)

// CopyRecords repeats the debug records before one instruction before another,
// in terms of the copies. It returns the original records.
func (c Copy) CopyRecords(f *ir.Func, from, to ir.Value) []ir.Record {
	records := f.AppendRecords(nil, from)
	for _, r := range records {
		f.AddDebug(to, mapRecord(f.Debug(r), c.Value))
	}
	return records
}

// ReplaceInRecord makes one debug record mention v instead of old.
func ReplaceInRecord(f *ir.Func, r ir.Record, old, v ir.Value) {
	f.SetDebug(r, mapRecord(f.Debug(r), Copy{Values: map[ir.Value]ir.Value{old: v}}.Value))
}

func mapRecord(d ir.Debug, replace func(ir.Value) ir.Value) ir.Debug {
	d.Args, d.Address = slices.Clone(d.Args), replace(d.Address)
	for i, arg := range d.Args {
		d.Args[i] = replace(arg)
	}
	return d
}

// ForgetVariables tells a debugger, just before an instruction, that the variables which the blocks
// assign are unknown. Once the blocks are bypassed, they would seem to keep their earlier values.
func ForgetVariables(f *ir.Func, blocks []ir.Block, before ir.Value) {
	if !f.HasDebugRecords() {
		return
	}
	var records []ir.Record
	for _, b := range blocks {
		for v := range f.Instrs(b) {
			records = f.AppendRecords(records, v)
		}
	}
	seen := map[[3]string]bool{}
	for _, r := range records {
		d := f.Debug(r)
		if key := [...]string{string(d.Variable), string(d.Expr), d.Tail}; d.Kind == ir.DebugValue && !seen[key] {
			seen[key] = true
			d.Args = slices.Clone(d.Args)
			for i, v := range d.Args {
				d.Args[i] = f.Poison(f.Type(v))
			}
			f.AddDebug(before, d)
		}
	}
}
