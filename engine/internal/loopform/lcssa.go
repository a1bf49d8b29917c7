package loopform

import (
	"slices"
	"sort"
	"strings"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// LCSSA routes every use of a value outside its loop through phis in the
// loop's exit blocks, and reports whether it had to. The loops need not be
// simple. Instructions may have been added since g was taken, but no edge changed.
func LCSSA(f *ir.Func, g *flow.Graph) bool {
	if g.NumLoops() == 0 {
		return false
	}
	var escaping []ir.Value
	for _, b := range g.Order() {
		for v := f.First(b); v != 0; v = f.Next(v) {
			for i, arg := range f.Args(v) {
				if l := g.LoopOf(f.BlockOf(arg)); l != flow.NoLoop && escapes(f, g, l, ir.Use{User: v, Index: i}) {
					escaping = append(escaping, arg)
				}
			}
		}
	}
	slices.SortFunc(escaping, f.Compare)
	return Close(f, g, slices.Compact(escaping)...)
}

// Close is LCSSA for the given values alone, at the cost of their uses.
func Close(f *ir.Func, g *flow.Graph, values ...ir.Value) bool {
	version := f.Version()
	c := closer{f: f, g: g, queue: slices.Clone(values)}
	for i := 0; i < len(c.queue); i++ {
		c.close(c.queue[i])
	}
	return f.Version() != version
}

func escapes(f *ir.Func, g *flow.Graph, l flow.Loop, use ir.Use) bool {
	b := f.UseBlock(use)
	return !g.InLoop(l, b) && g.Reachable(b)
}

// A closer places phis by dominance. Going up the dominator tree from a use,
// the last block before the loop is a gate: it is an exit block, or a place
// where several exits meet. Only gates need a phi, because a way from a gate
// back into the loop and on to the use passes that gate again.
type closer struct {
	f     *ir.Func
	g     *flow.Graph
	queue []ir.Value
	gates map[flow.Loop][]ir.Block // in the order of the dominator tree

	// For the value at hand:
	value   ir.Value
	loop    flow.Loop
	phis    map[ir.Block]ir.Value
	uses    []ir.Use
	pending []ir.Value // new phis whose entries are not yet right
}

func (c *closer) close(v ir.Value) {
	f := c.f
	c.value, c.loop, c.phis = v, c.g.LoopOf(f.BlockOf(v)), nil
	if c.loop == flow.NoLoop || f.Type(v) == ir.Token { // a token cannot pass through a phi
		return
	}
	c.uses = f.AppendUses(c.uses[:0], v)
	if !slices.ContainsFunc(c.uses, func(use ir.Use) bool { return escapes(f, c.g, c.loop, use) }) {
		return
	}
	for _, use := range c.uses {
		if use.Index == 0 && c.isExitPhi(use.User) {
			c.remember(use.User)
			c.queue = append(c.queue, use.User) // it may gain uses outside an outer loop
		}
	}
	for _, use := range c.uses {
		if escapes(f, c.g, c.loop, use) && !IsLifetimeMarker(f, use.User) {
			f.SetArg(use.User, use.Index, c.valueIn(f.UseBlock(use)))
		}
	}
	for i := 0; i < len(c.pending); i++ {
		for k, pred := range f.Targets(c.pending[i]) {
			f.SetArg(c.pending[i], k, c.valueIn(pred))
		}
	}
	c.queue, c.pending = append(c.queue, c.pending...), c.pending[:0]
}

// IsLifetimeMarker reports whether v starts or ends the life of an alloca,
// which it must name directly.
func IsLifetimeMarker(f *ir.Func, v ir.Value) bool {
	id := f.Intrinsic(v)
	return id == ir.LifetimeStart || id == ir.LifetimeEnd
}

// isExitPhi reports whether phi already carries the value out of its loop.
func (c *closer) isExitPhi(phi ir.Value) bool {
	f := c.f
	if f.Op(phi) != ir.OpPhi || f.Flags(phi) != 0 || c.g.InLoop(c.loop, f.BlockOf(phi)) {
		return false
	}
	for i, pred := range f.Targets(phi) {
		if f.Arg(phi, i) != c.value || !c.g.InLoop(c.loop, pred) {
			return false
		}
	}
	return true
}

func (c *closer) remember(phi ir.Value) {
	if c.phis == nil {
		c.phis = map[ir.Block]ir.Value{}
	}
	c.phis[c.f.BlockOf(phi)] = phi
}

// valueIn returns what stands for the value in a block that it dominates.
func (c *closer) valueIn(b ir.Block) ir.Value {
	f := c.f
	if !c.g.Reachable(b) {
		return f.Poison(f.Type(c.value))
	}
	if c.g.InLoop(c.loop, b) {
		return c.value
	}
	gate := c.gateAbove(b)
	if phi := c.phis[gate]; phi != 0 {
		return phi
	}
	preds := f.Preds(gate)
	phi := f.Insert(f.Before(f.First(gate)), ir.Instr{
		Op: ir.OpPhi, Type: f.Type(c.value), Name: c.phiName(),
		Args: slices.Repeat([]ir.Value{c.value}, len(preds)), Targets: preds,
	})
	c.remember(phi)
	c.pending = append(c.pending, phi)
	return phi
}

// phiName does not repeat the suffix for each loop of a nest.
func (c *closer) phiName() string {
	name := c.f.Hint(c.value, "lcssa")
	return name[:strings.Index(name, "lcssa")+len("lcssa")]
}

func (c *closer) gateAbove(b ir.Block) ir.Block {
	g := c.g
	if g.InLoop(c.loop, g.Idom(b)) {
		return b
	}
	gates := c.gates[c.loop]
	if gates == nil {
		for _, inside := range g.Blocks(c.loop) {
			for _, child := range g.Dominated(inside) {
				if !g.InLoop(c.loop, child) {
					gates = append(gates, child)
				}
			}
		}
		slices.SortFunc(gates, func(a, b ir.Block) int { return g.TreeIndex(a) - g.TreeIndex(b) })
		if c.gates == nil {
			c.gates = map[flow.Loop][]ir.Block{}
		}
		c.gates[c.loop] = gates
	}
	return gates[sort.Search(len(gates), func(i int) bool { return g.TreeIndex(gates[i]) > g.TreeIndex(b) })-1]
}
