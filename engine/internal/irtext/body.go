package irtext

import (
	"strings"

	"scevscript/engine/internal/ir"
)

// Room is made ahead for a value in every few bytes of a body, a little fewer than compilers'
// output averages. It is capped, since a long body may be all comment.
const (
	bytesPerValue  = 40
	maxValuesAhead = 1 << 20
)

func (p *parser) readBody(f *ir.Func) {
	at := p.places[f.Global]
	p.f = &p.asm.Body
	p.asm.Begin(f, min((at.end-at.body)/bytesPerValue, maxValuesAhead))
	p.begin(at.end - at.contents)
	p.pos = at.contents
	p.parameters(f.Global)
	p.take(at.body + 1)
	if p.peek() == '}' {
		p.fail("a function needs at least one block")
	}
	for p.peek() != '}' {
		if !p.useListOrder() {
			p.block()
		}
	}
	p.checkAllDefined()
	for _, ref := range p.blockRefs[f.Global] {
		l := p.lookup(ref.label)
		if !l.isBlock {
			p.failAt(int(ref.at.start), "%s has no block %s", f.Global.AppendRef(nil), spellName('%', ref.label))
		}
		p.asm.TakeAddress(ir.Block(l.id))
	}
	p.asm.Finish(f)
}

// parameters reads the header's list once more, now for the names.
func (p *parser) parameters(g *ir.Global) {
	p.expect('(')
	_, types, _ := p.m.Types.Signature(g.ValueType)
	for i, t := range types {
		start := p.pos
		p.typ()
		if text := g.ParamAttrs(i).Text; text != "" && strings.HasPrefix(p.text[p.pos:], text+" %") {
			p.takeWord(text)
		} else {
			p.attrs(false)
		}
		name := ir.LocalName{Number: p.nextNumber}
		if p.peek() == '%' {
			name = p.name('%')
		}
		p.claim(name, false, start)
		p.bind(name, local{id: uint32(p.asm.Param(t, name, start)), defined: true})
		p.eat(',')
	}
}

// labelEnd returns the offset of the colon if a label is next, and otherwise 0.
func (p *parser) labelEnd() int {
	end := p.runEnd(p.pos, nameByte)
	if p.peek() == '"' {
		end = p.stringEnd(p.pos)
	}
	if end == p.pos || p.at(end) != ':' {
		return 0
	}
	return end
}

func (p *parser) block() {
	start, name := p.pos, ir.LocalName{Number: p.nextNumber}
	if colon := p.labelEnd(); colon != 0 {
		var end int
		if name, end = p.nameAt(start); end != colon { // such as 1st:
			name = ir.LocalName{Text: p.text[start:colon]}
		}
		p.take(colon + 1)
	}
	p.defineBlock(name, start)
	for !p.statement().IsTerminator() {
	}
}

// statement takes an instruction or a debug record, and returns its operation.
func (p *parser) statement() ir.Op {
	start, name, named := p.pos, ir.LocalName{Number: p.nextNumber}, p.peek() == '%'
	if named {
		name = p.name('%')
		p.expect('=')
	} else if p.peek() == '#' {
		p.debugRecord()
		return ir.OpNone
	}
	in := ir.Instr{Op: p.opcode(named)}
	p.args, p.targets = p.args[:0], p.targets[:0]
	if in.Op == ir.OpCall || in.Op == ir.OpNone {
		p.tailCall(&in)
		if !named && p.debugCall(start) {
			return ir.OpNone
		}
	}
	p.operands(&in, start)
	in.Args, in.Targets = p.args, p.targets
	var v ir.Value
	switch {
	case in.Type != ir.Void:
		v = p.defineValue(name, in.Type, start)
	case named:
		p.failAt(start, "this %s has no result to name", in.Op)
	default:
		v = p.asm.ReserveValue(ir.Void)
	}
	attachments := ""
	if p.peek() == ',' {
		attachments = p.attachments()
	}
	p.asm.Append(v, &in, name, attachments, start)
	return in.Op
}

// opcode takes the name of an instruction. It leaves a tail-call marker, and returns none for it.
func (p *parser) opcode(named bool) ir.Op {
	word := p.peekWord()
	op := opcode(word)
	switch {
	case op != ir.OpNone:
		p.takeWord(word)
	case word == "tail" || word == "musttail" || word == "notail":
	case !named && (p.peek() == '}' || p.labelEnd() != 0):
		p.fail("the block before this has no terminator, such as br or ret")
	default:
		p.expected("an instruction")
	}
	return op
}

func (p *parser) tailCall(in *ir.Instr) {
	if in.Op == ir.OpNone {
		in.Op, in.Flags = ir.OpCall, p.flags(ir.Tail|ir.MustTail|ir.NoTail)
		p.expectWord("call")
	}
}
