package irtext

import (
	"math"
	"strings"

	"scevscript/engine/internal/ir"
)

// cachedType spares a lock and a map lookup for the arrays, vectors and typed pointers seen lately.
type cachedType struct {
	kind      ir.Kind
	elem, typ ir.Type
	count     uint64
}

// derived returns the array or fixed vector of count elements, or the pointer into address space count.
func (p *parser) derived(kind ir.Kind, elem ir.Type, count uint64) ir.Type {
	slot := &p.typeCache[(uint32(elem)+uint32(count)<<12+uint32(kind)<<28)*0x9e3779b1>>24]
	if slot.kind != kind || slot.elem != elem || slot.count != count {
		*slot = cachedType{kind: kind, elem: elem, count: count}
		switch kind {
		case ir.KindArray:
			slot.typ = p.m.Types.Array(count, elem)
		case ir.KindVector:
			slot.typ = p.m.Types.Vector(count, elem, false)
		default:
			slot.typ = p.m.Types.TypedPointer(elem, int(count))
		}
	}
	return slot.typ
}

func (p *parser) pointerTo(elem ir.Type, space int) ir.Type {
	if !p.m.TypedPointers {
		return ir.Pointer(space)
	}
	return p.derived(ir.KindTypedPointer, elem, uint64(space))
}

// valueType takes a type that a value can have.
func (p *parser) valueType() ir.Type {
	start := p.pos
	t := p.typ()
	if !t.IsFirstClass() {
		p.failAt(start, "no value can have type %s", p.spell(t))
	}
	return t
}

// typ takes any type.
func (p *parser) typ() ir.Type {
	t := p.baseType()
	if b := p.peek(); b == '*' || b == '(' || b == 'a' {
		return p.typeSuffixes(t)
	}
	return t
}

func (p *parser) baseType() ir.Type {
	switch p.peek() {
	case 'i':
		if bits, end := p.digits(p.pos + 1); end > p.pos+1 {
			if bits == 0 || bits > ir.MaxIntBits {
				p.fail("an integer type must have between 1 and %d bits, which is the limit", ir.MaxIntBits)
			}
			p.take(end)
			return ir.Int(int(bits))
		}
	case 'p':
		if strings.HasPrefix(p.text[p.pos:], "ptr") && classes[p.at(p.pos+len("ptr"))]&wordByte == 0 {
			if p.takeWord("ptr"); p.peek() == 'a' {
				return ir.Pointer(p.addrSpace(0))
			}
			return ir.Ptr
		}
	case '%':
		return p.namedType()
	case '[', '<', '{':
		p.descend("types are")
		t := p.bracketedType()
		p.depth--
		return t
	}
	return p.keywordType()
}

func (p *parser) keywordType() (t ir.Type) {
	start, word := p.pos, p.peekWord()
	switch word {
	case "void":
		t = ir.Void
	case "float":
		t = ir.Float
	case "double":
		t = ir.Double
	case "half":
		t = ir.Half
	case "bfloat":
		t = ir.BFloat
	case "x86_fp80":
		t = ir.FP80
	case "fp128":
		t = ir.FP128
	case "ppc_fp128":
		t = ir.PPCFP128
	case "label":
		t = ir.Label
	case "metadata":
		t = ir.MetadataType
	case "token":
		t = ir.Token
	case "x86_amx":
		t = ir.AMX
	case "x86_mmx":
		t = ir.MMX
	case "target":
		p.takeWord(word)
		p.parenthesised()
		return p.m.Types.Target(p.since(start))
	default:
		p.expected("a type")
	}
	p.takeWord(word)
	return t
}

// typeSuffixes takes the stars and parameter lists after t.
func (p *parser) typeSuffixes(t ir.Type) ir.Type {
	for outer := p.depth; ; p.descend("types are") {
		if p.peek() == '(' {
			t = p.functionType(t)
			continue
		}
		pos, end := p.pos, p.end
		space := p.addrSpace(0)
		if p.peek() != '*' {
			p.pos, p.end, p.depth = pos, end, outer
			return t
		}
		if t == ir.Void || t == ir.Label || t == ir.MetadataType || t == ir.Token {
			p.fail("there are no pointers to %s; use ptr, or i8* with typed pointers", p.spell(t))
		}
		p.expect('*')
		t = p.pointerTo(t, space)
	}
}

func (p *parser) functionType(result ir.Type) ir.Type {
	p.checkResult(result, p.pos)
	p.descend("types are")
	p.expect('(')
	base, variadic := len(p.types), false
	for first := true; !variadic && p.more(')', first); first = false {
		if variadic = p.eatEllipsis(); !variadic {
			t := p.valueType()
			p.types = append(p.types, t)
		}
	}
	t := p.m.Types.Func(result, p.types[base:], variadic)
	p.types = p.types[:base]
	p.depth--
	return t
}

