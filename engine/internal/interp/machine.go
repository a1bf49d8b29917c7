// Package interp runs LLVM IR, tracking poison and undefined behaviour. It is the yardstick for the analysis and the
// passes, so it shares no code with them beyond the IR and its control flow.
//
// Each function is decoded once into a list of instructions per block. Integers are exact, so a flag such as nsw is
// checked by asking whether the true result fits. Memory is a set of objects at fixed addresses with gaps between
// them; a pointer is an address and the object that it was derived from, and each byte may be poison. Where the IR
// leaves a value open (undef, frozen poison, fresh memory) every byte of it is Options.Filler.
//
// A run that returns to an earlier state of all its values and memory can never end. Brent's cycle detection finds
// those, which tells an endless loop from a long one, and makes it undefined where progress was promised.
//
// Not detected: broken noalias and memory attributes, uses of undef that are undefined, and lifetime markers.
package interp

import (
	"cmp"
	"context"
	"fmt"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// The limits. A run that passes one has the status Stopped or Unsupported.
const (
	DefaultSteps  = 10_000_000
	maxCallDepth  = 5000
	maxMemory     = 256 << 20 // bytes allocated at once
	maxParts      = 4096      // scalars in one vector or aggregate value
	maxOutput     = 16 << 20  // bytes printed
	maxCalls      = 1 << 18   // recorded calls of functions without a body
	cancelEvery   = 1 << 16   // steps between looks at the context
	defaultFiller = 0x5b
)

// Options configure a Machine. The zero value is useful.
type Options struct {
	Steps int // the most instructions in one run; DefaultSteps if 0
	// Stubs lets a run call unknown functions without a body. Such a call is recorded, changes no memory and returns
	// a small number, which is one of the things that it might really do.
	Stubs bool
	// Filler is the byte that values left open are made of, exclusive-ored with a default. It also moves the heap and
	// the stack.
	Filler byte
	// Observe also records volatile accesses, and the memory that each call of an unknown function can see.
	Observe bool
	// Like, if set, is a module whose globals have the addresses that those with the same names get here.
	Like *ir.Module
	// Watch is asked at each call for someone to watch it, and may return nil.
	Watch func(*Frame) Watcher
}

// A Watcher follows one call of a function.
type Watcher interface {
	// Edge announces a jump. The phis of its target still have their old values.
	Edge(from, to ir.Block)
	// Before announces an instruction other than a phi.
	Before(v ir.Value)
}

// A Machine runs the functions of a verified module, which must not be edited meanwhile. Every run starts from the
// module's initial memory. It is not safe for concurrent use.
type Machine struct {
	ctx    context.Context
	module *ir.Module
	opts   Options
	filler byte
	code   map[*ir.Func]*function
	memory
	exceptions

	choose  Chooser            // set while exploring
	touched map[*object][]bool // by byte, while exploring

	scenario *Scenario
	runs     int
	stubs    int // recorded calls of unknown functions
	shown    int // bytes remembered for them
	result   *Result
	frame    *Frame
	depth    int
	nextLook int // the step at which to look at the limit and the context again
	changes  int // counts changes to memory and to the outside world
	progress int // counts volatile and atomic accesses
}

// New returns a machine for m. A run stops soon after ctx is cancelled.
func New(ctx context.Context, m *ir.Module, opts Options) *Machine {
	opts.Steps = cmp.Or(opts.Steps, DefaultSteps)
	machine := &Machine{ctx: ctx, module: m, opts: opts, filler: opts.Filler ^ defaultFiller, code: map[*ir.Func]*function{}}
	machine.layOutGlobals()
	machine.buffer(0) // a scenario may have cells in it though no argument points there
	return machine
}

// Run calls f with one argument for each parameter. An integer wraps to its width, and a float is given by its bits.
// A pointer is given as a byte offset into a buffer of small 32-bit numbers, which all the pointer parameters share
// unless they are noalias; the offsets from -BufferOrigin to BufferSize-BufferOrigin lie in it.
func (m *Machine) Run(f *ir.Func, args []apint.Int) *Result { return m.Play(f, Given(args)) }

// Play calls f in a scenario.
func (m *Machine) Play(f *ir.Func, s *Scenario) (result *Result) {
	m.resetMemory()
	result = &Result{module: m.module, resultType: f.ResultType()}
	m.scenario, m.runs, m.stubs, m.shown, m.exceptions = s, m.runs+1, 0, 0, exceptions{}
	m.result, m.frame, m.depth, m.nextLook = result, nil, 0, 0
	defer func() {
		if r := recover(); r != nil && r != (halted{}) {
			panic(r)
		}
		result.written, result.allocations = m.writtenMemory(), len(m.heap.objects)
	}()
	code := m.decoded(f)
	if len(s.Args) != len(f.Params()) {
		m.halt(Unsupported, fmt.Sprintf("%d arguments for %d parameters", len(s.Args), len(f.Params())))
	}
	values := make([]Value, len(s.Args))
	for i, p := range f.Params() {
		values[i] = m.argument(f, p, s.Args[i])
	}
	m.layCells()
	if result.Value = m.invoke(code, values, nil); m.thrown != nil {
		m.halt(Threw, "an exception left it")
	}
	return result
}

func (m *Machine) argument(f *ir.Func, param ir.Value, arg Argument) Value {
	if !m.supports(f.Type(param)) {
		m.halt(Unsupported, "a parameter of type "+m.module.Types.String(f.Type(param)))
	}
	return m.fill(f.Type(param), func(t ir.Type) Value {
		switch {
		case arg.Poison || arg.Null:
			return Value{Poison: arg.Poison}
		case t.IsPointer():
			return m.intoBuffer(bufferIndex(f, param), arg.Bits, t)
		}
		return Value{Bits: arg.Bits.Unsigned(t.Bits())}
	})
}

// halted unwinds the Go stack when a run ends other than by returning.
type halted struct{}

func (m *Machine) halt(status Status, why string) {
	m.result.Status, m.result.Why = status, why
	if m.frame != nil {
		m.result.Func, m.result.At = m.frame.Func, m.frame.at
	}
	panic(halted{})
}

func (m *Machine) undefinedIf(broken bool, why string) {
	if broken {
		m.halt(Undefined, why)
	}
}

func (m *Machine) lookAtLimits() {
	if m.result.Steps > m.opts.Steps {
		m.result.Steps = m.opts.Steps
		m.halt(Stopped, "the step limit was reached")
	}
	if m.ctx.Err() != nil {
		m.halt(Stopped, "the run was cancelled")
	}
	m.nextLook = min(m.result.Steps+cancelEvery, m.opts.Steps+1)
}
