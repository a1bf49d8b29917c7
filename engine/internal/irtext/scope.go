package irtext

import (
	"scevscript/engine/internal/ir"
)

// scope holds the local names of the function being read. Values and blocks share them.
type scope struct {
	numbered   byNumber[local]
	named      map[string]local
	nextNumber uint32
	forward    []nameUse // the first use of each name that was not yet defined
	undefined  int
	existing   *ir.Func // set for a fragment, whose names are those of this function
}

type local struct {
	id      uint32 // 0 if the name has not been seen
	isBlock bool
	defined bool
}

// maxReusedNames keeps one large function from making it slow to clear the map for every later one.
const maxReusedNames = 1024

func (s *scope) begin(bodyBytes int) {
	if s.named == nil || len(s.named) > maxReusedNames {
		s.named = map[string]local{}
	}
	clear(s.named)
	s.numbered = byNumber[local]{small: s.numbered.small[:0], limit: bodyBytes}
	s.nextNumber, s.forward, s.undefined = 0, s.forward[:0], 0
}

func (s *scope) lookup(name ir.LocalName) local {
	if name.Text == "" {
		return s.numbered.get(name.Number)
	}
	return s.named[name.Text]
}

func (s *scope) bind(name ir.LocalName, l local) {
	if name.Text == "" {
		s.numbered.set(name.Number, l)
	} else {
		s.named[name.Text] = l
	}
}

func (s *scope) bindForward(name ir.LocalName, l local, offset int) local {
	s.bind(name, l)
	s.forward = append(s.forward, nameUse{name: name, offset: offset})
	s.undefined++
	return l
}

// value takes an operand of type t.
func (p *parser) value(t ir.Type) ir.Value {
	start := p.pos
	if p.peek() != '%' {
		return p.constant(t)
	}
	name := p.name('%')
	l := p.resolveLocal(name, start)
	switch {
	case l.isBlock || t == ir.Label || t == ir.MetadataType:
		p.failAt(start, "%s cannot be used as a value of type %s", spellName('%', name), p.spell(t))
	case l.id == 0:
		l = p.bindForward(name, local{id: uint32(p.asm.ReserveValue(t))}, start)
	case p.f.Type(ir.Value(l.id)) != t:
		p.failAt(start, "%s has type %s, but is used as %s", spellName('%', name), p.spell(p.f.Type(ir.Value(l.id))), p.spell(t))
	}
	return ir.Value(l.id)
}

// operand takes a type and a value, and pushes the value.
func (p *parser) operand() ir.Type {
	t := p.valueType()
	p.push(p.value(t))
	return t
}

// blockRef takes %name and pushes the block.
func (p *parser) blockRef() {
	start := p.pos
	name := p.name('%')
	l := p.resolveLocal(name, start)
	if l.id == 0 {
		l = p.bindForward(name, local{id: uint32(p.asm.ReserveBlock()), isBlock: true}, start)
	} else if !l.isBlock {
		p.failAt(start, "%s is a value, not a block", spellName('%', name))
	}
	p.targets = append(p.targets, ir.Block(l.id))
}

// label takes "label %name" and pushes the block.
func (p *parser) label() {
	if !p.eatPrefix("label ") {
		p.expectWord("label")
	}
	p.blockRef()
}

// claim checks that name can be defined now, and returns what earlier uses made of it. Numbers
// must rise; since LLVM 19 they may leave gaps.
func (p *parser) claim(name ir.LocalName, isBlock bool, offset int) local {
	l := p.lookup(name)
	switch {
	case l.defined:
		p.failAt(offset, "%s is defined twice", spellName('%', name))
	case name.Text == "" && name.Number < p.nextNumber:
		p.failAt(offset, "%s is out of order: the next number is %%%d", spellName('%', name), p.nextNumber)
	case l.id != 0 && l.isBlock != isBlock:
		p.failAt(offset, "%s is used both as a value and as a block", spellName('%', name))
	case l.id != 0:
		p.undefined--
	}
	if name.Text == "" {
		p.nextNumber = name.Number + 1
	}
	return l
}

// defineValue returns the id for the instruction called name.
func (p *parser) defineValue(name ir.LocalName, t ir.Type, offset int) ir.Value {
	v := ir.Value(p.claim(name, false, offset).id)
	if v == 0 {
		v = p.asm.ReserveValue(t)
	} else if used := p.f.Type(v); used != t {
		p.failAt(offset, "%s has type %s, but was used as %s", spellName('%', name), p.spell(t), p.spell(used))
	}
	p.bind(name, local{id: uint32(v), defined: true})
	return v
}

func (p *parser) defineBlock(name ir.LocalName, offset int) {
	b := ir.Block(p.claim(name, true, offset).id)
	if b == 0 {
		b = p.asm.ReserveBlock()
	}
	p.bind(name, local{id: uint32(b), isBlock: true, defined: true})
	p.asm.StartBlock(b, name, offset)
}

func (p *parser) checkAllDefined() {
	for i := 0; p.undefined > 0; i++ {
		use := p.forward[i]
		if l := p.lookup(use.name); l.isBlock && !l.defined {
			p.failAt(use.offset, "the block %s is not defined", spellName('%', use.name))
		} else if !l.defined {
			p.failAt(use.offset, "the value %s is not defined", spellName('%', use.name))
		}
	}
}
