package gen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// CShaped returns a module as a C compiler's front end would leave it, with its variables still in memory. Its loops are
// those that people write: counters, halving, windows, stacks, chunks, calls and recursion, each with random flaws.
//
// @f and @g take two integers, and @f may call both. Each loop body that begins, and each recursive call, adds 1 to
// @steps. @run(a, b) calls @f and returns that count. Arithmetic is that of int, or else of an 8-bit unsigned type.
// With shared, the variable m is one global for all calls, reached by name or through a pointer, which @run sets to b.
func CShaped(seed uint64, shared bool) string {
	w := &cWriter{Rand: rand.New(rand.NewPCG(seed, 11)), t: "i32", flags: "nsw", sign: "s", shared: shared}
	if w.IntN(3) == 0 {
		w.t, w.flags, w.sign = "i8", "", "u"
	}
	w.line("@steps = global i32 0\n@state = global i32 %d", seed%1000)
	w.line("@m = global %s 0\n@pointer = global ptr @m", w.t)
	w.line(`define i1 @coin() {
%%old = load i32, ptr @state
%%product = mul i32 %%old, 1103515245
%%new = add i32 %%product, 12345
store i32 %%new, ptr @state
%%heads = icmp ugt i32 %%new, %d
ret i1 %%heads
}`, []int{0, 1 << 29, 1 << 30}[w.IntN(3)])
	w.function("f")
	w.function("g")
	w.line("define i32 @run(%s %%a, %[1]s %%b) {\nstore %[1]s %%b, ptr @m\ncall void @f(%[1]s %%a, %[1]s %%b)\n%%steps = load i32, ptr @steps\nret i32 %%steps\n}", w.t)
	return w.text.String()
}

type cWriter struct {
	*rand.Rand
	text           strings.Builder
	t, flags, sign string
	shared         bool
	names          int
	block, current string
	counters       []string    // of the loops around the statement
	jumps          [][2]string // where continue and break lead
}

// cVariables begin as the two arguments and zeros. Any statement may change one.
func cVariables() []string { return []string{"n", "m", "x", "y"} }

func (w *cWriter) line(format string, args ...any) { fmt.Fprintf(&w.text, format+"\n", args...) }
func (w *cWriter) pick(choices ...string) string   { return choices[w.IntN(len(choices))] }

func (w *cWriter) name(prefix string) string {
	w.names++
	return fmt.Sprint(prefix, w.names)
}

