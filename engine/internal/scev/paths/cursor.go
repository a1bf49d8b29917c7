package paths

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/memory"
	"scevscript/engine/internal/scev/evolution"
)

// Limits on following a cursor.
const (
	cursorFuel  = 4000 // edges and operands
	charsetFuel = 40   // what trying every character counts as
	maxStep     = 16   // bytes
)

// A Text says how a loop reads the character at a cursor: through the cursor itself, or at so many bytes after a Base.
type Text struct {
	Cursor    ir.Type
	Base      ir.Value // it does not change in the loop
	Extension ir.Op    // of a narrow subscript: zext or sext
	wide      ir.Type  // what an instruction extends it to, if one does
}

// TextOf returns how a load reads the character at a phi of l or of a loop inside, if it does and l cannot change it.
func TextOf(ev *evolution.Evolution, load ir.Value, l flow.Loop) (t Text, ok bool) {
	f := ev.F
	if f.Op(load) != ir.OpLoad || f.Type(load) != ir.I8 || !memory.IsPlain(f, load) {
		return t, false
	}
	cursor := f.Arg(load, 0)
	if base, index := byteSubscript(f, cursor); f.IsConst(index) {
		cursor = base
	} else if index != 0 {
		if ev.Width(index) > ev.Width(base) {
			return t, false
		}
		t.Base, cursor = base, index
		if op := f.Op(index); (op == ir.OpSExt || op == ir.OpZExt) && ev.Width(index) == ev.Width(base) {
			t.Extension, t.wide, cursor = op, f.Type(index), f.Arg(index, 0)
		} else if ev.Width(index) < ev.Width(base) {
			t.Extension = ir.OpSExt
		}
	}
	t.Cursor = f.Type(cursor)
	return t, f.Op(cursor) == ir.OpPhi && ev.G.InLoop(l, ev.G.BlockOf(cursor)) && (t.Base == 0 || ev.M.Invariant(t.Base, l)) && ev.M.Repeats(load, l)
}

// keepsPlace reports whether a step of the cursor moves its address as far, or else gives poison.
func (t Text) keepsPlace(f *ir.Func, step ir.Value) bool {
	return t.Extension == 0 || f.Flags(step).Has(evolution.ExactFlag(t.Extension == ir.OpSExt))
}

// A Scan says how a header phi, the cursor, moves through a text. It only ever has constants from 0 to maxStep added to it,
// by the loop and by those inside, and every iteration that goes round adds one that is not 0.
type Scan struct {
	Within bool        // up to each backedge, of any of these loops, it has passed only characters that were read and are not 0
	Load   ir.Value    // one that reads at the cursor, or none
	Idle   []flow.Loop // those that may take a backedge without a step since the last backedge of any
}

// A stretch is the paths from a backedge, or from entering the loop, to the next backedge of the loop or of one inside. They
// have no cycle, so each value is computed at most once.
type stretch struct {
	header  ir.Block
	cursor  ir.Value // the phi that holds it
	moved   bool     // in this iteration of the outermost loop
	nonZero bool     // the character there is known not to be 0
}

type binding struct {
	phi ir.Value
	to  term
}

// A scanner follows every path of each stretch that can be reached.
type scanner struct {
	*Run
	Scan
	text      Text
	base      term
	phi       ir.Value
	fuel      int
	stretches []stretch
	at        stretch

	nodes     []node
	character []term // the one that each term is a function of, or 0 for a constant
	terms     map[node]term
	repeating map[ir.Value]bool
	allowed   map[finding]charset

	bound    []binding
	findings []finding
}

