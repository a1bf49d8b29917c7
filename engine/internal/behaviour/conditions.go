package behaviour

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// MaxConjuncts limits the comparisons that are taken from one condition.
const MaxConjuncts = 32

// Logical takes apart an i1 "and" or "or", in plain or select form.
func Logical(f *ir.Func, v ir.Value) (first, second ir.Value, isAnd bool) {
	switch op := f.Op(v); op {
	case ir.OpAnd, ir.OpOr:
		return f.Arg(v, 0), f.Arg(v, 1), op == ir.OpAnd
	case ir.OpSelect:
		if c, ok := f.Int64(f.Arg(v, 2)); ok && c == 0 {
			return f.Arg(v, 0), f.Arg(v, 1), true
		}
		if c, ok := f.Int64(f.Arg(v, 1)); ok && c != 0 {
			return f.Arg(v, 0), f.Arg(v, 2), false
		}
	}
	return 0, 0, false
}

// Conjuncts yields, in the order of evaluation, parts that all have the yielded value exactly when cond has the wanted one.
// None of them is then poison. Only the phis inside l are taken apart: a part of an earlier one would look invariant in l,
// though it need not have been computed on the way there.
func (b *Loops) Conjuncts(cond ir.Value, want bool, l flow.Loop, yield func(part ir.Value, want bool)) {
	budget := MaxConjuncts
	b.splitCondition(cond, want, l, &budget, yield)
}

func (b *Loops) splitCondition(cond ir.Value, want bool, l flow.Loop, budget *int, yield func(ir.Value, bool)) {
	f := b.f
	if *budget--; *budget > 0 {
		if first, second, isAnd := Logical(f, cond); first != 0 && isAnd == want {
			b.splitCondition(first, want, l, budget, yield)
			b.splitCondition(second, want, l, budget, yield)
			return
		}
		if last, path := b.shortCircuit(cond, want); last != 0 && b.g.InLoop(l, b.g.BlockOf(cond)) {
			for _, edge := range slices.Backward(path) {
				branch, yes, _ := f.CondBr(f.Last(edge.From))
				b.splitCondition(branch, yes == edge.To, l, budget, yield)
			}
			b.splitCondition(last, want, l, budget, yield)
			return
		}
		if inner, same := innerCondition(f, cond); inner != 0 {
			b.splitCondition(inner, want == same, l, budget, yield)
			return
		}
	}
	yield(cond, want)
}

// shortCircuit takes apart an unoptimised && or ||: a phi that can have the wanted value from only one predecessor. It
// returns that input and, last first, the branches that lead there, each of which otherwise goes straight to the phi.
func (b *Loops) shortCircuit(phi ir.Value, want bool) (input ir.Value, path []flow.Edge) {
	f, g, merge := b.f, b.g, b.g.BlockOf(phi)
	if f.Op(phi) != ir.OpPhi || !g.Reachable(merge) || g.IsHeader(merge) || g.OnCycle(merge) {
		return 0, nil
	}
	var edge flow.Edge
	for i, from := range f.Targets(phi) {
		if c, constant := f.Int64(f.Arg(phi, i)); !constant || (c != 0) == want {
			if input != 0 {
				return 0, nil
			}
			input, edge = f.Arg(phi, i), flow.Edge{From: from, To: merge}
		}
	}
	for steps := 0; steps < MaxConjuncts && g.Reachable(edge.From) && g.LoopOf(edge.From) == g.LoopOf(merge); steps++ {
		switch cond, yes, no := f.CondBr(f.Last(edge.From)); {
		case f.Op(f.Last(edge.From)) != ir.OpBr, cond != 0 && (edge.To == merge || yes != merge && no != merge):
			return 0, nil
		case cond != 0:
			path = append(path, edge)
		}
		if edge.From == g.Idom(merge) {
			return input, path
		}
		if len(g.Preds(edge.From)) != 1 {
			break
		}
		edge = flow.Edge{From: g.Preds(edge.From)[0], To: edge.From}
	}
	return 0, nil
}

// innerCondition returns the i1 that cond merely restates or negates, as C does when it keeps a truth value in an int or
// passes it through __builtin_expect. If cond is not poison, neither is that.
func innerCondition(f *ir.Func, cond ir.Value) (inner ir.Value, same bool) {
	switch op := f.Op(cond); op {
	case ir.OpXor:
		if c, ok := f.Int64(f.Arg(cond, 1)); ok {
			return f.Arg(cond, 0), c == 0
		}
	case ir.OpICmp:
		if c, ok := f.Int64(f.Arg(cond, 1)); ok && c == 0 && f.Pred(cond).IsEquality() {
			return widenedCondition(f, f.Arg(cond, 0)), f.Pred(cond) == ir.NE
		}
	case ir.OpTrunc:
		return widenedCondition(f, f.Arg(cond, 0)), true
	case ir.OpCall:
		return widenedCondition(f, cond), true
	}
	return 0, false
}

// widenedCondition returns the i1 that v is an extension of, if any.
func widenedCondition(f *ir.Func, v ir.Value) ir.Value {
	for range MaxConjuncts {
		op := f.Op(v)
		if op != ir.OpZExt && op != ir.OpSExt && (op != ir.OpCall || f.Intrinsic(v) != ir.Expect || len(f.CallArgs(v)) == 0) {
			break
		}
		if v = f.Arg(v, 0); f.Type(v) == ir.I1 {
			return v
		}
	}
	return 0
}
