package smt

import (
	"fmt"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
)

const (
	searchWork            = 6_000_000
	maxSearchInstructions = 1500 // of one function, unrolled
	maxSeparated          = 80   // accesses that are kept from overlapping in part
)

// A Search unrolls two functions, and has the solver choose scenarios for the interpreter. Memory is laid out as the
// interpreter has it, and accesses are taken to coincide or to be apart. That and the opaque operations make the model
// inexact, which costs nothing but a wasted run, since no scenario is believed until it is played.
type Search struct {
	*script
	solve   Solver
	machine *interp.Machine // of the original
	depth   int
	shared  interp.Extent
	runs    [2]*execution

	objects  []interp.Extent
	probe    number // any public address: if memory differs, then at some such
	written  [2][]access
	read     []access // from the initial memory
	answers  []access // of the original's unknown calls
	params   []datum
	sensible []formula // what a scenario can express
}

// An access is a load or a store on some paths.
type access struct {
	when    formula
	address number
	datum
	t ir.Type
}

// NewSearch unrolls each loop so many times. It returns nil if the functions cannot be searched, or grow too large.
func NewSearch(subjects [2]Subject, machine *interp.Machine, depth int, solve Solver) *Search {
	s := &Search{script: newScript(true), solve: solve, machine: machine, depth: depth}
	var ok bool
	s.shared, ok = machine.BufferOf(subjects[original].F, 0)
	if _, why := modellable(subjects); why != "" || !ok {
		return nil
	}
	s.probe = s.unknown(maxAddressBits, false, "an address")
	for side, subject := range subjects {
		e := execute(s.script, subject, s, side)
		if s.runs[side] = e; e.obstacle != "" || e.executed > maxSearchInstructions {
			return nil
		}
	}
	s.separate()
	return s
}

func (s *Search) loop(e *execution, l flow.Loop) {
	header := e.g.Header(l)
	for i := 0; i == 0 || i <= s.depth && e.executed <= maxSearchInstructions; i++ {
		e.pass(l, e.take(header))
	}
	e.take(header) // longer paths have no ending
}

func addressOf(n uint64) number { return literal(apint.FromUint64(n)) }

// objectAt names an object by its number, from 1.
func (s *Search) objectAt(extent interp.Extent) token {
	if !slices.Contains(s.objects, extent) {
		s.objects = append(s.objects, extent)
	}
	return small(1 + slices.Index(s.objects, extent))
}

func (s *Search) extent(_ *execution, object token, _ int) extent {
	found := extent{small(0), small(0)}
	for i, o := range s.objects {
		is := s.equal(object, small(i+1))
		found = extent{s.choose(is, addressOf(o.Start), found.start), s.choose(is, addressOf(o.Size), found.size)}
	}
	return found
}

func (s *Search) global(e *execution, g *ir.Global, _ string, _ int) datum {
	extent, _ := s.machine.ExtentOf(s.original(e).Module.Global(g.Name))
	return datum{value{addressOf(extent.Start), falsehood}, s.objectAt(extent)}
}

func (s *Search) original(e *execution) *ir.Func {
	if e.side == replacement {
		return s.runs[original].f
	}
	return e.f
}

// into makes a pointer from outside null or points it into a buffer.
func (s *Search) into(buffer interp.Extent, d datum, t ir.Type) datum {
	if !t.IsPointer() {
		return d
	}
	null := s.equal(d.number, small(0))
	inside := s.inside(d.number, apint.Interval{Lo: apint.FromUint64(buffer.Start + interp.BufferOrigin), Hi: apint.FromUint64(buffer.Start + buffer.Size/2)})
	s.sensible = append(s.sensible, s.or(null, s.and(inside, s.same(d.number, small(0), 3))))
	d.object = s.choose(null, small(0), s.objectAt(buffer))
	return d
}

func (s *Search) parameter(e *execution, p ir.Value) datum {
	if e.side == replacement {
		return s.params[e.f.ParamIndex(p)]
	}
	buffer, _ := s.machine.BufferOf(e.f, p)
	s.params = append(s.params, s.into(buffer, e.anyDatum(e.f.Ref(p), e.f.Type(p)), e.f.Type(p)))
	return s.params[len(s.params)-1]
}

