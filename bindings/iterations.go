package bindings

import (
	"math/big"

	"go.starlark.net/starlark"

	"scevscript/bindings/internal/toolchain"
	"scevscript/engine"
)

func declareIterations(r *registry) {
	query(r, "iterations", "How often the source's loop body begins each time the loop is entered, as a formula over the "+
		"source's names; None unless that is exact.", engine.Loop.Iterations)
	query(r, "max_iterations", "A bound on `iterations`, which is the count itself if that is known; or None.", engine.Loop.MaxIterations)
	query(r, "terms", "The variables of those two formulas, as strings such as `v->len`.", engine.Loop.Terms)
	query(r, "body", "The block that begins the source's loop body: the header, unless that begins the test.", engine.Loop.Body)
	query(r, "origin", "The user's own line for it, as a struct of `location`, `path`, `line`, `column`, `call` and `md5`; None if "+
		"there is no such line. `call` names the library function that it was inlined from, and `md5` is the checksum that the "+
		"compiler recorded of the file. Either may be None.", func(l engine.Loop) (any, error) {
		origin, err := l.Origin()
		if at := origin.Location; !at.IsZero() {
			return fields{
				"location": at.String(), "path": toolchain.Resolve(at.Directory, at.File), "line": at.Line, "column": at.Column,
				"call": orNone(origin.Call), "md5": orNone(origin.MD5),
			}, nil
		}
		return nil, err
	})
	query(r, "obstacle", "Why `iterations` is None, in the source's terms; otherwise None.", engine.Loop.Obstacle)
	query(r, "source_text", "How the source writes it: a variable, a place such as `a[i]`, or a call. For a store, the place "+
		"written. None where debug information does not tell.", func(v engine.Value) (any, error) {
		text, err := v.SourceText()
		return orNone(text), err
	})
	method1(r, "source_text_of(e)", "How the source could write an expression where the loop is entered, or None.",
		func(l engine.Loop, e engine.Expr) (any, error) {
			text, err := l.SourceTextOf(e)
			return orNone(text), err
		})
	query(r, "variables", "The source's variables that one iteration hands to the next; empty without debug information.", engine.Loop.Variables)

	record[engine.LoopVariable](r, "loop_variable", "A variable of the source that a loop carries round.")
	field(r, "name", "Its name.", func(v engine.LoopVariable) string { return v.Name })
	field(r, "phi", "The phi of the loop's header that holds it.", func(v engine.LoopVariable) engine.Value { return v.Phi })
	field(r, "signed", "Whether its type is a signed integer.", func(v engine.LoopVariable) bool { return v.Signed })

	record[*engine.Obstacle](r, "obstacle", "What keeps a loop from having exact `iterations`.")
	field(r, "kind", "A few words that loops with the same kind of obstacle share.", func(o *engine.Obstacle) string { return o.Kind })
	field(r, "text", "A sentence that names the culprit.", func(o *engine.Obstacle) string { return o.Text })
	field(r, "culprit", "The instruction at fault, such as a store, a call or a branch; or None.", func(o *engine.Obstacle) engine.Value { return o.Culprit })
	field(r, "advice", "A change to the source that would give a count, or None.", func(o *engine.Obstacle) any { return orNone(o.Advice) })
}

// unpackTerms reads a dict from strings to ints.
func unpackTerms(given *starlark.Dict) (map[string]*big.Int, bool) {
	if given == nil || given.Len() == 0 {
		return nil, false
	}
	terms := map[string]*big.Int{}
	for key, item := range given.Entries() {
		term, isString := key.(starlark.String)
		n, isInt := item.(starlark.Int)
		if !isString || !isInt {
			return nil, false
		}
		terms[string(term)] = n.BigInt()
	}
	return terms, true
}
