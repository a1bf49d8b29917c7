// Package verify checks that a function is valid IR: its blocks end in
// terminators, its phis match their predecessors, exception pads are entered
// only by unwinding, operands have the right types, and definitions dominate
// their uses. It judges the input and the result of every edit alike.
//
// It makes one pass over the instructions in the order of the text, and stops
// at the first fault. It accepts whatever LLVM accepts, and leaves to LLVM the
// rules on which nothing here relies, such as those for metadata.
package verify

import (
	"fmt"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
)

// Func returns the first fault in the loaded function f as an *irtext.Error, or
// nil. g must be a snapshot taken since f was last edited.
func Func(f *ir.Func, g *flow.Graph) error {
	c := checker{f: f, g: g, types: f.Module.Types, blocks: make([]blockNotes, f.NumBlocks())}
	if c.outline() && c.constants() {
		for b := f.Entry(); b != 0 && c.instructions(b) && c.unwinding(f.Last(b)); {
			b = f.NextBlock(b)
		}
	}
	return c.err
}

// A checker's methods report whether all is well, and otherwise set err.
type checker struct {
	f      *ir.Func
	g      *flow.Graph
	types  *ir.Types
	blocks []blockNotes
	err    error
}

type blockNotes struct {
	first   ir.Op    // the first instruction that is not a phi
	edges   int32    // how many lead here, from reachable blocks or not
	awaited ir.Value // the phi that has yet to mention this predecessor
}

// outline checks what the other rules take for granted, and counts edges.
func (c *checker) outline() bool {
	f := c.f
	if c.g.TooManyExits() {
		return c.failAt(0, fmt.Sprintf("the loops have more exits than the limit of %d", flow.MaxExits))
	}
	for b := range f.Blocks() {
		term := f.Terminator(b)
		if term == 0 {
			return c.failAt(f.BlockOffset(b), "block "+f.BlockRef(b)+" does not end in a terminator")
		}
		c.blocks[b].first = f.Op(f.FirstNonPhi(b))
		for _, to := range f.Targets(term) {
			switch {
			case f.BlockErased(to):
				return c.fail(term, "goes to a block that was erased")
			case to == f.Entry():
				return c.fail(term, "goes to the entry block, which may have no predecessors")
			}
			c.blocks[to].edges++
		}
	}
	return true
}

// constants checks constant expressions by the rules of the instructions that they mirror.
func (c *checker) constants() bool {
	for v := range ir.Value(c.f.NumValues()) {
		if c.f.IsConst(v) && !c.constant(v) {
			return false
		}
	}
	return true
}

func (c *checker) constant(v ir.Value) bool { return c.f.Op(v) <= ir.OpOtherConst || c.typed(v) }

func (c *checker) instructions(b ir.Block) bool {
	f, reachable := c.f, c.g.Reachable(b)
	v := f.First(b)
	for ; f.Op(v) == ir.OpPhi; v = f.Next(v) {
		if !c.operands(v, false) || !c.phi(v, b) {
			return false
		}
	}
	for first, last := v, f.Last(b); v != 0; v = f.Next(v) {
		switch op := f.Op(v); {
		case op == ir.OpPhi:
			return c.fail(v, "is a phi, so it must come before the other instructions of its block")
		case op.IsTerminator() && v != last:
			return c.fail(v, "ends its block, but more instructions follow")
		case op.IsPad() && v != first:
			return c.fail(v, "is an exception pad, so only phis may come before it")
		case !c.operands(v, reachable), !c.typed(v):
			return false
		}
	}
	return true
}

// operands checks that the operands of v exist and, if asked, that they dominate it.
func (c *checker) operands(v ir.Value, dominating bool) bool {
	for _, arg := range c.f.Args(v) {
		switch {
		case c.g.BlockOf(arg) == 0:
			if arg == 0 || c.f.IsInstr(arg) {
				return c.fail(v, "uses %s, which was erased", c.describe(arg))
			}
		case !dominating || c.g.DefDominates(arg, v):
		case arg == v:
			return c.fail(v, "uses itself, which only a phi may do")
		default:
			return c.fail(v, "uses %s, whose definition does not dominate it", c.describe(arg))
		}
	}
	return true
}

// unwinding checks that a terminator's unwind edges, and no others, lead to pads.
func (c *checker) unwinding(term ir.Value) bool {
	f, op := c.f, c.f.Op(term)
	for i, to := range f.Targets(term) {
		pad := c.blocks[to].first
		unwinds := op == ir.OpInvoke && i == 1 || op == ir.OpCleanupRet || op == ir.OpCatchSwitch
		switch {
		case unwinds && !pad.IsPad():
			return c.fail(term, "unwinds to %s, which does not begin with an exception pad", f.BlockRef(to))
		case !unwinds && pad.IsPad(), pad == ir.OpLandingPad && op != ir.OpInvoke:
			return c.fail(term, "goes to %s, an exception pad that only unwinding may reach", f.BlockRef(to))
		}
	}
	return true
}

// fail records a fault of v. The message goes on from its name.
func (c *checker) fail(v ir.Value, format string, args ...any) bool {
	return c.failAt(c.f.Offset(v), c.describe(v)+" "+fmt.Sprintf(format, args...))
}

// failAt falls back on the function's own place for what an edit has made.
func (c *checker) failAt(offset int, cause string) bool {
	if offset == 0 {
		offset = c.f.Global.Offset
	}
	cause = "in " + string(c.f.Global.AppendRef(nil)) + ", " + cause
	if c.f.Edited() {
		cause = "after editing, " + cause
	}
	c.err = irtext.ErrorAt(c.f.Module, offset, cause)
	return false
}

func (c *checker) describe(v ir.Value) string {
	switch f := c.f; {
	case v == 0:
		return "a missing value"
	case f.IsConst(v):
		return irtext.Operand(f, v)
	case f.Type(v) == ir.Void && f.BlockOf(v) != 0:
		return "the " + f.Op(v).String() + " in " + f.BlockRef(f.BlockOf(v))
	}
	return c.f.Ref(v)
}
