package engine

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/nest"
	"scevscript/engine/internal/poly"
)

func (s *snapshot) nests() *nest.Analysis {
	if s.nest == nil {
		s.nest = nest.Analyze(s.Analysis)
	}
	return s.nest
}

// A Total says how often a block runs. It holds for a call without undefined behaviour that goes on
// until it reaches a block with no successors, as one that returns does.
type Total struct {
	Count *Formula // nil if not even a bound is known
	Exact bool     // otherwise Count is an upper bound
	Why   string   // a stable code, unless it is exact
}

func unknownBecause(why string) string { return "unknown (" + why + ")" }

// String returns the count, after "at most" if it is a bound.
func (t Total) String() string {
	switch {
	case t.Count == nil:
		return unknownBecause(t.Why)
	case t.Exact:
		return t.Count.String()
	}
	return "at most " + t.Count.String()
}

// Total returns how often b runs in one iteration of the loop per, or for the zero Loop, in all.
func (b Block) Total(per Loop) (Total, error) {
	if err := b.Err(); err != nil {
		return Total{}, err
	}
	return askValue(b.Terminator(), func(s *snapshot) (Total, error) {
		scope, err := s.scope(per)
		if err != nil {
			return Total{}, err
		} else if !s.G.Contains(scope, s.G.LoopOf(b.id)) {
			return Total{}, fmt.Errorf("%s is not in the loop %s", b, per)
		}
		total := s.nests().Total(b.id, scope)
		if !total.Known {
			return Total{Why: string(total.Why)}, nil
		}
		return Total{s.formulaAt(total.Sum, s.childAround(b.id, scope)), total.Why == "", string(total.Why)}, nil
	})
}

// Growth bounds the number of f's own instructions that one call runs, as in "O(n^2)". A call to
// another function counts as one. It is "" if some loop has no bound.
func (f Function) Growth() (_ string, err error) {
	defer guard(&err)
	s, err := f.fn.analysis()
	if err != nil {
		return "", err
	}
	if work, known := s.nests().Work(); known {
		return s.formulaAt(work, flow.NoLoop).Growth(), nil
	}
	return "", nil
}

// scope is loopOf, with the zero Loop for the whole function. It checks that the accesses lie there.
func (s *snapshot) scope(l Loop, accesses ...Value) (scope flow.Loop, err error) {
	if !l.IsZero() {
		if scope, err = s.loopOf(l); err != nil {
			return scope, err
		}
	}
	for _, v := range accesses {
		switch _, err := s.fn.own(v); {
		case err != nil:
			return scope, err
		case v.Address().IsZero():
			return scope, fmt.Errorf("%s is not a load, a store or an atomic operation", v)
		case !s.G.Contains(scope, s.G.LoopOfValue(v.id)):
			return scope, fmt.Errorf("%s is not in the loop %s", v, l)
		}
	}
	return scope, nil
}

// A Footprint bounds the bytes that an access touches: they lie from Base + Start up to, but not
// including, Base + End. It says nothing of a run in which the access does not execute.
type Footprint struct {
	Base       Value
	Start, End *Formula // nil if unknown
	Exact      bool     // the first byte and the last are both touched, if the loop is left by an exit
	Why        string   // a stable code, if it is unknown

	access Value // for Ends
	within Loop
}

// String returns text such as "%a + [0, 4*n)", after "within" unless it is exact.
func (p Footprint) String() string {
	if p.Start == nil {
		return unknownBecause(p.Why)
	}
	text := fmt.Sprintf("%s + [%s, %s)", p.Base, p.Start, p.End)
	if !p.Exact {
		return "within " + text
	}
	return text
}

// Footprint returns the bytes that the access v touches between entering l and leaving it, or for
// the zero Loop, in one call of the function.
func (v Value) Footprint(l Loop) (Footprint, error) {
	return askValue(v, func(s *snapshot) (Footprint, error) {
		scope, err := s.scope(l, v)
		if err != nil {
			return Footprint{}, err
		}
		p, why := s.nests().Footprint(v.id, scope)
		if why != "" {
			return Footprint{Why: string(why), access: v, within: l}, nil
		}
		start, end := s.formulaAt(poly.Sum{{Value: p.Start}}, scope), s.formulaAt(poly.Sum{{Value: p.End}}, scope)
		return Footprint{v.fn.value(p.Base), start, end, p.Exact, "", v, l}, nil
	})
}

// ObjectSize returns the size in bytes of the global variable or the stack slot whose address is v, or nil.
func (v Value) ObjectSize() *big.Int {
	if v.live() {
		if size, ok := v.fn.ir.ObjectSize(v.id); ok {
			return size.Big()
		}
	}
	return nil
}

