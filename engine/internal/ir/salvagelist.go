package ir

import (
	"slices"
	"strings"
)

// SalvageDebugList is SalvageDebug for a value that takes several others to compute. The operations start with args[0]
// on the stack, and name the others as "DW_OP_LLVM_arg, i". A record that mentions more than old is killed.
func (f *Func) SalvageDebugList(old Value, args []Value, ops string) {
	if len(args) > 1 {
		for _, r := range f.DebugUses(old) {
			f.SetDebug(r, f.withArgs(f.Debug(r), old, args[1:]))
		}
	}
	f.SalvageDebug(old, args[0], ops)
}

// withArgs returns d as a list of old and more, with the same meaning.
func (f *Func) withArgs(d Debug, old Value, more []Value) Debug {
	if d.Kind != DebugValue || !slices.Equal(d.Args, []Value{old}) {
		return d.replaced(old, f.Poison(f.Type(old)))
	}
	if !d.List {
		words := []string{"DW_OP_LLVM_arg", "0"}
		for word := range f.Module.Node(d.Expr).Operands() {
			words = append(words, string(word))
		}
		d.Expr = Metadata("!DIExpression(" + strings.Join(words, ", ") + ")")
	}
	d.List, d.Args = true, append([]Value{old}, more...)
	return d
}
