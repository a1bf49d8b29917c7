package check

import (
	"slices"
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// Entry leaves are read from the interpreter's memory whenever their loop is entered, whatever the program goes on to read.

// unobserved is the lack of a leaf that this run gives no value, so that a claim about it is not tested.
const unobserved = "a value that the run has not computed"

// entryLeaves lists the entry leaves of an arena by loop. One that another's address needs comes before that.
func entryLeaves(x *expr.Arena, loops int) [][]expr.Expr {
	leaves := make([][]expr.Expr, loops)
	for e := expr.Expr(1); x.HasEntries() && int(e) < x.Len(); e++ {
		if l := x.EntryOf(e); l != flow.NoLoop {
			leaves[l] = append(leaves[l], e)
		}
	}
	return leaves
}

// enter takes the values of l's entry leaves.
func (w *watcher) enter(l flow.Loop) {
	for _, e := range w.entries[l] {
		if w.onEntry == nil {
			w.onEntry, w.hasRun = map[expr.Expr]number{}, map[ir.Value]bool{}
		}
		if v := w.X.Instruction(e); v != 0 {
			w.hasRun[v] = false
			continue
		}
		w.memo.epoch++
		w.onEntry[e] = w.read(e)
	}
}

func (w *watcher) read(e expr.Expr) number {
	address := w.eval(w.X.Address(e))
	if address.lack != "" {
		return address
	}
	if w.X.Kind(e) == expr.Load {
		if value := w.frame.Peek(address.n, w.X.Type(e)); !value.Poison {
			return number{n: value.Bits}
		}
		return number{lack: poison}
	}
	for length := int64(0); ; length++ {
		switch c := w.frame.Peek(address.n.Plus(length), ir.I8); {
		case c.Poison:
			return number{lack: unobserved}
		case c.Bits.IsZero():
			return number{n: apint.New(length)}
		}
	}
}

func (w *watcher) entryLeaf(e expr.Expr) number {
	if v := w.X.Instruction(e); w.hasRun[v] {
		if value := w.frame.Value(v); !value.Poison {
			return number{n: value.Bits}
		}
		return number{lack: poison}
	} else if v != 0 {
		return number{lack: unobserved}
	}
	if n, entered := w.onEntry[e]; entered {
		return n
	}
	return number{lack: "a value on entry to a loop that has not been entered"}
}

// noteRun records that v is about to run, if a leaf stands for it.
func (w *watcher) noteRun(v ir.Value) {
	if ran, watched := w.hasRun[v]; watched && !ran {
		w.hasRun[v] = true
	}
}

// observed returns a contradiction, unless it is only that a leaf has no value.
func observed(contradiction string) string {
	if strings.Contains(contradiction, unobserved) {
		return ""
	}
	return contradiction
}

// isCalledAsAssumed reports whether the arguments are among those that the function's callers pass.
func (w *watcher) isCalledAsAssumed() bool {
	w.memo.epoch++
	return !slices.ContainsFunc(w.Assumed, w.isZero)
}
