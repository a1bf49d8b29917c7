package engine_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"scevscript/bindings"
	"scevscript/engine"
	"scevscript/engine/internal/gen"
)

var nestSeeds = flag.Int("nests", 120, "how many random programs each scripted pass is tried on")

// scripted lists each pass that is a script, with the codes of the changes that it must be seen to make.
var scripted = map[string][]string{
	"loop-peel":                        {"peeled"},
	"loop-peel<count=2>":               {"peeled"},
	"loop-unroll":                      {"unrolled", "unrolled-partially"},
	"loop-unroll<count=3;threshold=0>": {"unrolled-partially"},
	"loop-deletion":                    {"deleted"},
	"loop-idiom":                       {"memset", "memcpy"},
	"loop-version":                     {"versioned"},
	"loop-interchange<always>":         {"interchanged"},
}

func pipelineOf(t testing.TB, text string) []engine.Pass {
	t.Helper()
	host, err := bindings.New(bindings.Options{})
	if err != nil {
		t.Fatal(err)
	}
	pipeline, err := host.Pipeline(text)
	if err != nil {
		t.Fatal(err)
	}
	return pipeline
}

// The pointer parameters share one buffer, and the inputs put them a few bytes apart.
func TestScriptedPassesKeepRandomNestsRight(t *testing.T) {
	for name, codes := range scripted {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pipeline, seen, compared := pipelineOf(t, name+",simplifycfg"), map[string]int{}, 0
			for seed := range uint64(*nestSeeds) {
				text, inputs := memoryNest(seed)
				switch seed % 8 {
				case 0, 4:
					text, inputs = gen.Program(seed, gen.Varied(seed)), nil
				case 2:
					text, inputs = gen.Program(seed, gen.Options{Memory: true}), nil
				}
				compared += checkPipeline(t, text, inputs, pipeline, seen)
			}
			for _, code := range codes {
				if seen[code] < 2 {
					t.Errorf("%d loops got the remark %q; all remarks: %v", seen[code], code, seen)
				}
			}
			if compared < 20 {
				t.Errorf("only %d runs could be compared", compared)
			}
		})
	}
}

func TestScriptedPassesWorkTogether(t *testing.T) {
	pipeline := pipelineOf(t, "mem2reg,loop-rotate,licm,loop-version,loop-interchange<always>,loop-idiom,loop-peel,loop-unroll,loop-deletion,simplifycfg<no-keep-loops>")
	for seed := range uint64(*nestSeeds) {
		text, inputs := memoryNest(seed + 1<<32)
		switch seed % 3 {
		case 0:
			text, inputs = gen.Program(seed, gen.Options{Rare: true, Typed: seed%4 == 0}), nil
		case 1:
			text, inputs = gen.Tangle(seed), nil
		}
		checkPipeline(t, text, inputs, pipeline, map[string]int{})
	}
}

func TestCheckedCopiesOfLoopsOverMemoryAreRight(t *testing.T) {
	versioned := 0
	direct := engine.FunctionPass("version", func(f engine.Function) error {
		for _, l := range must(f.Loops()) {
			c := must(l.Conditional())
			if c == nil || l.Preheader().IsZero() || !must(engine.PlanCheck(c.Conditions, l.Preheader().Terminator(), engine.ExpandOptions{})).Legal() {
				continue
			}
			versioned += min(len(must(l.ConditionalApart())), 1)
			if _, err := l.Version(c.Conditions, engine.ExpandOptions{}); err != nil {
				return err
			}
			if err := l.Remark(true, "versioned", ""); err != nil {
				return err
			}
		}
		return nil
	})
	// The interpreter ignores alias scopes, so passes that believe them follow.
	for seed := range uint64(*nestSeeds) {
		version := []engine.Pass{direct}
		if seed%2 == 0 {
			version = pipelineOf(t, "loop-version")
		}
		pipeline := slices.Concat(pipelineOf(t, "loop-rotate"), version, pipelineOf(t, "licm,loop-idiom,loop-deletion,indvars"))
		checkPipeline(t, gen.Program(seed, gen.Options{Memory: true}), nil, pipeline, map[string]int{})
	}
	if versioned < 5 {
		t.Errorf("only %d loops were versioned on a store that may hit their bound", versioned)
	}
}

