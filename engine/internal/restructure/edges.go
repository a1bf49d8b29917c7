package restructure

import (
	"fmt"
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/loopform"
)

// AddBlock makes a block that nothing leads to and that ends in unreachable, before another or else
// last. If like is set, its edges give phis what the edges of that block do.
func (e *Editor) AddBlock(name string, before, like ir.Block) ir.Block {
	f := e.f
	if before == f.Entry() {
		before = f.NextBlock(before)
	}
	b := f.NewBlock(name, before)
	f.Insert(ir.Position{Block: b}, ir.Instr{Op: ir.OpUnreachable, Type: ir.Void})
	if like != 0 {
		e.origins[b] = e.origin(like)
	}
	return b
}

// SplitBlock moves what follows a position into a new block, to which the old one jumps.
func (e *Editor) SplitBlock(at ir.Position, name string) ir.Block {
	f := e.f
	tail, location := f.NewBlock(name, f.NextBlock(at.Block)), f.Metadata(at.Before, "dbg")
	f.MoveTail(at.Before, tail)
	ir.Builder{F: f, At: ir.Position{Block: at.Block}, Loc: location}.Br(tail)
	for _, to := range f.Succs(tail) {
		for phi := range f.Phis(to) {
			f.ReplaceTarget(phi, at.Block, tail)
		}
	}
	e.origins[tail], e.touched = e.origin(at.Block), append(e.touched, tail)
	return tail
}

// SplitEdge puts a new block on the edges from one block to another.
func (e *Editor) SplitEdge(from, to ir.Block, name string) (ir.Block, error) {
	f := e.f
	if err := e.checkEdge(from, to); err != nil {
		return 0, err
	}
	if f.Op(f.FirstNonPhi(to)).IsPad() {
		return 0, fmt.Errorf("%s is an exception pad, so no block can be put before it", f.BlockRef(to))
	}
	old, before := f.Last(from), f.NextBlock(from)
	if e.start.IsHeader(e.origin(to)) && !e.wasBackedge(from, to) {
		before = to
	}
	b := f.NewBlock(name, before)
	br := ir.Builder{F: f, At: ir.Position{Block: b}, Loc: f.Metadata(old, "dbg")}.Br(to)
	if e.wasBackedge(from, to) {
		f.SetMetadata(br, loopMetadata, f.Metadata(old, loopMetadata))
	}
	for phi := range f.Phis(to) {
		f.SetTarget(phi, slices.Index(f.Targets(phi), from), b)
		for i := slices.Index(f.Targets(phi), from); i >= 0; i = slices.Index(f.Targets(phi), from) {
			f.RemoveIncoming(phi, i)
		}
	}
	f.ReplaceTarget(old, to, b)
	e.origins[b], e.touched = e.origin(from), append(e.touched, from, b)
	return b, nil
}

func (e *Editor) wasBackedge(from, to ir.Block) bool {
	from, to = e.origin(from), e.origin(to)
	return e.start.IsHeader(to) && slices.Contains(e.start.Latches(e.start.LoopOf(to)), from)
}

func (e *Editor) checkEdge(from, to ir.Block) error {
	switch f := e.f; {
	case !slices.Contains(f.Succs(from), to):
		return fmt.Errorf("%s does not branch to %s", f.BlockRef(from), f.BlockRef(to))
	case !loopform.CanRedirect(f, from):
		return fmt.Errorf("%s ends in a computed jump, whose edges cannot be changed", f.BlockRef(from))
	}
	return nil
}

// Redirect makes the edges from a block to old lead to another block instead. If the phis there have
// no value for it or a copy of it, they take the one for like.
func (e *Editor) Redirect(from, old, to, like ir.Block) error {
	f := e.f
	if err := e.checkEdge(from, old); err != nil {
		return err
	}
	before, after := slices.Clone(f.Succs(from)), slices.Clone(f.Succs(from))
	for i, b := range after {
		if b == old {
			after[i] = to
		}
	}
	if f.Op(f.FirstNonPhi(old)).IsPad() != f.Op(f.FirstNonPhi(to)).IsPad() {
		return fmt.Errorf("only one of %s and %s is an exception pad", f.BlockRef(old), f.BlockRef(to))
	}
	if err := e.exchangeEdges(from, before, after, like); err != nil {
		return err
	}
	f.ReplaceTarget(f.Last(from), old, to)
	return nil
}

