package expr

// Kind is the operation at the root of an expression. Operands sort in this order.
type Kind uint8

// The kinds. SeqUMin is a minimum that stops at its first zero, so later operands may then be poison. Select evaluates
// only the chosen arm. Ctlz and Cttz of zero are the width. Sqrt reads its operand as unsigned, and rounds down.
const (
	Constant Kind = iota + 1
	VScale
	Trunc
	ZExt
	SExt
	Add
	Mul
	UDiv
	AddRec
	UMax
	SMax
	UMin
	SMin
	SeqUMin
	ICmp
	Select
	Ctlz
	Cttz
	Ctpop
	Sqrt
	PtrToInt
	Unknown
	Load // this and the next two are entry leaves (entry.go)
	StrLen
	Hoisted
)

// String returns the operation's name in LLVM IR.
func (k Kind) String() string {
	return [...]string{
		"none", "constant", "vscale", "trunc", "zext", "sext", "add", "mul", "udiv", "addrec", "umax", "smax", "umin",
		"smin", "umin_seq", "icmp", "select", "ctlz", "cttz", "ctpop", "sqrt", "ptrtoint", "unknown",
		"load", "strlen", "hoisted",
	}[k]
}

// IsLeaf reports whether k stands for a value of the program, and not for an operation or a constant.
func (k Kind) IsLeaf() bool { return k >= Unknown }

// IsEntry reports whether k is Load, StrLen or Hoisted.
func (k Kind) IsEntry() bool { return k > Unknown }

// IsMinMax reports whether k is one of the five minima and maxima.
func (k Kind) IsMinMax() bool { return k >= UMax && k <= SeqUMin }

// IsMax reports whether k is UMax or SMax.
func (k Kind) IsMax() bool { return k == UMax || k == SMax }

// IsSigned reports whether k reads its operands as signed.
func (k Kind) IsSigned() bool { return k == SMax || k == SMin || k == SExt }

// IsExtension reports whether k is ZExt or SExt.
func (k Kind) IsExtension() bool { return k == ZExt || k == SExt }

// MaxKind returns SMax or UMax.
func MaxKind(signed bool) Kind {
	if signed {
		return SMax
	}
	return UMax
}

// MinKind returns SMin or UMin.
func MinKind(signed bool) Kind {
	if signed {
		return SMin
	}
	return UMin
}
