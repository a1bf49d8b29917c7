package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"scevscript/engine/internal/equiv"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
)

const (
	defaultEquivalenceTime = 30 * time.Second
	defaultScenarios       = 128
)

// EquivalenceOptions configure [Module.Equivalence]. The zero value only tests.
type EquivalenceOptions struct {
	// Solve runs z3 on a script until the deadline of ctx at most, and returns what it has printed by then. It is called
	// from several goroutines. Without it nothing is proved.
	Solve func(ctx context.Context, script string) (string, error)
	// Functions are those of the original that are compared; all if it is empty.
	Functions []Function
	// Timeout is the time for each function; 30 seconds if it is 0.
	Timeout time.Duration
	// Scenarios is how many inputs are generated at first; 128 if it is 0. Seed says which.
	Scenarios int
	Seed      uint64
	// Shrink makes a small pair of modules for each refutation.
	Shrink bool
	// Progress, if set, is called as each function is begun, from one goroutine at a time.
	Progress func(f string, done, total int)
}

// An Equivalence says whether a function of another module may replace the one with its name.
type Equivalence struct {
	Function string
	// Verdict is "proved" for every input and trip count, "tested" on runs that reached every changed block, "refuted"
	// by a run, "unchecked", or "unchanged".
	Verdict string
	Why     string // what is missing for a better verdict
	// Internal says that the function, or a variable that its refutation sets or shows, is known only to its own module. A pass
	// that looks at the whole module may then know that the refuting call is never made.
	Internal bool

	Runs             int // in which the original is defined and the replacement agrees
	Changed, Reached int // blocks of either function that have no like in the other, and how many of them those runs reached
	Bound            int // the solver found no difference within so many backedges of each loop; 0 if that is not known

	Counterexample
	SmallBefore, SmallAfter string // modules that show the same difference, under [EquivalenceOptions.Shrink]
}

// A Counterexample is an input on which two functions differ. It is empty if none is known.
type Counterexample struct {
	Difference string   // the first thing that the replacement did and the original may not
	Arguments  []string // such as "%n = 3" and "%p = buffer+48"
	Memory     []string // what differs from the initial memory, such as "i32 at @g = -1"
	Calls      []string // what functions without a body do
}

// Equivalence checks each function of m against the one with the same name in a rewritten module, on all cores. The
// replacement must be defined wherever the original is, and give the same or less poisonous results, the same memory,
// and the same calls and volatile accesses in order. A proof takes the functions that are called to be right.
func (m *Module) Equivalence(rewritten *Module, opts EquivalenceOptions) (results []Equivalence, err error) {
	defer guard(&err)
	if opts.Timeout < 0 || opts.Scenarios < 0 || opts.Scenarios > maxInputs {
		return nil, fmt.Errorf("the time limit must not be negative, and the number of inputs must be from 1 to %d", maxInputs)
	}
	if err := errors.Join(m.Verify(), rewritten.Verify()); err != nil {
		return nil, err
	}
	if len(opts.Functions) == 0 {
		opts.Functions = m.Functions()
	}
	modules := equiv.NewModules(m.ir, rewritten.ir)
	var changed []*Equivalence
	results = make([]Equivalence, len(opts.Functions))
	for i, f := range opts.Functions {
		if _, err := f.fn.body(); err != nil || f.fn.module != m {
			return nil, cmp.Or(err, fmt.Errorf("%s is not a function of %s", f, m))
		}
		if results[i] = triage(modules, f); results[i].Verdict == "" {
			changed = append(changed, &results[i])
		}
	}
	return results, checkAll(m.ctx, modules, changed, opts)
}

// triage gives the verdicts that need no run.
func triage(modules *equiv.Modules, f Function) Equivalence {
	result := Equivalence{Function: f.Name(), Verdict: equiv.Unchecked.String(), Internal: f.fn.ir.Global.Internal}
	switch before, after := f.fn.ir, modules.After.Func(f.Name()); {
	case after == nil:
		result.Why = "it has no body after"
	case signatureOf(before) != signatureOf(after):
		result.Why = fmt.Sprintf("its type is %s before, and %s after", signatureOf(before), signatureOf(after))
	case modules.Same(before, after):
		result.Verdict = equiv.Unchanged.String()
	default:
		result.Verdict = ""
	}
	return result
}

func signatureOf(f *ir.Func) string { return f.Module.Types.String(f.Global.ValueType) }