// End replaces the terminator of b, and returns the new one. That keeps the source location and,
// where it still closes the same loop, the loop's metadata.
func (e *Editor) End(b ir.Block, in ir.Instr) (ir.Value, error) {
	f := e.f
	old := f.Last(b)
	if op := f.Op(old); op != ir.OpBr && op != ir.OpSwitch && op != ir.OpRet && op != ir.OpUnreachable {
		return 0, fmt.Errorf("`%s` does more than branch, so it can only be redirected", irtext.Instruction(f, old))
	}
	if err := e.exchangeEdges(b, slices.Clone(f.Succs(b)), in.Targets, 0); err != nil {
		return 0, err
	}
	made := ir.Builder{F: f, At: f.After(old), Loc: f.Metadata(old, "dbg")}.Insert(in)
	f.SetMetadata(made, loopMetadata, f.Metadata(old, loopMetadata))
	e.marked[made], e.unused = e.marked[old], append(e.unused, f.Args(old)...)
	f.Erase(old)
	return made, nil
}

// RemoveBlock leads the predecessors of a block that only jumps straight to its successor.
func (e *Editor) RemoveBlock(b ir.Block) error {
	if !loopform.CanSkip(e.f, b) {
		return fmt.Errorf("%s is needed: it does more than jump, or a phi or a computed jump cannot do without it", e.f.BlockRef(b))
	}
	e.touched = append(e.touched, e.f.Preds(b)...)
	loopform.Skip(e.f, b)
	return nil
}

// exchangeEdges brings the phis up to date for a block whose successors are to change.
func (e *Editor) exchangeEdges(from ir.Block, before, after []ir.Block, like ir.Block) error {
	f := e.f
	surplus := map[ir.Block]int{}
	for _, to := range before {
		surplus[to]++
	}
	for _, to := range after {
		if surplus[to]--; surplus[to] >= 0 {
			continue
		}
		if to == f.Entry() {
			return fmt.Errorf("%s is the entry, which no block may branch to", f.BlockRef(to))
		}
		for phi := range f.Phis(to) {
			v := e.valueFor(phi, from, like)
			if v == 0 {
				return fmt.Errorf("%s in %s has no value for an edge from %s; redirect can give it that of another predecessor",
					f.Ref(phi), f.BlockRef(to), f.BlockRef(from))
			}
			f.AddIncoming(phi, v, from)
		}
		e.history.edges = append(e.history.edges, addedEdge{to, e.Step})
	}
	for _, to := range before {
		if surplus[to]--; surplus[to] < 0 {
			continue
		}
		for phi := range f.Phis(to) {
			i := slices.Index(f.Targets(phi), from)
			e.entries[entry{e.root(phi), e.origin(from)}] = f.Arg(phi, i)
			f.RemoveIncoming(phi, i)
		}
		e.cuts = append(e.cuts, flow.Edge{From: from, To: to})
	}
	e.touched = append(e.touched, from)
	return nil
}

// valueFor returns what a phi is to take on a new edge: what it, or else one of its copies, takes or
// took from the block or from one of its copies. It returns none if there is no such thing.
func (e *Editor) valueFor(phi ir.Value, from, like ir.Block) ir.Value {
	f := e.f
	if v := f.Incoming(phi, from); v != 0 {
		return v
	}
	for _, model := range [...]ir.Block{like, from} {
		if v := f.Incoming(phi, model); v != 0 {
			return v
		}
		if v := e.entries[entry{e.root(phi), e.origin(model)}]; v != 0 {
			return v
		}
		if i := slices.IndexFunc(f.Targets(phi), func(b ir.Block) bool { return e.origin(b) == e.origin(model) }); i >= 0 {
			return f.Arg(phi, i)
		}
	}
	return 0
}
