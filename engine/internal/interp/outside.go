package interp

import (
	"hash/fnv"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// What the world outside the module sees of a run, and what it does in return.

const (
	maxShown      = 32 << 20 // bytes of memory remembered for the calls of one run
	shownAtAnArg  = 64       // bytes remembered behind a pointer to private memory
	stackObject   = "a local"
	volatileLoad  = "a volatile load"
	volatileStore = "a volatile store"
)

// An event is a call or a volatile access that the world outside the module could notice.
type event struct {
	name     string
	args     []Value
	changed  []excerpt // public memory that was written since it was last shown
	pointees []excerpt // by argument; empty unless it points to memory that only this call can see
	blind    bool      // too much has been remembered already
}

// An excerpt is a copy of some of an object's bytes.
type excerpt struct {
	contents
	object *object
	at     int
}

// offTheStack replaces the address of a local by its offset from just above null, since locals may be added and removed.
func (m *Machine) offTheStack(args []Value) []Value {
	args = slices.Clone(args)
	for i, arg := range args {
		if o := arg.object; o != nil && o.name == stackObject {
			args[i] = Value{Bits: arg.Bits.Sub(apint.FromUint64(o.base)).Plus(gap)}
		}
	}
	return args
}

func (m *Machine) record(name string, args []Value) *event {
	if len(m.result.events) == maxCalls {
		m.halt(Stopped, "too many calls left the module")
	}
	m.result.events = append(m.result.events, event{name: name, args: m.offTheStack(args)})
	return &m.result.events[len(m.result.events)-1]
}

func (m *Machine) recordVolatile(in *instr, args []Value) {
	switch {
	case !m.opts.Observe || !in.flags.Has(ir.Volatile):
	case in.op == ir.OpLoad:
		m.record(volatileLoad, args)
	default:
		m.record(volatileStore, args)
	}
}

// isPublic reports whether any function at all may know where o is.
func (m *Machine) isPublic(o *object) bool {
	return o.name == bufferName || o.global != nil && !o.global.Internal
}

func reachesPublicMemory(attrs ir.Attr) bool {
	return attrs&(ir.ArgMemOnly|ir.InaccessibleMemOnly) == 0
}

// show remembers the memory that an unknown function may read.
func (m *Machine) show(e *event, in *instr, args []Value) {
	if e.blind = m.shown > maxShown; e.blind || in.call.attrs&ir.NoRead != 0 {
		return
	}
	public := reachesPublicMemory(in.call.attrs)
	for _, o := range m.written {
		if public && o.unshown.end > 0 && m.isPublic(o) {
			e.changed, o.unshown = append(e.changed, m.excerpt(o, o.unshown.start, o.unshown.end)), span{}
		}
	}
	e.pointees = make([]excerpt, len(args))
	for i, arg := range args {
		o := m.pointee(in, i, arg)
		if o != nil && o.data != nil && (!public || !m.isPublic(o)) && !in.f.ArgAttrs(in.id, i).Has(ir.NoRead) {
			at := int(arg.Bits.Low64() - o.base)
			e.pointees[i] = m.excerpt(o, at, min(at+shownAtAnArg, len(o.data)))
		}
	}
}

func (m *Machine) pointee(in *instr, i int, arg Value) *object {
	if o := m.ownerOf(arg); in.f.Type(in.args[i]).IsPointer() && !arg.Poison && o.spans(arg.Bits) && !o.dead {
		return o
	}
	return nil
}

func (m *Machine) excerpt(o *object, start, end int) excerpt {
	m.shown += end - start
	e := excerpt{contents{data: slices.Clone(o.data[start:end])}, o, start}
	if o.poison != nil {
		e.poison = slices.Clone(o.poison[start:end])
	}
	return e
}

// meddle changes a byte behind each pointer that a call may write through, and the scenario's public integers.
func (m *Machine) meddle(in *instr, args []Value, n int) {
	change := func(o *object, address uint64) {
		if at := address - o.base; at < o.size && (o.global == nil || !o.global.Constant) {
			m.setBytes(Value{Bits: apint.FromUint64(address), object: o}, small(n%2, 8), 1)
		}
	}
	for i, arg := range args {
		o := m.pointee(in, i, arg)
		if attrs := in.f.ArgAttrs(in.id, i); o != nil && (m.isPublic(o) || !m.isInput(o)) && !attrs.Has(ir.NoWrite) && attrs.ByVal == 0 {
			change(o, arg.Bits.Low64())
		}
	}
	for _, c := range m.scenario.Cells {
		if o := m.ownerOf(Value{Bits: c.At()}); c.Type.IsInt() && m.isPublic(o) && reachesPublicMemory(in.call.attrs) {
			change(o, c.Address)
		}
	}
}

// stub stands in for an unknown function. If that may write memory, it need not answer the same way twice.
func (m *Machine) stub(in *instr, name string, args []Value) Value {
	s, attrs := m.scenario, in.call.attrs
	if !slices.Contains(m.result.Stubbed, name) {
		m.result.Stubbed = append(m.result.Stubbed, name)
	}
	if attrs&ir.NoWrite != 0 && attrs&ir.NoReturn == 0 {
		h := fnv.New64a()
		_, _ = h.Write([]byte(name + list(m.offTheStack(args)))) // hashing cannot fail
		return m.answer(in, args, h.Sum64()+s.Seed)
	}
	m.changes++
	m.stubs++
	if e := m.record("@"+name, args); m.opts.Observe {
		m.show(e, in, args)
	}
	seed := uint64(m.stubs) + s.Seed
	if s.Meddles && attrs&ir.NoWrite == 0 {
		m.meddle(in, args, scatter(seed))
	}
	switch {
	case m.stubs == s.Throws && attrs&ir.NoUnwind == 0:
		m.thrown = &exception{}
		return Value{}
	case attrs&ir.NoReturn != 0:
		m.halt(Exited, "it called @"+name)
	case m.stubs <= len(s.Answers) && !isCompound(in.typ) && in.typ != ir.Void && !in.f.ValueAttrs(in.id).Has(ir.NoAlias):
		return integer(s.Answers[m.stubs-1], in.bits)
	}
	return m.answer(in, args, seed)
}

func (m *Machine) answer(in *instr, args []Value, seed uint64) Value {
	for i, arg := range args {
		if in.f.ArgAttrs(in.id, i).Has(ir.Returned) {
			return arg
		}
	}
	n := apint.New(int64(scatter(seed)))
	if m.scenario.Seed%2 == 1 { // the numbers that callers test for
		n = n.Mod(apint.New(4)).Plus(-1)
	}
	return m.fill(in.typ, func(t ir.Type) Value {
		switch {
		case t.IsPointer() && m.scenario.Seed != 0 && n.IsZero() && !in.promised.nonNull:
			return Value{}
		case t.IsPointer() && in.f.ValueAttrs(in.id).Has(ir.NoAlias):
			return m.allocate(&m.heap, apint.New(BufferOrigin), 0).pointer()
		case t.IsPointer():
			return m.intoBuffer(0, n.Shl(6), t)
		case t.IsFloat():
			return nearestFloat(n, t.Bits())
		case len(in.promised.ranges) > 0 && !inRange(n, in.promised.ranges[0], t.Bits()):
			return integer(in.promised.ranges[0].Lo, t.Bits())
		}
		return integer(n, t.Bits())
	})
}

// IsRecorded reports whether a call is one of those that Scenario.Answers and Scenario.Throws count.
func IsRecorded(f *ir.Func, call ir.Value) bool {
	site := decodeCall(f, call)
	g := f.CalledFunc(call)
	known := g != nil && (g.Defined || site.intrinsic != ir.NotIntrinsic || site.math.arity > 0 || libraryArity(g.Name) >= 0)
	return !known && site.attrs&ir.NoWrite == 0
}