// A Shape reads an access as an element of an array, whose sizes may be known only at run time.
// The address is Base + Element*((Subscripts[0]*Extents[0] + Subscripts[1])*Extents[1] + ...).
type Shape struct {
	Base       Value
	Offset     *Formula // in bytes from Base
	Element    int      // in bytes
	Subscripts []*Formula
	Extents    []*Formula // of every dimension but the first
	InRange    bool       // every subscript but the first is shown to stay within its extent
	// Strides has, for each loop around the access and outermost first, the bytes by which the address
	// moves when that loop's iteration number alone grows by one. It is nil where there is no formula.
	Strides []*Formula
	// WrapBits is 0 unless an index may wrap. All of the above then holds only modulo 2^WrapBits.
	WrapBits int
}

// String returns text such as "%a[k1][k2 + 1]".
func (s *Shape) String() string {
	if s == nil {
		return none
	}
	return s.Base.String() + "[" + strings.Join(mapped(s.Subscripts, (*Formula).String), "][") + "]"
}

// Shape returns the subscripts and strides of the access v. It is nil if v cannot be reached, has
// no fixed size, or lies in irreducible control flow or in too deep a nest.
func (v Value) Shape() (*Shape, error) {
	return askValue(v, func(s *snapshot) (*Shape, error) {
		if _, err := s.scope(Loop{}, v); err != nil {
			return nil, err
		}
		found, why := s.nests().Shape(v.id)
		if why != "" {
			return nil, nil
		}
		element, _ := found.Element.Int64() // it divides the size of a type
		shape := &Shape{
			Base: v.fn.value(found.Base), Offset: s.formula(found.Offset), Element: int(element), InRange: found.InRange,
			Subscripts: mapped(found.Subscripts, s.formula), Extents: mapped(found.Extents, s.formula),
			Strides: mapped(found.Strides, s.optionalFormula),
		}
		if found.Bits < v.Address().Type().Bits() {
			shape.WrapBits = found.Bits
		}
		return shape, nil
	})
}

// A Dependence says when two accesses touch a common byte.
type Dependence struct {
	Never bool   // they never do
	Loops []Loop // those that hold both, outermost first
	// Whenever they do, the second's iteration number in each of Loops is the first's plus this
	// distance. It is nil where it is not known to be fixed.
	Distances []*Formula
	Why       string // a stable code, if nothing is known

	directions func() []string
}

// Directions returns every way in which the two can be ordered when they touch a common byte. Each has a character for
// each of Loops: '<' if the first's iteration is the earlier, '=' or '>'; or beyond four loops '*', for any of those.
func (d Dependence) Directions() (_ []string, err error) {
	defer guard(&err)
	if d.directions == nil {
		return nil, errZero("dependence")
	}
	return d.directions(), nil
}

// String returns "never", "unknown (why)", or text such as "distance (1, *)".
func (d Dependence) String() string {
	switch {
	case d.Never:
		return "never"
	case !slices.ContainsFunc(d.Distances, func(f *Formula) bool { return f != nil }):
		return unknownBecause(d.Why)
	}
	return "distance (" + strings.Join(mapped(d.Distances, func(f *Formula) string {
		if f == nil {
			return "*"
		}
		return f.String()
	}), ", ") + ")"
}

// Dependence relates the accesses v and other, between entering a loop and leaving it, or for the
// zero Loop, in one call of the function. They may be the same access.
func (v Value) Dependence(other Value, within Loop) (Dependence, error) {
	return askValue(v, func(s *snapshot) (Dependence, error) {
		scope, err := s.scope(within, v, other)
		if err != nil {
			return Dependence{}, err
		}
		d := s.nests().Dependence(v.id, other.id, scope)
		loops := mapped(d.Loops, func(l flow.Loop) Loop { return v.fn.loop(s.G, l) })
		directions := func() []string { return s.nests().Directions(v.id, other.id, scope) }
		return Dependence{d.Never, loops, mapped(d.Distances, s.optionalFormula), string(d.Why), directions}, nil
	})
}

// A Conflict is a reason to keep two executions in order: they may touch a common byte, which one of them writes, or
// one of them has an effect that must keep its place.
type Conflict struct {
	Source, Sink Value  // the earlier and the later
	Direction    string // as in [Dependence.Directions]; the first character that is not '=' is never '>'
}

// String returns text such as "<> from %store to %load".
func (c Conflict) String() string {
	return fmt.Sprintf("%s from %s to %s", c.Direction, c.Source, c.Sink)
}

// Conflicts returns one conflict for each direction that is possible among the instructions of l and of its inner loops,
// between entering l and leaving it. The directions begin with l. Values that phis carry round are not included.
func (l Loop) Conflicts() ([]Conflict, error) {
	if err := l.Err(); err != nil {
		return nil, err
	}
	return askValue(l.Header().Terminator(), func(s *snapshot) ([]Conflict, error) {
		scope, err := s.scope(l)
		if err != nil {
			return nil, err
		}
		return mapped(s.nests().Conflicts(scope), func(c nest.Conflict) Conflict {
			return Conflict{l.fn.value(c.Source), l.fn.value(c.Sink), c.Direction}
		}), nil
	})
}
