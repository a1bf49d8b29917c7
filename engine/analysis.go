package engine

import (
	"fmt"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/terms"
)

// A snapshot is the analysis of one state of a function.
type snapshot struct {
	*scev.Analysis
	fn *function
	of stamp

	nest  *nest.Analysis  // made on first need
	named *terms.Analysis // likewise

	// The expression printed last, since a loop's count and maximum are often one and the same.
	printed     expr.Expr
	printedText string
	lastStated  *Formula // likewise
}

// analysis returns the analysis of the body as it now stands, having verified that. A policy gets the one that its
// plan was made on, since the edits of a pass only add.
func (fn *function) analysis() (*snapshot, error) {
	if _, err := fn.body(); err != nil {
		return nil, err
	}
	if fn.planning != nil {
		return fn.planning, nil
	}
	if !fn.isAnalysed() {
		fn.analyseAhead()
		if err := fn.analyse(); err != nil {
			return nil, err
		}
		fn.module.retention.retain(fn)
	}
	return fn.analysed, nil
}

func (fn *function) isAnalysed() bool {
	s := fn.analysed
	return s != nil && s.of == fn.now() && s.State() == s.of.at && // a pass may have revised it since
		s.Knows(fn.options())
}

// options trusts less while a pass is at work on fn, since that may act on any answer.
func (fn *function) options() scev.Options {
	if fn.running != nil {
		return scev.Options{Program: fn.module.program(), Trust: memory.Strict}
	}
	return scev.Options{Program: fn.module.program(), Trust: memory.Informed}
}

// analyse brings fn.analysed up to date. While the program is held, it may run in parallel.
func (fn *function) analyse() error {
	if fn.isAnalysed() {
		return nil
	}
	if err := fn.verify(); err != nil {
		return err
	}
	options := fn.options()
	var lost error
	if len(fn.assumptions) > 0 {
		options.Assume = func(x *expr.Arena) (conditions []expr.Expr) {
			conditions, lost = importAll(x, fn.assumptions)
			return conditions
		}
	}
	a, err := fn.analyses.Evolution(fn.module.ctx, options, nil)
	if err != nil {
		return err
	} else if lost != nil {
		fn.analyses.DropEvolution()
		return lost
	}
	fn.analysed = &snapshot{Analysis: a, fn: fn, of: fn.now()}
	return nil
}

func (s *snapshot) expr(id expr.Expr) Expr {
	if id == expr.None {
		return Expr{}
	}
	return Expr{s, id}
}

// intern returns e in s's arena. It may come from an earlier analysis of the same function.
func (s *snapshot) intern(e Expr) (expr.Expr, error) {
	switch {
	case e.IsZero():
		return expr.None, errZero("expression")
	case e.s.X.Depth(e.id) > maxExprDepth:
		return expr.None, fmt.Errorf("the expression is nested deeper than the limit of %d", maxExprDepth)
	case e.s == s:
		return e.id, nil
	}
	if c, ok := e.s.X.Constant(e.id); ok { // a constant belongs to no function in particular
		return s.X.Const(c, e.Bits()), nil
	}
	if err := s.fn.owns(e.s.fn, e); err != nil {
		return expr.None, err
	}
	return e.importInto(s.X)
}

func (e Expr) importInto(x *expr.Arena) (expr.Expr, error) {
	if id := x.Import(e.s.X, e.id); id != expr.None {
		return id, nil
	}
	if err := e.Err(); err != nil {
		return expr.None, err
	}
	return expr.None, fmt.Errorf("the expression %w: an edit has moved one of its values into its loop", ErrErased)
}

func importAll(x *expr.Arena, es []Expr) (ids []expr.Expr, err error) {
	ids = make([]expr.Expr, len(es))
	for i, e := range es {
		if ids[i], err = e.importInto(x); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// loopOf returns l in s's graph.
func (s *snapshot) loopOf(l Loop) (flow.Loop, error) {
	if err := l.Err(); err != nil {
		return flow.NoLoop, err
	}
	if err := s.fn.owns(l.fn, l); err != nil {
		return flow.NoLoop, err
	}
	if !s.G.IsHeader(l.header) {
		return flow.NoLoop, fmt.Errorf("the loop %s is newer than the analysis", l)
	}
	return s.G.LoopOf(l.header), nil
}

// askLoop puts a question about l to the current analysis.
func askLoop[T any](l Loop, question func(*snapshot, flow.Loop) T) (answer T, err error) {
	defer guard(&err)
	if err := l.Err(); err != nil {
		return answer, err
	}
	s, err := l.fn.analysis()
	if err != nil {
		return answer, err
	}
	return question(s, s.G.LoopOf(l.header)), nil
}

// askValue puts a question about v to the current analysis.
func askValue[T any](v Value, question func(*snapshot) (T, error)) (answer T, err error) {
	defer guard(&err)
	if err := v.Err(); err != nil {
		return answer, err
	}
	s, err := v.fn.analysis()
	if err != nil {
		return answer, err
	}
	return question(s)
}

// askExprs puts a question about expressions of one function to its current analysis.
func askExprs[T any](es []Expr, question func(*snapshot, []expr.Expr) (T, error)) (answer T, err error) {
	defer guard(&err)
	s, err := homeOf(es).analysis()
	if err != nil {
		return answer, err
	}
	ids := make([]expr.Expr, len(es))
	for i, e := range es {
		if ids[i], err = s.intern(e); err != nil {
			return answer, err
		}
	}
	return question(s, ids)
}

// homeOf chooses the function in which to combine expressions: that of one with assumptions, or
// else of one that is not constant, or else of the first.
func homeOf(es []Expr) (home *function) {
	best := 0
	for _, e := range es {
		if e.IsZero() {
			continue
		}
		rank := 1
		if e.s.X.Kind(e.id) != expr.Constant {
			rank = 2 + len(e.s.fn.assumptions)
		}
		if rank > best {
			home, best = e.s.fn, rank
		}
	}
	return home
}

// askExpr is askExprs for one expression.
func askExpr[T any](e Expr, question func(*snapshot, expr.Expr) (T, error)) (answer T, err error) {
	defer guard(&err)
	if e.IsZero() {
		return answer, errZero("expression")
	}
	s, err := e.s.fn.analysis()
	if err != nil {
		return answer, err
	}
	id, err := s.intern(e)
	if err != nil {
		return answer, err
	}
	return question(s, id)
}
