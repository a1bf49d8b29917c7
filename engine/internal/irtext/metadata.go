package irtext

import (
	"strings"

	"scevscript/engine/internal/ir"
)

func (p *parser) metadataDefinition() {
	start := p.pos
	if !isDigit(p.at(start + 1)) {
		p.namedMetadata()
		return
	}
	id := p.name('!').Number
	if p.nodes.get(id).end != 0 {
		p.failAt(start, "!%d is defined twice", id)
	}
	if p.firstNodeAt == 0 {
		p.firstNodeAt = start
	}
	p.expect('=')
	start = p.pos
	p.eatWord("distinct")
	p.inlineNode()
	p.nodes.set(id, extent{int32(start), int32(p.end)})
}

func (p *parser) namedMetadata() {
	name := p.metadataName()
	p.expect('=')
	p.expect('!')
	p.expect('{')
	for first := true; p.more('}', first); first = false {
		switch node := p.node(); name {
		case "!llvm.ident":
			p.top.producers = append(p.top.producers, node)
		case "!llvm.module.flags":
			p.top.moduleFlags = append(p.top.moduleFlags, node)
		}
	}
}

// metadataName takes !name and returns it with its sigil.
func (p *parser) metadataName() string {
	start, end := p.pos, p.runEnd(p.pos+1, nameByte)
	for p.at(end) == '\\' {
		end = p.runEnd(end+1, nameByte)
	}
	if p.peek() != '!' || end == start+1 || isDigit(p.text[start+1]) {
		p.expected("a metadata name, such as !dbg")
	}
	p.take(end)
	return p.text[start:end]
}

func (p *parser) attachment() (kind string, node ir.Metadata) { return p.metadataName(), p.node() }

// attachments takes what follows an instruction, and returns it in the form of Func.AttachmentText.
// That is nearly always the very text of the input.
func (p *parser) attachments() string {
	start, length := p.pos, 0
	for p.eat(',') {
		kind, node := p.attachment()
		length += len(", ") + len(kind) + len(" ") + len(node)
		if p.end-start != length || p.text[p.end-len(node)-1] != ' ' || p.text[p.end-len(node)-len(kind)-2] != ' ' {
			return p.untidyAttachments(start)
		}
	}
	return p.text[start : start+length]
}

func (p *parser) untidyAttachments(start int) string {
	var text strings.Builder
	for p.pos = start; p.eat(','); {
		kind, node := p.attachment()
		text.WriteString(", " + kind + " " + string(node))
	}
	return text.String()
}

// node takes a reference to a node, or an inline one, and returns its text.
func (p *parser) node() ir.Metadata {
	start := p.pos
	if p.nodeRef() {
		return ir.Metadata(p.text[start:p.end])
	}
	p.inlineNode()
	return ir.Metadata(p.since(start))
}

// nodeRef takes !N if that is next.
func (p *parser) nodeRef() bool {
	start := p.pos
	id, end := p.digits(start + 1)
	if p.peek() != '!' || end == start+1 {
		return false
	}
	name := ir.LocalName{Number: uint32(min(id, maxNumber+1))}
	if p.top == nil {
		p.checkNode(name.Number, start)
	} else if p.nodes.get(name.Number).end == 0 {
		p.top.nodeUses = append(p.top.nodeUses, nameUse{name: name, offset: start})
	}
	p.take(end)
	return true
}

func (p *parser) checkNode(id uint32, offset int) {
	if p.nodes.get(id).end == 0 {
		_, end := p.digits(offset + 1)
		p.failAt(offset, "the metadata node %s is not defined", clip(p.text[offset:end], 20))
	}
}

func (p *parser) inlineNode() {
	if p.peek() != '!' {
		p.expected("a metadata node")
	}
	p.descend("metadata is")
	if classes[p.at(p.pos+1)]&wordByte != 0 {
		kind := p.metadataName()
		p.expect('(')
		for first := true; p.more(')', first); first = false {
			p.field(kind != "!DIExpression" && kind != "!DIArgList")
		}
	} else {
		p.expect('!')
		p.tupleOperands()
	}
	p.depth--
}

func (p *parser) tupleOperands() {
	p.expect('{')
	for first := true; p.more('}', first); first = false {
		p.metadataOperand()
	}
}

func (p *parser) metadataOperand() {
	switch {
	case p.peek() != '!':
		if !p.eatWord("null") {
			p.constant(p.valueType())
		}
	case p.at(p.pos+1) == '"':
		p.take(p.stringEnd(p.pos + 1))
	case !p.nodeRef():
		p.inlineNode()
	}
}

// field takes one field of a specialised node. Which fields a node may have is not checked, so that
// debug information of any version gets through.
func (p *parser) field(named bool) {
	end := p.runEnd(p.pos, wordByte)
	name := p.text[p.pos:end]
	if p.at(end) == ':' {
		p.take(end + 1)
	} else if named {
		p.expected("the name of a field and ':'")
	}
	switch b := p.peek(); {
	case b == '"':
		p.take(p.stringEnd(p.pos))
	case b == '{' && name == "operands":
		p.descend("metadata is")
		p.tupleOperands()
		p.depth--
	case classes[b]&nameByte == 0 || p.atTypedConstant():
		p.metadataOperand()
	default:
		for p.take(p.runEnd(p.pos, nameByte)); p.eat('|'); {
			p.anyWord("a flag")
		}
	}
}

// atTypedConstant tells "i32 7" or "ptr @g" from a field that is a number or a set of flags.
func (p *parser) atTypedConstant() bool {
	ahead := p.cursor
	ahead.take(ahead.runEnd(ahead.pos, nameByte))
	b := ahead.peek()
	return b != ',' && b != ')' && b != '|' && p.peek()-'a' < 26
}
