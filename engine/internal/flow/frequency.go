package flow

import "scevscript/engine/internal/ir"

// Guesses for branches without weights, and the limits of the estimate.
const (
	stayWeight = 31 // against 1 for leaving a loop, so a loop runs 32 times
	coldWeight = 1.0 / (1 << 20)

	maxTrips     = 1 << 32 // an endless loop counts as this many iterations
	maxFrequency = 1e200   // keeps deep nests finite
)

// Frequencies estimates how often each block runs. It follows Wu and Larus
// (1994): within each loop, innermost first, one unit of flow leaves the header
// and divides at every branch, and the share that escapes gives the number of
// iterations. Flow that goes round an irreducible cycle is counted once.
type Frequencies struct {
	g       *Graph
	local   []float64 // by block: runs per iteration of its innermost loop
	trips   []float64 // by loop: iterations per entry
	entries []float64 // by loop: entries per iteration of its parent
	total   []float64 // by loop: iterations per call
}

// share is the part of some flow that goes to a block.
type share struct {
	to     ir.Block
	amount float64
}

// EstimateFrequencies uses branch weights where f has them. Elsewhere it
// guesses that loops go on, that exceptions and paths to unreachable are rare,
// and that other branches are even. g must be a current snapshot of f.
func EstimateFrequencies(f *ir.Func, g *Graph) *Frequencies {
	n := len(g.loops)
	e := estimator{
		Frequencies: Frequencies{g, make([]float64, len(g.blocks)), make([]float64, n), make([]float64, n), make([]float64, n)},
		f:           f, cold: coldBlocks(f, g), escapes: newLists[share](n, 2*n),
	}
	for l := n - 1; l >= 0; l-- {
		e.spread(Loop(l))
	}
	e.trips[NoLoop], e.total[NoLoop] = 1, 1
	for l := Loop(1); int(l) < n; l++ {
		e.total[l] = min(e.total[g.Parent(l)]*e.entries[l]*e.trips[l], maxFrequency)
	}
	return &e.Frequencies
}

// Of returns how often b runs in one call of the function.
func (fr *Frequencies) Of(b ir.Block) float64 {
	if !fr.g.Reachable(b) {
		return 0
	}
	return fr.local[b] * fr.total[fr.g.LoopOf(b)]
}

// PerIteration returns how often b, a block of l, runs for each time that l's
// header does.
func (fr *Frequencies) PerIteration(l Loop, b ir.Block) float64 {
	runs := fr.local[b]
	for inner := fr.g.LoopOf(b); inner > l; inner = fr.g.Parent(inner) {
		runs = min(runs*fr.trips[inner]*fr.entries[inner], maxFrequency)
	}
	return runs
}

// Trips returns how often l's header runs each time that l is entered.
func (fr *Frequencies) Trips(l Loop) float64 { return fr.trips[l] }

type estimator struct {
	Frequencies
	f       *ir.Func
	cold    []bool
	escapes lists[share] // by loop: where it is left, as shares of 1
	scratch []share
}

// coldBlocks marks the exception pads and the blocks from which every path
// leads to one or to unreachable.
func coldBlocks(f *ir.Func, g *Graph) []bool {
	cold := make([]bool, len(g.blocks))
	for i := len(g.order) - 1; i >= 0; i-- {
		b := g.order[i]
		doomed := len(g.Succs(b)) > 0 || f.Op(f.Last(b)) == ir.OpUnreachable
		for _, to := range g.Succs(b) {
			doomed = doomed && cold[to]
		}
		cold[b] = doomed || f.Op(f.FirstNonPhi(b)).IsPad()
	}
	return cold
}

// spread sends one unit of flow through l, whose inner loops are done.
func (e *estimator) spread(l Loop) {
	g := e.g
	e.local[g.Header(l)] = 1
	for rest := g.Blocks(l); len(rest) > 0; {
		b := rest[0]
		if inner := g.LoopOf(b); inner != l {
			e.deliver(l, b, e.entries[inner], e.escapes.at(int(inner)))
			rest = rest[len(g.Blocks(inner)):]
		} else {
			e.deliver(l, b, e.local[b], e.branchShares(b))
			rest = rest[1:]
		}
	}
	e.escapes.seal(int(l))
	e.trips[l] = min(1/normalize(e.escapes.at(int(l))), maxTrips)
}

// deliver divides the flow that leaves a block of l, or the inner loop that
// this block heads.
func (e *estimator) deliver(l Loop, from ir.Block, amount float64, shares []share) {
	for _, s := range shares {
		switch inner := e.g.LoopOf(s.to); {
		case !e.g.Contains(l, inner):
			e.escapes.items = append(e.escapes.items, share{s.to, amount * s.amount})
		case e.g.compare(s.to, from) <= 0: // a backedge, or round an irreducible cycle
		case inner != l:
			e.entries[inner] += amount * s.amount
		default:
			e.local[s.to] += amount * s.amount
		}
	}
}

// branchShares returns the probability of each edge out of b.
func (e *estimator) branchShares(b ir.Block) []share {
	targets := e.f.Succs(b)
	var weights []uint32
	if len(targets) > 1 {
		weights = e.f.BranchWeights(e.f.Last(b))
	}
	e.scratch = e.scratch[:0]
	for i, to := range targets {
		weight := 1.0
		switch l := e.g.LoopOf(b); {
		case weights != nil:
			weight = max(float64(weights[i]), coldWeight)
		case e.cold[to]:
			weight = coldWeight
		case e.g.InLoop(l, to):
			weight = stayWeight
		}
		e.scratch = append(e.scratch, share{to, weight})
	}
	normalize(e.scratch)
	return e.scratch
}

// normalize scales shares to a sum of 1, and returns what their sum was.
func normalize(shares []share) float64 {
	sum := 0.0
	for _, s := range shares {
		sum += s.amount
	}
	for i := 0; i < len(shares) && sum > 0; i++ {
		shares[i].amount /= sum
	}
	return sum
}
