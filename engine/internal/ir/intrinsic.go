package ir

import "strings"

// Intrinsic names a function of the llvm.* family, whatever types it is overloaded on.
type Intrinsic uint8

// The intrinsics that the engine knows.
const (
	NotIntrinsic Intrinsic = iota
	OtherIntrinsic
	OtherPureIntrinsic // one that only computes, such as llvm.floor
	SMax
	SMin
	UMax
	UMin
	Abs
	SCmp
	UCmp
	Ctlz
	Cttz
	Ctpop
	BSwap
	BitReverse
	FShl
	FShr
	SAddWithOverflow
	UAddWithOverflow
	SSubWithOverflow
	USubWithOverflow
	SMulWithOverflow
	UMulWithOverflow
	SAddSat
	UAddSat
	SSubSat
	USubSat
	SShlSat
	UShlSat
	VScale
	PtrMask
	Expect
	IsConstant
	ObjectSize
	ThreadLocalAddress
	FAbs
	Sqrt
	FMA
	FMulAdd
	Assume
	SideEffect
	NoAliasScopeDecl
	Annotation
	LifetimeStart
	LifetimeEnd
	InvariantStart
	InvariantEnd
	Prefetch
	MemCpy
	MemMove
	MemSet
	MaskedLoad
	MaskedStore
	StackSave
	StackRestore
	Guard
	WidenableCondition
	Deoptimize
	LoopDecrementReg
	Trap
)

// An intrinsic has these attributes whatever its declaration says.
const (
	returns = NoUnwind | WillReturn
	pure    = returns | NoSync | NoFree | NoRead | NoWrite | Speculatable
	marker  = returns | NoSync | NoFree | InaccessibleMemOnly
)

var intrinsics = [...]struct {
	name  string
	attrs Attr
}{
	OtherPureIntrinsic: {"", pure},
	SMax:               {"smax", pure},
	SMin:               {"smin", pure},
	UMax:               {"umax", pure},
	UMin:               {"umin", pure},
	Abs:                {"abs", pure},
	SCmp:               {"scmp", pure},
	UCmp:               {"ucmp", pure},
	Ctlz:               {"ctlz", pure},
	Cttz:               {"cttz", pure},
	Ctpop:              {"ctpop", pure},
	BSwap:              {"bswap", pure},
	BitReverse:         {"bitreverse", pure},
	FShl:               {"fshl", pure},
	FShr:               {"fshr", pure},
	SAddWithOverflow:   {"sadd.with.overflow", pure},
	UAddWithOverflow:   {"uadd.with.overflow", pure},
	SSubWithOverflow:   {"ssub.with.overflow", pure},
	USubWithOverflow:   {"usub.with.overflow", pure},
	SMulWithOverflow:   {"smul.with.overflow", pure},
	UMulWithOverflow:   {"umul.with.overflow", pure},
	SAddSat:            {"sadd.sat", pure},
	UAddSat:            {"uadd.sat", pure},
	SSubSat:            {"ssub.sat", pure},
	USubSat:            {"usub.sat", pure},
	SShlSat:            {"sshl.sat", pure},
	UShlSat:            {"ushl.sat", pure},
	VScale:             {"vscale", pure},
	PtrMask:            {"ptrmask", pure},
	Expect:             {"expect", pure &^ Speculatable},
	IsConstant:         {"is.constant", pure &^ Speculatable},
	ObjectSize:         {"objectsize", pure},
	ThreadLocalAddress: {"threadlocal.address", pure},
	FAbs:               {"fabs", pure},
	Sqrt:               {"sqrt", pure},
	FMA:                {"fma", pure},
	FMulAdd:            {"fmuladd", pure},
	Assume:             {"assume", marker},
	SideEffect:         {"sideeffect", returns | InaccessibleMemOnly},
	NoAliasScopeDecl:   {"experimental.noalias.scope.decl", marker},
	Annotation:         {"annotation", marker},
	LifetimeStart:      {"lifetime.start", returns | NoSync | ArgMemOnly},
	LifetimeEnd:        {"lifetime.end", returns | NoSync | ArgMemOnly},
	InvariantStart:     {"invariant.start", returns | NoSync | ArgMemOnly},
	InvariantEnd:       {"invariant.end", returns | NoSync | ArgMemOnly},
	Prefetch:           {"prefetch", returns | NoSync},
	MemCpy:             {"memcpy", returns | ArgMemOnly},
	MemMove:            {"memmove", returns | ArgMemOnly},
	MemSet:             {"memset", returns | ArgMemOnly | NoRead},
	MaskedLoad:         {"masked.load", returns | NoSync | ArgMemOnly | NoWrite},
	MaskedStore:        {"masked.store", returns | NoSync | ArgMemOnly | NoRead},
	StackSave:          {"stacksave", returns | NoSync},
	StackRestore:       {"stackrestore", returns | NoSync},
	Guard:              {"experimental.guard", 0},
	WidenableCondition: {"experimental.widenable.condition", marker},
	Deoptimize:         {"experimental.deoptimize", 0},
	LoopDecrementReg:   {"loop.decrement.reg", returns | NoDuplicate},
	Trap:               {"trap", NoUnwind | NoReturn},
}

var otherPureIntrinsics = [...]string{
	"sin", "cos", "pow", "powi", "exp", "exp2", "log", "log2", "log10", "floor", "ceil", "trunc", "rint",
	"nearbyint", "round", "roundeven", "lround", "llround", "lrint", "llrint", "copysign", "minnum", "maxnum",
	"minimum", "maximum", "canonicalize", "is.fpclass", "fptosi.sat", "fptoui.sat", "vector.reduce",
	"get.active.lane.mask",
}

// String returns the name without its type suffixes.
func (id Intrinsic) String() string { return "llvm." + intrinsics[id].name }

// LookupIntrinsic returns the intrinsic that a function of the given name is.
func LookupIntrinsic(name string) Intrinsic {
	name, ok := strings.CutPrefix(name, "llvm.")
	if !ok {
		return NotIntrinsic
	}
	for id, in := range intrinsics {
		if in.name != "" && hasStem(name, in.name) && !strings.Contains(name, ".element.") {
			return Intrinsic(id)
		}
	}
	for _, stem := range otherPureIntrinsics {
		if hasStem(name, stem) {
			return OtherPureIntrinsic
		}
	}
	return OtherIntrinsic
}

func hasStem(name, stem string) bool {
	rest, ok := strings.CutPrefix(name, stem)
	return ok && (rest == "" || rest[0] == '.')
}