// checkAll gives each worker its own copy of the modules, since a run may enter any function.
func checkAll(ctx context.Context, modules *equiv.Modules, results []*Equivalence, opts EquivalenceOptions) error {
	workers := min(runtime.GOMAXPROCS(0), len(results))
	copies := make(chan *equiv.Modules, workers)
	for range workers {
		copies <- modules.Clone()
	}
	var reporting sync.Mutex
	done := 0
	return inParallel(len(results), workers, func(i int) (err error) {
		defer guard(&err)
		own := <-copies
		defer func() { copies <- own }()
		if opts.Progress != nil {
			reporting.Lock()
			opts.Progress(results[i].Function, done, len(results))
			done++
			reporting.Unlock()
		}
		return cmp.Or(checkOne(ctx, own, results[i], opts), ctx.Err())
	})
}

func checkOne(ctx context.Context, modules *equiv.Modules, result *Equivalence, opts EquivalenceOptions) error {
	limited, cancel := context.WithTimeout(ctx, cmp.Or(opts.Timeout, defaultEquivalenceTime))
	defer cancel()
	before, after := modules.Before.Func(result.Function), modules.After.Func(result.Function)
	interpreter := interp.Options{Stubs: true}
	report, err := modules.Check(limited, before, after, equiv.Options{
		Solve: opts.Solve, Interpreter: interpreter, Scenarios: cmp.Or(opts.Scenarios, defaultScenarios), Seed: opts.Seed,
	})
	result.Verdict, result.Why, result.Runs, result.Bound = report.Verdict.String(), report.Why, report.Same, report.Bound
	result.Changed, result.Reached = len(report.Changed), len(report.Changed)-len(report.Unreached())
	result.Internal = result.Internal || report.Internal
	if result.Counterexample = counterexample(before, report); opts.Shrink && report.Verdict == equiv.Refuted {
		scratch := modules.Clone()
		texts := scratch.Shrink(ctx, scratch.Before.Func(result.Function), scratch.After.Func(result.Function), report.Scenario, interpreter)
		result.SmallBefore, result.SmallAfter = texts[0], texts[1]
	}
	return err
}

func counterexample(f *ir.Func, report *equiv.Report) Counterexample {
	s, c := report.Scenario, Counterexample{Difference: report.Difference}
	if s == nil {
		return c
	}
	spell := func(cell interp.Cell) string {
		switch {
		case cell.Poison:
			return "poison"
		case cell.Type.IsPointer():
			return report.Machine.Place(cell.Bits)
		}
		return interp.FormatNumber(cell.Bits, cell.Type)
	}
	for i, p := range f.Params() {
		arg := interp.Cell{Type: f.Module.Types.Scalar(f.Type(p)), Bits: s.Args[i].Bits, Poison: s.Args[i].Poison}
		if arg.Type.IsPointer() {
			arg.Bits = report.Machine.AddressOf(f, p, s.Args[i])
		}
		c.Arguments = append(c.Arguments, f.Ref(p)+" = "+spell(arg))
	}
	for _, cell := range s.Cells {
		c.Memory = append(c.Memory, fmt.Sprintf("%s at %s = %s", f.Module.Types.String(cell.Type), report.Machine.Place(cell.At()), spell(cell)))
	}
	for i, n := range s.Answers {
		c.Calls = append(c.Calls, fmt.Sprintf("call %d returns %v", i+1, n))
	}
	if s.Throws > 0 {
		c.Calls = append(c.Calls, fmt.Sprintf("call %d throws", s.Throws))
	}
	if s.Meddles {
		c.Calls = append(c.Calls, "each writes to the memory that it can reach")
	}
	return c
}

// ChangedVariables returns the names of the exported variables and aliases that a rewritten module defines otherwise.
func (m *Module) ChangedVariables(rewritten *Module) []string {
	return mapped(equiv.NewModules(m.ir, rewritten.ir).ChangedVariables(), func(g *ir.Global) string { return g.Name })
}

// ChangedBlocks returns the blocks of m, and then of a rewritten copy, that have no like in the other's function of the
// same name. Names and debug information do not count, and blocks that no defined run can enter are left out.
func (m *Module) ChangedBlocks(rewritten *Module) (blocks []Block, err error) {
	defer guard(&err)
	if err := errors.Join(m.Verify(), rewritten.Verify()); err != nil {
		return nil, err
	}
	modules := equiv.NewModules(m.ir, rewritten.ir)
	for _, before := range m.ir.Funcs {
		if after := rewritten.ir.Func(before.Global.Name); after != nil {
			blocks = append(blocks, mapped(modules.ChangedBlocks(before, after), blockOfEither(m, rewritten))...)
		}
	}
	return blocks, nil
}

func blockOfEither(m, rewritten *Module) func(equiv.Block) Block {
	return func(b equiv.Block) Block {
		if b.Func.Module == m.ir {
			return m.functionOf(b.Func).block(b.Block)
		}
		return rewritten.functionOf(b.Func).block(b.Block)
	}
}
