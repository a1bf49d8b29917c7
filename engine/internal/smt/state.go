package smt

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A state gives expressions their values: those of the model, but for one loop's phis and iteration.
type state struct {
	*model
	x       *expr.Arena
	loop    flow.Loop
	k       number
	sources []ir.Block // if set, the loop's phis are what they receive from these blocks
	known   map[expr.Expr]value
}

// now is the state in the iteration that the model describes.
func (m *model) now(x *expr.Arena, l flow.Loop) *state {
	return &state{model: m, x: x, loop: l, k: m.iteration[l], known: map[expr.Expr]value{}}
}

// upcoming is the state in the first iteration or the next one, with the condition that the path leads there.
func (m *model) upcoming(x *expr.Arena, l flow.Loop, next bool) (*state, formula) {
	s, header := m.now(x, l), m.g.Header(l)
	if s.k, s.sources = small(0), m.sources(header, next); next {
		s.k = m.successor(m.iteration[l], m.counterBits)
	}
	return s, m.arrives(header, s.sources)
}

// previous is the state one iteration back, for expressions that mention no phi of the loop.
func (s *state) previous() *state {
	earlier := s.now(s.x, s.loop)
	earlier.k = s.within(s.sub(s.k, small(1)), apint.Interval{Hi: s.k.bounds.Hi})
	return earlier
}

func (s *state) valueOf(v ir.Value) value {
	if s.sources != nil && s.f.Op(v) == ir.OpPhi && s.f.BlockOf(v) == s.g.Header(s.loop) {
		return s.incoming(v, s.sources)
	}
	return s.of(v)
}

// eval treats a division by zero as poison.
func (s *state) eval(e expr.Expr) value {
	result, ok := s.known[e]
	if !ok {
		result = s.evalNew(e)
		result.number = s.word(result.number, s.x.Bits(e))
		s.known[e] = result
	}
	return result
}

func (s *state) read(e expr.Expr, signed bool) number {
	return s.wrap(s.eval(e).number, s.x.Bits(e), signed)
}

func (s *state) evalNew(e expr.Expr) value {
	operands := s.x.Args(e)
	switch kind := s.x.Kind(e); kind {
	case expr.Constant:
		n, _ := s.x.Constant(e)
		return value{literal(n), falsehood}
	case expr.Unknown:
		return s.valueOf(s.x.Value(e))
	case expr.Load:
		return s.entryLoad(e)
	case expr.AddRec:
		return s.recurrence(e)
	case expr.Select:
		condition := s.eval(operands[0])
		result := s.pick(s.isSet(condition.number), s.eval(operands[1]), s.eval(operands[2]))
		return value{result.number, s.or(condition.poison, result.poison)}
	default:
	}
	result := s.eval(operands[0])
	if len(operands) == 1 {
		result.number = s.unary(s.x.Kind(e), result.number, s.x.Bits(operands[0]))
	}
	for _, operand := range operands[1:] {
		result = s.combine(e, result, s.eval(operand), s.x.Bits(operand))
	}
	return result
}

func (s *state) unary(kind expr.Kind, n number, bits int) number {
	switch kind {
	case expr.Ctlz:
		return s.leadingZeros(n, bits)
	case expr.Cttz:
		return s.trailingZeros(n, bits)
	case expr.Sqrt:
		return s.squareRoot(n, bits)
	case expr.Ctpop:
		return s.ones(n, bits)
	case expr.ZExt, expr.SExt:
		return s.wrap(n, bits, kind == expr.SExt)
	default:
		return n
	}
}

func (s *state) combine(e expr.Expr, a, b value, bits int) value {
	poison := s.or(a.poison, b.poison)
	switch kind := s.x.Kind(e); kind {
	case expr.Add:
		return value{s.add(a.number, b.number), poison}
	case expr.Mul:
		return value{s.word(s.mul(a.number, b.number), bits), poison}
	case expr.UDiv:
		divisor := s.wrap(b.number, bits, false)
		return value{s.div(s.wrap(a.number, bits, false), divisor), s.or(poison, s.equal(divisor, small(0)))}
	case expr.ICmp:
		return value{s.bit(s.compare(s.x.Pred(e), a.number, b.number, bits)), poison}
	case expr.SeqUMin:
		stops := s.same(a.number, small(0), bits)
		least := s.choose(stops, small(0), s.extreme(a.number, b.number, bits, false, false))
		return value{least, s.or(a.poison, s.and(s.not(stops), b.poison))}
	default:
		return value{s.extreme(a.number, b.number, bits, kind.IsSigned(), kind.IsMax()), poison}
	}
}

func (s *state) iterationOf(rec expr.Expr) number {
	if l := s.x.Loop(rec); l != s.loop {
		return s.iteration[l]
	}
	return s.k
}

// recurrence sums operand i times k choose i. A step that has not been taken need not have a value.
func (s *state) recurrence(rec expr.Expr) value {
	k := s.iterationOf(rec)
	sum := s.eval(s.x.Start(rec))
	falling, factorial := k, apint.New(1)
	for i, operand := range s.x.Args(rec)[1:] {
		ways := k
		if i > 0 {
			falling, factorial = s.mul(falling, s.sub(k, small(i))), factorial.Mul(apint.New(int64(i+1)))
			ways = s.div(s.within(falling, apint.Interval{Hi: falling.bounds.Hi}), literal(factorial))
		}
		step := s.eval(operand)
		term := s.mul(ways, step.number)
		sum = value{s.add(sum.number, term), s.or(sum.poison, s.and(s.less(small(i), k), step.poison))}
	}
	return sum
}

// travelled returns how far an affine recurrence has moved, with its step read as signed or unsigned.
func (s *state) travelled(rec expr.Expr, signedStep bool) number {
	return s.mul(s.iterationOf(rec), s.read(s.x.Step(rec), signedStep))
}
