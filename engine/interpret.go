package engine

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/ir"
)

// maxInputs bounds the argument lists that [Function.Inputs] makes.
const maxInputs = 1 << 20

// Arguments are what a function is called with: one number for each parameter, such as "-3", "0xff" or "2.5". A pointer
// is a byte offset into a buffer of small 32-bit numbers, which runs from -4096 to 61439. All pointer parameters share
// one buffer, except that each noalias parameter has its own.
type Arguments []string

// InterpretOptions configure the interpreter. The zero value is useful.
type InterpretOptions struct {
	// Steps is the most instructions in one run. If it is 0, the limit is ten million.
	Steps int
	// Stubs lets a run call unknown functions that have no body. Such a call changes no memory and returns a small
	// number. Without it, the run stops as unsupported.
	Stubs bool
}

func (o InterpretOptions) internal() interp.Options {
	return interp.Options{Steps: o.Steps, Stubs: o.Stubs}
}

// An Execution is what one run of a function did.
type Execution struct {
	// Status is "returned", "exited", "threw", "endless" (it provably repeats for ever), "undefined" (it had undefined
	// behaviour), "stopped" (at a limit) or "unsupported".
	Status       string
	Result       string // a signed integer, a float, "poison" or a list of parts; "" unless a value was returned
	Why          string // what ended it, unless it returned
	At           Value  // the instruction that did
	Instructions int    // executed, not counting phis
	Output       string // what it printed
	Memory       uint64 // a digest of the globals, buffers and heap objects that it changed
}

// String describes the ending in a few words.
func (e Execution) String() string {
	switch {
	case e.Why == "":
		return strings.TrimSpace(e.Status + " " + e.Result)
	case e.At.IsZero():
		return e.Status + ": " + e.Why
	}
	return fmt.Sprintf("%s: %s, in %s of %s", e.Status, e.Why, e.At.Block(), e.At.Function())
}

// Interpret runs one call of f, starting from the module's initial memory.
func (f Function) Interpret(args Arguments, opts InterpretOptions) (_ Execution, err error) {
	defer guard(&err)
	inputs, err := f.prepare([]Arguments{args}, opts)
	if err != nil {
		return Execution{}, err
	}
	m := f.fn.module
	result := interp.New(m.ctx, m.ir, opts.internal()).Run(f.fn.ir, inputs[0])
	e := m.ending(result)
	e.Instructions, e.Output, e.Memory = result.Steps, string(result.Output), result.Digest()
	if t := f.fn.ir.ResultType(); result.Status == interp.Returned && t != ir.Void {
		if e.Result = result.Value.String(); !result.Value.Poison && result.Value.Parts() == nil {
			e.Result = interp.FormatNumber(result.Value.Bits, t)
		}
	}
	return e, m.ctx.Err()
}

func (m *Module) ending(result *interp.Result) Execution {
	e := Execution{Status: result.Status.String(), Why: result.Why}
	if result.Func != nil && result.Func.Module == m.ir {
		e.At = m.functionOf(result.Func).value(result.At)
	}
	return e
}

// Inputs makes up to count argument lists for f: all that there are, or else a sample that favours edge cases.
func (f Function) Inputs(count int, seed uint64) (_ []Arguments, err error) {
	defer guard(&err)
	body, err := f.fn.body()
	if err != nil {
		return nil, err
	}
	if count < 1 || count > maxInputs {
		return nil, fmt.Errorf("the number of inputs must be from 1 to %d, not %d", maxInputs, count)
	}
	return mapped(interp.Inputs(body, count, seed), f.formatArguments), nil
}

// prepare verifies all that a run may call, and parses the inputs.
func (f Function) prepare(inputs []Arguments, opts InterpretOptions) (parsed [][]apint.Int, err error) {
	if _, err := f.fn.body(); err != nil {
		return nil, err
	}
	if opts.Steps < 0 {
		return nil, fmt.Errorf("the step limit %d is negative", opts.Steps)
	}
	parsed = make([][]apint.Int, len(inputs))
	for i, args := range inputs {
		if parsed[i], err = f.parseArguments(args); err != nil {
			return nil, err
		}
	}
	return parsed, f.fn.module.Verify()
}

func (f Function) parseArguments(args Arguments) ([]apint.Int, error) {
	body := f.fn.ir
	if len(args) != len(body.Params()) {
		return nil, fmt.Errorf("%s needs one argument for each of (%s), but got %d", f, strings.Join(mapped(body.Params(), body.Ref), ", "), len(args))
	}
	parsed := make([]apint.Int, len(args))
	for i, p := range body.Params() {
		var ok bool
		if parsed[i], ok = parseNumber(strings.TrimSpace(args[i]), body.Module.Types.Scalar(body.Type(p))); !ok {
			return nil, fmt.Errorf("%q is not a value for %s, of type %s", args[i], body.Ref(p), body.Module.Types.String(body.Type(p)))
		}
	}
	return parsed, nil
}

func parseNumber(text string, t ir.Type) (apint.Int, bool) {
	if t.IsFloat() {
		x, err := strconv.ParseFloat(text, 64)
		return interp.FloatBits(x, t.Bits()), err == nil
	}
	base := 10 // a leading zero does not mean octal
	if strings.ContainsAny(text, "xX") {
		base = 0
	}
	exact, ok := new(big.Int).SetString(text, base)
	if !ok {
		return apint.Int{}, false
	}
	n := apint.FromBig(exact)
	return n, !t.IsInt() || n.Fits(t.Bits(), n.Sign() < 0)
}

func (f Function) formatArguments(args []apint.Int) Arguments {
	body := f.fn.ir
	texts := make(Arguments, len(args))
	for i, arg := range args {
		texts[i] = interp.FormatNumber(arg, body.Module.Types.Scalar(body.Type(body.Params()[i])))
	}
	return texts
}
