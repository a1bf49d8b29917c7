package irtext

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// constant takes a constant that must have type t.
func (p *parser) constant(t ir.Type) ir.Value {
	start := p.pos
	switch b := p.peek(); {
	case isDigit(b) || b == '-' || b == '+':
		return p.numeric(t)
	case b == '@':
		return p.globalRef(t)
	case b == '[' || b == '<' || b == '{':
		return p.aggregate(t)
	case b == '%':
		p.fail("a constant cannot refer to a local value")
	}
	v := p.keywordConstant(t)
	if p.f.Type(v) != t {
		p.failAt(start, "this constant has type %s, but is used as %s", p.spell(p.f.Type(v)), p.spell(t))
	}
	return v
}

func (p *parser) keywordConstant(t ir.Type) ir.Value {
	start, word := p.pos, p.peekWord()
	if opcode(word) != ir.OpNone {
		return p.constantExpr()
	}
	if strings.HasPrefix(word, "u0x") || strings.HasPrefix(word, "s0x") {
		return p.numeric(t)
	}
	p.takeWord(word)
	switch storable := t != ir.Label && t != ir.MetadataType; {
	case word == "true" || word == "false":
		return p.f.ConstBool(word == "true")
	case word == "null" && t.IsPointer(), word == "zeroinitializer" && storable:
		return p.f.Zero(t)
	case word == "undef" && storable:
		return p.f.Undef(t)
	case word == "poison" && storable:
		return p.f.Poison(t)
	case word == "c" && p.peek() == '"':
		bytes := p.quoted()
		return p.f.Const(&ir.Instr{Op: ir.OpString, Type: p.derived(ir.KindArray, ir.I8, uint64(len(bytes))), Name: bytes})
	case word == "splat" && t.IsVector():
		return p.splat(t)
	case word == "blockaddress" && t.IsPointer():
		use, ref := p.blockAddressOperands()
		args := []ir.Value{p.resolveGlobal(use, t)}
		return p.f.Const(&ir.Instr{Op: ir.OpBlockAddress, Type: t, Args: args, Name: spellName('%', ref.label)})
	case (word == "dso_local_equivalent" || word == "no_cfi") && t.IsPointer():
		p.globalRef(t)
	case word == "ptrauth" && t.IsPointer():
		p.parenthesised()
	case word == "none" && t == ir.Token:
	default:
		p.pos = start
		p.expected("a value of type " + p.spell(t))
	}
	return p.f.Const(&ir.Instr{Op: ir.OpOtherConst, Type: t, Name: p.since(start)})
}

func (p *parser) globalRef(t ir.Type) ir.Value {
	start := p.pos
	return p.resolveGlobal(nameUse{p.name('@'), start, t}, t)
}

// resolveGlobal returns the global, or at the top level, where it may come later, a stand-in of type t.
func (p *parser) resolveGlobal(use nameUse, t ir.Type) ir.Value {
	if p.top != nil {
		p.top.globalUses = append(p.top.globalUses, use)
		return p.f.Undef(t)
	}
	return p.f.GlobalValue(p.checkGlobal(use))
}

func (p *parser) blockAddressOperands() (function nameUse, ref blockRef) {
	p.expect('(')
	function.offset = p.pos
	function.name = p.name('@')
	p.expect(',')
	ref.at.start = int32(p.pos)
	ref.label = p.name('%')
	ref.at.end = int32(p.end)
	p.expect(')')
	return function, ref
}

func (p *parser) numeric(t ir.Type) ir.Value {
	if t.IsFloat() {
		return p.float(t)
	}
	if !t.IsInt() {
		p.expected("a value of type " + p.spell(t))
	}
	first, sign := p.pos, int64(1)
	if p.peek() == '-' {
		first, sign = first+1, -1
	}
	if n, end := p.digits(first); first < end && end-first <= maxSmallDigits && classes[p.at(end)]&nameByte == 0 {
		p.take(end)
		return p.f.ConstInt64(t, sign*int64(n))
	}
	return p.f.ConstInt(t, p.integer())
}

// literal returns the number that is next, without taking it.
func (p *parser) literal() string {
	end := p.runEnd(min(p.pos+1, len(p.text)), nameByte)
	if p.at(end) == '+' { // in an exponent
		end = p.runEnd(end+1, nameByte)
	}
	if end-p.pos > MaxLiteralDigits {
		p.fail("this number is longer than %d digits, which is the limit", MaxLiteralDigits)
	}
	return p.text[p.pos:end]
}

// integer takes an integer of any size: decimal, u0x or s0x.
func (p *parser) integer() apint.Int {
	literal := p.literal()
	if n, err := strconv.ParseInt(literal, 10, 64); err == nil {
		p.takeWord(literal)
		return apint.New(n)
	}
	digits, base := literal, 10
	if strings.HasPrefix(literal, "u0x") || strings.HasPrefix(literal, "s0x") {
		digits, base = literal[len("u0x"):], 16
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		p.expected("an integer")
	}
	p.takeWord(literal)
	if literal[0] == 's' && n.Sign() > 0 { // its highest set bit is its sign
		return apint.FromBig(n).Signed(n.BitLen())
	}
	return apint.FromBig(n)
}

func (p *parser) float(t ir.Type) ir.Value {
	literal := p.literal()
	x, ok := floatValue(literal)
	native := t == ir.Float || t == ir.Double
	switch {
	case !ok && (native || !isFormatHex(literal, t)):
		p.expected("a floating-point number of type " + p.spell(t))
	case t == ir.Float && !math.IsNaN(x) && float64(float32(x)) != x:
		p.fail("%s is not exactly a float", clip(literal, 40))
	}
	if p.takeWord(literal); native {
		return p.f.ConstFloat(t, x)
	}
	return p.f.Const(&ir.Instr{Op: ir.OpConstFloat, Type: t, Name: literal})
}