func (p *parser) bracketedType() ir.Type {
	if base := len(p.types); p.atStruct() {
		packed := p.structBody()
		t := p.m.Types.Struct(p.types[base:], packed)
		p.types = p.types[:base]
		return t
	}
	if p.eat('[') {
		n := p.number(math.MaxUint64)
		p.expectWord("x")
		elem := p.memberType()
		p.expect(']')
		return p.derived(ir.KindArray, elem, n)
	}
	return p.vectorType()
}

func (p *parser) vectorType() ir.Type {
	start := p.pos
	p.expect('<')
	scalable := p.eatWord("vscale")
	if scalable {
		p.expectWord("x")
	}
	n := p.number(math.MaxUint32)
	p.expectWord("x")
	elem := p.typ()
	p.expect('>')
	if n == 0 || !elem.IsInt() && !elem.IsFloat() && !elem.IsPointer() && elem.Kind() != ir.KindTarget {
		p.failAt(start, "a vector holds one or more integers, floats or pointers")
	}
	if scalable {
		return p.m.Types.Vector(n, elem, true)
	}
	return p.derived(ir.KindVector, elem, n)
}

func (p *parser) memberType() ir.Type {
	start := p.pos
	t := p.typ()
	if !t.IsFirstClass() || t == ir.Label || t == ir.MetadataType || t == ir.Token {
		p.failAt(start, "an array or struct cannot hold %s", p.spell(t))
	}
	return t
}

// atStruct reports whether { or <{ is next.
func (p *parser) atStruct() bool {
	ahead := p.cursor
	ahead.eat('<')
	return ahead.peek() == '{'
}

// structBody takes the fields of a struct and leaves them on p.types.
func (p *parser) structBody() (packed bool) {
	packed = p.eat('<')
	p.expect('{')
	for first := true; p.more('}', first); first = false {
		t := p.memberType()
		p.types = append(p.types, t)
	}
	if packed {
		p.expect('>')
	}
	return packed
}

func (p *parser) namedType() ir.Type {
	start := p.pos
	name := p.name('%')
	if t, ok := p.namedTypes[name]; ok {
		return t
	}
	if p.top == nil {
		p.failAt(start, "expected a type, but none is called %s", spellName('%', name))
	}
	t := p.m.Types.Named(spellName('%', name))
	p.namedTypes[name] = t
	p.top.typeUses = append(p.top.typeUses, nameUse{name, start, t})
	return t
}

func (p *parser) typeDefinition() {
	start := p.pos
	name := p.name('%')
	p.expect('=')
	p.expectWord("type")
	if !p.atStruct() && p.peekWord() != "opaque" {
		p.typeAlias(name, start)
		return
	}
	t := p.m.Types.Named(spellName('%', name))
	if known, ok := p.namedTypes[name]; ok && known != t || p.top.definedAt[t] != 0 {
		p.failAt(start, "the type %s is defined twice", spellName('%', name))
	}
	p.namedTypes[name], p.top.definedAt[t] = t, start+1
	p.top.structs = append(p.top.structs, t)
	if !p.eatWord("opaque") {
		packed := p.structBody()
		p.m.Types.SetBody(t, p.types, packed)
		p.types = p.types[:0]
	}
}

// typeAlias reads an old form of definition, which only gives another name to a type.
func (p *parser) typeAlias(name ir.LocalName, start int) {
	t := p.typ()
	if _, ok := p.namedTypes[name]; ok {
		p.failAt(start, "%s is not a struct, so it must be defined once and before any use", spellName('%', name))
	}
	if len(p.m.Types.Append(nil, t)) > MaxAliasBytes {
		p.failAt(start, "this type is longer than %d bytes when spelled out, which is the limit", MaxAliasBytes)
	}
	p.namedTypes[name] = t
}

// checkTypes rejects structs that are never defined, that contain themselves or that nest too deeply.
func (p *parser) checkTypes() {
	for _, use := range p.top.typeUses {
		if p.top.definedAt[use.typ] == 0 {
			p.failAt(use.offset, "the type %s is not defined", spellName('%', use.name))
		}
	}
	heights := map[ir.Type]int{}
	for _, t := range p.top.structs {
		p.pos = p.top.definedAt[t] - 1
		p.height(t, heights)
	}
}

// height returns how deeply arrays and structs nest in t.
func (p *parser) height(t ir.Type, heights map[ir.Type]int) int {
	const open = -1
	h, seen := heights[t]
	if h == open {
		p.fail("the type %s contains itself", p.spell(t))
	}
	if seen || !t.IsAggregate() {
		return h
	}
	heights[t] = open
	p.descend("types are")
	if t.Kind() == ir.KindArray {
		h = p.height(p.m.Types.Elem(t), heights)
	}
	for _, field := range p.m.Types.Fields(t) {
		h = max(h, p.height(field, heights))
	}
	if p.depth--; h >= MaxNesting {
		p.fail("types are nested more than %d deep, which is the limit", MaxNesting)
	}
	heights[t] = h + 1
	return h + 1
}
