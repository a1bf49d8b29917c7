package gen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Tangle returns a module whose first function has arbitrary control flow: loops with several entries, latches and
// shared exits, irreducible cycles, repeated edges, invokes and unreachable blocks. Its variables live in allocas, as
// at -O0, so it needs no phis. It takes two i4 and is free of undefined behaviour, but may never end.
func Tangle(seed uint64) string {
	t := tangle{Rand: rand.New(rand.NewPCG(seed, 2))}
	t.blocks = 2 + t.IntN(12)
	t.line("define i8 @%s(i4 %%a, i4 %%b) personality ptr @personality {\nentry:", Entry)
	for v, initial := range [tangleVariables]string{"sext i4 %a to i8", "zext i4 %b to i8", "add i8 0, 1"} {
		t.line("  %%v%d = alloca i8\n  store i8 %s, ptr %%v%[1]d", v, t.define(initial))
	}
	t.line("  br label %%b0")
	for b := range t.blocks {
		t.line("b%d:", b)
		for range t.IntN(3) {
			t.assign(t.compute())
		}
		t.terminate(b)
	}
	t.line("b%d:", t.blocks)
	t.line("  ret i8 %s", t.define("xor i8 %s, %s", t.load(), t.load()))
	t.line("pad:\n  %%caught = landingpad { ptr, i32 } cleanup\n  resume { ptr, i32 } %%caught\n}")
	t.line("declare i32 @personality(...)\ndefine i8 @next(i8 %%x) {\n  %%y = add i8 %%x, 1\n  ret i8 %%y\n}")
	return t.text.String()
}

const tangleVariables = 3

type tangle struct {
	*rand.Rand
	text           strings.Builder
	blocks, values int
}

func (t *tangle) line(format string, args ...any) { fmt.Fprintf(&t.text, format+"\n", args...) }

func (t *tangle) define(instruction string, args ...any) string {
	if len(args) > 0 {
		instruction = fmt.Sprintf(instruction, args...)
	}
	t.values++
	t.line("  %%t%d = %s", t.values, instruction)
	return fmt.Sprintf("%%t%d", t.values)
}

func (t *tangle) load() string { return t.define("load i8, ptr %%v%d", t.IntN(tangleVariables)) }

func (t *tangle) assign(v string) { t.line("  store i8 %s, ptr %%v%d", v, t.IntN(tangleVariables)) }

func (t *tangle) compute() string {
	switch t.IntN(6) {
	case 0:
		return t.load()
	case 1:
		return t.define("udiv i8 %s, %s", t.load(), t.define("or i8 %s, 1", t.load()))
	case 2, 3:
		return t.define("add i8 %s, %d", t.load(), 1+2*t.IntN(20))
	}
	return t.define("sub i8 %s, %s", t.define("mul i8 %s, 3", t.load()), t.load())
}

// target favours nearby blocks, which makes nests likely.
func (t *tangle) target(from int) string {
	to := t.IntN(t.blocks + 1)
	if t.IntN(3) > 0 {
		to = min(max(from+t.IntN(5)-2, 0), t.blocks)
	}
	return fmt.Sprintf("label %%b%d", to)
}

func (t *tangle) terminate(b int) {
	next := fmt.Sprintf("label %%b%d", b+1)
	switch t.IntN(10) {
	case 0:
		t.line("  br %s", next)
	case 1, 2:
		t.line("  br %s", t.target(b))
	case 3:
		tested := t.define("and i8 %s, 3", t.load())
		t.line("  switch i8 %s, %s [ i8 0, %s i8 1, %s i8 2, %[3]s ]", tested, next, t.target(b), t.target(b))
	case 4:
		result := t.define("invoke i8 @next(i8 %s) to label %%returned%d unwind label %%pad", t.load(), b)
		t.line("returned%d:", b)
		t.assign(result)
		t.line("  br %s", t.target(b))
	default:
		t.line("  br i1 %s, %s, %s", t.define("icmp ult i8 %s, %d", t.load(), 1+t.IntN(120)), t.target(b), next)
	}
}
