package apint

// Interval is the integers from Lo to Hi, both included. It is empty when Hi is below Lo.
type Interval struct{ Lo, Hi Int }

// Point returns the interval that holds only x.
func Point(x Int) Interval { return Interval{x, x} }

// Domain returns all the signed or unsigned numbers of a width.
func Domain(width int, signed bool) Interval {
	if signed {
		return Interval{MinSigned(width), MaxSigned(width)}
	}
	return Interval{Hi: MaxUnsigned(width)}
}

// Empty reports whether a holds nothing.
func (a Interval) Empty() bool { return a.Hi.Less(a.Lo) }

// Has reports whether a holds x.
func (a Interval) Has(x Int) bool { return !x.Less(a.Lo) && !a.Hi.Less(x) }

// Within reports whether b holds both ends of a.
func (a Interval) Within(b Interval) bool { return !a.Lo.Less(b.Lo) && !b.Hi.Less(a.Hi) }

// Meet returns the intersection of a and b.
func (a Interval) Meet(b Interval) Interval { return Interval{Max(a.Lo, b.Lo), Min(a.Hi, b.Hi)} }

// Join returns the smallest interval that holds a and b.
func (a Interval) Join(b Interval) Interval { return Interval{Min(a.Lo, b.Lo), Max(a.Hi, b.Hi)} }

// Add returns the exact sums.
func (a Interval) Add(b Interval) Interval { return Interval{a.Lo.Add(b.Lo), a.Hi.Add(b.Hi)} }

// Neg returns the exact negations.
func (a Interval) Neg() Interval { return Interval{a.Hi.Neg(), a.Lo.Neg()} }

// Scale returns the exact products with k.
func (a Interval) Scale(k Int) Interval {
	if k.Is(1) {
		return a
	}
	if k.Sign() < 0 {
		return Interval{a.Hi.Mul(k), a.Lo.Mul(k)}
	}
	return Interval{a.Lo.Mul(k), a.Hi.Mul(k)}
}

// AddScaled returns the exact sums of a's members and k times b's.
func (a Interval) AddScaled(k int64, b Interval) Interval {
	if k < 0 {
		b.Lo, b.Hi = b.Hi, b.Lo
	}
	return Interval{a.Lo.AddMul(k, b.Lo), a.Hi.AddMul(k, b.Hi)}
}

// Mul returns the exact products.
func (a Interval) Mul(b Interval) Interval {
	if a.Lo == a.Hi {
		return b.Scale(a.Lo)
	}
	return a.Scale(b.Lo).Join(a.Scale(b.Hi))
}

// Wrap returns an interval that holds a's members reduced to a width. It is exact when all of them wrap equally often.
func (a Interval) Wrap(width int, signed bool) Interval {
	lo, hi := a.Lo.Wrap(width, signed), a.Hi.Wrap(width, signed)
	if !hi.Sub(lo).Eq(a.Hi.Sub(a.Lo)) {
		return Domain(width, signed)
	}
	return Interval{lo, hi}
}

// Range bounds a fixed-width value, read as unsigned and read as signed. It is never empty: bounds that contradict each
// other describe code that cannot run, where any answer is right, so the earlier bound is kept.
type Range struct{ U, S Interval }

// Full returns the range of all values of a width.
func Full(width int) Range { return Range{Domain(width, false), Domain(width, true)} }

// Exactly returns the range of the constant x.
func Exactly(x Int, width int) Range {
	return Range{Point(x.Unsigned(width)), Point(x.Signed(width))}
}

// Wrapped returns the range of a's members reduced to a width.
func Wrapped(a Interval, width int) Range {
	span, short := a.Hi.Sub(a.Lo).Uint64()
	if width > 64 || a.Lo.big != nil {
		return Range{a.Wrap(width, false), a.Wrap(width, true)}
	}
	// In machine words: an interval is kept if it ends before the type does, and signed is unsigned shifted by half.
	top := uint64(1)<<width - 1
	half := top>>1 + 1
	unsigned, shifted := a.Lo.lo&top, (a.Lo.lo+half)&top
	r := Range{Interval{Hi: Int{lo: top}}, Interval{New(-int64(half)), New(int64(half - 1))}}
	if short && span <= top-unsigned {
		r.U = Interval{Int{lo: unsigned}, Int{lo: unsigned + span}}
	}
	if short && span <= top-shifted {
		r.S = Interval{New(int64(shifted - half)), New(int64(shifted + span - half))}
	}
	return r
}

// HalfOpen returns the range that LLVM writes as [lo, hi), which may wrap.
func HalfOpen(lo, hi Int, width int) Range {
	return Wrapped(Interval{lo, lo.Add(hi.Sub(lo).Plus(-1).Unsigned(width))}, width)
}

// View returns the signed or the unsigned interval.
func (r Range) View(signed bool) Interval {
	if signed {
		return r.S
	}
	return r.U
}

// Constant returns the only value in r, as signed.
func (r Range) Constant() (Int, bool) { return r.S.Lo, r.S.Lo.Eq(r.S.Hi) }

// NonNegative reports whether the signed and unsigned readings agree.
func (r Range) NonNegative() bool { return r.S.Lo.Sign() >= 0 }

// NonZero reports whether r excludes 0.
func (r Range) NonZero() bool { return r.U.Lo.Sign() > 0 }

// Has reports whether r holds the low bits of x.
func (r Range) Has(x Int, width int) bool {
	return r.U.Has(x.Unsigned(width)) && r.S.Has(x.Signed(width))
}

// Join returns a range that holds r and other.
func (r Range) Join(other Range) Range { return Range{r.U.Join(other.U), r.S.Join(other.S)} }

// Meet returns the values in both r and other.
func (r Range) Meet(other Range, width int) Range {
	if r.U.Within(other.U) && r.S.Within(other.S) {
		return r
	}
	u, s := r.U.Meet(other.U), r.S.Meet(other.S)
	// The readings agree below 2^(width-1) and differ by 2^width above, so each half is intersected on its own.
	modulus := Pow2(width)
	low := Interval{Max(u.Lo, s.Lo), Min(u.Hi, s.Hi)}
	high := Interval{Max(u.Lo, s.Lo.Add(modulus)), Min(u.Hi, s.Hi.Add(modulus))}
	switch lowEmpty, highEmpty := low.Empty(), high.Empty(); {
	case lowEmpty && highEmpty:
		return r
	case highEmpty:
		return Range{low, low}
	case lowEmpty:
		return Range{high, Interval{high.Lo.Sub(modulus), high.Hi.Sub(modulus)}}
	}
	return Range{Interval{low.Lo, high.Hi}, Interval{high.Lo.Sub(modulus), low.Hi}}
}

// Clamp returns the values of r whose signed or unsigned reading lies in a.
func (r Range) Clamp(a Interval, width int, signed bool) Range {
	if r.View(signed).Within(a) {
		return r
	}
	if signed {
		return r.Meet(Range{r.U, a}, width)
	}
	return r.Meet(Range{a, r.S}, width)
}

// Without returns r less the value x, if x is at one of its ends.
func (r Range) Without(x Int, width int) Range {
	for _, signed := range [2]bool{false, true} {
		switch a, y := r.View(signed), x.Wrap(width, signed); {
		case a.Lo.Eq(y):
			r = r.Clamp(Interval{y.Plus(1), a.Hi}, width, signed)
		case a.Hi.Eq(y):
			r = r.Clamp(Interval{a.Lo, y.Plus(-1)}, width, signed)
		}
	}
	return r
}
