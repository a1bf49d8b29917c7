package engine

import (
	"errors"
	"fmt"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/verify"
)

// A function is what the handles of one body share: the body, and what has been worked out about
// it. Each result is stamped with the state that it describes, so nothing has to be invalidated.
type function struct {
	module *Module
	ir     *ir.Func
	index  int  // in module.functions
	loaded bool // the input has been parsed and verified, and promoted if the module asks for that

	verified stamp
	loopFree bool // as of verified

	flow      *flow.Graph
	flowBuilt stamp
	flowHolds stamp // a later state that still has the same blocks and edges

	analysed    *snapshot
	plans       *planSeries
	weight      int    // as retained; 0 until it is first analysed
	assumptions []Expr // not empty in a view made by Function.Assuming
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
	g := flow.Analyze(fn.ir)
	if err = fn.check(g); err == nil && fn.module.promote {
		err = fn.promote(g)
	}
	fn.loaded = err == nil
	return err
}

// verify checks the body as it now stands, unless that has been done.
func (fn *function) verify() error {
	if _, err := fn.body(); err != nil || fn.verified == fn.now() {
		return err
	}
	return fn.check(flow.Analyze(fn.ir))
}

func (fn *function) check(g *flow.Graph) error {
	if err := verify.Func(fn.ir, g); err != nil {
		return err
	}
	fn.verified, fn.loopFree = fn.now(), g.NumLoops() == 0
	if !fn.loopFree || fn.loaded { // most loop-free functions are never asked about
		fn.keepGraph(g)
	}
	return nil
}

func (fn *function) keepGraph(g *flow.Graph) {
	fn.flow, fn.flowBuilt, fn.flowHolds = g, fn.now(), fn.now()
}

// graph returns the flow graph of the body as it now stands, having verified that.
func (fn *function) graph() (*flow.Graph, error) {
	if err := fn.verify(); err != nil {
		return nil, err
	}
	if fn.flowBuilt != fn.now() {
		fn.keepGraph(flow.Analyze(fn.ir))
	}
	return fn.flow, nil
}

// shape returns a graph that is right about the blocks and loops of a loaded body, though perhaps
// not about its instructions. It outlives edits that leave the edges alone, which keeps a series of
// such edits linear.
func (fn *function) shape() *flow.Graph {
	holds := func(s stamp) bool { return s.set && fn.ir.SameFlowSince(s.at) }
	if holds(fn.flowHolds) || holds(fn.flowBuilt) {
		fn.flowHolds = fn.now()
	} else {
		fn.keepGraph(flow.Analyze(fn.ir))
	}
	return fn.flow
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
