package engine

import (
	"fmt"
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/source"
)

// A Loop is a natural loop. It goes by its header, so the handle outlasts edits for as long as that
// block heads a loop.
type Loop struct {
	fn     *function
	header ir.Block
}

func (fn *function) loop(g *flow.Graph, l flow.Loop) Loop {
	if l == flow.NoLoop {
		return Loop{}
	}
	return Loop{fn, g.Header(l)}
}

// appendChildren appends the loops directly inside l, in the order of their headers in the text.
func (fn *function) appendChildren(loops []flow.Loop, g *flow.Graph, l flow.Loop) []flow.Loop {
	start := len(loops)
	loops = append(loops, g.Children(l)...)
	slices.SortFunc(loops[start:], func(a, b flow.Loop) int { return fn.ir.CompareBlocks(g.Header(a), g.Header(b)) })
	return loops
}

// find returns l in the current graph, or a nil graph if it is no longer a loop.
func (l Loop) find() (*flow.Graph, flow.Loop) {
	if !l.IsZero() {
		if g := l.fn.shape(); g.IsHeader(l.header) {
			return g, g.LoopOf(l.header)
		}
	}
	return nil, flow.NoLoop
}

// IsZero reports whether l is no loop.
func (l Loop) IsZero() bool { return l.fn == nil }

// Err returns nil if l is a loop that still exists.
func (l Loop) Err() error {
	if l.IsZero() {
		return errZero("loop")
	}
	if g, _ := l.find(); g == nil {
		return fmt.Errorf("the loop %s of %s %w", l, l.Function(), ErrErased)
	}
	return nil
}

// Function returns the function that holds l.
func (l Loop) Function() Function { return Function{l.fn} }

// Header returns the block through which l is entered.
func (l Loop) Header() Block { return Block{l.fn, l.header} }

// String returns the header's label: %name.
func (l Loop) String() string { return l.Header().String() }

// Preheader returns the only block that leads into l, if it leads nowhere else.
func (l Loop) Preheader() Block {
	g, id := l.find()
	if g == nil {
		return Block{}
	}
	return l.fn.block(g.Preheader(id))
}

// Latches returns the blocks that branch back to the header.
func (l Loop) Latches() []Block { return l.blocks((*flow.Graph).Latches) }

// Blocks returns the blocks of l and of its inner loops, each after those that dominate it.
func (l Loop) Blocks() []Block { return l.blocks((*flow.Graph).Blocks) }

// ExitBlocks returns the blocks outside l that it branches to, each once.
func (l Loop) ExitBlocks() []Block { return l.blocks((*flow.Graph).ExitBlocks) }

func (l Loop) blocks(list func(*flow.Graph, flow.Loop) []ir.Block) []Block {
	g, id := l.find()
	if g == nil {
		return nil
	}
	return mapped(list(g, id), l.fn.block)
}

// Depth is 1 for an outermost loop.
func (l Loop) Depth() int {
	g, id := l.find()
	if g == nil {
		return 0
	}
	return g.Depth(id)
}

// Parent returns the loop directly around l, if there is one.
func (l Loop) Parent() Loop {
	g, id := l.find()
	if g == nil {
		return Loop{}
	}
	return l.fn.loop(g, g.Parent(id))
}

// Children returns the loops directly inside l, in program order.
func (l Loop) Children() []Loop {
	g, id := l.find()
	if g == nil {
		return nil
	}
	return mapped(l.fn.appendChildren(nil, g, id), func(child flow.Loop) Loop { return l.fn.loop(g, child) })
}

// Contains reports whether b lies in l, at any depth.
func (l Loop) Contains(b Block) bool {
	g, id := l.find()
	return g != nil && b.live() && b.fn.ir == l.fn.ir && g.InLoop(id, b.id)
}

// Accesses returns the loads and stores that lie in l and in no inner loop.
func (l Loop) Accesses() []Value {
	g, id := l.find()
	if g == nil {
		return nil
	}
	var accesses []Value
	for b := range g.OwnBlocks(id) {
		for v := range l.fn.ir.Instrs(b) {
			if op := l.fn.ir.Op(v); op == ir.OpLoad || op == ir.OpStore {
				accesses = append(accesses, l.fn.value(v))
			}
		}
	}
	return accesses
}

// Location returns where the loop begins in the source: the place in its own metadata, or its label, or else
// the earliest in its header and its tests.
func (l Loop) Location() Location {
	g, id := l.find()
	if g == nil {
		return Location{}
	}
	return Location(source.LoopLocation(l.fn.ir, g, id))
}
