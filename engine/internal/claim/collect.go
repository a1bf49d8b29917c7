package claim

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
)

type collector struct {
	*Set
	a    *scev.Analysis
	said map[stated]bool
}

// stated identifies a claim about an expression that several values may share.
type stated struct {
	kind  Kind
	e     expr.Expr
	block ir.Block
}

func newCollector(a *scev.Analysis) *collector {
	a.Complete()
	return &collector{&Set{F: a.F, G: a.G, X: a.X, Assumed: a.Assumed(), Called: a.M.View().PresumedCallers()}, a, map[stated]bool{}}
}

// add keeps a claim, unless the analysis had no answer.
func (c *collector) add(claim Claim) {
	if claim.Expr != expr.None || claim.Kind == Ends || claim.Kind == NeverTaken {
		c.Claims = append(c.Claims, claim)
	}
}

func (c *collector) isNew(kind Kind, e expr.Expr, at ir.Value) bool {
	key := stated{kind, e, c.F.BlockOf(at)}
	said := c.said[key]
	c.said[key] = true
	return !said
}

// Main returns the claims that users read: each loop's count or else its maxima, the no-wrap facts of the recurrences
// that its values have, and the exit values of its phis and of what is used after it.
func Main(a *scev.Analysis) *Set {
	c := newCollector(a)
	for l := flow.Loop(1); int(l) <= a.G.NumLoops(); l++ {
		count := a.Count(l)
		c.counts(l, count)
		if count.Exact == expr.None {
			c.maxima(l, count, false)
			c.descents(l)
		}
		for b := range a.G.OwnBlocks(l) {
			for v := range a.F.Instrs(b) {
				if e, at := a.Of(v), c.after(v); at != 0 && a.X.Kind(e) == expr.AddRec {
					c.noWrap(e, at)
				}
				if a.Of(v) != expr.None && (a.F.Op(v) == ir.OpPhi && b == a.G.Header(l) || c.usedAfter(v, l)) {
					c.add(Claim{Kind: ExitValue, Loop: l, Value: v, Expr: a.ExitValue(v, l)})
				}
			}
		}
	}
	return c.Set
}

func (c *collector) usedAfter(v ir.Value, l flow.Loop) bool {
	return slices.ContainsFunc(c.F.AppendUsers(nil, v), func(user ir.Value) bool { return !c.G.InLoop(l, c.F.BlockOf(user)) })
}

// All returns what the analysis says of every loop and value, and its answers to a range of questions about them.
func All(a *scev.Analysis) *Set {
	c := newCollector(a)
	for l := flow.Loop(1); int(l) <= a.G.NumLoops(); l++ {
		c.loop(l)
		c.probeLoop(l)
	}
	for _, b := range a.G.Order() {
		for v := range a.F.Instrs(b) {
			if at := c.after(v); at != 0 && a.Of(v) != expr.None {
				c.value(v, at)
				c.probeValue(v, at)
			}
		}
	}
	return c.Set
}

// after returns the first instruction at which v has its value, or none for a terminator.
func (c *collector) after(v ir.Value) ir.Value {
	if c.F.Op(v) == ir.OpPhi {
		return c.F.FirstNonPhi(c.F.BlockOf(v))
	}
	return c.F.Next(v)
}

func (c *collector) counts(l flow.Loop, count *scev.Count) {
	c.add(Claim{Kind: Count, Loop: l, Expr: count.Exact})
	if count.Exact == expr.None {
		c.add(Claim{Kind: Count, Loop: l, Expr: count.Conditional, Given: count.Conditions})
	}
}

func (c *collector) number(n apint.Int) expr.Expr { return c.X.Const(n, n.BitLen()+1) }

func (c *collector) maxima(l flow.Loop, count *scev.Count, strict bool) {
	if n, constant := c.X.Unsigned(count.Max); !constant || !count.Bounded || !n.Eq(count.ConstantMax) {
		c.add(Claim{Kind: Maximum, Loop: l, Expr: count.Max, Strict: strict})
	}
	if count.Bounded {
		c.add(Claim{Kind: Maximum, Loop: l, Expr: c.number(count.ConstantMax), Strict: strict})
	}
}

