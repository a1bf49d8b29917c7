package proof

import (
	"slices"
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
)

// Flags say in which ways a recurrence never wraps, on any step from one iteration that runs to the next.
type Flags uint8

// The flags.
const (
	NUW         Flags = 1 << iota // adding the unsigned step to the unsigned value fits
	NSW                           // adding the signed step to the signed value fits
	NW                            // it never moves, by its signed step, as far as all the way round
	NoUnderflow                   // subtracting the unsigned negation of the step from the unsigned value fits
)

// Has reports whether all of want are set.
func (f Flags) Has(want Flags) bool { return f&want == want }

// Names returns the flags that LLVM has names for.
func (f Flags) Names() []string {
	var names []string
	for i, name := range [...]string{"nuw", "nsw", "nw"} {
		if f.Has(1 << i) {
			names = append(names, name)
		}
	}
	return names
}

// ExactIn reports whether a recurrence with these flags never wraps when read as signed, or as unsigned.
func (f Flags) ExactIn(signed bool) bool {
	if signed {
		return f.Has(NSW)
	}
	return f&(NUW|NoUnderflow) != 0
}

// NoWrap returns the flags of a recurrence: those published, and those that follow from its loop's count and guards.
func (kb *Base) NoWrap(rec expr.Expr) Flags {
	if n := kb.node(rec); kb.upToDate(rec, n.flagsTime) {
		return n.flags
	}
	flags := kb.deriveFlags(rec)
	n := kb.node(rec)
	n.flags, n.flagsTime = flags, kb.clock
	return flags
}

// PublishedFlags returns the flags of a recurrence that rest on undefined behaviour, and so not on its loop's count.
func (kb *Base) PublishedFlags(rec expr.Expr) Flags { return kb.node(rec).published }

// WithImplied returns what an affine recurrence has if it has the given flags too.
func (kb *Base) WithImplied(rec expr.Expr, flags Flags) Flags {
	if derived := kb.NoWrap(rec); derived.Has(flags) {
		return derived
	}
	return strengthen(flags|kb.NoWrap(rec), kb.motionOf(rec), true)
}

// motion is what bounds a recurrence before any flag is known.
type motion struct {
	start, step apint.Range
	travel      apint.Interval // the exact distance from the start, if the loop is bounded
	bounded     bool
}

func (kb *Base) motionOf(rec expr.Expr) motion {
	l := kb.X.Loop(rec)
	count, entry := &kb.loops[l], kb.Entry(l)
	m := motion{start: kb.RangeAt(kb.X.Start(rec), entry), step: kb.RangeAt(kb.X.Step(rec), entry), bounded: count.Bounded}
	if m.bounded {
		m.travel = m.step.S.Mul(apint.Interval{Hi: count.ConstantMax})
	}
	return m
}

func (kb *Base) deriveFlags(rec expr.Expr) Flags {
	x, bits, m := kb.X, kb.X.Bits(rec), kb.motionOf(rec)
	affine := x.IsAffine(rec, x.Loop(rec))
	signed, unsigned := apint.Domain(bits, true), apint.Domain(bits, false)
	flags := kb.node(rec).published
	if m.bounded {
		if m.start.S.Add(m.travel).Within(signed) {
			flags |= NSW
		}
		if m.start.U.Add(m.travel).Within(unsigned) {
			flags |= UnsignedFlagFor(m.step)
		}
		if affine && m.travel.Within(apint.Interval{Lo: unsigned.Hi.Neg(), Hi: unsigned.Hi}) {
			flags |= NW
		}
	}
	if flags = strengthen(flags, m, affine); flags.ExactIn(true) && flags.ExactIn(false) || !affine {
		return flags
	}
	// A step is taken only from a value that passed the guards on the way to the latch.
	stepping := kb.steppingRange(rec, m)
	if stepping.S.Add(m.step.S).Within(signed) {
		flags |= NSW
	}
	if stepping.U.Add(m.step.U).Within(unsigned) {
		flags |= NUW
	}
	if m.step.S.Hi.Sign() <= 0 && stepping.U.Add(m.step.S).Within(unsigned) {
		flags |= NoUnderflow
	}
	flags = strengthen(flags, m, affine)
	return strengthen(flags|kb.flagsFromSymbolicMax(rec, flags, m), m, affine)
}

// strengthen adds the flags that the others imply.
func strengthen(flags Flags, m motion, affine bool) Flags {
	rising, falling := m.step.NonNegative(), m.step.S.Hi.Sign() <= 0
	if flags.Has(NSW) && rising && m.start.NonNegative() {
		flags |= NUW
	}
	if flags.Has(NoUnderflow) && falling && m.start.NonNegative() {
		flags |= NSW
	}
	// An unsigned step is no shorter than the same step read as signed, so every flag limits the signed distance too.
	if affine && flags != 0 {
		flags |= NW
	}
	return flags
}

