package count

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/paths"
)

const consuming argument = "every path moves on by at least one character, and none passes the end of the string"

// wordsRow names boundWords, which like the rule for scans is no row of a table.
const wordsRow = "words"

const (
	maxCursorBlocks = 64 // of a loop in which a cursor is followed
	maxCursors      = 2  // phis that are tried as one
)

// textOf returns how l reads characters at a phi, if it does.
func (cn *counter) textOf(l flow.Loop) (paths.Text, bool) {
	if len(cn.G.Blocks(l)) <= maxCursorBlocks && !cn.G.Irreducible(l) {
		for _, load := range cn.M.Accesses(l)[:min(len(cn.M.Accesses(l)), maxWalks)] {
			if text, ok := paths.TextOf(cn.Evolution, load, l); ok {
				return text, true
			}
		}
	}
	return paths.Text{}, false
}

// boundCursor handles a test on a phi that only inner loops move, one of which must, whatever the data is:
//
//	while (i < n) { while (i < n && s[i] == ' ') i++; while (i < n && s[i] != ' ') i++; }
//	while (i < n) { for (j = i; j < n && a[j] == a[i]; j++); i = j; }
//
// Each iteration then takes some step, see paths.Follow, and if no step can wrap the phi rises. With that it goes on as
// boundFalling does. The test shows that the phi is not poison.
func (rk *ranker) boundCursor() {
	if !rk.G.Innermost(rk.loop) && len(rk.G.Blocks(rk.loop)) <= maxCursorBlocks && !rk.bounded() {
		rk.eachGap(rk.byCursor)
	}
}

func (rk *ranker) byCursor(g *gap) limit {
	r, tested, signed := rk.run, rk.unextended(g.Terms[1].Value), g.Terms[1].Signed
	if tested != g.Terms[1].Value {
		signed = rk.F.Op(g.Terms[1].Value) == ir.OpSExt
	}
	phi := rk.phiBehind(tested)
	if phi == nil || tested != phi.Value && rk.upTo.From != 0 { // a step is certain only in an iteration that goes round
		return limit{}
	}
	if step, exact := rk.Stride(phi, signed); !exact || !step.Lo.IsZero() {
		return limit{}
	}
	if _, moves := r.Follow(phi.Value, paths.Text{Cursor: rk.F.Type(tested)}); !moves {
		return limit{}
	}
	if !rk.whileRound(1, func() bool { return r.Holds(r.At(g.Measure, 0)) }) || !rk.whileRound(2, func() bool {
		r.AssumeAny(r.Value(tested, 1, signed).Minus(r.Value(tested, 0, signed)).Offset(-1))
		return r.Holds(r.At(g.Measure, 0).Minus(r.At(g.Measure, 1)).Offset(-1))
	}) {
		return limit{}
	}
	g.examined, g.fall = true, apint.New(1)
	return rk.byFalling(g)
}

// boundWords handles a scan whose steps differ, or are taken by inner loops:
//
//	while (*s) { if (*s == '\\' && s[1]) s++; s++; }
//	while (*s) { while (isspace(*s)) s++; while (*s && !isspace(*s)) s++; }
//
// Each iteration that goes round passes a character, and none passes a 0, so there are at most strlen(s) of them. All that
// were passed have been read, so no address has wrapped or was poison, and the loop writes nothing from s onwards. As with
// boundScan there may be no terminator.
func (cn *counter) boundWords(s *Solution, l flow.Loop) {
	x, tried := cn.X, 0
	text, ok := cn.textOf(l)
	for i := 0; ok && i < len(cn.HeaderPhis(l)) && tried < maxCursors; i++ {
		phi := &cn.HeaderPhis(l)[i]
		if cn.F.Type(phi.Value) != text.Cursor || phi.Start == 0 || phi.First == expr.None || !cn.mayBeCursor(phi, l) {
			continue
		}
		var where memory.Location
		start := phi.First
		if text.Base == 0 {
			where = cn.M.Onwards(phi.Start)
		} else if base := cn.SeenFrom(text.Base, cn.G.BlockOf(phi.Value)); x.DefinedBefore(base, l) {
			where = cn.M.Around(text.Base)
			start = x.Add(base, cn.Extend(start, x.Bits(base), text.Extension == ir.OpSExt, cn.Entry(l)))
		} else {
			return
		}
		if tried++; cn.M.Written(where, l) {
			continue
		}
		scan, moves := paths.New(cn.Evolution, l).Follow(phi.Value, text)
		if !moves || !scan.Within || scan.Load == 0 {
			continue
		}
		length := cn.Resolve(evolution.Read{Kind: expr.StrLen, Address: start, Type: ir.Int(x.Bits(start)), Where: where, At: scan.Load})
		if length != expr.None && cn.adoptLength(s, l, limit{bound: length, boundRule: consuming, boundBy: wordsRow}) {
			s.shared, s.idle = length, scan.Idle
			return
		}
	}
}

// mayBeCursor tells a subscript from the loop's other integers: it, or a phi that starts from it, is part of an address.
func (cn *counter) mayBeCursor(phi *evolution.Phi, l flow.Loop) bool {
	rk := ranker{counter: cn, loop: l}
	return slices.ContainsFunc(cn.M.Accesses(l)[:min(len(cn.M.Accesses(l)), maxWalks)], func(load ir.Value) bool {
		return cn.F.Op(load) == ir.OpLoad && cn.F.Type(load) == ir.I8 && rk.trace(cn.F.Arg(load, 0), func(v ir.Value) bool { return v == phi.Value })
	})
}

// Shared returns a bound on all the backedges that a loop inside takes during one run of s's loop, or None.
func (s *Solution) Shared(inner flow.Loop) expr.Expr {
	if slices.Contains(s.idle, inner) {
		return expr.None
	}
	return s.shared
}
