package irtext

import "scevscript/engine/internal/ir"

// opcode returns the instruction with the given name, or none. The compiler makes a quicker search of
// a switch than any map is.
func opcode(word string) ir.Op {
	switch word {
	case "ret":
		return ir.OpRet
	case "br":
		return ir.OpBr
	case "switch":
		return ir.OpSwitch
	case "indirectbr":
		return ir.OpIndirectBr
	case "invoke":
		return ir.OpInvoke
	case "callbr":
		return ir.OpCallBr
	case "resume":
		return ir.OpResume
	case "unreachable":
		return ir.OpUnreachable
	case "cleanupret":
		return ir.OpCleanupRet
	case "catchret":
		return ir.OpCatchRet
	case "catchswitch":
		return ir.OpCatchSwitch
	case "add":
		return ir.OpAdd
	case "sub":
		return ir.OpSub
	case "mul":
		return ir.OpMul
	case "udiv":
		return ir.OpUDiv
	case "sdiv":
		return ir.OpSDiv
	case "urem":
		return ir.OpURem
	case "srem":
		return ir.OpSRem
	case "shl":
		return ir.OpShl
	case "lshr":
		return ir.OpLShr
	case "ashr":
		return ir.OpAShr
	case "and":
		return ir.OpAnd
	case "or":
		return ir.OpOr
	case "xor":
		return ir.OpXor
	case "fadd":
		return ir.OpFAdd
	case "fsub":
		return ir.OpFSub
	case "fmul":
		return ir.OpFMul
	case "fdiv":
		return ir.OpFDiv
	case "frem":
		return ir.OpFRem
	case "trunc":
		return ir.OpTrunc
	case "zext":
		return ir.OpZExt
	case "sext":
		return ir.OpSExt
	case "fptrunc":
		return ir.OpFPTrunc
	case "fpext":
		return ir.OpFPExt
	case "fptoui":
		return ir.OpFPToUI
	case "fptosi":
		return ir.OpFPToSI
	case "uitofp":
		return ir.OpUIToFP
	case "sitofp":
		return ir.OpSIToFP
	case "ptrtoint":
		return ir.OpPtrToInt
	case "ptrtoaddr":
		return ir.OpPtrToAddr
	case "inttoptr":
		return ir.OpIntToPtr
	case "bitcast":
		return ir.OpBitCast
	case "addrspacecast":
		return ir.OpAddrSpaceCast
	case "fneg":
		return ir.OpFNeg
	case "icmp":
		return ir.OpICmp
	case "fcmp":
		return ir.OpFCmp
	case "phi":
		return ir.OpPhi
	case "select":
		return ir.OpSelect
	case "freeze":
		return ir.OpFreeze
	case "call":
		return ir.OpCall
	case "getelementptr":
		return ir.OpGEP
	case "alloca":
		return ir.OpAlloca
	case "load":
		return ir.OpLoad
	case "store":
		return ir.OpStore
	case "fence":
		return ir.OpFence
	case "cmpxchg":
		return ir.OpCmpXchg
	case "atomicrmw":
		return ir.OpAtomicRMW
	case "extractelement":
		return ir.OpExtractElement
	case "insertelement":
		return ir.OpInsertElement
	case "shufflevector":
		return ir.OpShuffleVector
	case "extractvalue":
		return ir.OpExtractValue
	case "insertvalue":
		return ir.OpInsertValue
	case "va_arg":
		return ir.OpVAArg
	case "landingpad":
		return ir.OpLandingPad
	case "catchpad":
		return ir.OpCatchPad
	case "cleanuppad":
		return ir.OpCleanupPad
	}
	return ir.OpNone
}

// flagWords lists the flags in the order in which they are written. A word that stands for several
// comes before them.
var flagWords = [...]struct {
	word  string
	flags ir.Flags
}{
	{"inbounds", ir.InBounds | ir.NUSW}, {"nusw", ir.NUSW}, {"nuw", ir.NUW}, {"nsw", ir.NSW}, {"exact", ir.Exact},
	{"disjoint", ir.Disjoint}, {"nneg", ir.NNeg}, {"samesign", ir.SameSign},
	{"fast", ir.FastMath}, {"reassoc", ir.Reassoc}, {"nnan", ir.NoNaNs}, {"ninf", ir.NoInfs}, {"nsz", ir.NoSignedZeros},
	{"arcp", ir.AllowReciprocal}, {"contract", ir.Contract}, {"afn", ir.ApproxFunc},
	{"atomic", ir.Atomic}, {"weak", ir.Weak}, {"volatile", ir.Volatile},
	{"inalloca", ir.InAlloca}, {"swifterror", ir.SwiftError},
	{"tail", ir.Tail}, {"musttail", ir.MustTail}, {"notail", ir.NoTail},
}

// flagsAfter returns the flags that may follow the name of an instruction.
func flagsAfter(op ir.Op) ir.Flags {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpTrunc:
		return ir.NUW | ir.NSW
	case ir.OpUDiv, ir.OpSDiv, ir.OpLShr, ir.OpAShr:
		return ir.Exact
	case ir.OpOr:
		return ir.Disjoint
	case ir.OpZExt, ir.OpUIToFP:
		return ir.NNeg
	case ir.OpICmp:
		return ir.SameSign
	case ir.OpGEP:
		return ir.InBounds | ir.NUSW | ir.NUW
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem, ir.OpFNeg, ir.OpFCmp, ir.OpFPTrunc, ir.OpFPExt,
		ir.OpPhi, ir.OpSelect, ir.OpCall:
		return ir.FastMath
	case ir.OpLoad, ir.OpStore:
		return ir.Atomic | ir.Volatile
	case ir.OpCmpXchg:
		return ir.Weak | ir.Volatile
	case ir.OpAtomicRMW:
		return ir.Volatile
	case ir.OpAlloca:
		return ir.InAlloca | ir.SwiftError
	}
	return 0
}

// operandCount returns how many operands an operation that only computes has, or 0 for any other
// and for getelementptr.
func operandCount(op ir.Op) int {
	switch {
	case op.IsCast(), op == ir.OpFNeg, op == ir.OpFreeze, op == ir.OpExtractValue:
		return 1
	case op.IsBinary(), op == ir.OpICmp, op == ir.OpFCmp, op == ir.OpExtractElement, op == ir.OpInsertValue:
		return 2
	case op == ir.OpSelect, op == ir.OpInsertElement, op == ir.OpShuffleVector:
		return 3
	}
	return 0
}

// sharesType reports whether an instruction's second operand is written without its type.
func sharesType(op ir.Op) bool { return op.IsBinary() || op == ir.OpICmp || op == ir.OpFCmp }
