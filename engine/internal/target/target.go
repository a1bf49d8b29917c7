// Package target describes processors as plain data: what an operation costs, how many registers there are, which
// constants fit in an instruction, and which addresses a load or store can form by itself.
//
// The unit of cost is one instruction. Nothing here calls a back end: the tables in builtin.go are written by hand, and
// the tests check each entry by compiling a probe with llc.
package target

import (
	"errors"
	"fmt"
	"slices"
)

// Target is one processor. Treat it as read-only once it is in use.
type Target struct {
	Name string

	RegisterBits int // width of a general register
	Registers    int // general registers that the allocator may use
	Preserved    int // those of them that survive a call

	Costs Costs

	AddImmediates     Spans // constants that one add or subtract can hold
	CompareImmediates Spans // constants that a compare-and-branch can hold
	MoveImmediates    Spans // constants that one instruction can put in a register

	// AddScales lists the factors s for which base + s*index is one instruction.
	AddScales []int64
	// AddScaledOffset says that the same instruction can add a constant too, as x86's lea does.
	AddScaledOffset bool
	// MultiplyAdd says that a + b*c is one instruction.
	MultiplyAdd bool
	// ExtendsIndex says that an address can extend an index of half a register.
	ExtendsIndex bool
	// TwoAddress says that most arithmetic overwrites an operand, so keeping that operand costs a copy.
	TwoAddress bool
	// MemoryOperands says that arithmetic can read an operand from memory, which makes some spills free.
	MemoryOperands bool
	// AddSetsFlags says that an add can test its own result against zero.
	AddSetsFlags bool
	// FusesCompare says that a compare and its branch execute as one operation.
	FusesCompare bool
	// RenamesCopies says that a copy between registers is made by renaming, and executes nothing.
	RenamesCopies bool

	Modes     []Mode // the addresses of scalar accesses
	PostIndex Spans  // steps that an access can add to its base register afterwards
	PreIndex  Spans  // steps that an access can add to its base register first

	// PlainVectors says that a vector access takes only a base register.
	PlainVectors bool
}

// Costs prices operations on values that fit a register. Slow operations count as several instructions.
type Costs struct {
	Add        int // also subtraction and bitwise logic
	Shift      int
	Multiply   int
	Divide     int
	ZeroExtend int // from half a register
	SignExtend int // from half a register
	Compare    int // before a branch; 0 where the branch itself compares
	Select     int // given the condition
	MinMax     int
	BitCount   int // leading zeros, trailing zeros or ones
	Constant   int // a constant outside MoveImmediates, or the address of a global
}

// Span is the multiples of Step from Min to Max inclusive. A Step of 0 means 1.
type Span struct{ Min, Max, Step int64 }

// Spans is a set of constants.
type Spans []Span

// Contains reports whether n is in the set.
func (spans Spans) Contains(n int64) bool {
	for _, s := range spans {
		if s.Min <= n && n <= s.Max && (s.Step <= 1 || n%s.Step == 0) {
			return true
		}
	}
	return false
}

// Words is the number of registers that an integer of the given width fills.
func (t *Target) Words(bits int) int {
	return max(1, (bits+t.RegisterBits-1)/t.RegisterBits)
}

// ConstantCost is the cost of putting n in a register.
func (t *Target) ConstantCost(n int64) int {
	if t.MoveImmediates.Contains(n) {
		return 1
	}
	return t.Costs.Constant
}

// AddsScaled reports whether base + scale*index is one instruction.
func (t *Target) AddsScaled(scale int64) bool {
	return scale == 1 || scale == -1 || slices.Contains(t.AddScales, scale)
}

// Validate reports the first field of a hand-written target that makes no sense.
func (t *Target) Validate() error {
	c := t.Costs
	switch {
	case t.Name == "":
		return errors.New("a target needs a name")
	case t.RegisterBits < 8 || t.RegisterBits > 64:
		return fmt.Errorf("target %s: registers must be 8 to 64 bits wide, not %d", t.Name, t.RegisterBits)
	case t.Registers < 1:
		return fmt.Errorf("target %s: it needs at least one register", t.Name)
	case t.Preserved < 0 || t.Preserved > t.Registers:
		return fmt.Errorf("target %s: %d of its %d registers cannot be preserved", t.Name, t.Preserved, t.Registers)
	case min(c.Add, c.Shift, c.Multiply, c.Divide, c.ZeroExtend, c.SignExtend, c.Compare, c.Select, c.MinMax, c.BitCount, c.Constant) < 0:
		return fmt.Errorf("target %s: a cost is negative", t.Name)
	}
	spans := slices.Concat(t.AddImmediates, t.CompareImmediates, t.MoveImmediates, t.PostIndex, t.PreIndex)
	for _, m := range t.Modes {
		if slices.Contains(m.Scales, 0) {
			return fmt.Errorf("target %s: an addressing mode has a scale of 0", t.Name)
		}
		spans = append(spans, m.Offsets...)
	}
	for _, s := range spans {
		if s.Min > s.Max || s.Step < 0 {
			return fmt.Errorf("target %s: no constant lies from %d to %d in steps of %d", t.Name, s.Min, s.Max, s.Step)
		}
	}
	return nil
}
