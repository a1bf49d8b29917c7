// Package gen writes random loop nests as LLVM IR text, to test the engine against the interpreter.
//
// A program is a function of its seed and options alone. It is always valid, but not always well behaved: on some
// arguments it may wrap into poison, have undefined behaviour or never end, since those are the cases that rules get
// wrong. Integers are narrow by default, so that wrapping is common and every input can be tried.
//
// The generator walks forwards through the function and keeps a stack of the values that dominate the current point.
// Operands come from that stack, and where paths meet the stack is cut back to what they share.
package gen

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// Entry is the name of the function that a program defines. It takes two or three integers and returns one.
const Entry = "f"

// Options shape a program. The zero value gives nests up to two deep on a width from 3 to 8 bits.
type Options struct {
	Bits   int    // the width of the parameters and of most counters; at least 3
	Depth  int    // the deepest nesting
	Nests  int    // the fewest nests in a row
	Simple bool   // one nest, with little in it but its counters and exit tests
	Arrays bool   // mostly counted loops that walk arrays, as strength reduction likes them
	Rare   bool   // also the idioms and control flow of rare.go
	Memory bool   // instead of all that, loops whose bounds and counters live in memory (fields.go)
	Called bool   // with Memory, the loops are in an internal function that the entry passes pointers to
	Typed  bool   // typed pointers, and no syntax newer than LLVM 14
	Triple string // x86-64 Linux if empty
}

// Varied returns options that differ from seed to seed: mostly narrow, sometimes of ordinary width, deep or typed.
func Varied(seed uint64) Options {
	b := builder{rng: rand.New(rand.NewPCG(seed, 1))}
	return Options{
		Bits:   pick(&b, 3, 4, 4, 4, 5, 6, 8, 8, 8, 16, 32, 32, 64),
		Depth:  pick(&b, 1, 1, 2, 2, 3),
		Simple: b.chance(40),
		Arrays: b.chance(20),
		Typed:  b.chance(10),
	}
}

// Program returns the module for a seed.
func Program(seed uint64, opts Options) string {
	b := &builder{rng: rand.New(rand.NewPCG(seed, 0)), opts: opts, declared: map[string]bool{}}
	b.opts.Bits = cmp.Or(opts.Bits, pick(b, 3, 4, 4, 5, 6, 8))
	b.opts.Depth = cmp.Or(opts.Depth, 2)
	b.opts.Triple = cmp.Or(opts.Triple, "x86_64-unknown-linux-gnu")
	signature := b.signature()
	b.place(b.newBlock("entry"))
	if opts.Memory {
		b.opts.Typed = false
		if b.populate(); opts.Called {
			signature = b.handOver(signature)
		}
		b.memoryNests()
	} else {
		b.nests()
	}
	b.observe(b.recent())
	b.emit("ret %s", b.typed(b.convert(b.recent(), b.opts.Bits)))
	return b.module(signature)
}

func (b *builder) nests() {
	b.allocate()
	b.loop()
	for nests := 1; nests < b.opts.Nests || !b.opts.Simple && b.chance(25); nests++ {
		b.statements(2)
		b.loop()
	}
}

// signature puts the parameters in scope and returns the function's first line.
func (b *builder) signature() string {
	var params []string
	for _, name := range []string{"%a", "%b", "%c"}[:pick(b, 2, 2, 3)] {
		b.scope = append(b.scope, value{name, b.opts.Bits})
		attribute := b.maybe(25, " noundef")
		if !b.opts.Typed && b.chance(4) {
			attribute += fmt.Sprintf(" range(i%d %d, 3)", b.opts.Bits, pick(b, -2, 0, 1))
		}
		params = append(params, fmt.Sprintf("i%d%s %s", b.opts.Bits, attribute, name))
	}
	b.params = len(params)
	return fmt.Sprintf("define i%d @%s(%s)%s", b.opts.Bits, Entry, strings.Join(params, ", "), b.maybe(25, " mustprogress")+b.personality())
}

func (b *builder) module(signature string) string {
	var out strings.Builder
	out.WriteString("target datalayout = \"e-m:e-i64:64-i128:128-n8:16:32:64-S128\"\n")
	fmt.Fprintf(&out, "target triple = %q\n\n", b.opts.Triple)
	if b.opts.Memory { // LLVM needs it before its first use
		out.WriteString(structureType)
	}
	out.WriteString(b.function(signature) + "\n\n")
	for _, line := range slices.Sorted(maps.Keys(b.declared)) {
		out.WriteString(line + "\n")
	}
	return out.String()
}

func (b *builder) function(signature string) string {
	var out strings.Builder
	out.WriteString(signature + " {\n")
	for _, block := range b.blocks {
		fmt.Fprintf(&out, "%s:\n", block.name)
		for _, phi := range block.phis {
			fmt.Fprintf(&out, "  %s = phi %s %s\n", phi.name, b.typeOf(phi.bits), strings.Join(phi.inputs, ", "))
		}
		for _, line := range block.lines {
			fmt.Fprintf(&out, "  %s\n", line)
		}
	}
	return out.String() + "}"
}
