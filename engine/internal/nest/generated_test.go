package nest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/irtext/irtest"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first random program")
	programs  = flag.Uint64("programs", 60, "how many random programs of each kind to try")
)

func checkPrograms(t *testing.T, inputs int, program func(seed uint64) string) {
	var seen tally
	for seed := *firstSeed; seed < *firstSeed+*programs && !t.Failed(); seed++ {
		f := irtest.Func(t, program(seed))
		if checkByRunning(t, f, interp.Inputs(f, inputs, seed), &seen); t.Failed() {
			t.Logf("seed %d", seed)
		}
	}
	t.Logf("tested: %+v", seen)
	if min(seen.exactTotals, seen.bounds, seen.exactFootprints, seen.strides, seen.distances, seen.nevers) == 0 {
		t.Errorf("some kind of claim was never put to the test: %+v", seen)
	}
}

func TestGeneratedPrograms(t *testing.T) {
	checkPrograms(t, 32, func(seed uint64) string {
		options := gen.Varied(seed)
		options.Arrays = options.Arrays || seed%3 == 0
		return gen.Program(seed, options)
	})
}

// Every input is tried: the two parameters have three bits each.
func TestAffineNests(t *testing.T) { checkPrograms(t, 64, affineNest) }

// A nestWriter writes nests whose bounds, guards and subscripts are random sums of
// the counters and parameters around them. Counters are narrow, so they often wrap.
type nestWriter struct {
	*rand.Rand
	text    strings.Builder
	t       string
	scope   []string
	block   string
	counter int
}

func affineNest(seed uint64) string {
	w := &nestWriter{Rand: rand.New(rand.NewPCG(seed, 7)), block: "entry"}
	w.t = w.pick("i4", "i5", "i8", "i32", "i64")
	w.text.WriteString("@a = global [8192 x i8] zeroinitializer\ndefine void @f(i3 %x, i3 %y) {\nentry:\n")
	for _, param := range []string{"%x", "%y"} {
		w.scope = append(w.scope, w.value("%s i3 %s to %s", w.pick("zext", "zext", "sext"), param, w.t))
	}
	w.loop(1 + w.IntN(3))
	return w.text.String() + "ret void\n}\n"
}

func (w *nestWriter) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *nestWriter) name(prefix string) string {
	w.counter++
	return fmt.Sprint(prefix, w.counter)
}

func (w *nestWriter) line(format string, args ...any) { fmt.Fprintf(&w.text, format+"\n", args...) }

func (w *nestWriter) value(format string, args ...any) string {
	name := w.name("%v")
	w.line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (w *nestWriter) begin(block string) {
	w.block = block
	w.line("%s:", block)
}

func (w *nestWriter) flags() string { return w.pick("", "nsw", "nsw", "nsw", "nuw") }

func (w *nestWriter) term() string {
	v := w.pick(w.scope...)
	switch w.IntN(16) {
	case 0, 1, 2, 3:
		return w.value("add %s %s %s, %d", w.pick("", "nsw"), w.t, v, w.IntN(5)-2)
	case 4:
		return w.value("%s %s %s %s, %s", w.pick("add", "sub", "mul"), w.flags(), w.t, v, w.pick(w.scope...))
	case 5:
		return w.value("%s %s %s, %d", w.pick("udiv", "sdiv", "ashr", "and", "urem", "shl nsw"), w.t, v, 1+w.IntN(3))
	case 6:
		other := w.pick(w.scope...)
		return w.value("select i1 %s, %s %s, %[2]s %[4]s", w.value("icmp slt %s %s, %s", w.t, v, other), w.t, v, other)
	}
	return v
}

func (w *nestWriter) guarded(test string, body func()) {
	inside, after := w.name("then"), w.name("after")
	w.line("br i1 %s, label %%%s, label %%%s", test, inside, after)
	w.begin(inside)
	body()
	w.line("br label %%%s", after)
	w.begin(after)
}

func (w *nestWriter) test() string {
	test := w.value("icmp %s %s %s, %s", w.pick("slt", "ule", "ne", "eq", "sge"), w.t, w.term(), w.term())
	if w.IntN(4) == 0 {
		return w.value(w.pick("and i1 %s, %s", "or i1 %s, %s", "select i1 %s, i1 %s, i1 false"), test, w.test())
	}
	return test
}

func (w *nestWriter) access() {
	index := w.term()
	if w.IntN(2) == 0 {
		row := w.value("mul %s %s %s, %s", w.flags(), w.t, w.pick(w.scope[2:]...), w.pick(w.scope[0], w.scope[1], "7"))
		index = w.value("add %s %s %s, %s", w.flags(), w.t, row, index)
	}
	element := w.pick("i8", "i16", "i16", "i16")
	if w.t == "i64" && element == "i16" && w.IntN(3) == 0 { // scaled by the element, this goes round the address space
		index = w.value("add %s i64 %s, %s", w.pick("", "nuw"), index, w.value("shl i64 %s, 63", w.pick(w.scope...)))
	}
	p := w.value("getelementptr %s %s, ptr getelementptr inbounds (i8, ptr @a, i64 4096), %s %s", w.pick("", "inbounds"), element, w.t, index)
	w.line("store %s 0, ptr %s, align 1", element, p)
}

func (w *nestWriter) body(depth int) {
	if depth > 0 {
		w.loop(depth)
	}
	for range w.IntN(2) + max(0, 1-depth) {
		if w.IntN(4) == 0 {
			w.guarded(w.test(), w.access)
		} else {
			w.access()
		}
	}
}

func (w *nestWriter) loop(depth int) {
	start, limit, pred, step := w.pick("0", "0", "1", w.term()), w.term(), w.pick("slt", "slt", "sle", "ult", "ne"), w.pick("1", "1", "1", "2", "3")
	if w.IntN(5) == 0 {
		start, limit, pred, step = limit, start, w.pick("sgt", "sge"), "-"+step
	}
	test := func(v string) string { return w.value("icmp %s %s %s, %s", pred, w.t, v, limit) }
	write := func(atTop bool) {
		header, inside, latch, exit, i := w.name("loop"), w.name("body"), w.name("latch"), w.name("exit"), w.name("%i")
		from := w.block
		w.line("br label %%%s", header)
		w.begin(header)
		w.line("%s = phi %s [%s, %%%s], [%[1]s.next, %%%[5]s]", i, w.t, start, from, latch)
		if atTop {
			w.line("br i1 %s, label %%%s, label %%%s", test(i), inside, exit)
			w.begin(inside)
		}
		w.scope = append(w.scope, i)
		w.body(depth - 1)
		if w.IntN(8) == 0 {
			w.line("br i1 %s, label %%%s, label %%%s", w.test(), exit, latch)
		} else {
			w.line("br label %%%s", latch)
		}
		w.scope = w.scope[:len(w.scope)-1]
		w.begin(latch)
		w.line("%s.next = add %s %s %[1]s, %[4]s", i, w.pick("", "nsw", "nsw"), w.t, step)
		if atTop {
			w.line("br label %%%s", header)
		} else {
			w.line("br i1 %s, label %%%s, label %%%s", test(i+".next"), header, exit)
		}
		w.begin(exit)
	}
	if w.IntN(2) == 0 {
		w.guarded(test(start), func() { write(false) })
	} else {
		write(w.IntN(4) > 0)
	}
}
