package ssa

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Repair takes some instructions of one type for assignments to one variable, and makes each use of
// any of them read the one that ran last, through new phis where need be. g is the current control
// flow, in which every block that holds a use is reachable. If a use can be reached without passing
// any of them, it returns that and changes nothing.
//
// It costs time in proportion to the blocks in which the variable is live.
func Repair(f *ir.Func, g *flow.Graph, definitions []ir.Value, name string) (undefined ir.Use, ok bool) {
	r := repair{f: f, g: g, name: name, inBlock: map[ir.Block][]ir.Value{}, atStart: map[ir.Block]ir.Value{}}
	definitions = slices.SortedFunc(slices.Values(definitions), f.Compare)
	var uses []ir.Use
	for _, v := range definitions {
		r.inBlock[f.BlockOf(v)] = append(r.inBlock[f.BlockOf(v)], v)
		uses = f.AppendUses(uses, v)
	}
	for _, use := range uses {
		if r.local(use) == 0 && !r.markLive(f.UseBlock(use)) {
			return use, false
		}
	}
	r.propagate(f.Type(definitions[0]))
	for _, use := range uses {
		v := r.local(use)
		if v == 0 {
			v = r.atStart[f.UseBlock(use)]
		}
		f.SetArg(use.User, use.Index, v)
	}
	return ir.Use{}, true
}

type repair struct {
	f       *ir.Func
	g       *flow.Graph
	name    string
	inBlock map[ir.Block][]ir.Value // the definitions, in order
	live    []ir.Block              // those at whose start the variable is needed
	atStart map[ir.Block]ir.Value   // has an entry for each of live; none until it is known
}

// local returns the last definition before a use in its own block, or none.
func (r *repair) local(use ir.Use) ir.Value {
	for _, v := range slices.Backward(r.inBlock[r.f.UseBlock(use)]) {
		if r.f.Op(use.User) == ir.OpPhi || r.f.Precedes(v, use.User) {
			return v
		}
	}
	return 0
}

func (r *repair) atEnd(b ir.Block) ir.Value {
	if own := r.inBlock[b]; len(own) > 0 {
		return own[len(own)-1]
	}
	return r.atStart[b]
}

// markLive goes back from the start of b to the definitions, and reports false if it gets to the entry.
func (r *repair) markLive(b ir.Block) bool {
	next := len(r.live)
	mark := func(b ir.Block) {
		if _, seen := r.atStart[b]; !seen {
			r.atStart[b], r.live = 0, append(r.live, b)
		}
	}
	for mark(b); next < len(r.live); next++ {
		if r.live[next] == r.f.Entry() {
			return false
		}
		for _, pred := range r.g.Preds(r.live[next]) {
			if r.inBlock[pred] == nil {
				mark(pred)
			}
		}
	}
	return true
}

// propagate finds the value at the start of each live block. It presumes that a block needs no phi
// until two different values are seen to meet there.
func (r *repair) propagate(t ir.Type) {
	f := r.f
	slices.SortFunc(r.live, func(a, b ir.Block) int { return r.g.Index(a) - r.g.Index(b) })
	phis := map[ir.Block]bool{}
	for changed := true; changed; {
		changed = false
		for _, b := range r.live {
			if phis[b] {
				continue
			}
			v, agreed := r.arriving(b)
			if !agreed {
				v, phis[b] = f.Insert(f.Before(f.FirstNonPhi(b)), ir.Instr{Op: ir.OpPhi, Type: t, Name: r.name}), true
			}
			changed = changed || v != r.atStart[b]
			r.atStart[b] = v
		}
	}
	for _, b := range r.live {
		if phis[b] {
			for _, pred := range f.Preds(b) {
				f.AddIncoming(r.atStart[b], r.atEnd(pred), pred)
			}
		}
	}
}

// arriving returns the one value that the edges into b bring, as far as is known. A backedge that
// only hands back what b had in the last round will follow b in this one.
func (r *repair) arriving(b ir.Block) (v ir.Value, agreed bool) {
	for _, pred := range r.g.Preds(b) {
		switch brought := r.atEnd(pred); {
		case brought == 0, brought == r.atStart[b] && r.g.Dominates(b, pred):
		case v == 0:
			v = brought
		case v != brought:
			return 0, false
		}
	}
	return v, true
}
