package bindings

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// queryFile is the file name in the positions of code given to Eval.
const queryFile = "<query>"

// Eval runs statements among globals that last from one call to the next, as in a REPL. If the
// last statement is an expression, Eval returns its value, and otherwise None.
func (h *Host) Eval(ctx context.Context, src string) (result starlark.Value, err error) {
	err = h.during(ctx, "-e", func() (err error) {
		result, err = h.evaluate(src)
		return err
	})
	if result == nil {
		result = starlark.None
	}
	return result, err
}

// Query is like Eval, but prints the value and keeps it as _. It leaves out a None that follows
// other output, such as the result of print.
func (h *Host) Query(ctx context.Context, src string) error {
	return h.during(ctx, "-e", func() error {
		result, err := h.evaluate(src)
		if err == nil && result != nil && (result != starlark.None || !h.produced) {
			h.session["_"] = result
			h.println(strings.TrimSuffix(display(result), "\n"))
		}
		return err
	})
}

// evaluate returns nil if src does not end with an expression.
func (h *Host) evaluate(src string) (starlark.Value, error) {
	options := dialect()
	options.LoadBindsGlobally = true
	file, err := parse(options, sourceFile{queryFile, []byte(src)})
	if err != nil || len(file.Stmts) == 0 {
		return nil, err
	}
	last, isExpr := file.Stmts[len(file.Stmts)-1].(*syntax.ExprStmt)
	if isExpr {
		file.Stmts = file.Stmts[:len(file.Stmts)-1]
	}
	if err := starlark.ExecREPLChunk(file, h.thread, h.session); err != nil || !isExpr {
		return nil, err
	}
	return starlark.EvalExprOptions(options, h.thread, last.X, h.session)
}

// Exited reports whether the last run ended by calling exit, which should end a REPL too.
func (h *Host) Exited() bool { return h.exited }

// Complete returns the names that could finish line, and the part of line that comes before them.
// It follows attributes and subscripts of Eval's globals, as in `m.loops[0].ba`, and calls nothing.
func (h *Host) Complete(ctx context.Context, line string) (stem string, names []string) {
	stem = strings.TrimRightFunc(line, isNameRune)
	if receiver, ok := strings.CutSuffix(stem, "."); ok {
		names = h.attributesOf(ctx, receiver[selectorStart(receiver):])
	} else {
		names = h.visibleNames()
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, line[len(stem):]) })
	slices.Sort(names)
	return stem, slices.Compact(names)
}

func (h *Host) attributesOf(ctx context.Context, selector string) []string {
	v, err := h.Eval(ctx, selector)
	if holder, ok := v.(starlark.HasAttrs); ok && err == nil {
		return slices.Clone(holder.AttrNames())
	}
	return nil
}

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// selectorStart finds where the chain of names, dots and whole subscripts that ends text begins.
func selectorStart(text string) int {
	depth := 0
	for i := len(text); i > 0; i-- {
		switch c := rune(text[i-1]); {
		case c == ']':
			depth++
		case c == '[' && depth > 0:
			depth--
		case c == '.' || isNameRune(c) || c == '-' && depth > 0:
		default:
			return i
		}
	}
	return 0
}
