package engine

import (
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/pass"
)

// A runningPass is a [FunctionPass] at work on one function.
type runningPass struct {
	unit     *pass.Unit
	remarked bool
}

// Remark says, from inside a [FunctionPass], what it does to l or why it does nothing. The code is short and stable.
// Outside such a pass nobody listens.
func (l Loop) Remark(changed bool, code, message string) error {
	if err := l.Err(); err != nil {
		return err
	}
	l.fn.running.remark(l.header, changed, code, message)
	return nil
}

// Remark is [Loop.Remark] for the function as a whole.
func (f Function) Remark(changed bool, code, message string) error {
	if _, err := f.fn.body(); err != nil {
		return err
	}
	f.fn.running.remark(0, changed, code, message)
	return nil
}

func (p *runningPass) remark(header ir.Block, changed bool, code, message string) {
	if p == nil {
		return
	}
	if p.remarked = true; changed {
		p.unit.Changed(header, code, pass.Text(message))
	} else {
		p.unit.Declined(header, code, pass.Text(message))
	}
}
