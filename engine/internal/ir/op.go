package ir

// Op says what a value is. A constant expression has the Op of the instruction that it mirrors, so
// use IsInstr to tell the two apart.
type Op uint8

// The operations.
const (
	OpNone Op = iota

	// Values that are not instructions.

	OpParam
	OpGlobal
	OpConstInt
	OpConstFloat
	OpNull
	OpUndef
	OpPoison
	OpZero         // of a vector or an aggregate
	OpAggregate    // a struct, array or vector of its Args
	OpSplat        // a vector of copies of Args[0]
	OpString       // an array of i8; see Bytes
	OpBlockAddress // Args[0] is the function, Literal the label
	OpInlineAsm
	OpMetadata   // a metadata argument of a call
	OpOtherConst // none, no_cfi, ptrauth, ...; see Literal

	// Terminators. Their Targets are their successors.

	OpRet
	OpBr     // no Args and one target, or a condition and the targets for true and false
	OpSwitch // Args[0] is tested, Targets[0] the default; case Args[i] goes to Targets[i]
	OpIndirectBr
	OpInvoke // as a call; Targets are the normal and the unwind block
	OpCallBr
	OpResume
	OpUnreachable
	OpCleanupRet
	OpCatchRet
	OpCatchSwitch

	// Binary operations.

	OpAdd
	OpSub
	OpMul
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem

	// Casts.

	OpTrunc
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt
	OpPtrToAddr
	OpIntToPtr
	OpBitCast
	OpAddrSpaceCast

	// The other instructions. Args are in the order of the text unless noted.

	OpFNeg
	OpICmp
	OpFCmp
	OpPhi // Args[i] arrives from Targets[i]
	OpSelect
	OpFreeze
	OpCall // arguments, then bundle operands, then the callee
	OpGEP
	OpAlloca // Args holds the count, if one is written
	OpLoad
	OpStore // the value, then the address
	OpFence
	OpCmpXchg
	OpAtomicRMW
	OpExtractElement
	OpInsertElement
	OpShuffleVector
	OpExtractValue
	OpInsertValue
	OpVAArg
	OpLandingPad
	OpCatchPad
	OpCleanupPad

	// NumOps bounds the operations, for tables.
	NumOps
)

var opNames = [NumOps]string{
	OpParam: "param", OpGlobal: "global", OpConstInt: "constant", OpConstFloat: "float",
	OpNull: "null", OpUndef: "undef", OpPoison: "poison", OpZero: "zeroinitializer",
	OpAggregate: "aggregate", OpSplat: "splat", OpString: "string", OpBlockAddress: "blockaddress",
	OpInlineAsm: "asm", OpMetadata: "metadata", OpOtherConst: "other", OpRet: "ret",
	OpBr: "br", OpSwitch: "switch", OpIndirectBr: "indirectbr", OpInvoke: "invoke",
	OpCallBr: "callbr", OpResume: "resume", OpUnreachable: "unreachable", OpCleanupRet: "cleanupret",
	OpCatchRet: "catchret", OpCatchSwitch: "catchswitch", OpAdd: "add", OpSub: "sub",
	OpMul: "mul", OpUDiv: "udiv", OpSDiv: "sdiv", OpURem: "urem",
	OpSRem: "srem", OpShl: "shl", OpLShr: "lshr", OpAShr: "ashr",
	OpAnd: "and", OpOr: "or", OpXor: "xor", OpFAdd: "fadd",
	OpFSub: "fsub", OpFMul: "fmul", OpFDiv: "fdiv", OpFRem: "frem",
	OpTrunc: "trunc", OpZExt: "zext", OpSExt: "sext", OpFPTrunc: "fptrunc",
	OpFPExt: "fpext", OpFPToUI: "fptoui", OpFPToSI: "fptosi", OpUIToFP: "uitofp",
	OpSIToFP: "sitofp", OpPtrToInt: "ptrtoint", OpPtrToAddr: "ptrtoaddr", OpIntToPtr: "inttoptr",
	OpBitCast: "bitcast", OpAddrSpaceCast: "addrspacecast", OpFNeg: "fneg", OpICmp: "icmp",
	OpFCmp: "fcmp", OpPhi: "phi", OpSelect: "select", OpFreeze: "freeze",
	OpCall: "call", OpGEP: "getelementptr", OpAlloca: "alloca", OpLoad: "load",
	OpStore: "store", OpFence: "fence", OpCmpXchg: "cmpxchg", OpAtomicRMW: "atomicrmw",
	OpExtractElement: "extractelement", OpInsertElement: "insertelement", OpShuffleVector: "shufflevector", OpExtractValue: "extractvalue",
	OpInsertValue: "insertvalue", OpVAArg: "va_arg", OpLandingPad: "landingpad", OpCatchPad: "catchpad",
	OpCleanupPad: "cleanuppad",
}

// String returns the operation's name in IR text.
func (op Op) String() string { return opNames[op] }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return OpRet <= op && op <= OpCatchSwitch }

// IsBinary reports whether op is an integer or floating-point binary operation.
func (op Op) IsBinary() bool { return OpAdd <= op && op <= OpFRem }

// IsIntBinary reports whether op is a binary operation on integers.
func (op Op) IsIntBinary() bool { return OpAdd <= op && op <= OpXor }

// IsDivision reports whether op divides integers, and so may have undefined behaviour.
func (op Op) IsDivision() bool { return OpUDiv <= op && op <= OpSRem }

// IsCast reports whether op converts its one operand.
func (op Op) IsCast() bool { return OpTrunc <= op && op <= OpAddrSpaceCast }

// IsCall reports whether op is call, invoke or callbr.
func (op Op) IsCall() bool { return op == OpCall || op == OpInvoke || op == OpCallBr }

// IsPad reports whether op is an exception pad, which only phis may precede in its block.
func (op Op) IsPad() bool { return op == OpCatchSwitch || OpLandingPad <= op && op <= OpCleanupPad }

// IsCommutative reports whether the two operands of op may be exchanged.
func (op Op) IsCommutative() bool {
	switch op {
	case OpAdd, OpMul, OpAnd, OpOr, OpXor, OpFAdd, OpFMul:
		return true
	}
	return false
}

// Flags are the keywords that qualify an instruction.
type Flags uint32

// The flags. A getelementptr that is InBounds always has NUSW as well.
const (
	NUW Flags = 1 << iota
	NSW
	Exact
	Disjoint
	NNeg
	SameSign
	InBounds
	NUSW
	Reassoc
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	Contract
	ApproxFunc
	Volatile
	Atomic
	Weak
	Tail
	MustTail
	NoTail
	InAlloca
	SwiftError
	Cleanup         // of a landingpad
	UnwindsToCaller // of a catchswitch; otherwise its last target is the unwind block

	// FastMath is what the keyword fast stands for.
	FastMath = Reassoc | NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | Contract | ApproxFunc
	// PoisonFlags are those that make the result poison when their promise is broken.
	PoisonFlags = NUW | NSW | Exact | Disjoint | NNeg | SameSign | InBounds | NUSW | NoNaNs | NoInfs
)

// Has reports whether all of want are set.
func (fl Flags) Has(want Flags) bool { return fl&want == want }
