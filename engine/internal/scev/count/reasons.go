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

// Words returns what a reason means to a user.
func (r Reason) Words() string {
	switch r {
	case endless:
		return "no exit can ever be taken"
	case neverTaken:
		return "it is never taken"
	case conditionalExit:
		return "it is not reached in every iteration"
	case exception:
		return "a call may throw"
	case manyCases:
		return "a switch stays in the loop for several separate values, or has too many cases"
	case otherTerminator:
		return "it is not a branch on a condition"
	case eitherTest:
		return "the loop goes on while either of two tests passes, and they need not fail together"
	case invariantTest:
		return "the test never changes, so it fails at once or never"
	case loadedValue:
		return "it depends on a value that is loaded inside the loop"
	case callResult:
		return "it depends on the result of a call inside the loop"
	case floatingPoint:
		return "it depends on floating-point arithmetic"
	case innerLoop:
		return "it depends on an inner loop that has no count"
	case irregularCounter:
		return "it depends on a variable that does not change by the same amount in each iteration"
	case severalStarts:
		return "the loop is entered with different starting values"
	case irreducible:
		return "it depends on a cycle that has more than one entry"
	case nonLinear:
		return "the test is not linear in the counter"
	case noAddress:
		return "it compares pointers that have no stable address"
	case mayWrap:
		return "the counter may wrap round before the test fails"
	case mayStepOver:
		return "the counter may step over the value that it is compared with"
	case unknownStride:
		return "the stride is unknown and the counter may wrap"
	case strideSign:
		return "the counter may stand still or move the wrong way"
	case wrongWay:
		return "the counter moves away from its bound"
	case mayStopInside:
		return "the count holds only if the loop is left by an exit, and a call or an inner loop may never finish"
	case tooWide:
		return "it depends on an integer wider than the analysis' limit of 1024 bits"
	default:
		return "its expression outgrew the analysis' limit of 400 nodes"
	}
}

// obstacle finds what keeps a test from being a matter of counters.
func (cn *counter) obstacle(t test) Reason {
	if leaf := cn.varyingLeaf(t); leaf != 0 {
		why, _ := cn.obstacleBehind(leaf, t, evolution.MaxValueDepth)
		return why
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

// obstacleBehind returns the reason, and the instruction that it is about.
func (cn *counter) obstacleBehind(v ir.Value, t test, depth int) (Reason, ir.Value) {
	f := cn.F
	switch op := f.Op(v); {
	case op == ir.OpLoad || op == ir.OpAtomicRMW || op == ir.OpCmpXchg || op == ir.OpVAArg:
		return loadedValue, v
	case op.IsCall() && f.Intrinsic(v) == ir.NotIntrinsic:
		return callResult, v
	case op == ir.OpFCmp || f.Type(v).IsFloat():
		return floatingPoint, v
	case cn.Width(v) > proof.MaxBits:
		return tooWide, v
	case cn.G.LoopOfValue(v) != t.loop:
		return innerLoop, v
	case cn.Oversized(v):
		return tooLarge, v
	case op == ir.OpPhi && cn.HeaderPhi(v) == nil && cn.G.OnCycle(cn.G.BlockOf(v)):
		return irreducible, v
	}
	why, operands := nonLinear, f.Args(v)
	if phi := cn.HeaderPhi(v); phi != nil {
		if phi.Solved != expr.None {
			return nonLinear, v
		}
		if phi.Start == 0 {
			return severalStarts, v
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
			if behind, culprit := cn.obstacleBehind(operand, t, depth-1); behind != nonLinear {
				return behind, culprit
			}
		}
	}
	return why, v
}
