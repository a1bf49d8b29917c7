package engine

import (
	"errors"
	"fmt"

	"scevscript/engine/internal/analyses"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A function is what the handles of one body share: the body, and what has been worked out about
// it.
type function struct {
	module *Module
	ir     *ir.Func
	index  int  // in module.functions
	loaded bool // the input has been parsed and verified, and promoted if the module asks for that

	analyses analyses.Manager
	loopFree bool // as of the last verification

	analysed    *snapshot
	planning    *snapshot // while a policy runs: the analysis that its plan was made on
	plans       *planSeries
	editor      *Editor      // during Function.Edit
	running     *runningPass // while a FunctionPass is at work on it
	weight      int          // as retained; 0 until it is first analysed
	assumptions []Expr       // not empty in a view made by Function.Assuming
}

// A stamp identifies one state of a body. A rollback to that state makes the stamp current again.
type stamp struct {
	at  ir.Checkpoint
	set bool
}

func (fn *function) now() stamp { return stamp{fn.ir.Checkpoint(), true} }

// body returns the function's IR. The input is verified before anything may look at it.
func (fn *function) body() (*ir.Func, error) {
	if fn == nil {
		return nil, errZero("function")
	}
	if fn.replaced() {
		return nil, fmt.Errorf("%s %w: its module's text was replaced", Function{fn}, ErrErased)
	}
	if !fn.loaded {
		if err := fn.load(); err != nil {
			return nil, err
		}
	}
	return fn.ir, nil
}

func (fn *function) load() (err error) {
	defer guard(&err)
	if err := fn.ir.Load(); err != nil {
		return err
	}
	if err = fn.check(); err == nil && fn.module.promote {
		err = fn.promote(fn.shape())
	}
	if fn.loopFree { // most of those are never asked about
		fn.analyses.DropGraph()
	}
	fn.loaded = err == nil
	return err
}

// verify checks the body as it now stands, unless that has been done.
func (fn *function) verify() error {
	if _, err := fn.body(); err != nil || fn.analyses.IsVerified() {
		return err
	} else if fn.editor != nil {
		return errEditing
	}
	return fn.check()
}

func (fn *function) check() error {
	if err := fn.analyses.Verify(); err != nil {
		return err
	}
	fn.loopFree = fn.analyses.Shape().NumLoops() == 0
	return nil
}

// hasNoLoops reports whether the body is known to have none as it now stands.
func (fn *function) hasNoLoops() bool { return fn.loopFree && fn.analyses.IsVerified() }

// graph returns the flow graph of the body as it now stands, having verified that.
func (fn *function) graph() (*flow.Graph, error) {
	if err := fn.verify(); err != nil {
		return nil, err
	}
	return fn.analyses.Graph(), nil
}

// shape returns a graph that is right about the blocks and loops of a loaded body, though perhaps
// not about its instructions.
func (fn *function) shape() *flow.Graph {
	if fn.editor != nil {
		return fn.editor.graph
	}
	return fn.analyses.Shape()
}

// edit is transact for a change that the user asks for, which may be refused.
func (fn *function) edit(change func(f *ir.Func) error) error {
	if _, err := fn.body(); err != nil {
		return err
	}
	if err := fn.checkWritable(); err != nil {
		return err
	}
	return fn.transact(change)
}

// transact runs change, and undoes it if it fails or panics.
func (fn *function) transact(change func(f *ir.Func) error) (err error) {
	f := fn.ir
	before := f.Checkpoint()
	defer func() {
		if err != nil && f.Checkpoint() != before {
			err = errors.Join(err, f.Rollback(before))
		}
	}()
	defer guard(&err)
	return change(f)
}

func (fn *function) checkWritable() error {
	if len(fn.assumptions) > 0 {
		return errors.New("a function cannot be edited through a view with assumptions")
	}
	return fn.module.checkWritable()
}

// owns checks that a handle into other, which may be a view, can be used with fn.
func (fn *function) owns(other *function, what fmt.Stringer) error {
	switch {
	case other.ir == fn.ir:
		return nil
	case other.module != fn.module:
		return fmt.Errorf("%s belongs to another module", what)
	}
	return fmt.Errorf("%s belongs to %s, not to %s", what, Function{other}, Function{fn})
}
