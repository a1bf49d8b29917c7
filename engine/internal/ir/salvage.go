package ir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxDebugExprBytes keeps a chain of erased instructions from growing one expression without end.
const maxDebugExprBytes = 1024

// SalvageDebug rewrites the records that mention old in terms of v. The DWARF operations, such as
// "DW_OP_constu, 4, DW_OP_mul", compute old from v. Records that cannot be rewritten are killed.
func (f *Func) SalvageDebug(old, v Value, ops string) {
	for _, r := range f.DebugUses(old) {
		d := f.Debug(r)
		if ops != "" && d.Address == old {
			d.Address = f.Poison(f.Type(old))
		}
		expr, ok := f.prefixedExpr(d, old, ops)
		if ok {
			d = d.replaced(old, v)
			d.Expr = expr
		} else {
			d = d.replaced(old, f.Poison(f.Type(old)))
		}
		f.SetDebug(r, d)
	}
}

// prefixedExpr returns the expression of d with ops applied to old first.
func (f *Func) prefixedExpr(d Debug, old Value, ops string) (Metadata, bool) {
	if ops == "" || !slices.Contains(d.Args, old) {
		return d.Expr, true
	}
	node := f.Module.Node(d.Expr)
	if len(node.body)+len(ops) > maxDebugExprBytes || strings.Contains(node.body, "DW_OP_LLVM_entry_value") {
		return "", false
	}
	var words []string
	if !strings.Contains(node.body, "DW_OP_LLVM_arg") {
		words = append(words, ops)
	}
	previous := ""
	for word := range node.Operands() {
		words = append(words, string(word))
		if previous == "DW_OP_LLVM_arg" {
			if i, err := strconv.Atoi(string(word)); err == nil && 0 <= i && i < len(d.Args) && d.Args[i] == old {
				words = append(words, ops)
			}
		}
		previous = string(word)
	}
	// The result is computed, so it no longer names a place.
	if d.Kind != DebugDeclare && !slices.Contains(words, "DW_OP_stack_value") {
		end := slices.Index(words, "DW_OP_LLVM_fragment")
		if end < 0 {
			end = len(words)
		}
		words = slices.Insert(words, end, "DW_OP_stack_value")
	}
	return Metadata("!DIExpression(" + strings.Join(words, ", ") + ")"), true
}

// salvage saves what it can of the records that mention the instruction v, which is about to go.
func (f *Func) salvage(v Value) {
	if len(f.DebugUses(v)) == 0 {
		return
	}
	if ops, ok := f.dwarfOps(v); ok && f.Arg(v, 0) != v && !f.Erased(f.Arg(v, 0)) {
		f.SalvageDebug(v, f.Arg(v, 0), ops)
	} else {
		f.KillDebug(v)
	}
}

// dwarfOps returns the operations that compute v from its first operand. A debugger works in 64 bits
// and reads the low ones, so only operations whose low bits depend on low bits alone qualify.
func (f *Func) dwarfOps(v Value) (string, bool) {
	op, t := f.Op(v), f.Type(v)
	if !t.IsPointer() && (!t.IsInt() || t.Bits() > 64) {
		return "", false
	}
	switch op {
	case OpBitCast:
		return "", t.IsPointer()
	case OpTrunc, OpZExt, OpSExt:
		encoding := "DW_ATE_unsigned"
		if op == OpSExt {
			encoding = "DW_ATE_signed"
		}
		from := f.Type(f.Arg(v, 0)).Bits()
		return fmt.Sprintf("DW_OP_LLVM_convert, %d, %s, DW_OP_LLVM_convert, %d, %[2]s", from, encoding, t.Bits()), from <= 64
	case OpGEP:
		constant, terms := f.DecomposeGEP(v, nil)
		n, ok := constant.Int64()
		return DwarfOffset(n), ok && len(terms) == 0
	case OpAdd, OpSub, OpMul, OpShl, OpAnd, OpOr, OpXor:
		n, ok := f.Int64(f.Arg(v, 1))
		switch op {
		case OpAdd:
			return DwarfOffset(n), ok
		case OpSub:
			return DwarfOffset(-n), ok
		}
		return fmt.Sprintf("DW_OP_constu, %d, DW_OP_%s", uint64(n), op), ok
	}
	return "", false
}

// DwarfOffset returns the operations that add n, for SalvageDebug.
func DwarfOffset(n int64) string {
	switch {
	case n > 0:
		return "DW_OP_plus_uconst, " + strconv.FormatInt(n, 10)
	case n < 0:
		return "DW_OP_constu, " + strconv.FormatUint(uint64(-n), 10) + ", DW_OP_minus"
	}
	return ""
}
