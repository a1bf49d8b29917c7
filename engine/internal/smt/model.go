package smt

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A value is an integer or pointer of the program. Its number means nothing if it is poison.
type value struct {
	number
	poison formula
}

// A guarantee follows from the absence of undefined behaviour.
type guarantee struct {
	formula
	block   ir.Block
	control bool // it comes from a branch or an assumption, which most proofs are content with
}

// The surroundings of a model give a meaning to what it has no rule for.
type surroundings interface {
	unmodelled(v ir.Value) value
	objectBehind(pointer ir.Value) extent
	onEntry(x *expr.Arena, leaf expr.Expr, address value) value
}

// A model describes one path through a function whose backedges are cut. Each header's phis are unknowns, which stand
// for the current iteration of a loop that is running and for the last of one that has been left. Memory is unknown too.
type model struct {
	*script
	surroundings // nil if what is not modelled may be anything

	f           *ir.Func
	g           *flow.Graph
	counterBits int

	values     map[ir.Value]value
	reached    map[ir.Value]formula // the path gets as far as an instruction
	edges      map[flow.Edge]formula
	iteration  []number // by loop
	quiet      map[flow.Loop]flow.Loop
	repeated   flow.Loop // set if this describes the iteration after another model's
	objects    map[ir.Value]extent
	guarantees []guarantee

	block   ir.Block
	running formula
}

func emptyModel(s *script, f *ir.Func, g *flow.Graph) *model {
	return &model{
		script: s, f: f, g: g, iteration: make([]number, g.NumLoops()+1), block: f.Entry(), running: truth, quiet: map[flow.Loop]flow.Loop{},
		values: map[ir.Value]value{}, reached: map[ir.Value]formula{}, edges: map[flow.Edge]formula{}, objects: map[ir.Value]extent{},
	}
}

func newModel(f *ir.Func, g *flow.Graph, bitVectors bool, counterBits int) *model {
	m := emptyModel(newScript(bitVectors), f, g)
	m.counterBits = counterBits
	for _, p := range f.Params() {
		m.record(p, m.anyValue)
	}
	for _, b := range g.Order() {
		m.enter(b)
		m.run(b)
	}
	return m
}

func (m *model) run(b ir.Block) {
	for v := m.f.FirstNonPhi(b); v != 0; v = m.f.Next(v) {
		m.reached[v] = m.running
		m.execute(v)
	}
	m.leave(b)
}

// bitsOf returns the width of an integer or pointer, and 0 for any other value.
func bitsOf(f *ir.Func, v ir.Value) int {
	switch t := f.Type(v); {
	case t.IsPointer():
		return f.Module.Layout.PointerBits(t)
	case t.IsInt():
		return t.Bits()
	}
	return 0
}

func (m *model) bits(v ir.Value) int { return bitsOf(m.f, v) }

func (m *model) require(f formula, control bool) {
	if f = m.implies(m.running, f); f != truth {
		m.guarantees = append(m.guarantees, guarantee{f, m.block, control})
	}
}

func (m *model) anyValue(v ir.Value) value {
	if m.surroundings != nil {
		return m.unmodelled(v)
	}
	name := m.f.Op(v).String()
	if !m.f.IsConst(v) {
		name = m.f.Ref(v)
	}
	n := m.unknown(m.bits(v), m.f.Type(v).IsInt() && m.bits(v) > 1, name)
	if m.f.Op(v) == ir.OpGlobal || m.f.Op(v) == ir.OpUndef || m.f.Op(v) == ir.OpAlloca {
		return value{n, falsehood}
	}
	return value{n, m.unknownTruth(name + " is poison")}
}

// record gives v its value, if it has one that is tracked, with what its attributes and metadata add.
func (m *model) record(v ir.Value, compute func(ir.Value) value) {
	if m.bits(v) == 0 {
		return
	}
	result := m.promising(compute(v), m.bits(v), m.f.Ranges(v), m.f.ValueAttrs(v).Has(ir.NonNull) || m.f.Metadata(v, "nonnull") != "")
	if m.f.IsNoUndef(v) {
		m.require(m.not(result.poison), true)
	}
	m.values[v] = result
}

// promising makes a value poison if it lies outside some ranges, or is null and must not be.
func (m *model) promising(v value, bits int, ranges []ir.Interval, nonNull bool) value {
	if ranges != nil {
		allowed := falsehood
		for _, r := range ranges {
			size := literal(r.Hi.Sub(r.Lo).Unsigned(bits))
			allowed = m.or(allowed, m.compare(ir.ULT, m.sub(v.number, literal(r.Lo)), size, bits))
		}
		v.poison = m.or(v.poison, m.not(allowed))
	}
	if nonNull {
		v.poison = m.or(v.poison, m.same(v.number, small(0), bits))
	}
	return v
}