// guardsOnBackedge returns the range that the guards give a recurrence whenever its loop goes round.
func (kb *Base) guardsOnBackedge(rec expr.Expr) (r apint.Range) {
	x, l := kb.X, kb.X.Loop(rec)
	at := AtEnd(kb.B.Tail(l))
	if latch := kb.G.Latch(l); latch != 0 {
		at = OnEdge(latch, kb.G.Header(l))
	}
	return kb.applyGuards(apint.Full(x.Bits(rec)), rec, at, func(other expr.Expr) apint.Range {
		switch {
		case x.DefinedBefore(other, l):
			return kb.RangeAt(other, kb.Entry(l))
		case x.Innermost(other) < l:
			return kb.RangeOf(other)
		}
		return apint.Full(x.Bits(other)) // its range could depend on rec's own
	})
}

// steppingRange bounds the values from which an affine recurrence takes a step: each passed the guards, and is either
// the start or the post-increment value of an iteration that passed them.
func (kb *Base) steppingRange(rec expr.Expr, m motion) apint.Range {
	return kb.guardsOnBackedge(rec).Meet(m.start.Join(kb.guardsOnBackedge(kb.X.PostInc(rec))), kb.X.Bits(rec))
}

// flagsFromSymbolicMax handles a count that is relative to the start, as in "from i to n", where ranges say nothing.
func (kb *Base) flagsFromSymbolicMax(rec expr.Expr, known Flags, m motion) (flags Flags) {
	x, l := kb.X, kb.X.Loop(rec)
	most := kb.loops[l].Max
	step, constant := m.step.Constant()
	if !constant || x.Kind(most) == expr.Constant || most == expr.None {
		return 0
	}
	start := x.PtrToInt(x.Start(rec))
	var buffer [6]expr.Expr
	if start == expr.None || !slices.ContainsFunc(kb.keys(buffer[:0], start), func(part expr.Expr) bool { return x.Contains(most, part) }) {
		return 0
	}
	for _, signed := range [2]bool{true, false} {
		if !known.ExactIn(signed) && (!signed || !x.IsPointer(rec)) && kb.staysInDomain(start, step, l, signed) {
			if signed {
				flags |= NSW
			} else {
				flags |= UnsignedFlagFor(m.step)
			}
		}
	}
	return flags
}

func (kb *Base) recurrenceRange(rec expr.Expr) apint.Range {
	x, bits, flags, m := kb.X, kb.X.Bits(rec), kb.NoWrap(rec), kb.motionOf(rec)
	r := apint.Full(bits)
	if m.bounded {
		r = shiftRange(apint.Range{U: m.start.U.Add(m.travel), S: m.start.S.Add(m.travel)}, apint.Int{}, bits)
	}
	clamp := func(signed, rising, falling bool) {
		reach, start := apint.Domain(bits, signed), m.start.View(signed)
		if m.bounded && (signed || UnsignedFlagFor(m.step)&flags != 0) {
			reach = reach.Meet(start.Add(m.travel))
		}
		if rising {
			reach.Lo = start.Lo
		}
		if falling {
			reach.Hi = start.Hi
		}
		r = r.Clamp(reach, bits, signed)
	}
	if flags.Has(NSW) {
		clamp(true, m.step.NonNegative(), m.step.S.Hi.Sign() <= 0)
	}
	if flags.ExactIn(false) {
		clamp(false, flags.Has(NUW), flags.Has(NoUnderflow))
	}
	if x.IsAffine(rec, x.Loop(rec)) {
		r = r.Meet(m.start.Join(kb.steppedRange(rec, r, m)), bits)
	}
	return r
}

// steppedRange bounds an affine recurrence in every iteration but the first, given a range for all of them.
func (kb *Base) steppedRange(rec expr.Expr, all apint.Range, m motion) apint.Range {
	bits := kb.X.Bits(rec)
	from := all.Meet(kb.guardsOnBackedge(rec), bits)
	stepped := shiftRange(apint.Range{U: from.U.Add(m.step.S), S: from.S.Add(m.step.S)}, apint.Int{}, bits)
	return stepped.Meet(all, bits).Meet(kb.guardsOnBackedge(kb.X.PostInc(rec)), bits)
}

// UnsignedFlagFor returns the flag of an unsigned value that moves by a signed step without wrapping.
func UnsignedFlagFor(step apint.Range) Flags {
	switch {
	case step.NonNegative():
		return NUW
	case step.S.Hi.Sign() <= 0:
		return NoUnderflow
	}
	return 0
}

// StepUnder reads a constant step as the flags of its recurrence do.
func StepUnder(step apint.Int, flags Flags, signed bool, bits int) apint.Int {
	switch {
	case !signed && flags.Has(NUW):
		return step.Unsigned(bits)
	case !signed && flags.Has(NoUnderflow):
		return step.Neg().Unsigned(bits).Neg()
	}
	return step
}

// String returns e in LLVM's notation, with the flags of its recurrences.
func (kb *Base) String(e expr.Expr) string {
	return kb.X.Format(e, func(rec expr.Expr) string {
		flags := kb.NoWrap(rec)
		if flags&(NUW|NSW) != 0 {
			flags &^= NW
		}
		if names := flags.Names(); len(names) > 0 {
			return "<" + strings.Join(names, "><") + ">"
		}
		return ""
	})
}
