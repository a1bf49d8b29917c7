package ir

// Type identifies a type within one module and its clones. Equal ids are equal types. Integers,
// floats and opaque pointers are spelled out in the id; the rest index the module's Types. The zero
// Type is none. The numeric order of ids means nothing.
type Type uint32

// Kind is the outermost constructor of a type.
type Kind uint8

// The kinds of type.
const (
	KindNone Kind = iota
	KindVoid
	KindInt
	KindFloat
	KindPointer      // ptr
	KindTypedPointer // T*
	KindLabel
	KindMetadata
	KindToken
	KindMachine // x86_amx and x86_mmx
	KindVector
	KindArray
	KindStruct
	KindFunc
	KindTarget // target("name", ...)
)

const (
	kindBits = 4
	kindMask = 1<<kindBits - 1
)

// The types that need no table.
const (
	Void         = Type(KindVoid)
	Label        = Type(KindLabel)
	MetadataType = Type(KindMetadata)
	Token        = Type(KindToken)
	Ptr          = Type(KindPointer)

	I1  = Type(KindInt) | 1<<kindBits
	I8  = Type(KindInt) | 8<<kindBits
	I16 = Type(KindInt) | 16<<kindBits
	I32 = Type(KindInt) | 32<<kindBits
	I64 = Type(KindInt) | 64<<kindBits

	AMX = Type(KindMachine) | 8192<<kindBits
	MMX = Type(KindMachine) | 64<<kindBits

	Half     = Type(KindFloat) | 16<<kindBits
	BFloat   = Half | secondFormat
	Float    = Type(KindFloat) | 32<<kindBits
	Double   = Type(KindFloat) | 64<<kindBits
	FP80     = Type(KindFloat) | 80<<kindBits
	FP128    = Type(KindFloat) | 128<<kindBits
	PPCFP128 = FP128 | secondFormat

	// secondFormat tells apart two float formats of one width.
	secondFormat Type = 1 << 31
)

// Int returns the integer type of the given width.
func Int(bits int) Type { return makeType(KindInt, uint32(bits)) }

// Pointer returns the opaque pointer type of an address space.
func Pointer(addrSpace int) Type { return makeType(KindPointer, uint32(addrSpace)) }

func makeType(k Kind, payload uint32) Type { return Type(k) | Type(payload)<<kindBits }

func (t Type) payload() uint32 { return uint32(t&^secondFormat) >> kindBits }

// Kind returns the outermost constructor of t.
func (t Type) Kind() Kind { return Kind(t & kindMask) }

// Bits returns the width of an integer, float or machine type, and 0 for any other. A pointer's
// width is a matter for the Layout.
func (t Type) Bits() int {
	if k := t.Kind(); k == KindInt || k == KindFloat || k == KindMachine {
		return int(t.payload())
	}
	return 0
}

// IsInt reports whether t is a scalar integer.
func (t Type) IsInt() bool { return t.Kind() == KindInt }

// IsFloat reports whether t is a scalar of any floating-point format.
func (t Type) IsFloat() bool { return t.Kind() == KindFloat }

// IsPointer reports whether t is a scalar pointer, opaque or typed.
func (t Type) IsPointer() bool { return t.Kind() == KindPointer || t.Kind() == KindTypedPointer }

// IsVector reports whether t is a fixed or scalable vector.
func (t Type) IsVector() bool { return t.Kind() == KindVector }

// IsAggregate reports whether t is an array or a struct.
func (t Type) IsAggregate() bool { return t.Kind() == KindArray || t.Kind() == KindStruct }

// IsFirstClass reports whether a value can have type t.
func (t Type) IsFirstClass() bool { return t != 0 && t != Void && t.Kind() != KindFunc }

func (t Type) inTable() bool { return t.Kind() == KindTypedPointer || t.Kind() >= KindVector }