// of returns the value of an integer or pointer operand.
func (m *model) of(v ir.Value) value {
	if known, ok := m.values[v]; ok {
		return known
	}
	switch m.f.Op(v) {
	case ir.OpConstInt:
		n, _ := m.f.Int(v)
		return value{literal(n), falsehood}
	case ir.OpNull:
		return value{small(0), falsehood}
	case ir.OpPoison:
		return value{small(0), truth}
	case ir.OpUndef: // each use may differ
		return m.anyValue(v)
	default:
		m.values[v] = m.compute(v)
		return m.values[v]
	}
}

// sources returns b's predecessors: its latches, or all the others.
func (m *model) sources(b ir.Block, latches bool) []ir.Block {
	var sources []ir.Block
	for _, pred := range m.g.Preds(b) {
		if m.g.Dominates(b, pred) == latches {
			sources = append(sources, pred)
		}
	}
	return sources
}

// arrives says that the path jumps to b from one of the sources.
func (m *model) arrives(b ir.Block, sources []ir.Block) formula {
	taken := falsehood
	for _, from := range sources {
		taken = m.or(taken, m.edges[flow.Edge{From: from, To: b}])
	}
	return taken
}

// incoming returns what a phi receives, given that the path arrives from one of the sources.
func (m *model) incoming(phi ir.Value, sources []ir.Block) value {
	result := m.of(m.f.Incoming(phi, sources[0]))
	for _, from := range sources[1:] {
		result = m.pick(m.edges[flow.Edge{From: from, To: m.f.BlockOf(phi)}], m.of(m.f.Incoming(phi, from)), result)
	}
	return result
}

func (m *model) pick(condition formula, then, otherwise value) value {
	picked := value{m.choose(condition, then.number, otherwise.number), m.either(condition, then.poison, otherwise.poison)}
	if then.isOne != "" || otherwise.isOne != "" {
		picked.isOne = m.either(condition, m.isSet(then.number), m.isSet(otherwise.number))
	}
	return picked
}

func (m *model) enter(b ir.Block) {
	sources := m.sources(b, false)
	if m.block = b; b != m.f.Entry() {
		m.running = m.arrives(b, sources)
	}
	if !m.g.IsHeader(b) {
		for phi := range m.f.Phis(b) {
			m.record(phi, func(ir.Value) value { return m.incoming(phi, sources) })
		}
		return
	}
	m.iteration[m.g.LoopOf(b)] = m.counter(m.counterBits, "backedges taken by "+m.f.BlockRef(b))
	for phi := range m.f.Phis(b) {
		m.record(phi, m.anyValue)
	}
}

// leave works out which edge the path takes from b.
func (m *model) leave(b ir.Block) {
	terminator := m.f.Terminator(b)
	targets, args := m.f.Targets(terminator), m.f.Args(terminator)
	remaining := m.running
	op := m.f.Op(terminator)
	tested := op == ir.OpSwitch || op == ir.OpBr && len(args) > 0
	if tested {
		m.require(m.not(m.of(args[0]).poison), true)
	}
	for i := len(targets) - 1; i >= 0; i-- {
		taken := truth
		switch {
		case i == 0:
		case op == ir.OpBr:
			taken = m.not(m.isSet(m.of(args[0]).number))
		case op == ir.OpSwitch:
			taken = m.same(m.of(args[0]).number, m.of(args[i]).number, m.bits(args[0]))
		default:
			taken = m.unknownTruth("the jump to " + m.f.BlockRef(targets[i]))
		}
		edge := flow.Edge{From: b, To: targets[i]}
		if m.edges[edge] == "" {
			m.edges[edge] = falsehood
		}
		m.edges[edge], remaining = m.or(m.edges[edge], m.and(remaining, taken)), m.and(remaining, m.not(taken))
	}
}

// execute records an instruction's value and what it takes for it to be defined.
func (m *model) execute(v ir.Value) {
	switch op := m.f.Op(v); {
	case op == ir.OpUnreachable:
		m.require(falsehood, true)
	case op.IsDivision() && m.bits(v) > 0:
		m.requireDivisible(v)
	case op.IsCall():
		for i, arg := range m.f.CallArgs(v) {
			if m.bits(arg) > 0 && m.f.ArgAttrs(v, i).Has(ir.NoUndef) {
				m.require(m.not(m.of(arg).poison), false)
			}
		}
		if m.f.Intrinsic(v) == ir.Assume {
			condition := m.of(m.f.Arg(v, 0))
			m.require(m.and(m.not(condition.poison), m.isSet(condition.number)), true)
		}
	default:
		m.requireAccessible(v)
	}
	if m.f.Effects(v).Any(ir.MayNotContinue) {
		m.running = m.and(m.running, m.unknownTruth("a "+m.f.Op(v).String()+" in "+m.f.BlockRef(m.block)+" comes back"))
	}
	if !m.f.Op(v).IsTerminator() { // an invoke's attributes promise nothing if it unwinds
		m.record(v, m.compute)
	}
}
