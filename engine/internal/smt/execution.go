package smt

import (
	"fmt"
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A Subject is one of two functions that are compared.
type Subject struct {
	F *ir.Func
	G *flow.Graph
	// Resolve turns a piece of F's module into text that is equal between the modules only if it means the same.
	Resolve func(text string) string
}

// A datum is a value and, for a pointer, the object that it may access. Floats, vectors and aggregates are opaque words.
type datum struct {
	value
	object token
}

// A moment is where a path has got to.
type moment struct {
	when   formula
	memory token
	world  token // all calls, allocations and volatile accesses so far, with the memory that each found
}

// An arrival is a path along one edge, with the values that it brings.
type arrival struct {
	moment
	values map[ir.Value]datum
}

// An execution runs a function on symbols. It passes through the blocks in order, and leaves it to its strategy how
// often to pass through a loop. Its model's guarantees are what it takes for the path to be defined.
type execution struct {
	*model
	resolve  func(string) string
	strategy strategy
	side     int // the replacement must be right for every choice that the IR leaves open, and the original for some

	memory, world token
	objects       map[ir.Value]token
	pending       map[ir.Block][]arrival
	entered       map[ir.Block][]formula
	carried       [][]ir.Value // by loop: its values that are used after it
	departures    [][]arrival  // by loop
	returns       []arrival    // whose value is that of no instruction, 0
	stops         []arrival    // in a call that does not come back

	segment  string // names the stretch of the program that is running, in the same words for both functions
	choices  map[string]int
	executed int
	obstacle string // what the function does that cannot be modelled
}

// A strategy is what differs between proving and searching.
type strategy interface {
	loop(e *execution, l flow.Loop)
	global(e *execution, g *ir.Global, name string, bits int) datum
	parameter(e *execution, p ir.Value) datum
	extent(e *execution, object token, bits int) extent
	load(e *execution, at datum, t ir.Type) datum
	store(e *execution, at, stored datum, t ir.Type)
	accessible(e *execution, v ir.Value, at datum, size uint64) formula
	visible(e *execution) []argument // memory, as an event finds it
	happened(e *execution, v ir.Value, result datum) datum
}

func execute(s *script, subject Subject, how strategy, side int) *execution {
	e := &execution{
		model: emptyModel(s, subject.F, subject.G), resolve: subject.Resolve, strategy: how, side: side,
		objects: map[ir.Value]token{}, pending: map[ir.Block][]arrival{}, entered: map[ir.Block][]formula{}, choices: map[string]int{},
		carried: carriedValues(subject.F, subject.G), departures: make([][]arrival, subject.G.NumLoops()+1),
	}
	e.surroundings = e
	for _, p := range e.f.Params() {
		e.define(p, how.parameter(e, p))
	}
	e.pass(flow.NoLoop, arrival{moment: moment{truth, s.appliedToken("the initial memory"), s.appliedToken("the initial world")}})
	return e
}

func carriedValues(f *ir.Func, g *flow.Graph) [][]ir.Value {
	carried := make([][]ir.Value, g.NumLoops()+1)
	var use func(v ir.Value, at ir.Block)
	use = func(v ir.Value, at ir.Block) {
		for l := g.LoopOfValue(v); l != flow.NoLoop && !g.InLoop(l, at) && !slices.Contains(carried[l], v); l = g.Parent(l) {
			carried[l] = append(carried[l], v)
		}
		if id := f.Intrinsic(v); id >= ir.SAddWithOverflow && id <= ir.UMulWithOverflow { // its parts are made from its operands
			use(f.Arg(v, 0), at)
			use(f.Arg(v, 1), at)
		}
	}
	for _, b := range g.Order() {
		for v := range f.Instrs(b) {
			for i, arg := range f.Args(v) {
				if at := f.UseBlock(ir.Use{User: v, Index: i}); g.Reachable(at) {
					use(arg, at)
				}
			}
		}
	}
	return carried
}

// pass runs a loop's blocks once, or the function's.
func (e *execution) pass(l flow.Loop, from arrival) {
	blocks := e.g.Blocks(l)
	e.runBlock(blocks[0], from)
	for i := 1; i < len(blocks); i++ {
		inner := e.g.LoopOf(blocks[i])
		if inner == l {
			e.runBlock(blocks[i], e.take(blocks[i]))
			continue
		}
		e.strategy.loop(e, inner)
		e.bind(e.merge(e.departures[inner]).values)
		e.departures[inner] = nil
		i += len(e.g.Blocks(inner)) - 1
	}
}

// take joins the paths that have arrived at a block.
func (e *execution) take(b ir.Block) arrival {
	defer delete(e.pending, b)
	return e.merge(e.pending[b])
}

func (e *execution) merge(arrivals []arrival) arrival {
	joined := arrival{moment{falsehood, e.memory, e.world}, map[ir.Value]datum{}}
	for i, a := range arrivals {
		if i == 0 {
			joined.memory, joined.world = a.memory, a.world
		}
		joined.moment = moment{e.or(joined.when, a.when), e.choose(a.when, a.memory, joined.memory), e.choose(a.when, a.world, joined.world)}
		for _, v := range sortedKeys(a.values) {
			d := a.values[v]
			if other, known := joined.values[v]; known {
				d = e.pickDatum(a.when, d, other)
			}
			joined.values[v] = d
		}
	}
	return joined
}

func (e *execution) pickDatum(condition formula, then, otherwise datum) datum {
	return datum{e.pick(condition, then.value, otherwise.value), e.choose(condition, then.object, otherwise.object)}
}

func (e *execution) bind(values map[ir.Value]datum) {
	for v, d := range values {
		e.values[v], e.objects[v] = d.value, d.object
	}
}

func (e *execution) now() moment { return moment{e.running, e.memory, e.world} }

func (e *execution) runBlock(b ir.Block, from arrival) {
	e.block, e.running, e.memory, e.world = b, from.when, from.memory, from.world
	e.bind(from.values)
	e.entered[b] = append(e.entered[b], from.when)
	for v := e.f.FirstNonPhi(b); v != 0; v = e.f.Next(v) {
		e.executed++
		e.step(v)
	}
	for _, to := range e.g.Succs(b) {
		delete(e.edges, flow.Edge{From: b, To: to})
	}
	if terminator := e.f.Terminator(b); e.f.Op(terminator) == ir.OpInvoke {
		e.leaveInvoke(terminator)
	} else {
		e.leave(b)
	}
	for _, to := range e.g.Succs(b) {
		e.jump(b, to)
	}
}

func (e *execution) jump(from, to ir.Block) {
	at := moment{e.edges[flow.Edge{From: from, To: to}], e.memory, e.world}
	phis := map[ir.Value]datum{}
	for phi := range e.f.Phis(to) {
		phis[phi] = e.operand(e.f.Incoming(phi, from))
		if flags, t := e.f.Flags(phi), e.f.Type(phi); flags != 0 { // such as nnan
			phis[phi] = e.anyDatum(fmt.Sprint("a phi ", flags, e.typeName(t)), t, e.arguments(phis[phi], t)...)
		}
	}
	e.pending[to] = append(e.pending[to], arrival{at, phis})
	for l := e.g.LoopOf(from); l != flow.NoLoop && !e.g.InLoop(l, to); l = e.g.Parent(l) {
		left := arrival{at, map[ir.Value]datum{}}
		for _, v := range e.carried[l] {
			if e.g.Dominates(e.f.BlockOf(v), from) {
				left.values[v] = e.operand(v)
			}
		}
		e.departures[l] = append(e.departures[l], left)
	}
}

// ending is how a path through the whole function ends.
type ending struct{ returned, stopped arrival }

func (e *execution) ending() ending { return ending{e.merge(e.returns), e.merge(e.stops)} }

// refines says that a value of the replacement may stand in for one of the original.
func (s *script) refines(old, updated datum, bits int) formula {
	same := s.and(s.same(old.number, updated.number, bits), s.equal(old.object, updated.object))
	return s.or(old.poison, s.and(s.not(updated.poison), same))
}
