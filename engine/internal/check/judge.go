package check

import (
	"fmt"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/claim"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/scev"
)

// Each test returns what it saw that contradicts the claim, or "".

func (w *watcher) testOnLeaving(c *claim.Claim, exit flow.Edge) string {
	k := apint.New(w.iteration[c.Loop])
	switch c.Kind {
	case claim.Count:
		for _, condition := range c.Given {
			if holds := w.eval(condition); holds.lack != "" || holds.n.IsZero() {
				return ""
			}
		}
		n := w.eval(c.Expr)
		if n.lack == poison && k.IsZero() && len(w.Divisors(c.Expr)) > 0 {
			n = w.evalWithUntakenSteps(c.Expr)
		}
		return miscount(n.lack != "" || !n.n.Eq(k), k, n)
	case claim.Maximum:
		return w.testMaximum(c)
	case claim.ExitCount, claim.ExitMaximum:
		n := w.eval(c.Expr)
		exact := c.Kind == claim.ExitCount && c.Exit == exit
		return miscount(n.lack == "" && (n.n.Less(k) || exact && k.Less(n.n)), k, n)
	case claim.ExitPasses:
		if c.Exit.From != exit.From && w.G.Dominates(c.Exit.From, exit.From) {
			n := w.eval(c.Expr)
			return miscount(n.lack == "" && !k.Less(n.n), k.Plus(1), n)
		}
	case claim.NeverTaken:
		if c.Exit == exit {
			return fmt.Sprintf("it is, after %v backedges", k)
		}
	case claim.TripMultiple:
		if !k.Plus(1).Mod(w.eval(c.Expr).n).IsZero() {
			return fmt.Sprintf("it makes %v trips", k.Plus(1))
		}
	case claim.ExitValue:
		if w.Covers(c, exit) {
			return w.testValue(c)
		}
	default:
	}
	return ""
}

func miscount(wrong bool, k apint.Int, claimed number) string {
	if !wrong {
		return ""
	}
	return fmt.Sprintf("it takes %v, and the claim gives %v", k, claimed)
}

func (w *watcher) testOnRepeating(c *claim.Claim) string {
	if c.Kind == claim.Descent {
		return w.testDescent(c)
	}
	return w.testMaximum(c)
}

func (w *watcher) testMaximum(c *claim.Claim) string {
	k, n := apint.New(w.iteration[c.Loop]), w.eval(c.Expr)
	return miscount(!k.IsZero() && (n.lack != "" || n.n.Less(k)), k, n)
}

func (w *watcher) testValue(c *claim.Claim) string {
	v := w.frame.Value(c.Value)
	if v.Poison {
		return ""
	}
	bits := w.X.Bits(c.Expr)
	if c.Signed {
		v.Bits = v.Bits.Signed(w.F.Type(c.Value).Bits())
	}
	n := w.eval(c.Expr)
	if n.lack == poison {
		n = w.evalWithUntakenSteps(c.Expr)
	}
	if n.lack != "" || !n.n.Eq(v.Bits.Unsigned(bits)) {
		return fmt.Sprintf("it is %v, and the claim gives %v", v.Bits.Unsigned(bits), n)
	}
	return ""
}

func (w *watcher) testAtPoint(c *claim.Claim) string {
	if c.Kind == claim.Value {
		return w.testValue(c)
	}
	n, bits := w.eval(c.Expr), w.X.Bits(c.Expr)
	switch {
	case n.lack != "":
	case c.Kind == claim.Range && !c.Range.Has(n.n, bits):
		return fmt.Sprintf("it is %v", n)
	case c.Kind == claim.NoWrap:
		if exact, ok := w.unwrapped(c.Expr, c.Flags); ok && !exact.Fits(bits, c.Flags == scev.NSW) {
			return fmt.Sprintf("without wrapping it reaches %v", exact)
		}
	case c.Kind == claim.Relation:
		if other := w.eval(c.Other); other.lack == "" && !c.Pred.Holds(n.n, other.n, bits) {
			return fmt.Sprintf("they are %v and %v", n, other)
		}
	}
	return ""
}

// unwrapped returns the exact number that a flag promises to fit: e's value or, for NW, the distance that it has moved.
func (w *watcher) unwrapped(e expr.Expr, flag scev.Flags) (apint.Int, bool) {
	kind, bits := w.X.Kind(e), w.X.Bits(e)
	var room [4]apint.Int
	operands := room[:0]
	for i, operand := range w.X.Args(e) {
		n := w.eval(operand)
		if n.lack != "" {
			return apint.Int{}, false
		}
		operands = append(operands, n.n.Wrap(bits, flag == scev.NSW || i > 0 && flag == scev.NW))
	}
	if kind == expr.AddRec {
		return unwrappedRecurrence(operands, w.iteration[w.X.Loop(e)], flag, bits), true
	}
	if kind != expr.Add && kind != expr.Mul {
		return apint.Int{}, false
	}
	exact := operands[0]
	for _, operand := range operands[1:] {
		if kind == expr.Add {
			exact = exact.Add(operand)
		} else {
			exact = exact.Mul(operand)
		}
	}
	return exact, true
}

func unwrappedRecurrence(operands []apint.Int, k int64, flag scev.Flags, bits int) apint.Int {
	switch {
	case flag == scev.NW:
		return atIteration(operands, k).Sub(operands[0]).Abs()
	case flag == scev.NoUnderflow:
		return operands[0].Sub(operands[1].Neg().Unsigned(bits).Mul(apint.New(k)))
	case len(operands) == 2 || k == 0:
		return atIteration(operands, k)
	}
	// The step is a recurrence too, and may itself wrap: only the last addition is in question.
	signed := flag == scev.NSW
	return atIteration(operands, k-1).Wrap(bits, signed).Add(atIteration(operands[1:], k-1).Wrap(bits, signed))
}
