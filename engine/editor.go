package engine

import (
	"errors"
	"fmt"
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/loopform"
	"scevscript/engine/internal/restructure"
	"scevscript/engine/internal/verify"
)

// An Editor changes the control flow of one function, during a call of [Function.Edit].
//
// Until that ends, values are variables: a copy of an instruction assigns to the same one as its original, and a use
// reads whichever ran last. A new edge gives each phi the value that it takes, or took, from the same block or a copy
// of it. So no phi has to be made or mended by hand.
type Editor struct {
	// Where, if set, names the place in the caller's own program at which a step is being made. A fault that shows only
	// at the end is then laid at the step that caused it.
	Where func() string

	fn    *function
	graph *flow.Graph // as the edit began
	steps *restructure.Editor
}

var errEditing = errors.New("the function is in the middle of an edit; ask before its first change, or after its end")

// Edit calls change, which may use the editor and every other edit of f. It then removes the blocks that can no longer
// be reached and the tests that no branch needs any more, restores SSA and LCSSA form, and verifies f. If any of that fails, all is undone.
//
// Meanwhile loops and dominators are those from before, and the analysis cannot be asked. The end costs time in
// proportion to f, so decide about all loops first and change them in one edit.
func (f Function) Edit(change func(*Editor) error) error {
	fn := f.fn
	return fn.edit(func(body *ir.Func) error {
		if change == nil {
			return errZero("change")
		} else if fn.editor != nil {
			return fmt.Errorf("%s is being edited already", f)
		}
		g, err := fn.graph()
		if err != nil {
			return err
		}
		e, before := &Editor{fn: fn, graph: g, steps: restructure.New(body, g)}, fn.now()
		if err := e.during(change); err != nil || fn.now() == before {
			return err
		}
		if err := e.steps.Finish(); err != nil {
			return err
		}
		return fn.verify()
	})
}

func (e *Editor) during(change func(*Editor) error) error {
	e.fn.editor = e
	e.fn.module.editors++
	defer func() { e.fn.editor, e.fn.module.editors = nil, e.fn.module.editors-1 }()
	return change(e)
}

// checkNoEditor refuses what would pull the ground from under an open editor.
func (m *Module) checkNoEditor(what string) error {
	if m.editors > 0 {
		return fmt.Errorf("cannot %s in the middle of an edit", what)
	}
	return nil
}

// Err returns nil while the edit lasts.
func (e *Editor) Err() error {
	if e == nil || e.fn == nil || e.fn.editor != e {
		return errors.New("the editor's edit has ended")
	}
	return nil
}

// Function returns the function that is being edited.
func (e *Editor) Function() Function { return Function{e.fn} }

func (e *Editor) locate() {
	if e.Where != nil {
		e.steps.Step = e.Where()
	}
}

// step makes one change, having checked that the blocks, which may not be zero, are the function's.
func (e *Editor) step(blocks []Block, change func(f *ir.Func) error) error {
	if err := e.Err(); err != nil {
		return err
	}
	for _, b := range blocks {
		if err := b.Err(); err != nil {
			return err
		}
		if err := e.fn.owns(b.fn, b); err != nil {
			return err
		}
	}
	e.locate()
	return e.fn.edit(change)
}

func present(blocks ...Block) []Block { return slices.DeleteFunc(blocks, Block.IsZero) }

// AddBlock makes a block that ends in unreachable, before another or, for the zero Block, last. If like is not zero,
// edges out of the new block give phis what edges out of that one do. Names are hints.
func (e *Editor) AddBlock(name string, before, like Block) (made Block, err error) {
	err = e.step(present(before, like), func(*ir.Func) error {
		made = e.fn.block(e.steps.AddBlock(name, before.id, like.id))
		return nil
	})
	return made, err
}

// RemoveBlock leads the predecessors of a block that only jumps to its successor. Any other block goes by itself, once
// no path leads to it.
func (e *Editor) RemoveBlock(b Block) error {
	return e.step([]Block{b}, func(*ir.Func) error { return e.steps.RemoveBlock(b.id) })
}

// SplitBlock moves an instruction and all that follows it into a new block, to which the old one jumps.
func (e *Editor) SplitBlock(before Value, name string) (tail Block, err error) {
	err = e.step(nil, func(*ir.Func) error {
		at, err := e.fn.positionBefore(before)
		if err == nil {
			tail = e.fn.block(e.steps.SplitBlock(at, name))
		}
		return err
	})
	return tail, err
}

// SplitEdge puts a new block on the edges from one block to another.
func (e *Editor) SplitEdge(from, to Block, name string) (made Block, err error) {
	err = e.step([]Block{from, to}, func(*ir.Func) error {
		id, err := e.steps.SplitEdge(from.id, to.id, name)
		made = e.fn.block(id)
		return err
	})
	return made, err
}

// Redirect makes the edges from a block to old lead to another block. If like is not zero, the phis there take what
// they take from like.
func (e *Editor) Redirect(from, old, to, like Block) error {
	return e.step(append(present(like), from, old, to), func(*ir.Func) error { return e.steps.Redirect(from.id, old.id, to.id, like.id) })
}

// Jump makes b end in an unconditional branch.
func (e *Editor) Jump(b, to Block) (Value, error) {
	return e.end([]Block{b, to}, func() (ir.Instr, error) { return ir.Instr{Op: ir.OpBr, Type: ir.Void, Targets: []ir.Block{to.id}}, nil })
}

