package count

import (
	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

const simulation argument = "the loop depends only on constants, and was run"

// orSimulated replaces a limit by one found from running the loop, if cond stops having the wanted value soon enough.
// It applies to any condition, also one that is no single test, so it has no row in the table.
func (cn *counter) orSimulated(fallback limit, cond expr.Expr, want bool, b ir.Block, l flow.Loop) limit {
	if !cn.B.EveryIteration(b, l) {
		return fallback
	}
	k, found := cn.FirstFailure(cond, want, l)
	if !found {
		return fallback
	}
	bits := 32
	if cn.X.Kind(cond) == expr.ICmp {
		bits = cn.X.Bits(cn.X.Arg(cond, 0))
	}
	return limit{count: cn.X.Int(int64(k), max(bits, apint.New(int64(k)).BitLen())), rule: simulation}
}
