package engine

import (
	"errors"

	"scevscript/engine/internal/ir"
)

// A Checkpoint is a state of a module, or of one function, to which edits can be rolled back.
type Checkpoint struct {
	module *Module
	whole  *ir.ModuleCheckpoint // nil if the checkpoint is of fn alone
	held   contents             // what the module held then; see [Module.Replace]
	fn     *function
	part   ir.Checkpoint
}

// Checkpoint marks the present state of every function, in constant time.
func (m *Module) Checkpoint() (Checkpoint, error) {
	if m.promote { // or a rollback would undo the promotions still to come
		if err := m.Verify(); err != nil {
			return Checkpoint{}, err
		}
		m.promote = false
	}
	whole := m.ir.Checkpoint()
	return Checkpoint{module: m, whole: &whole, held: contents{m.ir, m.functions}}, nil
}

// Checkpoint marks the present state of f alone.
func (f Function) Checkpoint() (Checkpoint, error) {
	body, err := f.fn.body()
	if err != nil {
		return Checkpoint{}, err
	}
	return Checkpoint{module: f.fn.module, fn: f.fn, part: body.Checkpoint()}, nil
}

// Rollback undoes the edits made since c to whatever c covers. Erased values exist again and newer
// ones do not. It can be repeated, but it spends the checkpoints taken after c.
func (m *Module) Rollback(c Checkpoint) (err error) {
	defer guard(&err)
	if c.module != m {
		return errors.New("the checkpoint belongs to another module")
	}
	if err := errors.Join(m.checkWritable(), m.checkNoEditor("roll back")); err != nil {
		return err
	}
	if c.whole != nil {
		if err := c.held.ir.Rollback(*c.whole); err != nil {
			return err
		}
		m.hold(c.held)
		return nil
	}
	if _, err := c.fn.body(); err != nil {
		return err
	}
	return c.fn.ir.Rollback(c.part)
}
