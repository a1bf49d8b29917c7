package lsr

import (
	"fmt"
	"slices"
	"strings"

	"scevscript/engine/internal/ir"
)

// salvage describes a replaced value to the debugger in terms of a variable that survives. It adds no instruction, so
// the code is the same with and without debug information.
func (l *loop) salvage(d *derived) {
	if len(l.f.DebugUses(d.value)) == 0 {
		return
	}
	var best *description
	for i := range l.candidates {
		c := &l.candidates[i]
		variable := c.current
		if variable == 0 && c.phi != 0 && l.derivedOf(c.phi).kept {
			variable = c.phi
		}
		if found := l.describe(d.recurrence, c, variable); found != nil && (best == nil || len(found.ops) < len(best.ops)) {
			best = found
		}
	}
	if best != nil {
		l.f.SalvageDebugList(d.value, best.args, strings.Join(best.ops, ", "))
	}
}

// A description is a DWARF expression that starts with its first argument on the stack.
type description struct {
	args []ir.Value
	ops  []string
}

// describe computes r from a candidate. It returns nil if that takes an invariant that is not at hand as a value.
func (l *loop) describe(r recurrence, c *candidate, variable ir.Value) *description {
	if variable == 0 || c.bits < r.bits {
		return nil
	}
	d := &description{args: []ir.Value{variable}}
	if scale := l.ratio(r.step, l.scale(1, c.step, r.bits), r.bits); scale != 0 {
		d.multiply(scale)
		return l.addForm(d, l.combine(r.start, -scale, c.start, r.bits))
	}
	// Dividing recovers the iteration, provided that the variable fills the debugger's 64 bits.
	if !c.step.isConstant() || !r.step.isConstant() || c.bits != 64 || l.addForm(d, l.scale(-1, c.start, c.bits)) == nil {
		return nil
	}
	d.ops = append(d.ops, fmt.Sprintf("DW_OP_consts, %d, DW_OP_div", uint64(c.step.constant)))
	d.multiply(r.step.constant)
	return l.addForm(d, r.start)
}

func (d *description) multiply(k int64) {
	if k != 1 {
		d.ops = append(d.ops, fmt.Sprintf("DW_OP_consts, %d, DW_OP_mul", uint64(k)))
	}
}

func (l *loop) addForm(d *description, f form) *description {
	for _, t := range l.terms(f) {
		v := l.atoms[t.atom].value
		if v == 0 {
			return nil
		}
		if !slices.Contains(d.args, v) {
			d.args = append(d.args, v)
		}
		d.ops = append(d.ops, fmt.Sprintf("DW_OP_LLVM_arg, %d", slices.Index(d.args, v)))
		d.multiply(t.factor)
		d.ops = append(d.ops, "DW_OP_plus")
	}
	if f.constant != 0 {
		d.ops = append(d.ops, ir.DwarfOffset(f.constant))
	}
	if !f.valid() {
		return nil
	}
	return d
}
