package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
)

const remainders argument = "a remainder of a remainder is less than half of the first divisor"

// boundEuclid handles Euclid's algorithm, on signed or unsigned numbers:
//
//	while (b != 0) { r = a % b; a = b; b = r; }
//
// Call the values of b in turn b0, b1, ... Each from b2 on is the remainder of the one before last by the last, which is
// smaller, so it is less than half of the former in magnitude. So b is zero within 2*bits(|b0|) iterations, and a loop
// that goes on would divide by it. A remainder cannot wrap.
func (cn *counter) boundEuclid(t test) limit {
	f := cn.F
	for _, v := range t.values {
		b := cn.HeaderPhi(v)
		if op := f.Op(v); op == ir.OpURem || op == ir.OpSRem {
			b = cn.HeaderPhi(f.Arg(v, 1))
		}
		if b == nil || cn.G.LoopOfValue(b.Value) != t.loop || b.First == expr.None || cn.X.Bits(b.First) < 3 {
			continue
		}
		op := f.Op(b.Next)
		if op != ir.OpURem && op != ir.OpSRem || f.Arg(b.Next, 1) != b.Value {
			continue
		}
		if a := cn.HeaderPhi(f.Arg(b.Next, 0)); a == nil || cn.G.LoopOfValue(a.Value) != t.loop || a.Next != b.Value {
			continue
		}
		at, size := cn.Entry(t.loop), b.First
		if op == ir.OpSRem {
			size = cn.Magnitude(size, at)
		}
		return limit{bound: cn.X.Scale(cn.digits(size, apint.New(2), at), apint.New(2)), boundRule: remainders}
	}
	return limit{}
}