func (s *Search) accessible(e *execution, v ir.Value, at datum, size uint64) formula {
	valid := e.holds(s.extent(e, at.object, 0), at.number, size)
	if shift, ok := apint.FromUint64(e.f.Align(v)).Log2(); ok && shift > 0 {
		valid = s.and(valid, s.same(at.number, small(0), shift))
	}
	return valid
}

func sizeClass(f *ir.Func, t ir.Type) string {
	return fmt.Sprint(f.Module.Layout.StoreSize(t).Bytes, widthOfType(f, t), t.IsPointer())
}

// current returns what an address holds after the stores so far, and what it held at first.
func (s *Search) current(e *execution, address number, t ir.Type) (now, initial datum) {
	class := sizeClass(e.f, t)
	initial = s.into(s.shared, e.anyDatum("initially "+class, t, s.wordArgument(address, maxAddressBits, false)), t)
	now = initial
	for _, w := range s.written[e.side] {
		if sizeClass(e.f, w.t) == class {
			now = e.pickDatum(s.and(w.when, s.equal(w.address, address)), w.datum, now)
		}
	}
	return now, initial
}

func (s *Search) load(e *execution, at datum, t ir.Type) datum {
	now, initial := s.current(e, at.number, t)
	if isScalar(t) {
		s.read = append(s.read, access{e.running, at.number, initial, e.f.Module.Types.WithoutPointee(t)})
	}
	return now
}

func (s *Search) store(e *execution, at, stored datum, t ir.Type) {
	if isScalar(t) {
		s.written[e.side] = append(s.written[e.side], access{e.running, at.number, stored, e.f.Module.Types.WithoutPointee(t)})
	}
}

var probedTypes = [...]ir.Type{ir.I8, ir.I16, ir.I32, ir.I64, ir.Ptr}

func (s *Search) visible(e *execution) (args []argument) {
	for _, t := range probedTypes {
		now, _ := s.current(e, s.probe, t)
		args = append(args, s.wordArgument(now.number, widthOfType(e.f, t), false))
	}
	return args
}

// localsStart is where locals are taken to lie, beyond the buffers. The interpreter need not agree.
const localsStart, localRoom = 1 << 30, 1 << 16

func (s *Search) happened(e *execution, v ir.Value, result datum) datum {
	t := e.f.Module.Types.WithoutPointee(e.f.Type(v))
	switch op := e.f.Op(v); {
	case op == ir.OpAlloca:
		e.choices["locals"]++
		local := interp.Extent{Start: s.shared.Start + localsStart + uint64(e.choices["locals"])*localRoom, Size: localRoom}
		return datum{value{addressOf(local.Start), falsehood}, s.objectAt(local)}
	case op == ir.OpLoad:
		return s.load(e, e.accessed(v), t)
	case op == ir.OpStore:
		s.store(e, e.accessed(v), e.operand(e.f.Arg(v, 0)), e.f.Type(e.f.Arg(v, 0)))
	case op.IsCall():
		result = s.into(s.shared, result, t)
		if result.poison = falsehood; e.side == original && interp.IsRecorded(e.f, v) {
			s.answers = append(s.answers, access{when: e.running, datum: result, t: t})
		}
	}
	return result
}

// separate keeps accesses of different sizes apart, since the model would not see them meet.
func (s *Search) separate() {
	f := s.runs[original].f
	all := slices.Concat(s.read, s.written[original])
	all = all[:min(len(all), maxSeparated)]
	end := func(a access) number { return s.add(a.address, addressOf(f.Module.Layout.StoreSize(a.t).Bytes)) }
	for i, a := range all {
		for _, b := range all[:i] {
			if sizeClass(f, a.t) != sizeClass(f, b.t) {
				s.sensible = append(s.sensible, s.or(s.not(a.when), s.not(b.when), s.atMost(end(a), b.address), s.atMost(end(b), a.address)))
			}
		}
	}
}

