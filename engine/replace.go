package engine

import "scevscript/engine/internal/ir"

// contents is the part of a module that [Module.Replace] exchanges.
type contents struct {
	ir        *ir.Module
	functions []*function
}

func (m *Module) hold(c contents) {
	if c.ir != m.ir {
		m.ir, m.functions, m.byIR = c.ir, c.functions, nil
	}
}

// replaced reports whether fn belongs to a text that its module no longer holds.
func (fn *function) replaced() bool { return fn.ir.Module != fn.module.ir }

// Replace makes the module hold another text, such as what an outside tool made of it. All handles
// into the old text then fail, until a rollback brings it back. If the new text is invalid, nothing
// changes.
func (m *Module) Replace(text string) error {
	if err := m.checkWritable(); err != nil {
		return err
	}
	other, err := Parse(m.ctx, m.Name(), text)
	if err != nil {
		return err
	}
	if err := other.Verify(); err != nil {
		return err
	}
	for _, fn := range other.functions {
		fn.module = m
	}
	m.hold(contents{other.ir, other.functions})
	return nil
}