// Branch makes b end in a conditional branch.
func (e *Editor) Branch(b Block, condition Value, ifTrue, ifFalse Block) (Value, error) {
	return e.end([]Block{b, ifTrue, ifFalse}, func() (ir.Instr, error) {
		id, err := e.fn.own(condition)
		return ir.Instr{Op: ir.OpBr, Type: ir.Void, Args: []ir.Value{id}, Targets: []ir.Block{ifTrue.id, ifFalse.id}}, err
	})
}

// End makes b end in any terminator, given as for [Function.Build]: "unreachable", "ret i32 %x", a switch or an invoke.
func (e *Editor) End(b Block, text string) (Value, error) {
	return e.end([]Block{b}, func() (ir.Instr, error) {
		in, err := e.fn.parseInstruction(text)
		if err == nil && (!in.Op.IsTerminator() || in.Op.IsPad()) {
			err = fmt.Errorf("%s does not end a block", in.Op)
		}
		return in, err
	})
}

func (e *Editor) end(blocks []Block, describe func() (ir.Instr, error)) (Value, error) {
	var made ir.Value
	err := e.step(blocks, func(f *ir.Func) error {
		in, err := describe()
		if err == nil {
			made, err = e.steps.End(blocks[0].id, in)
		}
		if err != nil {
			return err
		}
		e.steps.Placed(made)
		return verify.Instruction(f, made)
	})
	if err != nil {
		return Value{}, err
	}
	return e.fn.value(made), nil
}

// A Copy maps blocks and instructions to their copies.
type Copy struct {
	Blocks map[Block]Block
	Values map[Value]Value
}

// Clone copies blocks, such as a loop's, and places the copies before the first. They branch among themselves as the
// originals do, and leave for where those do. Nothing leads to them yet.
//
// The copies keep debug information and branch weights, and get alias scopes and loop identities of their own.
// See [WhyNotClone] for what is refused.
func (e *Editor) Clone(blocks []Block, suffix string) (c Copy, err error) {
	err = e.step(blocks, func(*ir.Func) error {
		ids := mapped(blocks, func(b Block) ir.Block { return b.id })
		if len(ids) == 0 || len(slices.Compact(slices.Sorted(slices.Values(ids)))) != len(ids) {
			return errors.New("the blocks to copy must be at least one, and all different")
		}
		copied, err := e.steps.Clone(ids, suffix)
		c = Copy{make(map[Block]Block, len(copied.Blocks)), make(map[Value]Value, len(copied.Values))}
		for from, to := range copied.Blocks {
			c.Blocks[e.fn.block(from)] = e.fn.block(to)
		}
		for from, to := range copied.Values {
			c.Values[e.fn.value(from)] = e.fn.value(to)
		}
		return err
	})
	return c, err
}

// WhyNotClone says what keeps blocks from being copied, such as a convergent call or a token, or returns "".
func WhyNotClone(blocks ...Block) string {
	for _, b := range blocks {
		if err := b.Err(); err != nil {
			return err.Error()
		} else if why := restructure.WhyNotClone(b.fn.ir, []ir.Block{b.id}); why != "" {
			return why
		}
	}
	return ""
}

// Variable makes a variable that gets its first value just before an instruction. Use the result as any other value.
func (e *Editor) Variable(initial, before Value, name string) (variable Value, err error) {
	err = e.assign(initial, before, func(at ir.Position) error {
		variable = e.fn.value(e.steps.Variable(initial.id, at, name))
		return nil
	})
	return variable, err
}

// Assign gives a variable a new value just before an instruction. Any instruction with a result will do as the variable.
func (e *Editor) Assign(variable, v, before Value) error {
	return e.assign(v, before, func(at ir.Position) error {
		_, err := e.fn.ownInstruction(variable)
		if err == nil {
			err = checkSameType(variable, v)
		}
		if err == nil {
			e.steps.Assign(variable.id, v.id, at)
		}
		return err
	})
}

func (e *Editor) assign(v, before Value, place func(ir.Position) error) error {
	return e.step(nil, func(f *ir.Func) error {
		at, err := e.fn.positionBefore(before)
		if err != nil {
			return err
		}
		if _, err := e.fn.own(v); err != nil {
			return err
		}
		if !canPassPhi(f.Type(v.id)) {
			return fmt.Errorf("a variable cannot have type %s", v.Type())
		}
		return place(at)
	})
}

// PromiseApart marks each pair of accesses, by alias scopes, as never touching a common byte from just before an
// instruction, which must dominate them, until that is reached again. It is for a version of a loop that a check guards.
func (e *Editor) PromiseApart(pairs [][2]Value, before Value) error {
	return e.step(nil, func(f *ir.Func) error {
		at, err := e.fn.positionBefore(before)
		if err != nil {
			return err
		}
		ids := make([][2]ir.Value, len(pairs))
		for i, pair := range pairs {
			for k, v := range pair {
				if ids[i][k], err = e.fn.ownInstruction(v); err != nil {
					return err
				} else if v.Address().IsZero() || pair[0] == pair[1] {
					return fmt.Errorf("%s and %s are not two accesses", pair[0], pair[1])
				}
			}
		}
		loopform.PromiseApart(f, at, ids)
		return nil
	})
}