func TestInterchangeKeepsWhatANestCarries(t *testing.T) {
	pipeline, swapped := pipelineOf(t, "loop-version,loop-interchange<always>"), map[string]int{}
	for seed := range uint64(*nestSeeds * 4) {
		text, inputs, kind := carryingNest(seed)
		codes := map[string]int{}
		if checkPipeline(t, text, inputs, pipeline, codes) > 0 {
			swapped[kind] += codes["interchanged"]
		}
	}
	if min(swapped["total"], swapped["result"], swapped["in place"]) < 8 {
		t.Errorf("too few were swapped: %v", swapped)
	}
}

// checkPipeline counts the remarks by code, and returns on how many inputs a function that changed was seen to be right.
func checkPipeline(t *testing.T, text string, inputs []engine.Arguments, pipeline []engine.Pass, codes map[string]int) int {
	t.Helper()
	before, after := must(engine.Parse(t.Context(), "before.ll", text)), must(engine.Parse(t.Context(), "after.ll", text))
	remarks, err := after.Run(engine.RunOptions{VerifyEach: true}, pipeline...)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	for _, remark := range remarks {
		codes[remark.Code]++
	}
	if !slices.ContainsFunc(remarks, func(r engine.Remark) bool { return r.Changed && r.Loop != "" }) {
		return 0
	}
	original, changed := must(before.Function(gen.Entry)), must(after.Function(gen.Entry))
	if inputs == nil {
		inputs = must(original.Inputs(24, 1))
	}
	result := must(original.Compare(changed, inputs, engine.InterpretOptions{Stubs: true, Steps: 4000}))
	if result.Difference != "" {
		t.Fatalf("on %v: %s\n%s\n%s", result.Args, result.Difference, text, must(changed.Text()))
	}
	return result.Same
}

// A nestWriter writes rotated loops over i and j, whose statements fill, copy and update three arrays.
type nestWriter struct {
	*rand.Rand
	strings.Builder
	next    int
	element string
}

func choose[T any](w *nestWriter, options ...T) T { return options[w.IntN(len(options))] }

