package terms

import (
	"strings"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev"
	"scevscript/engine/internal/source"
)

// bare returns the pointer whose address a leaf is, or else the leaf.
func (n *namer) bare(leaf expr.Expr) expr.Expr {
	if n.x.Kind(leaf) == expr.PtrToInt {
		return n.x.Arg(leaf, 0)
	}
	return leaf
}

// instruction returns the value that a leaf stands for, or none.
func (n *namer) instruction(leaf expr.Expr) ir.Value {
	return max(n.x.Value(n.bare(leaf)), n.x.Instruction(n.bare(leaf)))
}

// plainLeaf names a leaf as the IR does.
func (n *namer) plainLeaf(leaf expr.Expr) (source.Phrase, bool) {
	v := n.instruction(leaf)
	if n.x.Kind(n.bare(leaf)) == expr.Load {
		v = n.scev.Witness(n.bare(leaf))
	}
	switch {
	case v == 0:
		return source.Phrase{Text: n.x.String(n.bare(leaf)), Bits: n.x.Bits(leaf)}, true
	case n.f.IsConst(v) && n.f.GlobalOf(v) == nil:
		return source.Phrase{}, false
	}
	return n.plain(v), true
}

// spellLeaf writes a leaf that no variable holds: a place in memory, a string's length, or an operation that the
// algebra lacks.
func (n *namer) spellLeaf(leaf expr.Expr) (source.Phrase, bool) {
	f, x, v := n.f, n.x, n.instruction(leaf)
	switch leaf = n.bare(leaf); {
	case x.Address(leaf) != expr.None:
		if n.anyTime || n.entryHolds(leaf) {
			return n.spellRead(x.Kind(leaf), x.Address(leaf), x.Type(leaf))
		}
	case v == 0 || !f.IsInstr(v):
	case f.Op(v).IsIntBinary():
		if field, ok := n.spellSignedField(v); ok {
			return field, true
		}
		return n.spellOperation(f.Op(v), n.rename(n.evolution(f.Arg(v, 0))), n.rename(n.evolution(f.Arg(v, 1))))
	case f.Op(v) == ir.OpCall && x.EntryOf(leaf) != 0:
		if l := x.EntryOf(leaf); l == n.loop || n.scev.G.InLoop(l, f.BlockOf(n.scope.At)) {
			return n.spellCall(v)
		}
	case f.Op(v) == ir.OpPhi:
		if r, ok := n.joinedRead(v); ok && n.unchangedSince(r.Where, f.FirstNonPhi(f.BlockOf(v))) {
			return n.spellRead(r.Kind, r.Address, r.Type)
		}
	default:
		if r, ok := n.scev.ReadOf(v); ok && (n.anyTime || n.unchangedSince(r.Where, v)) {
			return n.spellRead(r.Kind, n.evolution(f.Arg(v, 0)), f.Type(v))
		}
	}
	return source.Phrase{}, false
}

// joinedRead returns the read that a phi stands for, where an optimiser has moved a load to the ways into a block:
// each input is a load of one address, which still holds it at the end of that way.
func (n *namer) joinedRead(phi ir.Value) (joined scev.Read, ok bool) {
	f, g := n.f, n.scev.G
	for i, from := range f.Targets(phi) {
		load, last := f.Arg(phi, i), f.Terminator(from)
		if f.Op(load) != ir.OpLoad || f.Op(last) == ir.OpInvoke || !g.Reachable(from) {
			return joined, false
		}
		r, ok := n.scev.ReadOf(load)
		if !ok || i > 0 && r.Address != joined.Address || !n.scev.M.Unchanged(r.Where, load, last) {
			return joined, false
		}
		if l := g.LoopOfValue(phi); g.IsHeader(f.BlockOf(phi)) && !n.x.DefinedBefore(r.Address, l) {
			return joined, false
		}
		joined = r
	}
	return joined, len(f.Targets(phi)) > 0
}