func (w *cWriter) value(format string, args ...any) string {
	name := w.name("%v")
	w.line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (w *cWriter) begin(block string) {
	w.block = block
	w.line("%s:", block)
}

func (w *cWriter) fallInto(block string) {
	w.line("br label %%%s", block)
	w.begin(block)
}

func (w *cWriter) get(variable string) string { return w.value("load %s, ptr %%%s", w.t, variable) }
func (w *cWriter) set(variable, value string) { w.line("store %s %s, ptr %%%s", w.t, value, variable) }

func (w *cWriter) op(op, a, b string) string {
	if op == "div" || op == "rem" {
		return w.value("%s%s %s %s, %s", w.sign, op, w.t, a, b)
	}
	return w.value("%s %s %s %s, %s", op, w.flags, w.t, a, b)
}

func (w *cWriter) update(variable, op, by string) { w.set(variable, w.op(op, w.get(variable), by)) }

func (w *cWriter) compare(order, a, b string) string {
	if order != "ne" && order != "eq" {
		order = w.sign + order
	}
	return w.value("icmp %s %s %s, %s", order, w.t, a, b)
}

func (w *cWriter) coin() string { return w.value("call i1 @coin()") }

func (w *cWriter) countStep() {
	w.line("store i32 %s, ptr @steps", w.value("add i32 %s, 1", w.value("load i32, ptr @steps")))
}

// expression returns a writer of one fixed expression, which a loop evaluates again for each test.
func (w *cWriter) expression() func() string {
	variable := func() string { return w.pick(append(append(cVariables(), "n", "n", "m"), w.counters...)...) }
	a, b, c := variable(), variable(), w.pick("1", "1", "2", "3")
	switch op := w.pick("add", "sub", "div", "rem", "mul"); w.IntN(8) {
	case 0:
		return func() string { return c }
	case 1, 2:
		return func() string { return w.op(op, w.get(a), c) }
	case 3:
		op = w.pick("add", "sub")
		return func() string { return w.op(op, w.get(a), w.get(b)) }
	}
	return func() string { return w.get(a) }
}

func (w *cWriter) function(name string) {
	w.current = name
	w.line("define void @%s(%s %%a, %[2]s %%b) {", name, w.t)
	w.begin("entry")
	for _, variable := range append(cVariables(), "i0", "i1", "i2", "i3", "part") {
		if variable == "m" && w.shared {
			w.line("%%m = %s", w.pick("bitcast ptr @m to ptr", "load ptr, ptr @pointer"))
			continue
		}
		w.line("%%%s = alloca %s", variable, w.t)
		w.set(variable, "0")
	}
	w.set("n", "%a")
	if !w.shared {
		w.set("m", "%b")
	}
	if name == "f" && w.IntN(3) == 0 {
		recursions := []func(){w.recursion, w.recursion, w.recursion, w.bisection, w.recursionInLoop, w.euclid}
		recursions[w.IntN(len(recursions))]()
	}
	w.loop()
	if w.IntN(3) == 0 {
		w.statement()
	}
	w.line("ret void\n}")
}

func (w *cWriter) recursion() {
	w.when(w.compare(w.pick("gt", "gt", "ge", "ne"), w.get("n"), w.pick("0", "1", "2")), func() {
		for range 1 + w.IntN(2) + w.IntN(4)/3 {
			n := w.get("n")
			half := w.op("div", n, w.pick("2", "2", "3"))
			w.recur(w.pick(half, half, w.op("sub", n, half), w.op("sub", n, w.pick("1", "2"))), w.pick("%b", "%b", w.expression()()))
		}
	})
}

func (w *cWriter) recur(a, b string) {
	w.countStep()
	w.line("call void @f(%s %s, %[1]s %[3]s)", w.t, a, b)
}

// bisection goes into one half of the range from a to b, or both.
func (w *cWriter) bisection() {
	w.when(w.compare(w.pick("gt", "gt", "ge", "ne"), "%b", w.op("add", "%a", w.pick("0", "1"))), func() {
		middle := w.pick(w.op("div", w.op("add", "%a", "%b"), "2"), w.op("add", "%a", w.op("div", w.op("sub", "%b", "%a"), "2")), "%a")
		w.recur(w.op("add", middle, w.pick("0", "1", "1")), "%b")
		if w.IntN(2) == 0 {
			w.recur("%a", w.op("sub", middle, w.pick("0", "0", "1")))
		}
	})
}

func (w *cWriter) recursionInLoop() {
	w.set("i3", w.op("add", "%a", w.pick("0", "0", "1")))
	order := w.pick("lt", "lt", "le")
	w.repeat("i3", func() string { return w.compare(order, w.get("i3"), "%b") }, func() {
		w.recur(w.op("add", w.pick(w.get("i3"), w.get("i3"), "%a"), w.pick("1", "1", "2")), "%b")
		w.update("i3", "add", w.pick("1", "2"))
	})
}

func (w *cWriter) euclid() {
	w.when(w.compare("ne", "%b", "0"), func() {
		w.recur(w.pick("%b", "%b", "%a", w.op("sub", "%b", "1")), w.op("rem", w.pick("%a", "%a", w.op("sub", "%b", "1")), "%b"))
	})
}

func (w *cWriter) when(test string, body func()) {
	then, end := w.name("if.then"), w.name("if.end")
	w.line("br i1 %s, label %%%s, label %%%s", test, then, end)
	w.begin(then)
	body()
	w.fallInto(end)
}

func (w *cWriter) statement() {
	switch choice := w.IntN(16); {
	case choice < 7 && len(w.counters) < 3:
		w.loop()
	case choice < 9:
		w.update(w.pick("x", "y"), w.pick("add", "add", "sub"), w.pick("1", "1", "2"))
	case choice == 9:
		w.set(w.pick("x", "y", "x", "m"), w.expression()())
	case choice == 10:
		w.when(w.coin(), w.statement)
	case choice == 11:
		w.when(w.compare(w.pick("lt", "eq", "ge"), w.expression()(), w.expression()()), w.statement)
	case choice == 12 && len(w.jumps) > 0:
		w.when(w.value("xor i1 %s, true", w.coin()), func() {
			w.line("br label %%%s", w.jumps[len(w.jumps)-1][w.IntN(2)])
			w.begin(w.name("dead"))
		})
	case w.current == "f":
		w.line("call void @g(%s %s, %[1]s %[3]s)", w.t, w.expression()(), w.expression()())
	}
}

func (w *cWriter) loop() {
	i, limit := fmt.Sprint("i", len(w.counters)), w.expression()
	below := func(variable string) func() string {
		order := w.pick("lt", "lt", "lt", "le", "ne")
		return func() string { return w.compare(order, w.get(variable), limit()) }
	}
	positive := func(variable string) func() string {
		return func() string { return w.compare("gt", w.get(variable), "0") }
	}
	by := func(variable, op, amount string) func() { return func() { w.update(variable, op, amount) } }
	switch shared := w.pick("x", "x", "y"); w.IntN(12) - 3*(1-min(len(w.counters), 1)) {
	case 1: // counting down
		w.set(i, limit())
		w.repeat(i, positive(i), by(i, w.pick("sub", "div"), w.pick("1", "2", "2", "10")))
	case 2: // doubling
		w.set(i, w.pick("1", "1", "3"))
		w.repeat(i, below(i), by(i, "mul", w.pick("2", "2", "3")))
	case 3: // in chunks
		w.set(i, limit())
		w.repeat(i, positive(i), func() {
			left := w.get(i)
			w.set("part", w.value("select i1 %s, %s %s, %[2]s 3", w.compare("lt", left, "3"), w.t, left))
			if w.current == "f" {
				w.line("call void @g(%s %s, %[1]s 1)", w.t, w.get("part"))
			}
			w.update(i, "sub", w.pick(w.get("part"), w.get("part"), "1"))
		})
	case 4: // a run, which the loop around it may skip
		w.set(i, w.op("add", w.get(w.pick(append([]string{"x"}, w.counters...)...)), w.pick("0", "1")))
		w.repeat(i, w.andCoin(below(i)), by(i, "add", "1"))
		w.set(w.pick(append([]string{"x"}, w.counters...)...), w.get(i))
	case 5, 6, 7: // a window
		w.repeat(i, w.andCoin(below(shared)), by(shared, "add", "1"))
	case 8, 9: // a stack
		w.repeat(i, w.andCoin(positive(shared)), by(shared, "sub", "1"))
		w.update(shared, "add", w.pick("1", "2"))
	default:
		w.set(i, w.pick("0", "0", w.expression()()))
		w.repeat(i, below(i), by(i, "add", w.pick("1", "1", "2")))
	}
}

// andCoin writes test && coin(), as a front end does.
func (w *cWriter) andCoin(test func() string) func() string {
	return func() string {
		first, right, end := test(), w.name("land.rhs"), w.name("land.end")
		from := w.block
		w.line("br i1 %s, label %%%s, label %%%s", first, right, end)
		w.begin(right)
		second := w.coin()
		w.fallInto(end)
		return w.value("phi i1 [false, %%%s], [%s, %%%s]", from, second, right)
	}
}

// repeat writes a for loop, or at times a do loop.
func (w *cWriter) repeat(counter string, test func() string, step func()) {
	top, body, next, end := w.name("for.cond"), w.name("for.body"), w.name("for.inc"), w.name("for.end")
	testsFirst := w.IntN(8) > 0
	if testsFirst {
		w.fallInto(top)
		w.line("br i1 %s, label %%%s, label %%%s", test(), body, end)
		w.begin(body)
	} else {
		w.fallInto(body)
	}
	w.countStep()
	w.counters, w.jumps = append(w.counters, counter), append(w.jumps, [2]string{next, end})
	for range max(0, w.IntN(3)+1-len(w.counters)/2*2) {
		w.statement()
	}
	w.counters, w.jumps = w.counters[:len(w.counters)-1], w.jumps[:len(w.jumps)-1]
	w.fallInto(next)
	if step(); testsFirst {
		w.line("br label %%%s", top)
	} else {
		w.line("br i1 %s, label %%%s, label %%%s", test(), body, end)
	}
	w.begin(end)
}
