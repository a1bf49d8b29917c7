package ir

import (
	"slices"

	"scevscript/engine/internal/apint"
)

// Predicate is the test of an icmp or fcmp. The zero Predicate is none.
type Predicate uint8

// A predicate is the set of outcomes for which it holds, and the order that it compares in.
const (
	ifEqual     Predicate = 1
	ifGreater   Predicate = 2
	ifLess      Predicate = 4
	ifUnordered Predicate = 8

	unsignedOrder Predicate = 16
	signedOrder   Predicate = 32
	floatOrder    Predicate = 64

	outcomes = ifEqual | ifGreater | ifLess
)

// The integer predicates.
const (
	EQ  = ifEqual
	NE  = ifGreater | ifLess
	UGT = unsignedOrder | ifGreater
	UGE = UGT | ifEqual
	ULT = unsignedOrder | ifLess
	ULE = ULT | ifEqual
	SGT = signedOrder | ifGreater
	SGE = SGT | ifEqual
	SLT = signedOrder | ifLess
	SLE = SLT | ifEqual
)

// The floating-point predicates.
const (
	FFalse = floatOrder + iota
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue
)

var predicateNames = [...]string{
	EQ: "eq", NE: "ne", UGT: "ugt", UGE: "uge", ULT: "ult", ULE: "ule",
	SGT: "sgt", SGE: "sge", SLT: "slt", SLE: "sle",
	FFalse: "false", FOEQ: "oeq", FOGT: "ogt", FOGE: "oge", FOLT: "olt", FOLE: "ole", FONE: "one", FORD: "ord",
	FUNO: "uno", FUEQ: "ueq", FUGT: "ugt", FUGE: "uge", FULT: "ult", FULE: "ule", FUNE: "une", FTrue: "true",
}

// IntPredicates returns the ten predicates of icmp.
func IntPredicates() [10]Predicate {
	return [...]Predicate{EQ, NE, UGT, UGE, ULT, ULE, SGT, SGE, SLT, SLE}
}

// ParsePredicate returns the icmp predicate with the given name.
func ParsePredicate(name string) (Predicate, bool) {
	for _, p := range IntPredicates() {
		if predicateNames[p] == name {
			return p, true
		}
	}
	return 0, false
}

// ParseFloatPredicate returns the fcmp predicate with the given name.
func ParseFloatPredicate(name string) (Predicate, bool) {
	if i := slices.Index(predicateNames[FFalse:], name); i >= 0 {
		return FFalse + Predicate(i), true
	}
	return 0, false
}

// String returns the predicate's name in IR text.
func (p Predicate) String() string { return predicateNames[p] }

// Inverse returns the predicate that holds exactly when p does not.
func (p Predicate) Inverse() Predicate {
	if p.IsFloat() {
		return p ^ (outcomes | ifUnordered)
	}
	return p ^ outcomes
}

// Swapped returns the predicate that says the same of exchanged operands.
func (p Predicate) Swapped() Predicate {
	if p.IsLess() || p.IsGreater() {
		return p ^ (ifLess | ifGreater)
	}
	return p
}

// IsFloat reports whether p belongs to fcmp.
func (p Predicate) IsFloat() bool { return p&floatOrder != 0 }

// IsSigned reports whether p is one of slt, sle, sgt and sge.
func (p Predicate) IsSigned() bool { return p&signedOrder != 0 }

// IsUnsigned reports whether p is one of ult, ule, ugt and uge.
func (p Predicate) IsUnsigned() bool { return p&unsignedOrder != 0 }

// IsEquality reports whether p is eq or ne.
func (p Predicate) IsEquality() bool { return p == EQ || p == NE }

// IsLess reports whether p is some form of < or <=.
func (p Predicate) IsLess() bool { return p&(ifLess|ifGreater) == ifLess }

// IsGreater reports whether p is some form of > or >=.
func (p Predicate) IsGreater() bool { return p&(ifLess|ifGreater) == ifGreater }

// IsStrict reports whether p is some form of < or >.
func (p Predicate) IsStrict() bool { return p&outcomes == ifLess || p&outcomes == ifGreater }

// HoldsIfEqual reports whether p is true of equal operands.
func (p Predicate) HoldsIfEqual() bool { return p&ifEqual != 0 }

// Strict turns <= and >= into < and >.
func (p Predicate) Strict() Predicate {
	if p.IsLess() || p.IsGreater() {
		return p &^ ifEqual
	}
	return p
}

// OrEqual turns < and > into <= and >=.
func (p Predicate) OrEqual() Predicate {
	if p.IsStrict() {
		return p | ifEqual
	}
	return p
}

// Signed returns the signed form of an unsigned predicate, and any other itself.
func (p Predicate) Signed() Predicate {
	if p.IsUnsigned() {
		return p&outcomes | signedOrder
	}
	return p
}

// Unsigned returns the unsigned form of a signed predicate, and any other itself.
func (p Predicate) Unsigned() Predicate {
	if p.IsSigned() {
		return p&outcomes | unsignedOrder
	}
	return p
}

// Implies reports whether the integer test "a p b" entails "a q b".
func (p Predicate) Implies(q Predicate) bool {
	sameOrder := p.IsEquality() || q.IsEquality() || p.IsSigned() == q.IsSigned()
	return sameOrder && p&outcomes&^q == 0
}

// Holds evaluates an integer predicate on a and b, taken as patterns of the given width.
func (p Predicate) Holds(a, b apint.Int, bits int) bool {
	if p.IsUnsigned() {
		return p.HoldsFor(a.Unsigned(bits).Cmp(b.Unsigned(bits)))
	}
	return p.HoldsFor(a.Signed(bits).Cmp(b.Signed(bits)))
}

// HoldsFor evaluates p on the sign of a three-way comparison made in p's own order.
func (p Predicate) HoldsFor(order int) bool {
	switch {
	case order < 0:
		return p&ifLess != 0
	case order > 0:
		return p&ifGreater != 0
	}
	return p&ifEqual != 0
}

// HoldsFloat evaluates a floating-point predicate.
func (p Predicate) HoldsFloat(a, b float64) bool {
	switch {
	case a < b:
		return p&ifLess != 0
	case a > b:
		return p&ifGreater != 0
	case a == b:
		return p&ifEqual != 0
	}
	return p&ifUnordered != 0
}
