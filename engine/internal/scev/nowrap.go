package scev

import (
	"slices"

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

// exactIn reports whether a recurrence with these flags never wraps when read as signed, or as unsigned.
func (f Flags) exactIn(signed bool) bool {
	if signed {
		return f.Has(NSW)
	}
	return f&(NUW|NoUnderflow) != 0
}

// noWrap returns the flags of a recurrence: those published, and those that follow from its loop's count and guards.
func (a *Analysis) noWrap(rec expr.Expr) Flags {
	if n := a.node(rec); a.upToDate(rec, n.flagsTime) {
		return n.flags
	}
	flags := a.deriveFlags(rec)
	n := a.node(rec)
	n.flags, n.flagsTime = flags, a.clock
	return flags
}

func (a *Analysis) publishFlags(rec expr.Expr, flags Flags) {
	if n := a.node(rec); !n.published.Has(flags) {
		n.published |= flags
		n.flagsTime, n.rangeTime = 0, 0
		a.version++
	}
}

// motion is what bounds a recurrence before any flag is known.
type motion struct {
	start, step apint.Range
	travel      apint.Interval // the exact distance from the start, if the loop is bounded
	bounded     bool
}

func (a *Analysis) motionOf(rec expr.Expr) motion {
	l := a.X.Loop(rec)
	count, entry := &a.loops[l].strict, a.entry(l)
	m := motion{start: a.rangeAt(a.X.Start(rec), entry), step: a.rangeAt(a.X.Step(rec), entry), bounded: count.Bounded}
	if m.bounded {
		m.travel = m.step.S.Mul(apint.Interval{Hi: count.ConstantMax})
	}
	return m
}

func (a *Analysis) deriveFlags(rec expr.Expr) Flags {
	x, bits, m := a.X, a.X.Bits(rec), a.motionOf(rec)
	affine := x.IsAffine(rec, x.Loop(rec))
	signed, unsigned := apint.Domain(bits, true), apint.Domain(bits, false)
	flags := a.node(rec).published
	if m.bounded {
		if m.start.S.Add(m.travel).Within(signed) {
			flags |= NSW
		}
		if m.start.U.Add(m.travel).Within(unsigned) {
			flags |= unsignedFlagFor(m.step)
		}
		if affine && m.travel.Within(apint.Interval{Lo: unsigned.Hi.Neg(), Hi: unsigned.Hi}) {
			flags |= NW
		}
	}
	if flags = strengthen(flags, m, affine); flags.exactIn(true) && flags.exactIn(false) || !affine {
		return flags
	}
	// A step is taken only from a value that passed the guards on the way to the latch.
	stepping := a.steppingRange(rec, m)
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
	return strengthen(flags|a.flagsFromSymbolicMax(rec, flags, m), m, affine)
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
func (a *Analysis) guardsOnBackedge(rec expr.Expr) (r apint.Range) {
	x, l := a.X, a.X.Loop(rec)
	at := atEnd(a.loops[l].tail)
	if latch := a.G.Latch(l); latch != 0 {
		at = onEdge(latch, a.G.Header(l))
	}
	return a.applyGuards(apint.Full(x.Bits(rec)), rec, at, func(other expr.Expr) apint.Range {
		switch {
		case x.DefinedBefore(other, l):
			return a.rangeAt(other, a.entry(l))
		case x.Innermost(other) < l:
			return a.rangeOf(other)
		}
		return apint.Full(x.Bits(other)) // its range could depend on rec's own
	})
}

// steppingRange bounds the values from which an affine recurrence takes a step: each passed the guards, and is either
// the start or the post-increment value of an iteration that passed them.
func (a *Analysis) steppingRange(rec expr.Expr, m motion) apint.Range {
	return a.guardsOnBackedge(rec).Meet(m.start.Join(a.guardsOnBackedge(a.X.PostInc(rec))), a.X.Bits(rec))
}

// flagsFromSymbolicMax handles a count that is relative to the start, as in "from i to n", where ranges say nothing.
func (a *Analysis) flagsFromSymbolicMax(rec expr.Expr, known Flags, m motion) (flags Flags) {
	x, l := a.X, a.X.Loop(rec)
	most := a.loops[l].strict.Max
	step, constant := m.step.Constant()
	if !constant || x.Kind(most) == expr.Constant || most == expr.None {
		return 0
	}
	start := x.PtrToInt(x.Start(rec))
	var buffer [6]expr.Expr
	if start == expr.None || !slices.ContainsFunc(a.keys(buffer[:0], start), func(part expr.Expr) bool { return x.Contains(most, part) }) {
		return 0
	}
	for _, signed := range [2]bool{true, false} {
		if !known.exactIn(signed) && (!signed || !x.IsPointer(rec)) && a.staysInDomain(start, step, l, signed) {
			if signed {
				flags |= NSW
			} else {
				flags |= unsignedFlagFor(m.step)
			}
		}
	}
	return flags
}

func (a *Analysis) recurrenceRange(rec expr.Expr) apint.Range {
	x, bits, flags, m := a.X, a.X.Bits(rec), a.noWrap(rec), a.motionOf(rec)
	r := apint.Full(bits)
	if m.bounded {
		r = shiftRange(apint.Range{U: m.start.U.Add(m.travel), S: m.start.S.Add(m.travel)}, apint.Int{}, bits)
	}
	clamp := func(signed, rising, falling bool) {
		reach, start := apint.Domain(bits, signed), m.start.View(signed)
		if m.bounded && (signed || unsignedFlagFor(m.step)&flags != 0) {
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
	if flags.exactIn(false) {
		clamp(false, flags.Has(NUW), flags.Has(NoUnderflow))
	}
	if x.IsAffine(rec, x.Loop(rec)) {
		r = r.Meet(m.start.Join(a.steppedRange(rec, r, m)), bits)
	}
	return r
}

// steppedRange bounds an affine recurrence in every iteration but the first, given a range for all of them.
func (a *Analysis) steppedRange(rec expr.Expr, all apint.Range, m motion) apint.Range {
	bits := a.X.Bits(rec)
	from := all.Meet(a.guardsOnBackedge(rec), bits)
	stepped := shiftRange(apint.Range{U: from.U.Add(m.step.S), S: from.S.Add(m.step.S)}, apint.Int{}, bits)
	return stepped.Meet(all, bits).Meet(a.guardsOnBackedge(a.X.PostInc(rec)), bits)
}
