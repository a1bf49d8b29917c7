// Package ssa builds SSA form: from variables in memory, and from values that have several definitions.
package ssa

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/loopform"
)

// Promote replaces the allocas of the entry block that are only loaded and
// stored whole by SSA values, and returns how many. It changes no edge, and g
// needs to be right only about those.
func Promote(f *ir.Func, g *flow.Graph) int {
	promoted := 0
	// Promoting a pointer can show that what it pointed to does not escape either.
	for {
		variables := findVariables(f)
		if len(variables) == 0 {
			return promoted
		}
		promoted += len(variables)
		newPromotion(f, g, variables).run()
	}
}

// PromoteSlots is Promote for the given allocas alone, which must only be loaded and stored whole.
func PromoteSlots(f *ir.Func, g *flow.Graph, slots []ir.Value) {
	variables := make([]variable, len(slots))
	for i, slot := range slots {
		variables[i] = variable{alloca: slot, name: variableName(f, slot)}
	}
	if len(slots) > 0 {
		newPromotion(f, g, variables).run()
	}
}

// A variable is an alloca that can be promoted.
type variable struct {
	alloca   ir.Value
	name     string
	markers  []ir.Value // lifetime markers and the casts that feed them
	declares []ir.Debug

	stores  []ir.Block // the reachable blocks that store to it
	exposed []ir.Block // those that load it before any store of their own
	current definition // during renaming
}

func findVariables(f *ir.Func) []variable {
	var variables []variable
	for v := range f.Instrs(f.Entry()) {
		if f.Op(v) != ir.OpAlloca || f.Flags(v) != 0 || len(f.Args(v)) > 0 && f.Arg(v, 0) != f.ConstInt64(f.Type(f.Arg(v, 0)), 1) {
			continue
		}
		if markers, ok := onlyAccessedWhole(f, v); ok {
			variables = append(variables, variable{alloca: v, name: variableName(f, v), markers: markers})
		}
	}
	return variables
}

func variableName(f *ir.Func, alloca ir.Value) string {
	if f.IsNumbered(alloca) {
		return "var"
	}
	return f.Name(alloca)
}

func onlyAccessedWhole(f *ir.Func, alloca ir.Value) (markers []ir.Value, ok bool) {
	for use := range f.Uses(alloca) {
		switch user := use.User; f.Op(user) {
		case ir.OpLoad, ir.OpStore:
			_, t := f.Access(user)
			isAddress := use.Index == len(f.Args(user))-1
			if !isAddress || t != f.SourceType(alloca) || f.Flags(user).Has(ir.Volatile) {
				return nil, false
			}
		case ir.OpBitCast, ir.OpGEP:
			for inner := range f.Uses(user) {
				if !loopform.IsLifetimeMarker(f, inner.User) {
					return nil, false
				}
				markers = append(markers, inner.User)
			}
			markers = append(markers, user)
		default:
			if f.Op(user) != ir.OpCall || !loopform.IsLifetimeMarker(f, user) {
				return nil, false
			}
			markers = append(markers, user)
		}
	}
	return markers, true
}

// A promotion builds SSA form as Cytron and others (1991) do: joins go at the
// iterated dominance frontiers of the stores, where the variable is live, and a
// walk of the dominator tree finds the definition that each load sees. Joins
// stay outside the function until it is known which of them need a phi.
type promotion struct {
	f         *ir.Func
	g         *flow.Graph
	variables []variable
	index     []int32 // by alloca: 1 + its index in variables

	joins    []join
	joinsAt  [][]int32    // by block
	loaded   []definition // by load
	accesses []ir.Value   // the loads and stores of the variables
}

// A definition is an ir.Value if it is positive, and otherwise the complement of an index into joins.
type definition int64

type join struct {
	variable *variable
	block    ir.Block
	inputs   []definition // parallel to the graph's predecessors
	same     definition   // set if all inputs are this one, or the join itself
	phi      ir.Value
}