func (c *collector) loop(l flow.Loop) {
	count, strict := c.a.Count(l), c.a.StrictCount(l)
	c.counts(l, count)
	c.maxima(l, count, false)
	c.maxima(l, strict, true)
	c.descents(l)
	c.exits(l, count)
	if strict != count {
		c.add(Claim{Kind: Count, Loop: l, Expr: strict.Exact, Query: "the strict count"})
		c.exits(l, strict)
	}
	if c.a.Finite(l) || count.Bounded || count.Max != expr.None {
		c.add(Claim{Kind: Ends, Loop: l})
	}
	if multiple := c.a.TripMultiple(l); multiple.BitLen() > 1 {
		c.add(Claim{Kind: TripMultiple, Loop: l, Expr: c.number(multiple)})
	}
	if trips := c.a.Trips(l); trips != expr.None {
		c.add(Claim{Kind: Count, Loop: l, Expr: c.X.Plus(trips, -1), Query: "the trips"})
	}
}

func (c *collector) exits(l flow.Loop, count *scev.Count) {
	for _, exit := range count.Exits {
		if exit.Never {
			c.add(Claim{Kind: NeverTaken, Loop: l, Exit: exit.Edge})
		}
		c.add(Claim{Kind: ExitCount, Loop: l, Exit: exit.Edge, Expr: exit.Exact})
		if exit.Max != exit.Exact {
			c.add(Claim{Kind: ExitMaximum, Loop: l, Exit: exit.Edge, Expr: exit.Max})
		}
		if len(count.Exits) > 1 && c.G.LoopOf(exit.From) == l && c.a.B.EveryIteration(exit.From, l) {
			c.add(Claim{Kind: ExitPasses, Loop: l, Exit: exit.Edge, Expr: exit.Passes})
		}
	}
}

func (c *collector) value(v, at ir.Value) {
	e := c.a.Of(v)
	if c.X.Value(e) != v {
		c.add(Claim{Kind: Value, Value: v, At: at, Expr: e})
	}
	if c.isNew(Range, e, at) {
		c.addRange(e, at, c.a.Range(e), "")
	}
	c.noWrap(e, at)
	for l := c.G.LoopOfValue(v); l != flow.NoLoop; l = c.G.Parent(l) {
		whole := c.a.ExitValue(v, l)
		c.add(Claim{Kind: ExitValue, Loop: l, Value: v, Expr: whole})
		for _, exit := range c.G.Exits(l) {
			if !c.G.DefDominates(v, c.F.Terminator(exit.From)) {
				continue
			}
			if via := c.a.ExitValueVia(v, l, exit.From); via != whole {
				c.add(Claim{Kind: ExitValue, Loop: l, Exit: exit, Value: v, Expr: via})
			}
		}
	}
}

func (c *collector) addRange(e expr.Expr, at ir.Value, r apint.Range, query string) {
	full := apint.Full(c.X.Bits(e))
	if c.X.Kind(e) != expr.Constant && (!full.U.Within(r.U) || !full.S.Within(r.S)) {
		c.add(Claim{Kind: Range, At: at, Expr: e, Range: r, Query: query})
	}
}

// noWrap states the facts of a recurrence in its header, since they are promised for every iteration that runs.
func (c *collector) noWrap(e expr.Expr, at ir.Value) {
	if l := c.X.Loop(e); l != flow.NoLoop && c.G.InLoop(l, c.F.BlockOf(at)) {
		if top := c.F.FirstNonPhi(c.G.Header(l)); c.definedAt(e, top) {
			at = top
		}
	}
	if c.isNew(NoWrap, e, at) {
		c.addFlags(e, at, c.a.NoWrap(e), "")
	}
}

// addFlags makes a claim of each flag but NW where another implies it.
func (c *collector) addFlags(e expr.Expr, at ir.Value, flags scev.Flags, query string) {
	for _, flag := range []scev.Flags{scev.NUW, scev.NSW, scev.NoUnderflow, scev.NW} {
		if flags.Has(flag) && (flag != scev.NW || flags == scev.NW) {
			c.add(Claim{Kind: NoWrap, Loop: c.X.Loop(e), At: at, Expr: e, Flags: flag, Query: query})
		}
	}
}

func (c *collector) definedAt(e expr.Expr, at ir.Value) bool {
	return !c.X.Any(e, func(part expr.Expr) bool {
		if l := c.X.EntryOf(part); l != flow.NoLoop {
			return !c.G.Dominates(c.G.Header(l), c.F.BlockOf(at))
		}
		return c.X.Kind(part) == expr.Unknown && !c.G.DefDominates(c.X.Value(part), at)
	})
}