// floatValue reads a decimal with a point, or the bits of a double after 0x.
func floatValue(literal string) (float64, bool) {
	if digits, ok := strings.CutPrefix(literal, "0x"); ok {
		bits, err := strconv.ParseUint(digits, 16, 64)
		return math.Float64frombits(bits), err == nil
	}
	x, err := strconv.ParseFloat(literal, 64)
	return x, (err == nil || math.IsInf(x, 0)) && strings.Contains(literal, ".") && !strings.ContainsAny(literal, "xX_")
}

// isFormatHex reports whether literal is 0x, the letter of the format t, and hexadecimal digits.
func isFormatHex(literal string, t ir.Type) bool {
	prefix := "0xH"
	switch t {
	case ir.BFloat:
		prefix = "0xR"
	case ir.FP80:
		prefix = "0xK"
	case ir.FP128:
		prefix = "0xL"
	case ir.PPCFP128:
		prefix = "0xM"
	}
	digits, ok := strings.CutPrefix(literal, prefix)
	return ok && digits != "" && len(digits) <= t.Bits()/4 && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
}

func (p *parser) splat(t ir.Type) ir.Value {
	p.expect('(')
	elem := p.member(t, 0)
	p.expect(')')
	return p.f.Const(&ir.Instr{Op: ir.OpSplat, Type: t, Args: []ir.Value{elem}})
}

// member takes a typed constant that is to be element i of the aggregate type t.
func (p *parser) member(t ir.Type, i int) ir.Value {
	start := p.pos
	got, want := p.typ(), p.m.Types.Member(t, uint64(i))
	if want == 0 {
		p.failAt(start, "too many elements for %s", p.spell(t))
	}
	if got != want {
		p.failAt(start, "this element has type %s, but %s needs %s", p.spell(got), p.spell(t), p.spell(want))
	}
	return p.constant(want)
}

// brackets returns what opens and closes a constant of the aggregate or vector type t.
func brackets(types *ir.Types, t ir.Type) (opening, closing string) {
	switch {
	case t.Kind() == ir.KindArray:
		return "[", "]"
	case t.IsVector():
		return "<", ">"
	case types.IsPacked(t):
		return "<{", "}>"
	}
	return "{", "}"
}

func (p *parser) aggregate(t ir.Type) ir.Value {
	start, base, types := p.pos, len(p.args), p.m.Types
	if !t.IsAggregate() && !t.IsVector() || types.IsScalable(t) || types.IsOpaque(t) {
		p.expected("a value of type " + p.spell(t))
	}
	p.descend("constants are")
	opening, closing := brackets(types, t)
	for i := range len(opening) {
		p.expect(opening[i])
	}
	for i := 0; p.more(closing[0], i == 0); i++ {
		p.push(p.member(t, i))
	}
	if len(closing) > 1 {
		p.expect(closing[1])
	}
	if n := len(p.args) - base; uint64(n) != types.Len(t) {
		p.failAt(start, "%s needs %d elements, not %d", p.spell(t), types.Len(t), n)
	}
	v := p.f.Const(&ir.Instr{Op: ir.OpAggregate, Type: t, Args: p.args[base:]})
	p.args = p.args[:base]
	p.depth--
	return v
}

func (p *parser) push(v ir.Value) { p.args = append(p.args, v) }

// constantExpr takes "op flags (operands)".
func (p *parser) constantExpr() ir.Value {
	start, base, word := p.pos, len(p.args), p.peekWord()
	in := ir.Instr{Op: opcode(word)}
	if operandCount(in.Op) == 0 && in.Op != ir.OpGEP || in.Op == ir.OpFreeze {
		p.expected("a value")
	}
	p.descend("constants are")
	p.takeWord(word)
	p.flagsAndPredicate(&in)
	if at := p.pos; in.Op == ir.OpGEP && p.eatWord("inrange") {
		p.parenthesised()
		in.Name = p.since(at)
	}
	p.expect('(')
	if in.Op == ir.OpGEP {
		in.Source = p.typ()
		for p.eat(',') {
			if p.eatWord("inrange") { // the older spelling marks one operand
				in.Indices = []uint32{uint32(len(p.args) - base)}
			}
			p.push(p.constant(p.valueType()))
		}
	}
	for i := range operandCount(in.Op) {
		if i > 0 {
			p.expect(',')
		}
		p.push(p.constant(p.valueType()))
	}
	in.Args = p.args[base:]
	p.finishOperation(&in, start)
	p.expect(')')
	p.checkConstantExpr(&in, start)
	v := p.f.Const(&in)
	p.args = p.args[:base]
	p.depth--
	return v
}

// checkConstantExpr makes the checks that an instruction gets from the verifier, as far as readers
// of constants rely on them.
func (p *parser) checkConstantExpr(in *ir.Instr, start int) {
	types, first := p.m.Types, p.f.Type(in.Args[0])
	ok := true
	switch {
	case in.Op.IsCast():
		ok = types.CanCast(in.Op, first, in.Type)
	case in.Op.IsBinary():
		ok = first == p.f.Type(in.Args[1]) && types.Scalar(first).IsInt() == in.Op.IsIntBinary() &&
			types.Scalar(first).Bits() > 0
	case in.Op == ir.OpICmp || in.Op == ir.OpFCmp:
		ok = first == p.f.Type(in.Args[1]) && types.Scalar(first).IsFloat() == (in.Op == ir.OpFCmp) && !first.IsAggregate()
	case in.Op == ir.OpSelect:
		ok = types.Scalar(first) == ir.I1 && in.Type == p.f.Type(in.Args[2])
	}
	if !ok {
		p.failAt(start, "the types do not suit this %s", in.Op)
	}
}
