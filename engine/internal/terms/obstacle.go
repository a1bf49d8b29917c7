package terms

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
)

// An Obstacle says why a loop has no exact Iterations.
type Obstacle struct {
	Kind    string // shared by loops with the same kind of obstacle
	Text    string // it names the culprit
	Culprit ir.Value
	Advice  string // given only where following it would give a count
}

// An inquiry puts the blame for one loop into words.
type inquiry struct {
	*Analysis
	scev.Blame
	f    *ir.Func
	loop flow.Loop
}

// Obstacle returns why l has no exact Iterations, or nil if it has.
func (a *Analysis) Obstacle(l flow.Loop) *Obstacle {
	st, count := a.Source.Statement(l), a.scev.Count(l)
	switch {
	case a.Iterations(l).Exact != nil:
		return nil
	case st.Reshaped:
		return &Obstacle{Kind: "the optimiser has reshaped the loop", Text: "the optimiser has unrolled, peeled, split or vectorised it"}
	}
	w, walks := a.walkOf(l)
	in := inquiry{a, a.scev.Blame(l, func(e flow.Edge) bool { return a.aborts(e, l) || walks && e == w.exit }), a.scev.F, l}
	if walks && w.writer != 0 {
		o := in.mayChange(w.writer, w.container)
		if w.exact {
			o.Text += "; otherwise " + w.size.Format(a.Name)
		}
		return &o
	}
	aborts := func(e scev.Exit) bool { return a.aborts(e.Edge, l) }
	switch {
	case slices.ContainsFunc(count.Exits, aborts) && !slices.ContainsFunc(count.Exits, func(e scev.Exit) bool { return !e.Never && !aborts(e) }):
		return &Obstacle{Kind: "there is no exit", Text: "it ends only by an exception, a panic or a failed assertion"}
	case count.Exact == expr.None && (in.Exit != flow.Edge{} || len(count.Exits) == 0 || !count.Bounded):
		o := in.obstacle()
		return &o
	case st.Unidentified:
		return &Obstacle{Kind: "the optimiser has reshaped the loop", Text: "the optimiser has left no sign of which statement it comes from"}
	case st.Inexact || st.PartlyGuarded || a.Iterations(l).doubted:
		return &Obstacle{Kind: "the optimiser has reshaped the loop", Text: "the optimiser has moved its test"}
	}
	return &Obstacle{Kind: "the count has no formula in the source's names", Text: "its count has no short formula in names that are valid here"}
}

// called returns what a message calls a value.
func (in inquiry) called(v ir.Value, otherwise string) string {
	if v != 0 && !in.Source.HasNames() {
		if address, _ := in.f.Access(v); in.f.Op(v) == ir.OpStore {
			v = address
		}
		return in.f.Ref(v)
	} else if v == 0 {
		return otherwise
	}
	return cmp.Or(in.Text(v), otherwise)
}

// callee names the function that a call runs, and not the variable that takes its result.
func (in inquiry) callee(call ir.Value, otherwise string) string {
	if name := in.Source.Callee(call); name != "" {
		return name + "()"
	}
	return otherwise
}

// on says where an instruction is.
func (in inquiry) on(v ir.Value) string {
	if line := in.Source.Line(v); line != 0 {
		return fmt.Sprintf(" on line %d", line)
	}
	return ""
}

