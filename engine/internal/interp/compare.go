package interp

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// slowdown is how many times more steps than its original a function may take before it counts as not ending.
const slowdown = 50

// A Comparison says whether one function may replace another, on the inputs that were tried.
type Comparison struct {
	Same       int     // inputs on which the original is defined and the replacement agrees
	Skipped    int     // inputs that say nothing, as the original is undefined or did not finish
	Skip       *Result // the first of those
	Steps      [2]int  // instructions that each executed, over the Same inputs
	Difference string  // "" if none was found
	Args       []apint.Int
}

// Compare runs both functions on each input until it finds one on which after does something that before may not:
// another result, ending, output, call out of the module, or final memory. Poison in before allows any value, and
// undefined behaviour allows anything.
func Compare(ctx context.Context, before, after *ir.Func, inputs [][]apint.Int, opts Options) Comparison {
	var c Comparison
	original, replacement := New(ctx, before.Module, opts), New(ctx, after.Module, opts)
	for _, args := range inputs {
		want := original.Run(before, args)
		if !want.Status.Defined() {
			c.skip(want)
			continue
		}
		replacement.opts.Steps = slowdown * (want.Steps + 1000)
		got := replacement.Run(after, args)
		switch difference := want.differsFrom(got); {
		case got.Status == Unsupported || ctx.Err() != nil:
			c.skip(got)
		case difference == "":
			c.Same++
			c.Steps[0], c.Steps[1] = c.Steps[0]+want.Steps, c.Steps[1]+got.Steps
		case original.isOpen(before, args, want):
			c.skip(&Result{Status: Unsupported, Why: "an outcome that depends on undef or frozen poison"})
		default:
			c.Difference, c.Args = difference, args
			return c
		}
	}
	return c
}

func (c *Comparison) skip(r *Result) {
	if c.Skipped++; c.Skip == nil {
		c.Skip = r
	}
}

// isOpen reports whether a run is seen to have other outcomes when values that the IR leaves open are chosen otherwise.
func (m *Machine) isOpen(f *ir.Func, args []apint.Int, outcome *Result) bool {
	opts := m.opts
	for _, filler := range []byte{0x00, 0xff, 0x01, 0x02, 0x7f, 0x80, 0xa4, 0xfe} {
		opts.Filler = filler ^ defaultFiller
		if other := New(m.ctx, m.module, opts).Run(f, args); outcome.differsIgnoringFiller(other, m.filler, filler) {
			return true
		}
	}
	return false
}

// differsIgnoringFiller does not count heap bytes that neither run has written.
func (r *Result) differsIgnoringFiller(other *Result, filler, otherFiller byte) bool {
	for name, c := range other.written {
		if mine := r.written[name]; c.initial == nil && len(mine.data) == len(c.data) {
			for i := range c.data {
				if c.data[i] == otherFiller && mine.data[i] == filler {
					c.data[i] = filler
				}
			}
		}
	}
	return r.differsFrom(other) != ""
}

// differsFrom describes the first way in which got is not allowed by the defined run r.
func (r *Result) differsFrom(got *Result) string {
	switch {
	case r.Status == Endless && (got.Status == Endless || got.Status == Stopped):
		return ""
	case r.Status != got.Status || !r.Value.allows(got.Value):
		return fmt.Sprintf("before: %v; after: %v", r, got)
	case !bytes.Equal(r.Output, got.Output):
		return "the output differs"
	case len(r.calls) != len(got.calls):
		return fmt.Sprintf("%d calls left the module before, and %d after", len(r.calls), len(got.calls))
	}
	for i, want := range r.calls {
		if call := got.calls[i]; want.name != call.name || !slices.EqualFunc(want.args, call.args, Value.allows) {
			return fmt.Sprintf("before: calls @%s(%s); after: calls @%s(%s)", want.name, list(want.args), call.name, list(call.args))
		}
	}
	return memoryDifference(r.written, got.written)
}

func memoryDifference(before, after map[string]contents) string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		want, got := before[name], after[name]
		if !want.dirty {
			want.data = got.initial
		} else if !got.dirty {
			got.data = want.initial
		}
		if len(want.data) != len(got.data) {
			return name + " differs in size, or is freed in only one"
		}
		if got.poison == nil && bytes.Equal(want.data, got.data) {
			continue
		}
		for i := range want.data {
			if !want.poisonAt(i) && (got.poisonAt(i) || want.data[i] != got.data[i]) {
				return fmt.Sprintf("byte %d of %s is %v before, and %v after", i, name, want.byteAt(i), got.byteAt(i))
			}
		}
	}
	return ""
}
