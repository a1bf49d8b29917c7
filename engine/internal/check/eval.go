package check

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

// Expressions are evaluated here and not by package expr, which knows nothing of poison or of where the run stands.

// A number is an expression's unsigned value, or why it has none.
type number struct {
	n    apint.Int
	lack string
}

const poison = "poison"

func (n number) String() string {
	if n.lack != "" {
		return n.lack
	}
	return n.n.String()
}

// A memo holds the values of expressions at one moment of a run.
type memo struct {
	epoch   int
	entries []memoEntry // by expression
}

type memoEntry struct {
	epoch int
	value number
}

func (w *watcher) eval(e expr.Expr) number {
	entry := &w.memo.entries[e]
	if entry.epoch != w.memo.epoch {
		value := w.compute(e)
		if value.lack == poison && slices.Contains(w.frozen, e) {
			value = number{n: apint.New(1)}
		}
		entry.epoch, entry.value = w.memo.epoch, number{value.n.Unsigned(w.X.Bits(e)), value.lack}
	}
	return entry.value
}

// evalWithUntakenSteps takes zero times poison as zero, and freezes divisors. An exit value has a term step * count, a count
// divides by the step, and a step that is never taken need not have a value; the expander freezes it.
func (w *watcher) evalWithUntakenSteps(e expr.Expr) number {
	w.zeroAbsorbs, w.frozen = true, w.Divisors(e)
	w.memo.epoch++
	n := w.eval(e)
	w.zeroAbsorbs, w.frozen = false, nil
	w.memo.epoch++
	return n
}

func (w *watcher) isZero(e expr.Expr) bool {
	n := w.eval(e)
	return n.lack == "" && n.n.IsZero()
}

func (w *watcher) compute(e expr.Expr) number {
	x, operands := w.X, w.X.Args(e)
	switch x.Kind(e) {
	case expr.Constant:
		n, _ := x.Constant(e)
		return number{n: n}
	case expr.Unknown:
		return w.leaf(x.Value(e))
	case expr.Load, expr.StrLen, expr.Hoisted:
		return w.entryLeaf(e)
	case expr.VScale:
		return number{lack: "vscale"}
	case expr.AddRec:
		return w.recurrence(e)
	case expr.Mul:
		if w.zeroAbsorbs && slices.ContainsFunc(operands, w.isZero) {
			return number{}
		}
	default:
	}
	result := w.eval(operands[0])
	switch {
	case result.lack != "":
		return result
	case x.Kind(e) == expr.Select:
		return w.eval(operands[2-result.n.Low64()])
	case len(operands) == 1:
		return number{n: unary(x.Kind(e), result.n, x.Bits(operands[0]))}
	}
	for _, operand := range operands[1:] {
		if x.Kind(e) == expr.SeqUMin && result.n.IsZero() {
			break
		}
		next := w.eval(operand)
		if next.lack != "" {
			return next
		}
		if x.Kind(e) == expr.UDiv && next.n.IsZero() {
			return number{lack: "a division by zero"}
		}
		result.n = binary(x.Kind(e), x.Pred(e), result.n, next.n, x.Bits(operand))
	}
	return result
}

func (w *watcher) leaf(v ir.Value) number {
	if !w.G.DefDominates(v, w.at) {
		return number{lack: "a value that is not defined there"}
	}
	value := w.frame.Value(v)
	if value.Poison {
		return number{lack: poison}
	}
	return number{n: value.Bits}
}

func (w *watcher) recurrence(e expr.Expr) number {
	l := w.X.Loop(e)
	if !w.G.InLoop(l, w.F.BlockOf(w.at)) {
		return number{lack: "a recurrence of a loop that is not running"}
	}
	var room [4]apint.Int
	operands, k := room[:0], w.iteration[l]
	for i, operand := range w.X.Args(e) {
		if int64(i) > k {
			break // a step that has not been taken need not have a value
		}
		n := w.eval(operand)
		if n.lack != "" {
			return n
		}
		operands = append(operands, n.n)
	}
	return number{n: atIteration(operands, k)}
}

// atIteration returns the exact value of a recurrence: the sum of operand i times k choose i.
func atIteration(operands []apint.Int, k int64) apint.Int {
	sum, ways := operands[0], apint.New(k)
	for i, operand := range operands[1:] {
		if i > 0 {
			ways = ways.Mul(apint.New(k - int64(i))).Div(apint.New(int64(i + 1)))
		}
		sum = sum.Add(operand.Mul(ways))
	}
	return sum
}

func unary(kind expr.Kind, n apint.Int, bits int) apint.Int {
	switch kind {
	case expr.Ctlz:
		return apint.New(int64(n.LeadingZeros(bits)))
	case expr.Cttz:
		return apint.New(int64(n.TrailingZeros(bits)))
	case expr.Sqrt:
		return n.Unsigned(bits).Sqrt()
	case expr.Ctpop:
		return apint.New(int64(n.OnesCount(bits)))
	default:
		return n.Wrap(bits, kind == expr.SExt)
	}
}

func binary(kind expr.Kind, pred ir.Predicate, a, b apint.Int, bits int) apint.Int {
	switch kind {
	case expr.Add:
		return a.Add(b)
	case expr.Mul:
		return a.Mul(b).Unsigned(bits)
	case expr.UDiv:
		return a.Div(b)
	case expr.ICmp:
		if pred.Holds(a, b, bits) {
			return apint.New(1)
		}
		return apint.Int{}
	default:
		if a.Wrap(bits, kind.IsSigned()).Less(b.Wrap(bits, kind.IsSigned())) == kind.IsMax() {
			return b
		}
		return a
	}
}
