package bindings_test

import (
	"context"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"go.starlark.net/starlark"

	"scevscript/bindings"
)

// fuzzPool makes a value of each kind, some of them extreme, foreign or erased.
const fuzzPool = `
f = m.functions[0]
l = f.loops[0]
phi = l.header.instructions[0]
gone = f.insert("freeze", [phi], before = l.header.terminator)
stale = gone.scev
gone.erase()
other = m.functions[1]
[m, f, l, l.header, phi, phi.scev, phi.type, l.backedges, l.header.terminator, f.params[0], f.params[0].scev, gone, stale,
 other, other.loops[0], other.params[3].scev, m.clone().loops[0].header.terminator, m.checkpoint(), l.accesses[0], l.exits[0],
 None, True, 0, 1, -1, 64, 1 << 31, 1 << 64, -(1 << 200), 0.5, float("nan"), "", "-", "i8", "ptr", "add", "zext", "icmp", "slt", "indvars",
 "n > 0", "\x00", [], [1, 2], ["nsw"], [phi, 1], [phi.scev, 1], [l], ["dce"], {}, {phi: 1}, {l: 2}, lambda *args, **kwargs: args[-1], fail]
`

// maxChoices allows about twenty steps. The fuzzer runs a new input once for each way to shorten it,
// so long ones would leave it no time to search.
const maxChoices = 80

// FuzzBuiltins uses attributes, operators and builtins on whatever the earlier ones gave. Any of
// them may refuse, but none may panic or leave the module invalid.
func FuzzBuiltins(f *testing.F) {
	text, err := os.ReadFile("../testdata/kernels.ll")
	check(f, err)
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		choices := make([]byte, maxChoices)
		for i := range choices {
			choices[i] = byte(random.Uint32())
		}
		f.Add(choices)
	}
	f.Fuzz(func(t *testing.T, choices []byte) {
		z := fuzzer{t: t, choices: choices[:min(len(choices), maxChoices)], host: newHost(t, bindings.Options{MaxSteps: 100_000})}
		define(t, z.host, "text", string(text))
		z.eval("m = ir.parse(text)") // so that a run's deadline reaches the engine
		z.keep(z.eval(fuzzPool))
		z.receivers = slices.Collect(starlark.Elements(z.eval(bindings.ModuleList(z.host)).(starlark.Iterable)))
		z.receivers = append(z.receivers, z.pool[:20]...)
		for len(z.choices) > 0 {
			z.step()
		}
		z.eval("m.verify()")
	})
}

type fuzzer struct {
	t               *testing.T
	host            *bindings.Host
	choices         []byte
	pool, receivers []starlark.Value
}

func choose[T any](z *fuzzer, among []T) T {
	choice := 0
	if len(z.choices) > 0 {
		choice, z.choices = int(z.choices[0]), z.choices[1:]
	}
	return among[choice%len(among)]
}

func (z *fuzzer) eval(src string) starlark.Value {
	v, err := z.host.Eval(z.t.Context(), src)
	check(z.t, err)
	return v
}

// try cuts slow work short, such as interpreting a loop that an edit has made endless.
func (z *fuzzer) try(src string) starlark.Value {
	ctx, cancel := context.WithTimeout(z.t.Context(), 50*time.Millisecond)
	defer cancel()
	v, err := z.host.Eval(ctx, src)
	if err != nil && strings.Contains(err.Error(), "internal error") {
		z.t.Fatalf("%s with %v: %v", src, z.eval("[x, args]"), err)
	}
	return v
}

func (z *fuzzer) keep(v starlark.Value) {
	if list, ok := v.(*starlark.List); ok {
		z.pool = slices.AppendSeq(z.pool, list.Elements())
	} else if _, ok := v.(starlark.HasAttrs); ok && v.Type() != "string" {
		z.pool, z.receivers = append(z.pool, v), append(z.receivers, v)
	}
}

func (z *fuzzer) step() {
	x := choose(z, z.receivers)
	args := make([]starlark.Value, choose(z, []int{0, 1, 1, 1, 2, 2, 2, 3, 3, 4}))
	for i := range args {
		args[i] = choose(z, z.pool)
	}
	define(z.t, z.host, "x", x)
	define(z.t, z.host, "args", args)
	uses := []string{"x + args[0]", "args[0] - x", "x * args[0]", "-x", "x == args[0]", "str(x), {x: 1}", "json.encode(x)"}
	for _, name := range x.(starlark.HasAttrs).AttrNames() {
		uses = append(uses, "y = getattr(x, '"+name+"'); y(*args) if type(y) == type(len) else y")
	}
	z.keep(z.try(choose(z, uses)))
}
