// Package analyses hands out what has been worked out about one function: its flow graph, whether it is valid, and its
// scalar evolution. Passes and the public API share one Manager for each function.
//
// Nothing has to be invalidated. Each result is stamped with the state that it describes, and the function's journal says
// what has been touched since.
package analyses

import (
	"context"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/verify"
)

// A Manager serves one loaded function, on one goroutine at a time.
type Manager struct {
	f *ir.Func

	graph    *flow.Graph
	numbered ir.Checkpoint // the state that the graph describes
	sameFlow ir.Checkpoint // a later one that still has its blocks and edges
	lent     bool          // someone relies on the graph staying as it is

	verified    ir.Checkpoint
	hasVerified bool

	scev     *scev.Analysis
	analysed ir.Checkpoint
	premises any
}

// New returns a manager that knows nothing of f yet.
func New(f *ir.Func) Manager { return Manager{f: f} }

// Shape returns a graph that is right about the blocks and loops, though perhaps not about the instructions. It outlives
// edits that leave the edges alone, which keeps a series of such edits linear.
func (m *Manager) Shape() *flow.Graph {
	if m.graph == nil || !m.f.SameFlowSince(m.sameFlow) && !m.f.SameFlowSince(m.numbered) {
		m.keep(flow.Analyze(m.f))
	}
	m.sameFlow = m.f.Checkpoint()
	return m.graph
}

// Graph returns the control flow as it is now, as a snapshot that later edits do not change.
func (m *Manager) Graph() *flow.Graph {
	g := m.current()
	m.lent = true
	return g
}

// SetGraph supplies a snapshot of the function as it is now.
func (m *Manager) SetGraph(g *flow.Graph) {
	m.keep(g)
	m.lent = true
}

func (m *Manager) keep(g *flow.Graph) {
	now := m.f.Checkpoint()
	m.graph, m.numbered, m.sameFlow, m.lent = g, now, now, false
}

// current brings the graph up to date, in place if nobody could tell.
func (m *Manager) current() *flow.Graph {
	if g := m.Shape(); m.numbered != m.f.Checkpoint() {
		if m.lent || m.scev != nil && m.scev.G == g && m.scev.IsComplete() || !m.renumber() {
			g = g.Renumbered(m.f)
		}
		m.keep(g)
	}
	return m.graph
}

func (m *Manager) renumber() bool {
	touched, ok := m.f.TouchedSince(m.numbered)
	return ok && m.graph.Renumber(m.f, touched)
}

// IsVerified reports whether the function is known to be valid as it is now.
func (m *Manager) IsVerified() bool { return m.hasVerified && m.verified == m.f.Checkpoint() }

// Verify checks the function, or as much of it as has changed since it was last found valid.
func (m *Manager) Verify() error {
	if m.IsVerified() {
		return nil
	}
	g, valid := m.current(), false
	if m.hasVerified {
		touched, ok := m.f.TouchedSince(m.verified)
		valid = ok && verify.Touched(m.f, g, touched)
	}
	if !valid {
		if err := verify.Func(m.f, g); err != nil {
			return err
		}
	}
	m.verified, m.hasVerified = m.f.Checkpoint(), true
	return nil
}

// Evolution returns the scalar evolution of the function as it is now, which must be valid. Until it is made complete, the
// next call after an edit may revise it. The premises are a comparable value that stands for the options: an analysis is
// kept only while they are the same.
func (m *Manager) Evolution(ctx context.Context, options scev.Options, premises any) (*scev.Analysis, error) {
	g, old := m.current(), m.scev
	switch now := m.f.Checkpoint(); {
	case old == nil || m.premises != premises || !old.Knows(options):
		m.DropEvolution()
		a, err := scev.Analyze(ctx, m.f, g, options)
		if err != nil {
			return nil, err
		}
		m.scev = a
	case old.G == g && (m.analysed == now || options.Assume == nil && old.Revise()):
	default: // more edits are likely, so it works only as far as it is asked
		m.scev = scev.New(m.f, g, options)
	}
	m.analysed, m.premises = m.f.Checkpoint(), premises
	return m.scev, ctx.Err()
}

// DropEvolution frees the scalar evolution. No answer depends on it.
func (m *Manager) DropEvolution() {
	m.lent = m.lent || m.scev != nil && m.scev.G == m.graph // its holders may go on using it
	m.scev = nil
}

// DropGraph frees the graph, likewise.
func (m *Manager) DropGraph() { m.graph = nil }