func (n *namer) spellRead(kind expr.Kind, address expr.Expr, t ir.Type) (source.Phrase, bool) {
	if kind == expr.Load {
		return n.spellPlace(address, t)
	}
	text, ok := n.spellPointer(address)
	length := n.scope.StrLen(text)
	return source.Phrase{Text: length, Bits: t.Bits()}, ok && length != ""
}

// spellCall writes a call that gives the same throughout a loop, of a function that goes by its symbol.
func (n *namer) spellCall(call ir.Value) (source.Phrase, bool) {
	result, ok := n.scope.Result(n.f.CalledFunc(call), n.f.Type(call))
	var args []string
	for _, arg := range n.f.CallArgs(call) {
		var phrase source.Phrase
		var spelled bool
		if e := n.evolution(arg); e != expr.None && n.x.IsPointer(e) {
			phrase, spelled = n.spellPointer(e)
		} else {
			phrase, spelled = n.spell(n.rename(e))
		}
		args, ok = append(args, phrase.Text), ok && spelled
	}
	result.Text += "(" + strings.Join(args, ", ") + ")"
	return result, ok
}

// entryHolds reports whether the memory behind an entry leaf holds at the namer's point what it did on that entry.
func (n *namer) entryHolds(leaf expr.Expr) bool {
	g, m, l := n.scev.G, n.scev.M, n.x.EntryOf(leaf)
	entering := g.Entering(l)
	if l == n.loop && (entering == 0 || n.f.Terminator(entering) == n.scope.At) {
		return true
	}
	var where memory.Location
	if witness := n.scev.Witness(leaf); witness != 0 && n.x.Kind(leaf) == expr.Load {
		where = m.Of(witness)
	} else if witness != 0 {
		where = m.Around(n.f.Arg(witness, 0))
	} else if base := n.x.Value(n.x.Base(n.x.Address(leaf))); base != 0 {
		where = m.Around(base)
	} else {
		return false
	}
	if g.InLoop(l, n.f.BlockOf(n.scope.At)) && !m.Written(where, l) {
		return true
	}
	return entering != 0 && n.unchangedSince(where, n.f.Terminator(entering))
}

// unchangedSince reports whether memory holds the same at the namer's point as at an instruction before or after it.
func (n *namer) unchangedSince(where memory.Location, v ir.Value) bool {
	switch g, at := n.scev.G, n.scope.At; {
	case at == n.f.First(n.f.Entry()):
		return n.scev.M.Unchanged(where, 0, v)
	case v == at:
		return true
	case g.DefDominates(v, at):
		return n.scev.M.Unchanged(where, v, at)
	default:
		return g.DefDominates(at, v) && n.scev.M.Unchanged(where, at, v)
	}
}

// A reading is a place that the loop reads, and what that holds on entry. It stands in for a variable.
type reading struct {
	load  ir.Value
	read  scev.Read
	value expr.Expr
}

// readings returns those of the loop that is being entered, such as r->end after r->end = f().
func (n *namer) readings() []reading {
	if n.places != nil || n.loop == 0 || !n.Source.HasNames() {
		return n.places
	}
	n.places = []reading{}
	accesses := n.scev.M.Accesses(n.loop)
	for _, v := range accesses[:min(len(accesses), maxTerms)] {
		r, ok := n.scev.ReadOf(v)
		if !ok || n.scev.Of(v) == expr.None || !n.x.DefinedBefore(r.Address, n.loop) {
			continue
		}
		r.At = n.scope.At
		if found := n.scev.Resolve(r); found != expr.None && n.x.PtrToInt(found) != expr.None {
			n.places = append(n.places, reading{v, r, n.x.PtrToInt(found)})
		}
	}
	return n.places
}

// useReading returns a leaf that stands for what a place holds, or None if the place has no name.
func (n *namer) useReading(r reading) expr.Expr {
	phrase, ok := n.spellRead(r.read.Kind, r.read.Address, r.read.Type)
	if !ok {
		return expr.None
	}
	return n.use(holder{Holder: source.Holder{Phrase: phrase}, leaf: n.x.PtrToInt(n.x.Unknown(r.load)), value: r.value})
}
