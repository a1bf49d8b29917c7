package expand

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// An index finds the analysed instructions by their expressions. It covers the blocks as far as requests have needed, and
// follows its analysis back when that is revised.
type index struct {
	revision int
	done     int // the blocks before this place in the graph's order are covered

	first      []ir.Value               // by expression: its first instruction
	repeated   map[expr.Expr][]ir.Value // all of them in program order, if there are several
	loops      []loopIndex
	stepLeaves map[ir.Value][]flow.Loop // the loops in whose recurrences' steps a leaf stands
	log        []indexEntry
}

// An indexEntry says that an expression, or else a leaf of a step, was last added to at a block.
type indexEntry struct {
	block int32
	e     expr.Expr
	leaf  ir.Value
}

type loopIndex struct {
	variables     []loopVariable // the first maxPhis
	counterWidths []int          // of the phis that count 0, 1, 2, ...
	widest        int            // of its recurrences, up to 64 bits
}

// A loopVariable is a header phi that is an affine recurrence.
type loopVariable struct {
	value ir.Value
	rec   expr.Expr
	made  bool // by a commit, so it is known to add no poison
}

// indexed returns an index that covers the nest of the present request, and any nest that its block leads into.
func (x *Expander) indexed() *index {
	if x.index == nil {
		x.index = &index{
			revision: x.a.Revision(), loops: make([]loopIndex, x.g.NumLoops()+1),
			repeated: map[expr.Expr][]ir.Value{}, stepLeaves: map[ir.Value][]flow.Loop{},
		}
	}
	in, order := x.index, x.g.Order()
	if in.revision != x.a.Revision() {
		in.retract(x.a.KeptSince(in.revision))
		in.revision = x.a.Revision()
	}
	for ; in.done < x.horizon; in.done++ {
		b := order[in.done]
		if x.g.IsHeader(b) {
			in.loops[x.g.LoopOf(b)] = loopIndex{}
		}
		for v := x.f.First(b); v != 0; v = x.f.Next(v) {
			if t := x.f.Type(v); (t.IsInt() || t.IsPointer()) && x.g.Position(v) != 0 {
				x.indexValue(in, v, b)
			}
		}
	}
	return in
}

// widenHorizon makes the index reach a request in block b.
func (x *Expander) widenHorizon(b ir.Block) {
	through := func(b ir.Block) {
		if nest := x.g.Outermost(x.g.LoopOf(b)); nest != flow.NoLoop {
			b = x.g.Blocks(nest)[len(x.g.Blocks(nest))-1]
		}
		x.horizon = max(x.horizon, x.g.Index(b)+1)
	}
	if x.horizon < len(x.g.Order()) {
		through(b)
		for _, next := range x.g.Succs(b) {
			if x.g.IsHeader(next) {
				through(next)
			}
		}
	}
}

func (x *Expander) indexValue(in *index, v ir.Value, b ir.Block) {
	e := x.a.Of(v)
	if len(x.x.Args(e)) == 0 && x.x.Kind(e) != expr.VScale {
		return
	}
	if int(e) >= len(in.first) {
		in.first = grown(in.first, x.x.Len())
	}
	if in.first[e] == 0 {
		in.first[e] = v
	} else {
		in.repeated[e] = append(in.valuesOf(e), v)
	}
	if !x.a.IsComplete() {
		in.log = append(in.log, indexEntry{block: int32(in.done), e: e})
	}
	x.indexRecurrence(in, v, e)
	if x.f.Op(v) == ir.OpPhi && x.g.IsHeader(b) {
		x.noteSteps(in, e, x.g.LoopOf(b))
	}
}

// retract takes out the blocks from a place in the graph's order on.
func (in *index) retract(from int) {
	for n := len(in.log); n > 0 && int(in.log[n-1].block) >= from; n-- {
		switch last := in.log[n-1]; {
		case last.leaf != 0:
			in.stepLeaves[last.leaf] = in.stepLeaves[last.leaf][:len(in.stepLeaves[last.leaf])-1]
		case len(in.repeated[last.e]) > 1:
			in.repeated[last.e] = in.repeated[last.e][:len(in.repeated[last.e])-1]
		default:
			in.first[last.e] = 0
			delete(in.repeated, last.e)
		}
		in.log = in.log[:n-1]
	}
	in.done = min(in.done, from)
}

func (x *Expander) indexRecurrence(in *index, v ir.Value, e expr.Expr) {
	const widestCounter = 64
	l := x.x.Loop(e)
	if l == flow.NoLoop {
		return
	}
	loop, bits := &in.loops[l], x.x.Bits(e)
	if bits <= widestCounter {
		loop.widest = max(loop.widest, bits)
	}
	if x.f.Op(v) != ir.OpPhi || x.f.BlockOf(v) != x.g.Header(l) || !x.x.IsAffine(e, l) {
		return
	}
	loop.addVariable(loopVariable{value: v, rec: e})
	if x.x.Is(x.x.Start(e), 0) && x.x.Is(x.x.Step(e), 1) && !slices.Contains(loop.counterWidths, bits) {
		loop.counterWidths = append(loop.counterWidths, bits)
	}
}

func (loop *loopIndex) addVariable(v loopVariable) {
	if len(loop.variables) < maxPhis {
		loop.variables = append(loop.variables, v)
	}
}

func (in *index) valuesOf(e expr.Expr) []ir.Value {
	if int(e) >= len(in.first) || in.first[e] == 0 {
		return nil
	}
	if all, ok := in.repeated[e]; ok {
		return all
	}
	return in.first[e : e+1 : e+1]
}

// noteSteps records the leaves that may be poison in the steps of a phi of l, which may be a cast of a recurrence.
func (x *Expander) noteSteps(in *index, e expr.Expr, l flow.Loop) {
	for x.x.Kind(e).IsExtension() {
		e = x.x.Arg(e, 0)
	}
	if x.x.Loop(e) != l {
		return
	}
	for _, step := range x.x.Args(e)[1:] {
		x.x.Any(step, func(part expr.Expr) bool {
			v := x.x.Value(part)
			if loops := in.stepLeaves[v]; v != 0 && (len(loops) == 0 || loops[len(loops)-1] != l) && !x.f.IsNoUndef(v) {
				in.stepLeaves[v] = append(loops, l)
				in.log = append(in.log, indexEntry{block: int32(in.done), leaf: v})
			}
			return false
		})
	}
}
