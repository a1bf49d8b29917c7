package bindings

import (
	"fmt"

	"go.starlark.net/starlark"

	"scevscript/engine"
)

type editor = *engine.Editor

func declareEditor(r *registry) {
	method(r, "edit(change)", "Calls `change(editor)`, which may alter control flow and make any other edit. It then removes "+
		"unreachable blocks, restores SSA and LCSSA form and verifies; on any failure all is undone. Meanwhile loops are as they "+
		"were, and the analysis cannot be asked, so decide about all loops first.", editFunction)
	field(r, "why_not_clone", "What keeps its blocks from being copied, such as a convergent call or a token; or None.",
		func(l engine.Loop) any { return orNone(engine.WhyNotClone(l.Blocks()...)) })

	handle[editor](r, "editor", "Changes control flow during `f.edit`. Values are variables meanwhile: a use reads whichever copy of "+
		"an instruction ran last, and a new edge gives each phi what it takes from the same block or a copy of it.")
	method(r, `clone(region, suffix = "copy")`, "Copies a loop or a list of blocks, and returns a dict from each block and instruction to "+
		"its copy. The copies leave for where the originals do, and nothing leads to them yet. They keep debug information and "+
		"branch weights, and get their own alias scopes.", cloneRegion)
	method(r, `add_block(name = "block", before = None, like = None)`, "Makes a block that ends in `unreachable`. Its edges will give phis "+
		"what those of the block `like` do.", func(c *call, e editor) (any, error) {
		var name string
		var before, like engine.Block
		return c.then(c.unpack(&name, &before, &like), func() (any, error) { return e.AddBlock(name, before, like) })
	})
	method1(r, "remove_block(block)", "Leads the predecessors of a block that only jumps to its successor. Any other block goes by "+
		"itself once no path leads to it.", func(e editor, b engine.Block) (any, error) { return nil, e.RemoveBlock(b) })
	method(r, `split_block(before, name = "split")`, "Moves an instruction and all that follows it into a new block, and returns that.",
		func(c *call, e editor) (any, error) {
			var before engine.Value
			name := "split"
			return c.then(c.unpack(&before, &name), func() (any, error) { return e.SplitBlock(before, name) })
		})
	method(r, `split_edge(block, target, name = "edge")`, "Puts a new block on the edges from one block to another, and returns it.",
		func(c *call, e editor) (any, error) {
			var from, to engine.Block
			name := "edge"
			return c.then(c.unpack(&from, &to, &name), func() (any, error) { return e.SplitEdge(from, to, name) })
		})
	declareBranches(r)
	declareVariables(r)
}

// then goes on with a builtin unless unpacking its arguments failed.
func (c *call) then(unpacking error, rest func() (any, error)) (any, error) {
	if unpacking != nil {
		return nil, unpacking
	}
	return rest()
}

func declareBranches(r *registry) {
	method(r, "redirect(block, old, new, like = None)", "Makes a block's edges to `old` lead to `new`. With `like`, the phis there take "+
		"what they take from that block.", func(c *call, e editor) (any, error) {
		var from, old, to, like engine.Block
		return c.then(c.unpack(&from, &old, &to, &like), func() (any, error) { return nil, e.Redirect(from, old, to, like) })
	})
	method(r, "jump(block, target)", "Makes a block end in an unconditional branch, and returns that.", func(c *call, e editor) (any, error) {
		var from, to engine.Block
		return c.then(c.unpack(&from, &to), func() (any, error) { return e.Jump(from, to) })
	})
	method(r, "branch(block, condition, if_true, if_false)", "Makes a block end in a conditional branch, and returns that.",
		func(c *call, e editor) (any, error) {
			var from, ifTrue, ifFalse engine.Block
			var condition engine.Value
			return c.then(c.unpack(&from, &condition, &ifTrue, &ifFalse), func() (any, error) { return e.Branch(from, condition, ifTrue, ifFalse) })
		})
	method(r, "end(block, text)", "Makes a block end in any terminator, written as for `f.build`, such as `\"unreachable\"`, and returns that.",
		func(c *call, e editor) (any, error) {
			var b engine.Block
			var text string
			return c.then(c.unpack(&b, &text), func() (any, error) { return e.End(b, text) })
		})
	method(r, "mark_loop(latch, changes, like = None)", "`l.set_metadata` for a loop that the edit makes. It starts from what the "+
		"latch's branch carries, or from the metadata of the loop `like`.", func(c *call, e editor) (any, error) {
		var latch engine.Block
		var changes loopProperties
		var like engine.Loop
		return c.then(c.unpack(&latch, &changes, &like), func() (any, error) { return nil, e.MarkLoop(latch, like, changes) })
	})
}

func declareVariables(r *registry) {
	method(r, `variable(initial, before, name = "variable")`, "Makes a variable that gets its first value just before an instruction. "+
		"Use it as any other value; it gets the phis that it needs.", func(c *call, e editor) (any, error) {
		var initial, before engine.Value
		name := "variable"
		return c.then(c.unpack(&initial, &before, &name), func() (any, error) { return e.Variable(initial, before, name) })
	})
	method(r, "assign(variable, value, before)", "Gives a variable, or any instruction, a new value or int just before an instruction.",
		func(c *call, e editor) (any, error) {
			var variable, before engine.Value
			var given starlark.Value
			if err := c.unpack(&variable, &given, &before); err != nil {
				return nil, err
			}
			v, err := toOperand(e.Function(), given, variable.Type())
			return c.then(err, func() (any, error) { return nil, e.Assign(variable, v, before) })
		})
	method(r, "promise_apart(pairs, before)", "Marks each pair of accesses, by alias scopes, as never touching a common byte, from an "+
		"instruction that dominates them until that is reached again.", promiseApart)
}

func editFunction(c *call, f engine.Function) (any, error) {
	var change starlark.Callable
	if err := c.unpack(&change); err != nil {
		return nil, err
	}
	return nil, f.Edit(func(e editor) error {
		e.Where = func() string { return c.thread.CallFrame(1).Pos.String() }
		return c.callback(change, nil, e)
	})
}

func cloneRegion(c *call, e editor) (any, error) {
	var region starlark.Value
	var blocks []engine.Block
	suffix := "copy"
	if err := c.unpack(&region, &suffix); err != nil {
		return nil, err
	}
	if l, ok := as[engine.Loop](region); ok {
		blocks = l.Blocks()
	} else if err := c.fromValue(region, &blocks); err != nil {
		return nil, fmt.Errorf("for parameter region: %w", err)
	}
	copied, err := e.Clone(blocks, suffix)
	if err != nil {
		return nil, err
	}
	copies := starlark.NewDict(len(copied.Blocks) + len(copied.Values))
	blockType, valueType := typeScope[engine.Block](c.registry), typeScope[engine.Value](c.registry)
	for _, b := range blocks { // a new dict takes any handle
		_ = copies.SetKey(object{blockType, b}, object{blockType, copied.Blocks[b]})
		for _, v := range b.Instructions() {
			_ = copies.SetKey(object{valueType, v}, object{valueType, copied.Values[v]})
		}
	}
	return copies, nil
}

func promiseApart(c *call, e editor) (any, error) {
	var given [][]engine.Value
	var before engine.Value
	if err := c.unpack(&given, &before); err != nil {
		return nil, err
	}
	pairs := make([][2]engine.Value, len(given))
	for i, pair := range given {
		if len(pair) != 2 {
			return nil, fmt.Errorf("element %d has %s, not a pair", i, plural(len(pair), "value"))
		}
		pairs[i] = [2]engine.Value(pair)
	}
	return nil, e.PromiseApart(pairs, before)
}