func (in inquiry) obstacle() Obstacle {
	var branch ir.Value
	if in.Exit.From != 0 {
		branch = in.f.Terminator(in.Exit.From)
	}
	culprit := cmp.Or(in.Culprit, branch)
	say := func(kind, format string, args ...any) Obstacle {
		return Obstacle{Kind: kind, Text: fmt.Sprintf(format, args...), Culprit: culprit}
	}
	switch in.Why {
	case "loaded-value":
		return in.load(in.Culprit, branch)
	case "call-result":
		o := say("a test depends on the result of a call", "the test depends on what %s returns", in.callee(in.Culprit, "a call"+in.on(culprit)))
		if in.wouldCount() && in.hasFixedOperands(in.Culprit, maxPromises) {
			o.Advice = fmt.Sprintf("call %s once before the loop, if it always returns the same", in.callee(in.Culprit, "it"))
		}
		return o
	case "conditional-exit":
		if !slices.ContainsFunc(in.scev.Count(in.loop).Exits, func(e scev.Exit) bool { return in.scev.B.EveryIteration(e.From, in.loop) }) {
			return say("an exit is taken only on some paths", "it is left%s, which not every iteration reaches", in.on(branch))
		}
		return say("an exit is taken only on some paths", "it may be left early%s", in.on(branch))
	case "floating-point":
		return say("a test depends on floating point", "the test%s compares floating-point numbers", in.on(culprit))
	case "irregular-counter":
		return say("a variable changes by uneven steps", "%s does not change by the same amount each time", in.variable(in.Culprit))
	case "inner-loop":
		return say("a test depends on an inner loop that has no count", "%s is changed by an inner loop that has no count", in.variable(in.Culprit))
	case "may-wrap", "unknown-stride":
		return in.guarded(say("a counter may wrap round", "%s may wrap round before the test fails", in.counter()))
	case "may-step-over":
		return in.guarded(say("a counter may step over its bound", "%s may step over its bound", in.counter()))
	case "stride-sign":
		return in.guarded(say("a counter may move the wrong way", "%s may stand still or move the wrong way", in.counter()))
	case "several-starts":
		o := say(in.Why.Words(), "%s", in.Why.Words())
		o.Advice = "run loop-simplify first"
		return o
	case "no-exit":
		return say("there is no exit", "it has no exit")
	case "non-linear":
		return say("a test is not linear in the counter", "the test%s is not linear in a counter", in.on(culprit))
	case "invariant-test":
		return say("a test never changes", "the test%s never changes, so it fails at once or never", in.on(culprit))
	case "switch":
		return say("a switch leaves the loop", "the switch%s leaves it", in.on(culprit))
	}
	return say(in.Why.Words(), "%s", in.Why.Words())
}

// variable names the variable that a phi is, or that it feeds.
func (in inquiry) variable(v ir.Value) string { return in.called(v, "a value that it tests") }

// counter names the loop's variable that the test reads.
func (in inquiry) counter() string {
	if in.Culprit != 0 {
		return in.called(in.Culprit, "the counter")
	}
	cond, _, _ := in.f.CondBr(in.f.Terminator(in.Exit.From))
	for pending, n := []ir.Value{cond}, 0; len(pending) > 0 && n < maxPromises; pending, n = pending[1:], n+1 {
		switch v := pending[0]; {
		case v == 0 || !in.f.IsInstr(v) || in.scev.G.LoopOfValue(v) != in.loop:
		case in.f.Op(v) == ir.OpPhi && in.f.BlockOf(v) == in.scev.G.Header(in.loop):
			return in.called(v, "the counter")
		default:
			pending = append(pending, in.f.Args(v)...)
		}
	}
	return "the counter"
}

// guarded advises checking the conditions of a conditional count, after which that is the count.
func (in inquiry) guarded(o Obstacle) Obstacle {
	x, count := in.scev.X, in.scev.Count(in.loop)
	if count.Conditional == expr.None || len(count.Clashes) > 0 {
		return o
	}
	var needs []string
	for _, condition := range count.Conditions {
		if x.Kind(condition) == expr.UMax { // one alternative will do, but not the one that the loop does not run
			either := x.Args(condition)
			condition = either[max(0, slices.IndexFunc(either, func(e expr.Expr) bool { return !x.Contains(count.Conditional, x.Not(e)) }))]
		}
		if need := in.Condition(condition, in.loop); !slices.Contains(needs, need) {
			needs = append(needs, need)
		}
	}
	// A wrap or an IR name in a condition cannot be written down as it stands.
	if text := strings.Join(needs, " and "); !in.Source.HasNames() || !strings.ContainsAny(text, "%(") {
		o.Advice = "enter the loop only if " + text
	}
	return o
}

// wouldCount reports whether the loop would have a count if the culprit did not change: the one test that has none
// compares it with a counter that goes towards it and cannot pass it by wrapping.
func (in inquiry) wouldCount() bool {
	x, t := in.scev.X, in.Test
	if !in.Alone || t.Left == expr.None || in.Culprit == 0 {
		return false
	}
	if x.Kind(t.Left) != expr.AddRec {
		t.Pred, t.Left, t.Right = t.Pred.Swapped(), t.Right, t.Left
	}
	culprit := x.Unknown(in.Culprit)
	if x.Kind(t.Left) != expr.AddRec || !x.IsAffine(t.Left, in.loop) || x.Contains(t.Left, culprit) || x.Any(t.Right, func(part expr.Expr) bool {
		return part != culprit && (len(x.Args(part)) == 0 || x.Kind(part) == expr.AddRec) && !x.DefinedBefore(part, in.loop)
	}) {
		return false
	}
	step, constant := x.Constant(x.Step(t.Left))
	towards := step.Sign() > 0 && t.Pred.IsLess() || step.Sign() < 0 && t.Pred.IsGreater()
	unit := step.Abs().Is(1)
	return constant && (unit && t.Pred == ir.NE || towards && (unit && t.Pred.IsStrict() || t.Pred.IsSigned() && in.scev.NoWrap(t.Left).Has(scev.NSW)))
}

