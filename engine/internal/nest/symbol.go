package nest

import (
	"slices"

	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/poly"
)

// A Symbol is what a variable of a formula stands for: a value, how many backedges
// a loop has taken since it was last entered, or an expression of the source.
type Symbol struct {
	Value  ir.Value
	Bits   int  // of the value
	Signed bool // how the value is read
	Loop   flow.Loop

	Term     string // how the source writes it, once package terms has restated the formula
	Compound bool   // Term needs parentheses as an operand
}

// Expr returns the expression for a symbol that is a value.
func (s Symbol) Expr(x *expr.Arena) expr.Expr { return x.Unknown(s.Value) }

// SymbolOf returns what a variable stands for.
func SymbolOf(v *poly.Atom) Symbol { return v.Ref.(Symbol) }

// Variables are ranked by class, and within a class by position in the program.
const (
	iterationRank = iota << 48
	localRank
	globalRank
)

func (n *Analysis) iteration(l flow.Loop) *poly.Atom {
	return n.meter.Variable(iterationRank+uint64(l), poly.Span{}, Symbol{Loop: l})
}

// variable returns the variable for a parameter, an instruction or a global.
// Each has one reading, so that n in a guard and n in a count are the same.
func (n *Analysis) variable(v ir.Value) (*poly.Atom, bool) {
	rank := localRank + uint64(n.g.Position(v))
	if global := n.f.GlobalOf(v); global != nil {
		rank = globalRank + uint64(global.Offset)
	} else if rank == localRank {
		return nil, false
	}
	e := n.x.PtrToInt(n.x.Unknown(v))
	if e == expr.None || n.x.Bits(e) > maxLiftedBits {
		return nil, false
	}
	symbol := Symbol{Value: v, Bits: n.x.Bits(e), Signed: n.readsSigned(v) && n.x.Bits(e) > 1}
	return n.meter.Variable(rank, poly.Between(n.scev.Range(e).View(symbol.Signed)), symbol), true
}

func (n *Analysis) readsSigned(v ir.Value) bool {
	signed, ok := n.signed[v]
	if !ok {
		signed = ReadsSigned(n.f, v)
		n.signed[v] = signed
	}
	return signed
}

func marked(set []bool, v ir.Value) bool { return int(v) < len(set) && set[v] }

// ReadsSigned reports whether the program treats v as a signed number. That only
// picks the more readable of two equally true formulas.
func ReadsSigned(f *ir.Func, v ir.Value) bool {
	signedUser := func(v ir.Value, throughPhi func(ir.Value) bool) bool {
		for use := range f.Uses(v) {
			if takesSigned(f, use.User) || f.Op(use.User) == ir.OpPhi && throughPhi != nil && throughPhi(use.User) {
				return true
			}
		}
		return false
	}
	// A signed counter has a signed start.
	return f.Type(v).IsInt() && signedUser(v, func(phi ir.Value) bool { return signedUser(phi, nil) })
}

func takesSigned(f *ir.Func, v ir.Value) bool {
	switch f.Op(v) {
	case ir.OpSExt, ir.OpSDiv, ir.OpSRem, ir.OpAShr:
		return true
	case ir.OpICmp:
		return f.Pred(v).IsSigned()
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		return f.Flags(v)&(ir.NSW|ir.NUW) == ir.NSW
	case ir.OpCall:
		return f.Intrinsic(v) == ir.SMax || f.Intrinsic(v) == ir.SMin
	}
	return false
}

// noteCounted marks the values that a count is lifted from.
func (n *Analysis) noteCounted(count expr.Expr) {
	for pending := []expr.Expr{count}; len(pending) > 0; pending = pending[1:] {
		if pending[0] == expr.None {
			continue
		}
		n.x.Any(pending[0], func(e expr.Expr) bool {
			if v := n.x.Value(e); v != 0 && int(v) < len(n.counted) && !n.counted[v] {
				n.counted[v] = true
				if _, ok := n.signedDivisor(v); ok {
					pending = append(pending, n.scev.Of(n.f.Arg(v, 0)))
				}
			}
			return false
		})
	}
}

// varies reports whether v can be computed more than once in one run of scope.
func (n *Analysis) varies(v ir.Value, scope flow.Loop) bool {
	l := n.g.LoopOfValue(v)
	return l != flow.NoLoop && n.g.Contains(scope, l)
}

// data returns those of vars that stand for values which vary in scope.
func (n *Analysis) data(vars []*poly.Atom, scope flow.Loop) []*poly.Atom {
	return slices.DeleteFunc(slices.Clone(vars), func(v *poly.Atom) bool {
		value := SymbolOf(v).Value
		return value == 0 || !n.varies(value, scope)
	})
}
