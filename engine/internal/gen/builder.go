package gen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
)

// A value is an operand as it is written. Its bits are an integer width, or one of the constants below.
type value struct {
	name string
	bits int
}

const (
	pointerBits = -1
	doubleBits  = -2
)

type phi struct {
	value
	inputs []string
}

func (p *phi) add(v value, from *block) {
	p.inputs = append(p.inputs, fmt.Sprintf("[ %s, %%%s ]", v.name, from.name))
}

type block struct {
	name  string
	phis  []*phi
	lines []string
	edges []edge // those made by jumpTo
}

// An edge remembers what was in scope where it left.
type edge struct {
	from  *block
	scope []value
}

type builder struct {
	rng      *rand.Rand
	opts     Options
	blocks   []*block
	current  *block
	scope    []value // the integers that dominate the end of current, parameters first
	params   int
	open     []*loop // the loops around current, outermost first
	serial   int
	world    world
	unwinds  bool            // the function has a personality
	declared map[string]bool // the lines that follow the function
}

func pick[T any](b *builder, choices ...T) T { return choices[b.rng.IntN(len(choices))] }

func (b *builder) chance(percent int) bool { return b.rng.IntN(100) < percent }

func (b *builder) maybe(percent int, text string) string {
	if b.chance(percent) {
		return text
	}
	return ""
}

// modern is maybe for syntax that LLVM 14 cannot read.
func (b *builder) modern(percent int, text string) string {
	if b.opts.Typed {
		return ""
	}
	return b.maybe(percent, text)
}

func (b *builder) fresh(hint string) string {
	b.serial++
	return hint + strconv.Itoa(b.serial)
}

func (b *builder) typeOf(bits int) string {
	switch bits {
	case pointerBits:
		return b.pointerTo("i8")
	case doubleBits:
		return "double"
	}
	return "i" + strconv.Itoa(bits)
}

func (b *builder) typed(v value) string { return b.typeOf(v.bits) + " " + v.name }

func (b *builder) declare(format string, args ...any) {
	b.declared[fmt.Sprintf(format, args...)] = true
}

func (b *builder) emit(format string, args ...any) {
	b.current.lines = append(b.current.lines, fmt.Sprintf(format, args...))
}

// temporary emits an instruction whose result later code does not pick up, and returns its name.
func (b *builder) temporary(format string, args ...any) string {
	name := "%" + b.fresh("v")
	b.emit("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

// define emits an instruction and offers its result to later code.
func (b *builder) define(bits int, format string, args ...any) value {
	return b.offer(value{b.temporary(format, args...), bits})
}

func (b *builder) offer(v value) value {
	if v.bits > 1 {
		b.scope = append(b.scope, v)
	}
	return v
}

func (b *builder) newBlock(hint string) *block { return &block{name: b.fresh(hint)} }

func (b *builder) newPhi(bits int) *phi {
	p := &phi{value: value{"%" + b.fresh("p"), bits}}
	b.current.phis = append(b.current.phis, p)
	b.offer(p.value)
	return p
}

// jumpTo records an edge from the current block and returns its label operand.
func (b *builder) jumpTo(to *block) string {
	to.edges = append(to.edges, edge{b.current, slices.Clone(b.scope)})
	return "label %" + to.name
}

func (b *builder) jump(to *block) { b.emit("br %s", b.jumpTo(to)) }

func (b *builder) branch(condition value, yes, no *block) {
	b.emit("br %s, %s, %s", b.typed(condition), b.jumpTo(yes), b.jumpTo(no))
}

// place continues in a block. A value dominates it if it was in scope on every edge that leads there.
func (b *builder) place(next *block) {
	b.blocks = append(b.blocks, next)
	b.current = next
	for i, e := range next.edges {
		if i == 0 {
			b.scope = slices.Clone(e.scope)
		}
		shared := 0
		for shared < min(len(b.scope), len(e.scope)) && b.scope[shared] == e.scope[shared] {
			shared++
		}
		b.scope = b.scope[:shared]
	}
}

// merge adds a phi to the block just placed, of a late value from each edge.
func (b *builder) merge() value {
	p := b.newPhi(b.opts.Bits)
	chosen := map[*block]value{} // two edges from one switch must agree
	for _, e := range b.current.edges {
		if _, ok := chosen[e.from]; !ok {
			fitting := slices.DeleteFunc(slices.Clone(e.scope), func(v value) bool { return v.bits != p.bits })
			chosen[e.from] = b.late(fitting)
		}
		p.add(chosen[e.from], e.from)
	}
	return p.value
}

// late picks a value, most likely one of the last.
func (b *builder) late(values []value) value {
	if b.chance(70) {
		values = values[max(0, len(values)-4):]
	}
	return pick(b, values...)
}

func (b *builder) recent() value { return b.late(b.scope) }
