package lsr

import (
	"slices"
	"strconv"

	"scevscript/engine/internal/ir"
)

// salvage describes a replaced value to the debugger in terms of a variable that survives. It adds no instruction, so
// the code is the same with and without debug information.
func (l *loop) salvage(d *derived) {
	if len(l.f.DebugUses(d.value)) == 0 {
		return
	}
	var best description
	for i := range l.candidates {
		c := &l.candidates[i]
		variable := c.current
		if variable == 0 && c.phi != 0 && l.derivedOf(c.phi).kept {
			variable = c.phi
		}
		if found, ok := l.describe(d.recurrence, c, variable); ok && (best.args == nil || len(found.ops) < len(best.ops)) {
			best = found
		}
	}
	if best.args != nil {
		l.f.SalvageDebugList(d.value, best.args, best.ops)
	}
}

// A description is a DWARF expression that starts with its first argument on the stack.
type description struct {
	args []ir.Value
	ops  []string
}

// describe computes r from a candidate's phi. It fails if that takes an invariant that is not at hand as a value.
func (l *loop) describe(r recurrence, c *candidate, phi ir.Value) (description, bool) {
	if phi == 0 || c.bits < r.bits {
		return description{}, false
	}
	d := description{args: []ir.Value{phi}}
	scale := l.ratio(r.step, l.scale(1, c.step, r.bits), r.bits)
	if direct := d; scale != 0 {
		if direct.apply(scale, "DW_OP_mul"); l.addForm(&direct, l.combine(r.start, -scale, c.start, r.bits)) {
			return direct, true
		}
	}
	d.push(l.f.Incoming(phi, l.preheader))
	d.ops = append(d.ops, "DW_OP_minus")
	if scale == 0 {
		// Dividing recovers the iteration, provided that the variable fills the debugger's 64 bits.
		if !c.step.isConstant() || !r.step.isConstant() || c.bits != 64 {
			return description{}, false
		}
		d.apply(c.step.constant, "DW_OP_div")
		scale = r.step.constant
	}
	d.apply(scale, "DW_OP_mul")
	return d, l.addForm(&d, r.start)
}

// apply multiplies or divides the top of the stack by k.
func (d *description) apply(k int64, op string) {
	if k != 1 {
		d.ops = append(d.ops, "DW_OP_consts", strconv.FormatUint(uint64(k), 10), op)
	}
}

func (d *description) push(v ir.Value) {
	if !slices.Contains(d.args, v) {
		d.args = append(d.args, v)
	}
	d.ops = append(d.ops, "DW_OP_LLVM_arg", strconv.Itoa(slices.Index(d.args, v)))
}

func (l *loop) addForm(d *description, f form) bool {
	for _, t := range l.terms(f) {
		v := l.atoms[t.atom].value
		if v == 0 {
			return false
		}
		d.push(v)
		d.apply(t.factor, "DW_OP_mul")
		d.ops = append(d.ops, "DW_OP_plus")
	}
	if f.constant != 0 {
		d.ops = append(d.ops, ir.DwarfOffset(f.constant))
	}
	return f.valid()
}