// Follow finds how a header phi moves through a text, or fails if some iteration may go round without moving it on:
//
//	while (*s) { while (*s == ' ') s++; while (*s && *s != ' ') s++; }
//
// Reads of one address give one character, if the loop writes none of them. A path is ruled out if no character passes all
// its tests, or if it needs one condition to be both true and false. A branch on poison is undefined, so what is tested
// equals its term.
func (r *Run) Follow(phi ir.Value, text Text) (Scan, bool) {
	s := scanner{
		Run: r, Scan: Scan{Within: true}, text: text, phi: phi, fuel: cursorFuel, stretches: []stretch{{header: r.ev.G.Header(r.loop), cursor: phi}},
		nodes: []node{{}}, character: []term{0}, terms: map[node]term{}, repeating: map[ir.Value]bool{}, allowed: map[finding]charset{},
	}
	if text.Base != 0 {
		s.base = s.termOf(text.Base, maxTermDepth)
	}
	for i := 0; i < len(s.stretches); i++ {
		s.at = s.stretches[i]
		s.bound, s.findings = append(s.bound[:0], binding{s.at.cursor, s.after(0)}), s.findings[:0]
		if set := anyCharacter(); s.at.nonZero {
			set[0]--
			s.confine(s.characterAfter(0), set)
		}
		if !s.leave(s.at.header) {
			return Scan{}, false
		}
	}
	return s.Scan, true
}

func (s *scanner) after(bytes int64) term {
	return s.intern(node{kind: ahead, typ: s.text.Cursor, number: bytes})
}

func (s *scanner) addressAfter(bytes int64) term {
	at := s.after(bytes)
	if s.text.wide != 0 {
		at = s.intern(node{kind: operation, op: s.text.Extension, typ: s.text.wide, args: [3]term{at}})
	}
	if s.text.Base != 0 {
		at = s.intern(node{kind: element, typ: s.ev.F.Type(s.text.Base), args: [3]term{s.base, at}})
	}
	return at
}

func (s *scanner) isAtCursor(address term) bool { return address == s.addressAfter(0) }

func (s *scanner) characterAfter(bytes int64) term {
	return s.intern(node{kind: operation, op: ir.OpLoad, typ: ir.I8, args: [3]term{s.addressAfter(bytes)}})
}

// leave follows the paths from the end of a block, and reports whether all of them are in order.
func (s *scanner) leave(from ir.Block) bool {
	f, g := s.ev.F, s.ev.G
	bound, findings := len(s.bound), len(s.findings)
	for i, to := range g.Succs(from) {
		s.bound, s.findings = s.bound[:bound], s.findings[:findings]
		if !g.InLoop(s.loop, to) || slices.Contains(g.Succs(from)[:i], to) || !s.takes(from, to) {
			continue
		}
		var inputs []binding
		for phi := range f.Phis(to) {
			inputs = append(inputs, binding{phi, s.termOf(f.Incoming(phi, from), maxTermDepth)})
		}
		if s.fuel--; s.fuel < 0 {
			return false
		}
		if g.IsHeader(to) && g.InLoop(g.LoopOf(to), from) {
			if !s.goRound(g.LoopOf(to), inputs) {
				return false
			}
		} else if s.bound = append(s.bound, inputs...); !s.leave(to) {
			return false
		}
	}
	return true
}

// goRound ends a stretch at a backedge. An inner loop that does not carry the cursor leaves it where it was.
func (s *scanner) goRound(l flow.Loop, inputs []binding) bool {
	next, step := stretch{header: s.ev.G.Header(l), cursor: s.at.cursor}, int64(-1)
	for _, input := range inputs {
		if n := s.nodes[input.to]; n.kind == ahead && n.number > step && (l != s.loop || input.phi == s.phi) {
			next.cursor, step = input.phi, n.number
		}
	}
	for i := range step {
		s.Within = s.Within && !s.valuesOf(s.characterAfter(i)).hasZero()
	}
	if step <= 0 && !slices.Contains(s.Idle, l) {
		s.Idle = append(s.Idle, l)
	}
	next.moved, next.nonZero = s.at.moved || step > 0, !s.valuesOf(s.characterAfter(max(step, 0))).hasZero()
	if l == s.loop {
		return step >= 0 && next.moved
	}
	if !slices.Contains(s.stretches, next) {
		s.stretches = append(s.stretches, next)
	}
	return true
}
