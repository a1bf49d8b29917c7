// Package pass is the vocabulary shared by every transformation and by the
// driver that runs them: a Pass, the Unit that it works on, and the remarks
// that it leaves.
//
// A pass sees one function, and of the others only summaries. The driver
// runs it on several functions at once, and rolls it back if it fails.
package pass

import (
	"context"

	"scevscript/engine/internal/analyses"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/target"
)

// A Pass transforms one function at a time. It keeps nothing between calls.
type Pass struct {
	Name string
	Run  func(*Unit) error
	// NeedsLoops lets the driver skip the functions that have none.
	NeedsLoops bool
	// Serial says that Run calls a user's hook, so the driver runs it on the
	// caller's goroutine and on one function after another.
	Serial bool
}

// A Unit is a verified function with all that a pass may consult about it. A
// test needs to set only Ctx, F and Target.
type Unit struct {
	Ctx    context.Context
	F      *ir.Func
	Target *target.Target
	// TargetGuessed says that the triple was unknown and Target is the generic one.
	TargetGuessed bool

	// Remarks receives the remarks. If it is nil, none is even formatted.
	Remarks func(Remark)
	// Gate answers Allow. If it is nil, everything is allowed.
	Gate func(Remark) bool

	// Analyses serves F. If it is nil, the unit makes its own.
	Analyses *analyses.Manager
	// Program knows the other functions as they were when the pass began. It may be nil.
	Program *memory.Program
}

func (u *Unit) analyses() *analyses.Manager {
	if u.Analyses == nil {
		own := analyses.New(u.F)
		u.Analyses = &own
	}
	return u.Analyses
}

// Graph returns the control flow of the function as it is now. It is computed
// again after any edit, so a pass asks between its phases and not per loop.
func (u *Unit) Graph() *flow.Graph { return u.analyses().Graph() }

// SetGraph supplies a snapshot of the function as it is now.
func (u *Unit) SetGraph(g *flow.Graph) { u.analyses().SetGraph(g) }

// Memory returns the aliasing and the effects of the function as it is now,
// without any expressions.
func (u *Unit) Memory() *memory.Function {
	var view *memory.View
	if u.Program != nil {
		view = u.Program.View(memory.Strict)
	}
	return memory.New(u.F, u.Graph(), view)
}

// Analysis returns the complete analysis of the function as it is now. Like
// Graph, it is computed again after any edit.
func (u *Unit) Analysis() (*scev.Analysis, error) { return u.analysis(false) }

// PlainAnalysis is a quicker Analysis, for a pass that cares only for the exits
// that compare a counter directly.
func (u *Unit) PlainAnalysis() (*scev.Analysis, error) { return u.analysis(true) }

func (u *Unit) analysis(plain bool) (*scev.Analysis, error) {
	a, err := u.analyses().Evolution(u.Ctx, scev.Options{Program: u.Program, ForPass: true, PlainExits: plain}, nil)
	if err != nil {
		return nil, err
	}
	a.Complete()
	return a, nil
}
