package lsr

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/interp/interptest"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
)

// A debugger notes what each debug record says of its variable, as a run passes it.
type debugger struct {
	f     *ir.Func
	frame *interp.Frame
	seen  []string
}

func (d *debugger) Edge(_, _ ir.Block) {}

func (d *debugger) Before(v ir.Value) {
	for _, r := range d.f.AppendRecords(nil, v) {
		if record := d.f.Debug(r); record.Kind == ir.DebugValue {
			d.seen = append(d.seen, fmt.Sprint(record.Variable, " = ", d.evaluate(record)))
		}
	}
}

// evaluate gives the low 32 bits, which is as wide as the counters are.
func (d *debugger) evaluate(record ir.Debug) string {
	var args, stack []int64
	for _, arg := range record.Args {
		value := d.frame.Value(arg)
		if value.Poison {
			return "unavailable"
		}
		n, _ := value.Bits.Signed(64).Int64()
		args = append(args, n)
	}
	if !record.List {
		stack = args
	}
	words := slices.Collect(d.f.Module.Node(record.Expr).Operands())
	number := func() int64 {
		n, _ := strconv.ParseUint(string(words[1]), 10, 64)
		words = words[1:]
		return int64(n)
	}
	binary := map[ir.Metadata]func(x, y int64) int64{
		"DW_OP_plus": func(x, y int64) int64 { return x + y }, "DW_OP_minus": func(x, y int64) int64 { return x - y },
		"DW_OP_mul": func(x, y int64) int64 { return x * y }, "DW_OP_div": func(x, y int64) int64 { return x / y },
	}
	for ; len(words) > 0; words = words[1:] {
		switch top := len(stack) - 1; words[0] {
		case "DW_OP_LLVM_arg":
			stack = append(stack, args[number()])
		case "DW_OP_consts", "DW_OP_constu":
			stack = append(stack, number())
		case "DW_OP_plus_uconst":
			stack[top] += number()
		case "DW_OP_LLVM_convert":
			words = words[2:]
		case "DW_OP_stack_value":
		default:
			stack = append(stack[:top-1], binary[words[0]](stack[top-1], stack[top]))
		}
	}
	return fmt.Sprint(int32(stack[len(stack)-1]))
}

func debug(t *testing.T, f *ir.Func, args ...int64) []string {
	d := &debugger{f: f}
	watch := func(frame *interp.Frame) interp.Watcher {
		d.frame = frame
		return d
	}
	interp.New(t.Context(), f.Module, interp.Options{Watch: watch}).Run(f, interptest.Args(args...))
	return d.seen
}

func TestADebuggerStillSeesTheCounters(t *testing.T) {
	for _, c := range []struct {
		file, function string
		args           []int64
	}{
		{"kernels.ll", "add", []int64{0, 64, 128, 5}},
		{"kernels.ll", "sum", []int64{16, 5}},
		{"matrix.ll", "multiply", []int64{3, 0, 512, 1024}},
	} {
		for _, machine := range machines() {
			before, after := irtest.Parse(t, example(t, c.file)).Func(c.function), irtest.Parse(t, example(t, c.file)).Func(c.function)
			if remarks := reduce(t, after, machine, Options{Trips: 1000}); !remarks[0].Changed {
				t.Fatalf("%s was not reduced for %s", c.function, machine.Name)
			}
			if want, got := debug(t, before, c.args...), debug(t, after, c.args...); len(want) < 10 || !slices.Equal(got, want) {
				t.Errorf("%s for %s:\n got %q\nwant %q\n%s", c.function, machine.Name, got, want, irtext.Function(after))
			}
		}
	}
}

func TestDebugInformationChangesNoCode(t *testing.T) {
	records := regexp.MustCompile(`(?m)^ *#dbg_.*\n|, !dbg !\d+`)
	for _, name := range []string{"kernels.ll", "matrix.ll", "nests.ll", "search.ll"} {
		with, without := irtest.Parse(t, example(t, name)), irtest.Parse(t, records.ReplaceAllString(example(t, name), ""))
		for i, f := range with.Funcs {
			reduce(t, f, machines()[i%3], Options{})
			reduce(t, without.Funcs[i], machines()[i%3], Options{})
			if got, want := records.ReplaceAllString(irtext.Function(f), ""), irtext.Function(without.Funcs[i]); got != want {
				t.Errorf("with debug information:\n%s\nwithout:\n%s", got, want)
			}
		}
	}
}
