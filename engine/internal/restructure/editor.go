// Package restructure changes control flow without the caller having to keep SSA form.
//
// While an Editor is open, values are read as variables. A copy of an instruction assigns to the
// same variable as its original, every use reads whichever ran last, and a phi is an assignment on
// the edges into its block. Any change of edges then has a plain meaning, and Finish turns that back
// into SSA form. No step asks for dominators or loops, so many cost no more than their sizes.
package restructure

import (
	"errors"
	"fmt"
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/loopform"
)

// An Editor makes one series of changes to a valid function. After an error it must not be finished
// unless the failed step has been rolled back.
type Editor struct {
	// Step labels what is done from now on, so that a fault can name its cause.
	Step string

	f     *ir.Func
	start *flow.Graph

	origins map[ir.Block]ir.Block // the block of start that a new one stands for
	entries map[entry]ir.Value    // what phis took from edges that may since have gone

	roots       map[ir.Value]ir.Value   // the first definition of each later one's variable
	definitions map[ir.Value][]ir.Value // by root, the later ones
	variables   []ir.Value              // the roots, oldest first
	assignments map[ir.Value]bool       // the instructions that stand for assignments until Finish

	touched []ir.Block // whose terminators are new or changed
	marked  map[ir.Value]bool
	cuts    []flow.Edge
	unused  []ir.Value // the operands of terminators that were replaced
	history history
}

// An entry is what the phis of one variable take from the copies of one block.
type entry struct {
	root ir.Value
	from ir.Block
}

// New opens an editor on f, whose control flow is g.
func New(f *ir.Func, g *flow.Graph) *Editor {
	return &Editor{
		f: f, start: g, origins: map[ir.Block]ir.Block{}, entries: map[entry]ir.Value{}, marked: map[ir.Value]bool{},
		roots: map[ir.Value]ir.Value{}, definitions: map[ir.Value][]ir.Value{}, assignments: map[ir.Value]bool{},
	}
}

func (e *Editor) origin(b ir.Block) ir.Block {
	if origin, ok := e.origins[b]; ok {
		return origin
	}
	return b
}

func (e *Editor) root(v ir.Value) ir.Value {
	if root, ok := e.roots[v]; ok {
		return root
	}
	return v
}

// IsVariable reports whether v is one of several definitions, so that erasing it would expose another.
func (e *Editor) IsVariable(v ir.Value) bool { return len(e.definitions[e.root(v)]) > 0 }

func (e *Editor) define(variable, v ir.Value) {
	root := e.root(variable)
	if e.definitions[root] == nil {
		e.variables = append(e.variables, root)
	}
	e.roots[v], e.definitions[root] = root, append(e.definitions[root], v)
}

// Variable makes a variable, which gets its first value at a position, and returns what to use for it.
func (e *Editor) Variable(initial ir.Value, at ir.Position, name string) ir.Value {
	v := e.f.Insert(at, ir.Instr{Op: ir.OpFreeze, Type: e.f.Type(initial), Args: []ir.Value{initial}, Name: name})
	e.assignments[v] = true
	return v
}

// Assign makes the uses of an instruction or a variable read v, from a position on.
func (e *Editor) Assign(variable, v ir.Value, at ir.Position) {
	e.define(variable, e.Variable(v, at, e.f.Hint(variable, "next")))
}

// Clone copies distinct blocks, and places the copies before the first. Nothing leads to them yet;
// they leave for where the originals do.
func (e *Editor) Clone(blocks []ir.Block, suffix string) (loopform.Copy, error) {
	f := e.f
	if slices.Contains(blocks, f.Entry()) {
		return loopform.Copy{}, errors.New("the entry block cannot be copied; split it first")
	}
	if why := WhyNotClone(f, blocks); why != "" {
		return loopform.Copy{}, errors.New(why)
	}
	c := loopform.CopyBlocks(f, blocks, blocks[0], suffix)
	for _, b := range blocks {
		e.origins[c.Blocks[b]], e.touched = e.origin(b), append(e.touched, c.Blocks[b])
		e.rememberEntries(b)
		for v := range f.Instrs(b) {
			if f.Type(v) != ir.Void {
				e.define(v, c.Values[v])
			}
			if e.assignments[v] {
				e.assignments[c.Values[v]] = true
			}
		}
		for _, to := range f.Succs(b) {
			if c.Blocks[to] == 0 {
				for phi := range f.Phis(to) {
					f.AddIncoming(phi, c.Value(f.Incoming(phi, b)), c.Blocks[b])
				}
			}
		}
	}
	return c, nil
}

// WhyNotClone says in words what keeps the blocks from being copied, or returns "".
func WhyNotClone(f *ir.Func, blocks []ir.Block) string {
	if v := loopform.Obstacle(f, blocks...); v != 0 {
		return fmt.Sprintf("`%s` may not be copied: %s", irtext.Instruction(f, v), loopform.WhyNotCopy(f, v))
	}
	return ""
}

func (e *Editor) rememberEntries(b ir.Block) {
	for phi := range e.f.Phis(b) {
		for i, from := range e.f.Targets(phi) {
			e.entries[entry{e.root(phi), e.origin(from)}] = e.f.Arg(phi, i)
		}
	}
}

// MarkLoop sets the !llvm.loop of a terminator that is to be a latch's.
func (e *Editor) MarkLoop(terminator ir.Value, id ir.Metadata) {
	e.f.SetMetadata(terminator, loopMetadata, id)
	e.marked[terminator] = true
}

const loopMetadata = "llvm.loop"