func newPromotion(f *ir.Func, g *flow.Graph, variables []variable) *promotion {
	p := &promotion{
		f: f, g: g, variables: variables, index: make([]int32, f.NumValues()),
		joinsAt: make([][]int32, f.NumBlocks()), loaded: make([]definition, f.NumValues()),
	}
	for i := range variables {
		v := &variables[i]
		p.index[v.alloca] = int32(i + 1)
		v.current = definition(f.Undef(f.SourceType(v.alloca)))
		for _, r := range f.DebugUses(v.alloca) {
			if d := f.Debug(r); d.Kind == ir.DebugDeclare {
				v.declares = append(v.declares, d)
				f.EraseDebug(r)
			}
		}
	}
	return p
}

func (p *promotion) run() {
	p.survey()
	p.placeJoins()
	p.rename()
	p.findTrivialJoins()
	for _, v := range p.variables {
		for _, marker := range v.markers {
			p.f.Erase(marker)
		}
		p.f.Erase(v.alloca) // first, so that a phi can have its name
	}
	p.makePhis()
	p.removeAccesses()
}

// accessed returns the variable that v loads or stores, or nil.
func (p *promotion) accessed(v ir.Value) *variable {
	if address, _ := p.f.Access(v); int(address) < len(p.index) && p.index[address] != 0 {
		return &p.variables[p.index[address]-1]
	}
	return nil
}

func (p *promotion) survey() {
	for v := range p.f.AllInstrs() {
		variable, b := p.accessed(v), p.f.BlockOf(v)
		if variable == nil {
			continue
		}
		p.accesses = append(p.accesses, v)
		switch n := len(variable.stores); {
		case !p.g.Reachable(b), n > 0 && variable.stores[n-1] == b:
		case p.f.Op(v) == ir.OpStore:
			variable.stores = append(variable.stores, b)
		default:
			variable.exposed = append(variable.exposed, b)
		}
	}
}

// blockMarks each name the last variable of which they were true.
type blockMarks struct{ stored, live, joined *variable }

func (p *promotion) placeJoins() {
	frontiers := dominanceFrontiers(p.f, p.g)
	marks := make([]blockMarks, p.f.NumBlocks())
	var work []ir.Block
	for i := range p.variables {
		v := &p.variables[i]
		if !slices.ContainsFunc(v.stores, func(b ir.Block) bool { return len(frontiers[b]) > 0 }) {
			continue
		}
		p.markLive(v, marks)
		work = append(work[:0], v.stores...)
		for next := 0; next < len(work); next++ {
			for _, b := range frontiers[work[next]] {
				if marks[b].live == v && marks[b].joined != v {
					marks[b].joined, work = v, append(work, b)
					p.joinsAt[b] = append(p.joinsAt[b], int32(len(p.joins)))
					p.joins = append(p.joins, join{variable: v, block: b, inputs: make([]definition, len(p.g.Preds(b)))})
				}
			}
		}
	}
}

// markLive marks the blocks at whose start v is live.
func (p *promotion) markLive(v *variable, marks []blockMarks) {
	for _, b := range v.stores {
		marks[b].stored = v
	}
	live := slices.Compact(v.exposed)
	for _, b := range live {
		marks[b].live = v
	}
	for next := 0; next < len(live); next++ {
		for _, pred := range p.g.Preds(live[next]) {
			if m := &marks[pred]; m.live != v && m.stored != v {
				m.live, live = v, append(live, pred)
			}
		}
	}
}

// dominanceFrontiers follows Cooper, Harvey and Kennedy (2001).
func dominanceFrontiers(f *ir.Func, g *flow.Graph) [][]ir.Block {
	frontiers := make([][]ir.Block, f.NumBlocks())
	for _, b := range g.Order() {
		for _, above := range g.Preds(b) {
			for ; above != g.Idom(b); above = g.Idom(above) {
				if n := len(frontiers[above]); n > 0 && frontiers[above][n-1] == b {
					break
				}
				frontiers[above] = append(frontiers[above], b)
			}
		}
	}
	return frontiers
}

// predIndex returns where pred stands among the graph's predecessors of b, if it does.
func (p *promotion) predIndex(b, pred ir.Block) (int, bool) {
	return slices.BinarySearchFunc(p.g.Preds(b), pred, p.f.CompareBlocks)
}
