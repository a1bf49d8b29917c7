package cost

import (
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// An Operation is one use of a library routine whose cost is known. It has no name if there is none.
type Operation struct {
	Name      string     // such as "strlen" or "vector::erase"
	Container string     // how the source writes the one that it goes through, or ""
	Arguments []ir.Value // none for each that inlining has lost
}

// OperationOf returns the operation that a call is, or that it has been inlined as part of.
func (a *Analysis) OperationOf(f *ir.Func, call ir.Value) (Operation, error) {
	b, err := a.reopen(f)
	if err != nil {
		return Operation{}, err
	}
	op, _ := b.operationOfCall(a.siteOf(f, call))
	return b.described(op), nil
}

// OperationOfLoop returns the operation that the loop with a header has been inlined as part of.
func (a *Analysis) OperationOfLoop(f *ir.Func, header ir.Block) (Operation, error) {
	b, err := a.reopen(f)
	if err != nil {
		return Operation{}, err
	}
	op, _ := b.operationOfLoop(b.loopAt(header))
	return b.described(op), nil
}

// ListHead returns the node from which the loop with a header walks along a list, or none.
func (a *Analysis) ListHead(f *ir.Func, header ir.Block) (ir.Value, error) {
	b, err := a.reopen(f)
	if err != nil {
		return 0, err
	}
	if w := b.walkOf(b.loopAt(header)); w.form == listLength {
		return w.start, nil
	}
	return 0, nil
}

func (b *body) loopAt(header ir.Block) flow.Loop { return b.scev.G.LoopOf(header) }

func (b *body) described(op operation) Operation {
	if op.routine == nil {
		return Operation{}
	}
	found := Operation{Name: op.name, Arguments: op.args}
	if len(op.sizes) > 0 && op.sizes[0].form != number && op.sizes[0].form != stringOf {
		subject := b.argumentOf(op, op.sizes[0].arg)
		if subject != 0 && op.sizes[0].form == iterators {
			subject = b.containerOf(subject)
		}
		found.Container = b.subjectOf(cppSize, subject, op.at).text
	}
	return found
}

// reopen returns a body for questions that need none of its callees. Those about one function come together.
func (a *Analysis) reopen(f *ir.Func) (_ *body, err error) {
	if a.asked == nil || a.asked.f != f {
		a.asked, err = a.describe(&node{f: f})
	}
	return a.asked, err
}