// hasFixedOperands reports whether the loop changes none of v's operands, or only by what it loads again.
func (in inquiry) hasFixedOperands(v ir.Value, depth int) bool {
	for _, arg := range in.f.Args(v) {
		if !in.f.IsInstr(arg) || !in.scev.G.InLoop(in.loop, in.f.BlockOf(arg)) {
			continue
		}
		if op := in.f.Op(arg); depth == 0 || op == ir.OpPhi || op.IsCall() || !in.hasFixedOperands(arg, depth/2) {
			return false
		}
	}
	return true
}

// load explains a test that reads memory: a place that something may write, a chain of pointers, or the data.
func (in inquiry) load(load, branch ir.Value) Obstacle {
	const data = "a test depends on the data"
	if load == 0 || in.f.Op(load) != ir.OpLoad {
		return Obstacle{Kind: data, Text: "the test" + in.on(branch) + " depends on the data", Culprit: cmp.Or(load, branch)}
	}
	name := in.called(load, "")
	place := cmp.Or(name, "what the test reads")
	switch {
	case in.f.Effects(load).Any(ir.Writes):
		return Obstacle{Kind: "a test reads a volatile or an atomic", Text: place + " is volatile or atomic", Culprit: load}
	case in.followsChain(load):
		o := Obstacle{Kind: "the loop follows a chain of pointers", Text: "it follows a chain of pointers", Culprit: load}
		if name != "" {
			o.Text += ", through " + name
		}
		return o
	case !in.hasFixedOperands(load, maxPromises) && name == "":
		return Obstacle{Kind: data, Text: "the test" + in.on(branch) + " depends on the data", Culprit: load}
	case !in.hasFixedOperands(load, maxPromises):
		return Obstacle{Kind: data, Text: "it ends at a test of " + place, Culprit: load}
	}
	writer, certain := in.writer(load)
	o := in.mayChange(writer, place)
	if o.Culprit = cmp.Or(writer, load); certain {
		o.Text = fmt.Sprintf("%s is changed%s", place, in.on(writer))
	}
	if !certain && in.wouldCount() {
		o.Advice = fmt.Sprintf("copy %s to a variable before the loop, if it cannot change", place)
	}
	return o
}

// mayChange blames a store or a call, if one is known, for what it may do to a place that a test reads.
func (in inquiry) mayChange(writer ir.Value, place string) Obstacle {
	who := "the loop"
	switch isCall := in.f.Op(writer).IsCall(); {
	case isCall && in.f.Intrinsic(writer) != ir.NotIntrinsic: // memcpy, or what assigns a struct
		who = in.callee(writer, "the write") + in.on(writer)
	case isCall:
		who = in.callee(writer, "a call") + in.on(writer)
	case writer != 0:
		who = "the store to " + in.called(writer, "memory") + in.on(writer)
	}
	return Obstacle{Kind: "the loop may change what its test reads", Text: who + " may change " + place, Culprit: writer}
}

// followsChain reports whether a load reads through a pointer that the loop itself replaces by a loaded one.
func (in inquiry) followsChain(load ir.Value) bool {
	x := in.scev.X
	phi := x.Value(x.Base(in.scev.Of(in.f.Arg(load, 0))))
	if phi == 0 || in.f.Op(phi) != ir.OpPhi || in.f.BlockOf(phi) != in.scev.G.Header(in.loop) {
		return false
	}
	next := in.scev.B.SoleInput(phi, in.loop, true)
	return next != 0 && in.f.Op(in.f.StripPointerCasts(next)) == ir.OpLoad
}

// writer returns an instruction of the loop that may change what a load reads, and whether it writes that very place.
func (in inquiry) writer(load ir.Value) (first ir.Value, certain bool) {
	writers := in.scev.M.WritersOf(load, in.loop)
	for _, w := range writers {
		if address, _ := in.f.Access(w); address != 0 && in.scev.M.SameAddress(address, in.f.Arg(load, 0), in.loop) {
			return w, true
		}
	}
	if len(writers) == 0 {
		return 0, false
	}
	return writers[0], false
}
