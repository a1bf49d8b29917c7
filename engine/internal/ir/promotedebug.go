package ir

import "strings"

// AsValueRecord turns a record that declares a variable's address into one that gives v as the
// variable's value, in the same spelling. If the variable is not simply what lies at that address,
// the record says that its value is unavailable.
func (f *Func) AsValueRecord(declare Debug, v Value) Debug {
	d := declare
	if body := f.Module.Node(d.Expr).body; body != "" && !strings.HasPrefix(body, "DW_OP_LLVM_fragment") {
		v = f.Poison(f.Type(v))
	}
	d.Kind, d.Args, d.Head = DebugValue, []Value{v}, "#dbg_value("
	if d.IsCall {
		f.declare("llvm.dbg.value", f.Module.Types.Func(Void, []Type{MetadataType, MetadataType, MetadataType}, false))
		d.Head = "call void @llvm.dbg.value("
	}
	return d
}
