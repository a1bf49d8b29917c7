package engine

import (
	"fmt"
	"slices"

	"scevscript/engine/internal/equiv"
)

// A Comparison says whether one function may replace another, on the inputs that were tried.
type Comparison struct {
	Same       int    // inputs on which the original is defined and the replacement agrees
	Skipped    int    // inputs that say nothing, since the original is undefined or did not finish
	WhySkipped string // how the first of those ended
	// Before and After count the instructions that each executed, over the Same inputs.
	Before, After int
	Difference    string    // "" if none was found
	Args          Arguments // on which they differ
	// Given lists all that they differ on, where that is more than Args: poison, memory, and what calls do.
	Given []string
	// Reached are the blocks, of both functions and of all that they call, that runs which agree reached.
	Reached []Block
	// Unreached are the blocks of the two functions that have no like in the other, and that no such run reached.
	Unreached []Block
}

// Compare runs f and a replacement for it, usually from a transformed clone of its module, until an input makes the
// replacement do what f may not: give another result, output or memory, end in another way, or make other calls out of
// the module or volatile accesses. Poison in f allows any value, and undefined behaviour allows anything.
func (f Function) Compare(replacement Function, inputs []Arguments, opts InterpretOptions) (Comparison, error) {
	return f.Test(replacement, inputs, 0, opts)
}

// Test is [Function.Compare], followed by at least so many generated scenarios. These also vary memory, globals, poison
// and what unknown functions do, as in [Module.Equivalence]. They may find a difference or reach blocks, but are not
// counted. With 64 or more come a few runs of millions of instructions.
func (f Function) Test(replacement Function, inputs []Arguments, scenarios int, opts InterpretOptions) (_ Comparison, err error) {
	defer guard(&err)
	if scenarios < 0 || scenarios > maxInputs {
		return Comparison{}, fmt.Errorf("the number of scenarios must be from 0 to %d, not %d", maxInputs, scenarios)
	}
	parsed, err := f.prepare(inputs, opts)
	if err != nil {
		return Comparison{}, err
	}
	if _, err := replacement.prepare(nil, opts); err != nil {
		return Comparison{}, err
	}
	m, before, after := f.fn.module, f.fn.ir, replacement.fn.ir
	if signatureOf(before) != signatureOf(after) {
		return Comparison{}, fmt.Errorf("%s has the type %s, but its replacement %s", f, signatureOf(before), signatureOf(after))
	}
	r, err := equiv.NewModules(m.ir, after.Module).Check(m.ctx, before, after,
		equiv.Options{Interpreter: opts.internal(), Inputs: parsed, Scenarios: scenarios, Impatient: true})
	if err != nil {
		return Comparison{}, err
	}
	block, counts := blockOfEither(m, replacement.fn.module), r.OnInputs
	result := Comparison{
		Same: counts.Same, Skipped: counts.Skipped, Before: counts.Steps[0], After: counts.Steps[1], Difference: r.Difference,
		Reached: mapped(r.InOrder(m.ir, after.Module), block), Unreached: mapped(r.Unreached(), block),
	}
	if r.Scenario != nil {
		if result.Args = f.formatArguments(r.Args); !r.Scenario.IsGiven(r.Args) {
			c := counterexample(before, r)
			result.Given = slices.Concat(c.Arguments, c.Memory, c.Calls)
		}
	}
	if counts.Skip != nil {
		result.WhySkipped = m.ending(counts.Skip).String()
	}
	return result, m.ctx.Err()
}