func (w *nestWriter) value(format string, args ...any) string {
	w.next++
	fmt.Fprintf(w, "  %%v%d = %s\n", w.next, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", w.next)
}

func memoryNest(seed uint64) (string, []engine.Arguments) {
	w := &nestWriter{Rand: rand.New(rand.NewPCG(seed, 2))}
	w.element = choose(w, "i8", "i32", "i32", "i64")
	w.WriteString("@g = global [4096 x i8] zeroinitializer\ndeclare void @observe(i64)\n")
	fmt.Fprintf(w, "define i64 @f(ptr noundef %%p, ptr %s %%q, i64 noundef %%n, i64 %%m) {\nentry:\n", choose(w, "", "noundef", "noalias"))
	w.WriteString("  %r = getelementptr i8, ptr @g, i64 2048\n  br label %outer\nouter:\n  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]\n")
	bound := choose(w, "%m", "%m", "%m", "3", "8", "12", "%i")
	if w.IntN(6) == 0 {
		w.statement([]string{"%i"})
	}
	if w.IntN(2) == 0 {
		fmt.Fprintf(w, "  br i1 %s, label %%before, label %%latch\n", w.value("icmp sgt i64 %s, 0", bound))
	} else {
		w.WriteString("  br label %before\n")
	}
	w.WriteString("before:\n  br label %inner\ninner:\n  %j = phi i64 [ 0, %before ], [ %j.next, %inner ]\n")
	for range choose(w, 0, 1, 1, 1, 1, 2, 3) {
		w.statement([]string{"%j", "%i"})
	}
	fmt.Fprintf(w, "  %%j.next = add nsw i64 %%j, 1\n  %%more = icmp slt i64 %%j.next, %s\n  br i1 %%more, label %%inner, label %%latch\n", bound)
	fmt.Fprintf(w, "latch:\n  %%i.next = add nsw i64 %%i, 1\n  %%again = icmp slt i64 %%i.next, %s\n", choose(w, "%n", "%n", "2", "4"))
	fmt.Fprintf(w, "  br i1 %%again, label %%outer, label %%exit\nexit:\n  ret i64 %s\n}\n", choose(w, "0", "%i", "%i.next"))
	return w.String(), w.inputs()
}

// carryingNest writes a nest whose inner loop folds an array into a total of the nest, or into a result that is stored
// after it. Most choices have a rarer alternative under which the loops may not be swapped.
func carryingNest(seed uint64) (text string, inputs []engine.Arguments, kind string) {
	w := &nestWriter{Rand: rand.New(rand.NewPCG(seed, 3)), element: "i64"}
	mostly := func(usual string, rare ...string) string {
		return choose(w, usual, usual, usual, usual, choose(w, rare...))
	}
	kind = choose(w, "total", "result", "in place")
	fmt.Fprintf(w, "@g = global [4096 x i8] zeroinitializer\ndefine i64 @f(ptr noundef %%p, ptr %s %%q, i64 noundef %%n, i64 noundef %%m) {\n", choose(w, "noundef", "noalias"))
	w.WriteString("entry:\n  %r = getelementptr i8, ptr @g, i64 2048\n  br label %outer\nouter:\n  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]\n")
	first := choose(w, "3", "%i")
	if kind == "total" {
		first = "%total"
		w.WriteString("  %total = phi i64 [ 5, %entry ], [ %finished, %latch ]\n")
	}
	place := w.address([]string{"%i"}, choose(w, 1, 1, 1, -1, 2, 0))
	if kind == "in place" {
		first = w.value("load i64, ptr %s, align 1", mostly(place, w.address([]string{"%i"}, 1)))
	}
	fmt.Fprintf(w, "  br i1 %s, label %%before, label %%latch\n", w.value("icmp sgt i64 %%m, %d", w.IntN(2)))
	fmt.Fprintf(w, "before:\n  br label %%inner\ninner:\n  %%j = phi i64 [ 0, %%before ], [ %%j.next, %%inner ]\n  %%s = phi i64 [ %s, %%before ], [ %%s.next, %%inner ]\n", first)
	term := w.value("add i64 %s, %%j", w.value("load i64, ptr %s, align 1", w.address([]string{"%j", "%i"}, choose(w, 1, 16, -1))))
	op := choose(w, "add", "add nsw", "sub", "xor", "mul")
	half := w.value("%s i64 %s, %s", op, mostly("%s", first), term)
	fmt.Fprintf(w, "  %%s.next = %s i64 %s\n", mostly(op, "or", "add"), mostly(half+", %i", "%i, "+half, half+", %s"))
	if w.IntN(6) == 0 {
		fmt.Fprintf(w, "  store i64 %s, ptr %s, align 1\n", choose(w, "%j", "%s"), w.address([]string{"%j", "%i"}, 1))
	}
	w.WriteString("  %j.next = add nsw i64 %j, 1\n  %more = icmp slt i64 %j.next, %m\n  br i1 %more, label %inner, label %latch\n")
	fmt.Fprintf(w, "latch:\n  %%last = phi i64 [ %s, %%outer ], [ %s, %%inner ]\n", mostly(first, "9"), mostly("%s.next", "%s", half))
	returned := "0"
	if kind == "total" {
		returned = mostly("%finished", "%total")
		fmt.Fprintf(w, "  %%finished = %s\n", mostly("phi i64 [ %total, %outer ], [ %s.next, %inner ]", "add i64 %last, 1", "phi i64 [ %total, %outer ], [ %s, %inner ]",
			"phi i64 [ 9, %outer ], [ %s.next, %inner ]"))
	} else {
		stored := choose(w, "%last", w.value("mul i64 3, %s", mostly("%i", first)))
		if stored != "%last" {
			stored = w.value("sub i64 %s, %%last", stored)
		}
		fmt.Fprintf(w, "  store i64 %s, ptr %s, align 1\n", stored, place)
	}
	fmt.Fprintf(w, "  %%i.next = add nsw i64 %%i, 1\n  %%again = icmp slt i64 %%i.next, %%n\n  br i1 %%again, label %%outer, label %%exit\nexit:\n  ret i64 %s\n}\n", returned)
	return w.String(), w.inputs(), kind
}

func (w *nestWriter) inputs() []engine.Arguments {
	inputs := make([]engine.Arguments, 16)
	for i := range inputs {
		inputs[i] = engine.Arguments{"1024", fmt.Sprint(1024 + choose(w, 1, 4, 8, 8, 64)*(w.IntN(17)-8)), fmt.Sprint(w.IntN(6) - 1), fmt.Sprint(w.IntN(11) - 1)}
	}
	return inputs
}

func (w *nestWriter) statement(counters []string) {
	t, step := w.element, choose(w, 1, 1, 1, 1, -1, -1, 2, 16, 0)
	load := func() string { return w.value("load %s, ptr %s, align 1", t, w.address(counters, step)) }
	stored := choose(w, "0", "-1", "7")
	switch w.IntN(12) {
	case 0, 1, 2:
	case 3, 4, 5, 6:
		stored = load()
	case 7, 8:
		stored = w.value("add %s %s, %s", t, w.value("mul %s %s, 3", t, load()), load())
	case 9, 10:
		test := w.value("icmp %s i64 %s, %d", choose(w, "eq", "ne", "slt", "ugt"), choose(w, counters...), w.IntN(3))
		stored = w.value("select i1 %s, %s %s, %s 5", test, t, load(), t)
	default:
		fmt.Fprintf(w, "  call void @observe(i64 %s)\n", counters[0])
	}
	fmt.Fprintf(w, "  store %s %s, ptr %s, align 1\n", t, stored, w.address(counters, step))
}

func (w *nestWriter) address(counters []string, step int) string {
	index := w.value("add nsw i64 %s, %d", w.value("mul nsw i64 %s, %d", counters[0], step), choose(w, 0, 0, 0, 1, -1))
	for _, outer := range counters[1:] {
		index = w.value("add nsw i64 %s, %s", index, w.value("mul nsw i64 %s, %d", outer, choose(w, 0, 1, -1, 16, 16)))
	}
	return w.value("getelementptr inbounds %s, ptr %s, i64 %s", w.element, choose(w, "%p", "%q", "%r"), index)
}

// BenchmarkScriptedPasses should take ten times as long on ten times the loops.
func BenchmarkScriptedPasses(b *testing.B) {
	for _, name := range append(slices.Sorted(maps.Keys(scripted)), "licm") {
		pipeline := pipelineOf(b, name+",simplifycfg")
		for _, nests := range []int{100, 1000} {
			text := nestsInARow(nests)
			b.Run(fmt.Sprint(name, "/", nests), func(b *testing.B) {
				for b.Loop() {
					must(must(engine.Parse(b.Context(), "row.ll", text)).Run(engine.RunOptions{}, pipeline...))
				}
			})
		}
	}
}

// nestsInARow gives every pass something to change in each seventh nest.
func nestsInARow(count int) string {
	bodies := []string{
		"%at# = getelementptr i32, ptr %p, i64 %j#\n store i32 0, ptr %at#",
		"%at# = getelementptr i32, ptr %p, i64 %j#\n %from# = getelementptr i32, ptr %q, i64 %j#\n %x# = load i32, ptr %from#\n store i32 %x#, ptr %at#",
		"%at# = getelementptr [64 x i64], ptr %p, i64 %j#, i64 %i#\n store i64 %j#, ptr %at#",
		"%first# = icmp eq i64 %j#, 0\n store i1 %first#, ptr %p",
		"",
		"%x# = load i64, ptr %q\n %y# = add i64 %x#, %j#\n store i64 %y#, ptr %q",
		"%at# = getelementptr i64, ptr %p, i64 %j#\n %x# = load i64, ptr %q\n store i64 %x#, ptr %at#",
	}
	const nest = `br label %outer#
outer#:
 %i# = phi i64 [ 0, %before# ], [ %i.next#, %latch# ]
 br label %inner#
inner#:
 %j# = phi i64 [ 0, %outer# ], [ %j.next#, %inner# ]
 BODY
 %j.next# = add nsw i64 %j#, 1
 %more# = icmp slt i64 %j.next#, BOUND
 br i1 %more#, label %inner#, label %latch#
latch#:
 %i.next# = add nsw i64 %i#, 1
 %again# = icmp slt i64 %i.next#, 64
 br i1 %again#, label %outer#, label %before`
	var text strings.Builder
	text.WriteString("define void @f(ptr %p, ptr %q, i64 %n) {\nbefore0:\n")
	for i := range count {
		one := strings.NewReplacer("BODY", bodies[i%len(bodies)], "BOUND", []string{"%n", "6"}[i%2]).Replace(nest)
		fmt.Fprintf(&text, "%s%d\nbefore%d:\n", strings.ReplaceAll(one, "#", fmt.Sprint(i)), i+1, i+1)
	}
	return text.String() + "ret void\n}\n"
}
