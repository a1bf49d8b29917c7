package passes

import (
	"fmt"
	"math"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/loopform"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/scev"
)

// PrefetchOptions configure Prefetch. All the numbers must be positive.
type PrefetchOptions struct {
	Distance  int  // how far ahead to fetch, in instructions
	LineSize  int  // in bytes; accesses closer than this share a prefetch
	MinStride int  // in bytes; above 1, the stride must be a constant
	MaxAhead  int  // in iterations; a loop that would need more is left alone
	Writes    bool // prefetch for stores too

	// Hook, if set, has the last word on each strided access. It is given the
	// iterations ahead that the options chose, or 0 for no prefetch, and returns
	// the same. It is called before the first edit.
	Hook func(access ir.Value, ahead int) (int, error)
}

// DefaultPrefetchOptions suit a current core with 64-byte lines.
func DefaultPrefetchOptions() PrefetchOptions {
	return PrefetchOptions{Distance: 800, LineSize: 64, MinStride: 1, MaxAhead: 1000}
}

// Prefetch returns the pass loop-data-prefetch. Before a strided access of an
// innermost loop it fetches the address that the access will have some
// iterations later. That address may lie past the object, so it is computed
// without inbounds; a prefetch of any address is harmless.
func Prefetch(options PrefetchOptions) pass.Pass {
	return pass.Pass{Name: "loop-data-prefetch", NeedsLoops: true, Serial: options.Hook != nil, Run: func(u *pass.Unit) error {
		a, err := u.Analysis()
		if err != nil {
			return err
		}
		p := prefetcher{PrefetchOptions: options, u: u, a: a}
		var planned []*prefetch
		for l := range innermostLoops(u, a.G) {
			lines, err := p.plan(l)
			if err != nil {
				return err
			}
			planned = append(planned, lines...)
		}
		if len(planned) > 0 {
			x := expand.New(a, expand.Options{Target: u.Target})
			for _, line := range planned {
				p.emit(x, line)
			}
		}
		return nil
	}}
}

type prefetcher struct {
	PrefetchOptions
	u *pass.Unit
	a *scev.Analysis
}

// A prefetch serves the accesses that stay within a line of the first of them.
type prefetch struct {
	stridedAccess
	offset int64    // the constant part of the address
	ahead  int      // iterations
	block  ir.Block // dominates all the accesses
	writes bool
}

// A refusal says why the options want no prefetch.
type refusal struct{ code, message string }

func (p *prefetcher) plan(l flow.Loop) ([]*prefetch, error) {
	f, header := p.a.F, p.a.G.Header(l)
	size, prefetches := measureLoop(f, p.a.G, l)
	if prefetches {
		p.u.Declined(header, "already-prefetched", pass.Text("it has a prefetch already"))
		return nil, nil
	}
	lines := lineSet{a: p.a, size: int64(p.LineSize), byLine: map[lineKey]*prefetch{}}
	why := refusal{"no-strided-access", "no access moves by a fixed stride"}
	for _, access := range stridedAccesses(p.a, l, p.Writes) {
		if f.Flags(access.instr).Has(ir.Volatile) || f.Module.Types.AddrSpace(p.a.X.Type(access.address)) != 0 {
			continue
		}
		var ahead int
		if ahead, why = p.choose(l, access, size); p.Hook != nil {
			chosen, err := p.Hook(access.instr, ahead)
			if err != nil {
				return nil, err
			}
			if ahead > 0 && chosen <= 0 {
				why = refusal{"vetoed", "the hook wants no prefetch"}
			}
			ahead = chosen
		}
		if ahead > 0 {
			lines.add(access, ahead)
		}
	}
	if len(lines.all) == 0 {
		p.u.Declined(header, why.code, pass.Text(why.message))
	}
	return lines.all, nil
}

// measureLoop counts the instructions of l that make code, and looks for a prefetch.
func measureLoop(f *ir.Func, g *flow.Graph, l flow.Loop) (size int, prefetches bool) {
	for v := range ownInstrs(f, g, l) {
		op, id := f.Op(v), f.Intrinsic(v)
		if op != ir.OpPhi && op != ir.OpBitCast && id != ir.Assume && !loopform.IsLifetimeMarker(f, v) {
			size++
		}
		prefetches = prefetches || id == ir.Prefetch
	}
	return size, prefetches
}

// choose returns how many iterations ahead the options fetch, or 0 and why not.
func (p *prefetcher) choose(l flow.Loop, access stridedAccess, size int) (int, refusal) {
	ahead := max(1, p.Distance/size)
	stride, known := p.a.X.Constant(p.a.X.Step(access.address))
	switch {
	case ahead > p.MaxAhead:
		return 0, refusal{"too-far-ahead", "the distance takes more iterations than are allowed"}
	case p.endsWithin(l, apint.New(int64(ahead))) && !p.walksOn(l, access, ahead):
		return 0, refusal{"too-few-iterations", "it ends before it would use what was fetched"}
	case p.MinStride > 1 && (!known || stride.Abs().Cmp(apint.New(int64(p.MinStride))) < 0):
		return 0, refusal{"stride-too-small", "no stride is known to reach the minimum"}
	}
	return ahead, refusal{}
}