func (s *Search) defined(side int) formula {
	all := truth
	for _, g := range s.runs[side].guarantees {
		all = s.and(all, g.formula)
	}
	return all
}

// Difference looks for a scenario in which the replacement does what the original may not. If there is none, it
// reports whether the solver has ruled one out.
func (s *Search) Difference() (_ *interp.Scenario, ruledOut bool, _ error) {
	before, after := s.runs[original], s.runs[replacement]
	a, b := before.ending(), after.ending()
	agree := s.and(b.returned.when, s.equal(a.returned.world, b.returned.world),
		s.refines(a.returned.values[0].orZero(), b.returned.values[0].orZero(), widthOfType(before.f, before.f.ResultType())))
	for _, t := range probedTypes {
		want, _ := s.current(before, s.probe, t)
		got, _ := s.current(after, s.probe, t)
		agree = s.and(agree, s.refines(want, got, widthOfType(before.f, t)))
	}
	public := s.less(s.probe, addressOf(s.shared.Start+localsStart))
	wrong := s.or(s.not(s.defined(replacement)), s.and(s.not(b.stopped.when), s.not(agree)))
	found, answers, err := s.find([]formula{s.and(public, wrong)})
	return found[0], answers[0].verdict == "unsat", err
}

// Reach returns, for each block of the original or the replacement, a scenario that enters it or nil.
func (s *Search) Reach(f *ir.Func, blocks []ir.Block) ([]*interp.Scenario, error) {
	e := s.runs[original]
	if f != e.f {
		e = s.runs[replacement]
	}
	goals := make([]formula, len(blocks))
	for i, b := range blocks {
		goals[i] = s.or(e.entered[b]...)
	}
	found, _, err := s.find(goals)
	return found, err
}

// find returns for each goal a scenario in which it holds and the original returns, or nil.
func (s *Search) find(goals []formula) ([]*interp.Scenario, []answer, error) {
	q := s.newSession()
	q.assume(s.defined(original), s.runs[original].ending().returned.when)
	q.assume(s.sensible...)
	var wanted []string
	for _, d := range s.params {
		wanted = append(wanted, d.text, string(d.poison))
	}
	for _, a := range slices.Concat(s.read, s.answers) {
		wanted = append(wanted, string(a.when), a.address.text, a.text, string(a.poison))
	}
	for _, goal := range goals {
		q.ask(searchWork, []formula{goal}, slices.Clone(wanted)...)
	}
	answers, err := q.run(s.solve)
	found := make([]*interp.Scenario, len(goals))
	for i, a := range answers {
		if a.verdict == "sat" {
			found[i] = s.scenario(a)
		}
	}
	return found, answers, err
}

func (s *Search) scenario(a answer) *interp.Scenario {
	f, made := s.runs[original].f, &interp.Scenario{}
	for i, p := range f.Params() {
		t := f.Type(p)
		arg := interp.Argument{Bits: a.number(s.params[i].number, widthOfType(f, t)), Poison: a.holds(s.params[i].poison)}
		if buffer, _ := s.machine.BufferOf(f, p); t.IsPointer() {
			arg.Null, arg.Bits = arg.Bits.IsZero(), arg.Bits.Sub(apint.FromUint64(buffer.Start+interp.BufferOrigin))
		}
		made.Args = append(made.Args, arg)
	}
	for _, r := range s.read {
		cell := interp.Cell{Address: a.number(r.address, maxAddressBits).Low64(), Type: r.t, Bits: a.number(r.number, widthOfType(f, r.t)), Poison: a.holds(r.poison)}
		if a.holds(r.when) && s.machine.MayHold(cell) && !slices.ContainsFunc(made.Cells, func(c interp.Cell) bool { return c.Address == cell.Address }) {
			made.Cells = append(made.Cells, cell)
		}
	}
	for _, r := range s.answers {
		if a.holds(r.when) {
			made.Answers = append(made.Answers, a.number(r.number, widthOfType(f, r.t)))
		}
	}
	return made
}
