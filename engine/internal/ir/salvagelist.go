package ir

import (
	"slices"
	"strconv"
	"strings"
)

// maxDebugArgs keeps a chain of rewrites from growing one record's list without end.
const maxDebugArgs = 16

// SalvageDebugList is SalvageDebug for a value that takes several others to compute. The operations, one word to an
// element, start with args[0] on the stack, and name the others as DW_OP_LLVM_arg and an index into args.
func (f *Func) SalvageDebugList(old Value, args []Value, ops []string) {
	if len(args) == 1 {
		f.SalvageDebug(old, args[0], strings.Join(ops, ", "))
		return
	}
	for _, r := range f.DebugUses(old) {
		if d, ok := f.salvagedList(f.Debug(r), old, args, ops); ok {
			f.SetDebug(r, d)
		}
	}
	f.KillDebug(old)
}

func (f *Func) salvagedList(d Debug, old Value, args []Value, ops []string) (_ Debug, ok bool) {
	if d.Kind != DebugValue || len(d.Args)+len(args) > maxDebugArgs {
		return d, false
	}
	if !d.List {
		words := []string{"DW_OP_LLVM_arg", "0"}
		for word := range f.Module.Node(d.Expr).Operands() {
			words = append(words, string(word))
		}
		d.List, d.Expr = true, Metadata("!DIExpression("+strings.Join(words, ", ")+")")
	}
	ops = slices.Clone(ops)
	for i := 1; i < len(ops); i++ {
		if ops[i-1] == "DW_OP_LLVM_arg" {
			n, _ := strconv.Atoi(ops[i])
			ops[i] = strconv.Itoa(len(d.Args) + n - 1)
		}
	}
	d.Expr, ok = f.prefixedExpr(d, old, strings.Join(ops, ", "))
	d = d.replaced(old, args[0])
	d.Args = append(d.Args, args[1:]...)
	return d, ok
}