// endsWithin reports whether l is known to take fewer than n backedges.
func (p *prefetcher) endsWithin(l flow.Loop, n apint.Int) bool {
	count := p.a.Count(l)
	return count.Bounded && count.ConstantMax.Cmp(n) < 0
}

// walksOn reports whether the loop around the short loop l carries an access's
// walk on without skipping a line, as over the rows of a matrix, and far enough
// to use what is fetched beyond l's end.
func (p *prefetcher) walksOn(l flow.Loop, access stridedAccess, ahead int) bool {
	x, outer := p.a.X, p.a.G.Parent(l)
	start := x.Start(access.address)
	if outer == flow.NoLoop || !x.IsAffine(start, outer) {
		return false
	}
	stride, known := x.Constant(x.Step(access.address))
	rowStride, rowKnown := x.Constant(x.Step(start))
	if !known || !rowKnown || stride.Sign()*rowStride.Sign() <= 0 {
		return false
	}
	stride, rowStride = stride.Abs(), rowStride.Abs()
	gap := rowStride.Sub(stride.Mul(p.a.Count(l).ConstantMax))
	rows := stride.Mul(apint.New(int64(ahead))).Div(rowStride)
	return gap.Cmp(apint.New(int64(p.LineSize))) <= 0 && !p.endsWithin(outer, rows.Add(apint.New(1)))
}

// A lineSet groups the accesses of one loop. Two groups of one stream are at
// least a line apart, so each line-sized bucket holds at most one.
type lineSet struct {
	a      *scev.Analysis
	size   int64
	byLine map[lineKey]*prefetch
	all    []*prefetch
}

type lineKey struct {
	start, step expr.Expr // the start without its constant part
	ahead       int
	bucket      int64
}

func (s *lineSet) add(access stridedAccess, ahead int) {
	x, f := s.a.X, s.a.F
	start, constant := x.SplitConstant(x.Start(access.address))
	offset, _ := constant.Signed(64).Int64()
	key := lineKey{start, x.Step(access.address), ahead, int64(uint64(offset^math.MinInt64) / uint64(s.size))}
	block, writes := f.BlockOf(access.instr), f.Op(access.instr) == ir.OpStore
	for _, shift := range [...]int64{0, -1, 1} {
		near := key
		near.bucket += shift
		if line := s.byLine[near]; line != nil && max(line.offset-offset, offset-line.offset) < s.size {
			line.block = s.a.G.CommonDominator(line.block, block)
			line.writes = line.writes || writes && line.offset == offset
			return
		}
	}
	s.byLine[key] = &prefetch{access, offset, ahead, block, writes}
	s.all = append(s.all, s.byLine[key])
}

func (p *prefetcher) emit(x *expand.Expander, line *prefetch) {
	f, g := p.a.F, p.a.G
	header := g.Header(g.LoopOf(line.block))
	if !p.u.Allow(header, "prefetched") {
		return
	}
	address, before := p.futureAddress(x, line)
	if address == 0 {
		p.u.Declined(header, "cannot-expand", pass.Text("a stride cannot be computed inside the loop"))
		return
	}
	const keepInAllCaches, dataCache = 3, 1
	write := int64(0)
	if line.writes {
		write = 1
	}
	f.Builder(f.Before(before)).Intrinsic(ir.Prefetch, ir.Void, []ir.Value{
		address, f.ConstInt64(ir.I32, write), f.ConstInt64(ir.I32, keepInAllCaches), f.ConstInt64(ir.I32, dataCache),
	}, "prefetch")
	p.u.Changed(header, "prefetched", func() string {
		return fmt.Sprintf("fetches %s %s ahead", p.a.String(line.address), counted(line.ahead, "iteration"))
	})
}

// futureAddress returns the address to fetch, or none, and where to fetch it.
// It builds on the first access's own address if that runs whenever the others do.
func (p *prefetcher) futureAddress(x *expand.Expander, line *prefetch) (address, before ir.Value) {
	f, exprs := p.a.F, p.a.X
	distance := exprs.Scale(exprs.Step(line.address), apint.New(int64(line.ahead)))
	if line.block == f.BlockOf(line.instr) || f.Op(f.Last(line.block)).IsPad() {
		pointer, _ := f.Access(line.instr)
		if offset := x.Expand(expand.Request{Expr: distance, Before: line.instr, Mode: expand.LSR}); offset != 0 {
			address = f.Builder(f.Before(line.instr)).PtrAdd(0, pointer, offset, f.Hint(pointer, "ahead"))
		}
		return address, line.instr
	}
	before = f.Last(line.block)
	return x.Expand(expand.Request{Expr: exprs.Add(line.address, distance), Before: before, Mode: expand.LSR, Name: "ahead"}), before
}
