package count

import (
	"scevscript/engine/internal/expr"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev/evolution"
	"scevscript/engine/internal/scev/proof"
)

// Reason is a stable code for why there is no exact count.
type Reason string

const (
	endless          Reason = "no-exit"
	neverTaken       Reason = "never-taken"
	conditionalExit  Reason = "conditional-exit"
	exception        Reason = "exception"
	manyCases        Reason = "switch"
	otherTerminator  Reason = "indirect-exit"
	eitherTest       Reason = "either-test"
	invariantTest    Reason = "invariant-test"
	loadedValue      Reason = "loaded-value"
	callResult       Reason = "call-result"
	floatingPoint    Reason = "floating-point"
	innerLoop        Reason = "inner-loop"
	irregularCounter Reason = "irregular-counter"
	severalStarts    Reason = "several-starts"
	irreducible      Reason = "irreducible"
	nonLinear        Reason = "non-linear"
	noAddress        Reason = "non-integral-pointer"
	mayWrap          Reason = "may-wrap"
	mayStepOver      Reason = "may-step-over"
	unknownStride    Reason = "unknown-stride"
	strideSign       Reason = "stride-sign"
	wrongWay         Reason = "wrong-way"
	mayStopInside    Reason = "may-stop-inside"
	tooWide          Reason = "width-limit"
	tooLarge         Reason = "size-limit"
)

// words returns what a reason means to a user, and what would help.
func (r Reason) words() (cause, remedy string) {
	switch r {
	case endless:
		return "no exit can ever be taken", ""
	case neverTaken:
		return "it is never taken", ""
	case conditionalExit:
		return "it is not reached in every iteration", "test the condition on every path round the loop"
	case exception:
		return "a call may throw", "declare the callee noexcept (nounwind)"
	case manyCases:
		return "a switch stays in the loop for several separate values, or has too many cases", ""
	case otherTerminator:
		return "it is not a branch on a condition", ""
	case eitherTest:
		return "the loop goes on while either of two tests passes, and they need not fail together", ""
	case invariantTest:
		return "the test never changes, so it fails at once or never", "test it once, before the loop"
	case loadedValue:
		return "it depends on a value that is loaded inside the loop", "if that value cannot change, load it once before the loop"
	case callResult:
		return "it depends on the result of a call inside the loop", "if that result cannot change, call it once before the loop"
	case floatingPoint:
		return "it depends on floating-point arithmetic", "count with an integer"
	case innerLoop:
		return "it depends on an inner loop that has no count", ""
	case irregularCounter:
		return "it depends on a variable that does not change by the same amount in each iteration", ""
	case severalStarts:
		return "the loop is entered with different starting values", "run loop-simplify first"
	case irreducible:
		return "it depends on a cycle that has more than one entry", ""
	case nonLinear:
		return "the test is not linear in the counter", ""
	case noAddress:
		return "it compares pointers that have no stable address", "compare pointers derived from one base with inbounds steps"
	case mayWrap:
		return "the counter may wrap round before the test fails", "use a signed or wider counter, or check the bound before the loop"
	case mayStepOver:
		return "the counter may step over the value that it is compared with", "test with < or >, or check that the stride divides the distance"
	case unknownStride:
		return "the stride is unknown and the counter may wrap", "use a signed counter"
	case strideSign:
		return "the counter may stand still or move the wrong way", "check before the loop that it moves towards its bound"
	case wrongWay:
		return "the counter moves away from its bound", ""
	case mayStopInside:
		return "the count holds only if the loop is left by an exit, and a call or an inner loop may never finish", ""
	case tooWide:
		return "it depends on an integer wider than the analysis' limit of 1024 bits", ""
	default:
		return "its expression outgrew the analysis' limit of 400 nodes", ""
	}
}

// obstacle finds what keeps a test from being a matter of counters.
func (cn *counter) obstacle(t test) Reason {
	if leaf := cn.varyingLeaf(t); leaf != 0 {
		return cn.obstacleBehind(leaf, t, evolution.MaxValueDepth)
	}
	return nonLinear
}

// varyingLeaf returns the first leaf of a test that changes in its loop.
func (cn *counter) varyingLeaf(t test) (leaf ir.Value) {
	for _, side := range [2]expr.Expr{t.Left, t.Right} {
		if cn.X.Any(side, func(part expr.Expr) bool {
			leaf = cn.X.Value(part)
			return leaf != 0 && !cn.X.DefinedBefore(part, t.loop)
		}) {
			return leaf
		}
	}
	return 0
}

func (cn *counter) obstacleBehind(v ir.Value, t test, depth int) Reason {
	f := cn.F
	switch op := f.Op(v); {
	case op == ir.OpLoad || op == ir.OpAtomicRMW || op == ir.OpCmpXchg || op == ir.OpVAArg:
		return loadedValue
	case op.IsCall() && f.Intrinsic(v) == ir.NotIntrinsic:
		return callResult
	case op == ir.OpFCmp || f.Type(v).IsFloat():
		return floatingPoint
	case cn.Width(v) > proof.MaxBits:
		return tooWide
	case cn.G.LoopOfValue(v) != t.loop:
		return innerLoop
	case cn.Oversized(v):
		return tooLarge
	case op == ir.OpPhi && cn.HeaderPhi(v) == nil && cn.G.OnCycle(cn.G.BlockOf(v)):
		return irreducible
	}
	why, operands := nonLinear, f.Args(v)
	if phi := cn.HeaderPhi(v); phi != nil {
		if phi.Solved != expr.None {
			return nonLinear
		}
		if phi.Start == 0 {
			return severalStarts
		}
		// Only a phi that merely carries the last iteration's result is named after that result.
		if why, operands = irregularCounter, nil; phi.Next != 0 && f.Op(phi.Next) != ir.OpPhi && !f.Op(phi.Next).IsIntBinary() && f.Op(phi.Next) != ir.OpGEP {
			operands = []ir.Value{phi.Next}
		}
	} else if f.Op(v) == ir.OpPhi {
		why = irregularCounter
	}
	for _, operand := range operands[:min(len(operands), 3)] {
		if depth > 0 && cn.G.InLoop(t.loop, cn.G.BlockOf(operand)) {
			if behind := cn.obstacleBehind(operand, t, depth-1); behind != nonLinear {
				return behind
			}
		}
	}
	return why
}
