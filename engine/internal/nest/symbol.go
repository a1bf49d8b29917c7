package nest

import (
	"fmt"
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

	Leaf  expr.Expr // in place of a Value: what memory holds, or an instruction will give, on entering a loop
	Input any       // in place of either: what was given to [Analysis.Input]

	Term     string // how the source writes it, once package terms has restated the formula
	Compound bool   // Term needs parentheses as an operand
}

// Expr returns the expression for a symbol that is a value.
func (s Symbol) Expr(x *expr.Arena) expr.Expr {
	if s.Leaf != expr.None {
		return s.Leaf
	}
	return x.Unknown(s.Value)
}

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

// variable returns the variable for a leaf, or nil. Each has one reading, so that n in a guard and n in a count are the same.
func (n *Analysis) variable(leaf expr.Expr) *poly.Atom {
	v, known := n.variables[leaf]
	if !known {
		v = n.newVariable(leaf)
		n.variables[leaf] = v
	}
	return v
}

func (n *Analysis) newVariable(leaf expr.Expr) *poly.Atom {
	e, v := n.x.PtrToInt(leaf), n.x.Value(leaf)
	if e == expr.None || n.x.Bits(e) > maxLiftedBits {
		return nil
	}
	symbol := Symbol{Value: v, Bits: n.x.Bits(e), Signed: n.seemsSigned(leaf)}
	span := poly.Between(n.scev.Range(e).View(symbol.Signed))
	switch global := n.f.GlobalOf(v); {
	case v == 0:
		symbol.Leaf = leaf
		return n.meter.Named(fmt.Sprintf("!%06d %s", n.x.EntryOf(leaf), n.x.String(leaf)), span, symbol)
	case global != nil:
		return n.meter.Variable(globalRank+uint64(global.Offset), span, symbol)
	case n.g.Position(v) == 0:
		return nil
	}
	return n.meter.Variable(localRank+uint64(n.g.Position(v)), span, symbol)
}

// seemsSigned reports whether the program treats a leaf as a signed number.
func (n *Analysis) seemsSigned(leaf expr.Expr) bool {
	switch v := n.x.Value(leaf); {
	case n.x.Bits(leaf) == 1 || n.x.Kind(leaf) == expr.StrLen:
		return false
	case v != 0:
		return n.readsSigned(v)
	}
	return slices.ContainsFunc(n.scev.Witnesses(leaf), n.readsSigned)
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
	const maxFollowed = 16 // a signed counter has a signed start, and so has all that is merged into it
	for merged, i := []ir.Value{v}, 0; i < len(merged) && f.Type(v).IsInt(); i++ {
		for use := range f.Uses(merged[i]) {
			if op := f.Op(use.User); takesSigned(f, use.User) {
				return true
			} else if (op == ir.OpPhi || op == ir.OpSelect) && len(merged) < maxFollowed && !slices.Contains(merged, use.User) {
				merged = append(merged, use.User)
			}
		}
	}
	return f.Op(v) == ir.OpPhi && slices.ContainsFunc(f.Args(v), func(arg ir.Value) bool { return f.Type(arg).Bits() > 1 && takesSigned(f, arg) })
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

// varies reports whether a leaf can take a new value during one run of scope.
func (n *Analysis) varies(leaf expr.Expr, scope flow.Loop) bool {
	l := n.g.LoopOfValue(n.x.Value(leaf))
	if entered := n.x.EntryOf(leaf); entered != flow.NoLoop {
		l = n.g.Parent(entered)
	}
	return l != flow.NoLoop && n.g.Contains(scope, l)
}

// data returns those of vars that stand for values which vary in scope.
func (n *Analysis) data(vars []*poly.Atom, scope flow.Loop) []*poly.Atom {
	return slices.DeleteFunc(slices.Clone(vars), func(v *poly.Atom) bool {
		s := SymbolOf(v)
		return s.Value == 0 && s.Leaf == expr.None || !n.varies(s.Expr(n.x), scope)
	})
}
