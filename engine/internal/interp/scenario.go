package interp

import (
	"fmt"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// maxCells bounds what Explore adds to a scenario. Memory beyond that keeps its usual contents.
const maxCells = 400

// A Scenario is all that a call finds: its arguments, memory, and the ways of the functions that have no body.
type Scenario struct {
	Args    []Argument
	Cells   []Cell      // laid over the initial memory, in order
	Answers []apint.Int // what the first calls of unknown functions return; a pointer by its address
	Seed    uint64      // varies what the later ones return
	Meddles bool        // unknown functions write to memory that they can reach
	Throws  int         // which call of an unknown function throws if it may, counting from 1
}

// An Argument is a number as Run takes it, or poison, or a null pointer.
type Argument struct {
	Bits         apint.Int
	Poison, Null bool
}

// A Cell is a scalar in a buffer or a global variable.
type Cell struct {
	Address uint64
	Type    ir.Type // an integer, a float or an opaque pointer, so that it means the same in every module
	Bits    apint.Int
	Poison  bool
}

// Given returns the scenario that has only arguments.
func Given(args []apint.Int) *Scenario {
	s := &Scenario{Args: make([]Argument, len(args))}
	for i, arg := range args {
		s.Args[i].Bits = arg
	}
	return s
}

// Clone returns a copy that shares nothing with s.
func (s *Scenario) Clone() *Scenario {
	c := *s
	c.Args, c.Cells, c.Answers = slices.Clone(s.Args), slices.Clone(s.Cells), slices.Clone(s.Answers)
	return &c
}

// A Chooser fills in the contents of a cell, or declines. Its global is nil in a buffer.
type Chooser func(cell *Cell, g *ir.Global) bool

// Explore plays s, and adds a cell to it whenever the run loads from a buffer or variable that it has not touched
// before. The type of the load says what belongs there, so structures with pointers in them come about by themselves.
func (m *Machine) Explore(f *ir.Func, s *Scenario, choose Chooser) *Result {
	m.choose, m.touched = choose, map[*object][]bool{}
	defer func() { m.choose, m.touched = nil, nil }()
	return m.Play(f, s)
}

func (m *Machine) layCells() {
	for _, c := range m.scenario.Cells {
		m.put(c)
	}
}

func (m *Machine) put(c Cell) {
	m.store(Value{Bits: c.At()}, poisonIf(c.Poison, integer(c.Bits, m.width(c.Type))), c.Type, 1)
}

func (m *Machine) isInput(o *object) bool {
	return o.base >= m.buffers.start && o.base < m.buffers.end || o.global != nil && !o.global.Constant
}

// touch notes an access while exploring, and reports whether it is the first to all of its bytes.
func (m *Machine) touch(o *object, at int, size uint64) bool {
	if !m.isInput(o) {
		return false
	}
	if m.touched[o] == nil {
		m.touched[o] = make([]bool, o.size)
	}
	marks := m.touched[o][at:][:size]
	first := !slices.Contains(marks, true)
	for i := range marks {
		marks[i] = true
	}
	return first
}

// discover lets the chooser fill what a load is the first to touch.
func (m *Machine) discover(o *object, at int, t ir.Type) {
	if _, packed := m.packedAs(t); isCompound(t) && !packed {
		for i := range m.numParts(t) {
			m.discover(o, at+m.partOffset(t, i), m.partType(t, i))
		}
		return
	}
	if !m.touch(o, at, m.module.Layout.StoreSize(t).Bytes) || isCompound(t) || len(m.scenario.Cells) >= maxCells {
		return
	}
	if c := (Cell{Address: o.base + uint64(at), Type: m.module.Types.WithoutPointee(t)}); m.choose(&c, o.global) {
		m.scenario.Cells = append(m.scenario.Cells, c)
		m.put(c)
	}
}

// An Extent is where an object lies.
type Extent struct{ Start, Size uint64 }

// ExtentOf returns where a global lies, if it has a place.
func (m *Machine) ExtentOf(g *ir.Global) (Extent, bool) {
	if o := m.globals[g]; o != nil {
		return Extent{o.base, o.size}, true
	}
	return Extent{}, false
}

// BufferOf returns the buffer that a pointer parameter points into, or with no parameter the shared one.
func (m *Machine) BufferOf(f *ir.Func, param ir.Value) (Extent, bool) {
	if o := m.buffer(bufferIndex(f, param)); o != nil {
		return Extent{o.base, o.size}, true
	}
	return Extent{}, false
}

func bufferIndex(f *ir.Func, param ir.Value) int {
	if param != 0 && f.ValueAttrs(param).Has(ir.NoAlias) {
		return 1 + f.ParamIndex(param)
	}
	return 0
}

// Place names an address, as in "buffer+48" or "@table+4".
func (m *Machine) Place(address apint.Int) string {
	switch o := m.ownerOf(Value{Bits: address}); {
	case address.IsZero():
		return "null"
	case o == nil:
		return fmt.Sprintf("%#x", address.Low64())
	default:
		return place(o.name, int(address.Low64()-o.base)-o.origin)
	}
}

func place(name string, offset int) string {
	if offset == 0 {
		return name
	}
	return fmt.Sprintf("%s%+d", name, offset)
}

// IsInput reports whether the pointer v points into a buffer or a variable, whose layout a scenario decides.
func (fr *Frame) IsInput(v ir.Value) bool {
	o := fr.machine.ownerOf(fr.Value(v))
	return o != nil && fr.machine.isInput(o)
}

// ShareInput reports whether two pointers point into the same buffer.
func (fr *Frame) ShareInput(v, w ir.Value) bool {
	o := fr.machine.ownerOf(fr.Value(v))
	return fr.IsInput(v) && o.global == nil && o == fr.machine.ownerOf(fr.Value(w))
}

// IsGiven reports whether s is what Given returns.
func (s *Scenario) IsGiven(args []apint.Int) bool {
	same := func(arg Argument, n apint.Int) bool { return !arg.Poison && !arg.Null && arg.Bits.Eq(n) }
	return len(s.Cells)+len(s.Answers)+s.Throws == 0 && s.Seed == 0 && !s.Meddles && slices.EqualFunc(s.Args, args, same)
}

// MayHold reports whether a cell lies in a buffer or in a variable that is not constant.
func (m *Machine) MayHold(c Cell) bool {
	o := m.ownerOf(Value{Bits: c.At()})
	return o != nil && m.isInput(o) && m.module.Layout.StoreSize(c.Type).Bytes <= o.base+o.size-c.Address
}

// GlobalAt returns the global at an address, or nil.
func (m *Machine) GlobalAt(address uint64) *ir.Global {
	if o := m.ownerOf(Value{Bits: apint.FromUint64(address)}); o != nil {
		return o.global
	}
	return nil
}

// At returns the address of a cell.
func (c Cell) At() apint.Int { return apint.FromUint64(c.Address) }

// AddressOf returns the address that an argument stands for in a pointer parameter.
func (m *Machine) AddressOf(f *ir.Func, param ir.Value, arg Argument) apint.Int {
	buffer, _ := m.BufferOf(f, param)
	if arg.Null {
		return apint.Int{}
	}
	return arg.Bits.Add(apint.FromUint64(buffer.Start + BufferOrigin))
}
