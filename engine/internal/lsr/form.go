package lsr

import "slices"

// A form is a loop-invariant value written as a linear combination of atoms plus a constant. It has no width of its
// own: it is read modulo 2^bits for the bits of whatever holds it, and its numbers are kept sign-extended from there.
// Atoms that are wider are truncated, and pointers stand for their addresses. Equal forms are equal in Go.
type form struct {
	sum      sumID
	constant int64
}

// sumID names an interned list of terms. Zero is the empty sum.
type sumID int32

// tooComplex is the sum of more terms than maxTerms. All arithmetic on it gives it back.
const tooComplex sumID = 1

type term struct {
	atom   atomID
	factor int64
}

func constant(n int64) form { return form{constant: n} }

func (f form) isConstant() bool { return f.sum == 0 }
func (f form) isZero() bool     { return f == form{} }
func (f form) valid() bool      { return f.sum != tooComplex }

// variable returns the form without its constant.
func (f form) variable() form { return form{sum: f.sum} }

func (f form) plus(n int64, bits int) form { return form{f.sum, wrap(f.constant+n, bits)} }

// wrap reduces n to a signed number of the given width.
func wrap(n int64, bits int) int64 { return n << (64 - bits) >> (64 - bits) }

// sums interns the term lists of one loop. Each is sorted by atom and has no factor of zero.
type sums struct {
	entries []sumEntry
	pool    []term
	buckets [128]sumID
}

type sumEntry struct {
	start, end int32 // in pool
	next       sumID // in the same bucket
}

func (s *sums) reset() {
	s.entries, s.pool = append(s.entries[:0], sumEntry{}, sumEntry{}), s.pool[:0]
	clear(s.buckets[:])
}

func (s *sums) terms(f form) []term {
	e := &s.entries[f.sum]
	return s.pool[e.start:e.end]
}

// intern names the terms at the end of the pool, from start on.
func (s *sums) intern(start int) sumID {
	terms := s.pool[start:]
	if len(terms) == 0 {
		return 0
	}
	if len(terms) > maxTerms {
		s.pool = s.pool[:start]
		return tooComplex
	}
	var hash uint64
	for _, t := range terms {
		hash = (hash + uint64(t.atom)<<32 + uint64(t.factor)) * 0x9e3779b97f4a7c15
	}
	bucket := &s.buckets[hash>>57]
	for id := *bucket; id != 0; id = s.entries[id].next {
		if slices.Equal(terms, s.terms(form{sum: id})) {
			s.pool = s.pool[:start]
			return id
		}
	}
	s.entries = append(s.entries, sumEntry{int32(start), int32(len(s.pool)), *bucket})
	*bucket = sumID(len(s.entries) - 1)
	return *bucket
}

func (s *sums) single(a atomID) form {
	s.pool = append(s.pool, term{a, 1})
	return form{sum: s.intern(len(s.pool) - 1)}
}

// combine returns a + k*b.
func (s *sums) combine(a form, k int64, b form, bits int) form {
	total := wrap(a.constant+k*b.constant, bits)
	switch {
	case !a.valid() || !b.valid():
		return form{sum: tooComplex}
	case b.isConstant() && (a.isConstant() || bits == 64):
		return form{a.sum, total}
	}
	left, right, start := s.terms(a), s.terms(b), len(s.pool)
	for len(left)+len(right) > 0 {
		var t term
		switch {
		case len(right) == 0 || len(left) > 0 && left[0].atom < right[0].atom:
			t, left = left[0], left[1:]
		case len(left) == 0 || right[0].atom < left[0].atom:
			t, right = term{right[0].atom, k * right[0].factor}, right[1:]
		default:
			t, left, right = term{left[0].atom, left[0].factor + k*right[0].factor}, left[1:], right[1:]
		}
		if t.factor = wrap(t.factor, bits); t.factor != 0 {
			s.pool = append(s.pool, t)
		}
	}
	return form{s.intern(start), total}
}

func (s *sums) scale(k int64, f form, bits int) form { return s.combine(form{}, k, f, bits) }

// ratio returns the k other than zero for which a = k*b, or zero if there is none.
func (s *sums) ratio(a, b form, bits int) int64 {
	x, y := a.constant, b.constant
	switch {
	case a.isConstant() != b.isConstant() || !a.valid() || !b.valid():
		return 0
	case a == b:
		return 1
	case !a.isConstant():
		x, y = s.terms(a)[0].factor, s.terms(b)[0].factor
	}
	if y == 0 || x%y != 0 || !a.isConstant() && s.scale(x/y, b, bits) != a {
		return 0
	}
	return x / y
}

func (s *sums) mentions(f form, a atomID) bool {
	return slices.ContainsFunc(s.terms(f), func(t term) bool { return t.atom == a })
}
