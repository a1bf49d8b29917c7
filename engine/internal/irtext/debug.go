package irtext

import (
	"strings"

	"scevscript/engine/internal/ir"
)

func debugKind(word string) (ir.DebugKind, bool) {
	switch word {
	case "value":
		return ir.DebugValue, true
	case "declare", "declare_value", "addr":
		return ir.DebugDeclare, true
	case "assign":
		return ir.DebugAssign, true
	case "label":
		return ir.DebugLabel, true
	}
	return 0, false
}

// debugRecord takes #dbg_kind(operands, location).
func (p *parser) debugRecord() {
	start := p.pos
	word, isRecord := strings.CutPrefix(p.text[start:p.runEnd(start+1, wordByte)], "#dbg_")
	kind, known := debugKind(word)
	if !isRecord || !known {
		p.expected("an instruction or a debug record")
	}
	p.takeWord("#dbg_" + word)
	d := ir.Debug{Kind: kind}
	p.debugOperands(&d, start)
	tail := p.pos
	p.expect(',')
	p.node()
	p.expect(')')
	d.Tail = p.since(tail)
	p.asm.AppendDebug(&d)
}

// debugCall takes the rest of a call to llvm.dbg.*, if that is what began at start.
func (p *parser) debugCall(start int) bool {
	const prefix = "@llvm.dbg."
	ahead := p.cursor
	ahead.eatWord("fastcc")
	if !ahead.eatWord("void") || !strings.HasPrefix(p.text[ahead.pos:], prefix) {
		return false
	}
	end := p.runEnd(ahead.pos+1, nameByte)
	kind, known := debugKind(p.text[ahead.pos+len(prefix) : end])
	if !known {
		return false
	}
	p.take(end)
	d := ir.Debug{Kind: kind, IsCall: true}
	p.debugOperands(&d, start)
	tail := p.pos
	p.expect(')')
	p.attrs(true)
	p.attachments()
	d.Tail = p.since(tail)
	p.asm.AppendDebug(&d)
	return true
}

func (p *parser) debugOperands(d *ir.Debug, start int) {
	p.expect('(')
	d.Head = p.since(start)
	if d.IsCall {
		p.expectWord("metadata")
	}
	if d.Kind == ir.DebugLabel {
		d.Variable = p.node()
		return
	}
	p.debugLocation(d)
	if ahead := p.cursor; d.IsCall && ahead.eatCommaWord("i64") {
		p.cursor = ahead
		d.Offset = ", i64 " + p.integer().String()
	}
	d.Variable, d.Expr = p.nextDebugNode(d), p.nextDebugNode(d)
	if d.Kind != ir.DebugAssign {
		return
	}
	d.AssignID = p.nextDebugNode(d)
	if p.debugSeparator(d); p.peek() == '!' {
		p.node()
	} else {
		d.Address = p.value(p.valueType())
	}
	d.AddressExpr = p.nextDebugNode(d)
}

func (p *parser) debugSeparator(d *ir.Debug) {
	if p.expect(','); d.IsCall {
		p.expectWord("metadata")
	}
}

func (p *parser) nextDebugNode(d *ir.Debug) ir.Metadata {
	p.debugSeparator(d)
	return p.node()
}

// debugLocation takes one typed value, a list of them, or a node that stands for none.
func (p *parser) debugLocation(d *ir.Debug) {
	const list = "!DIArgList"
	switch {
	case p.peek() != '!':
		d.Args = []ir.Value{p.value(p.valueType())}
	case strings.HasPrefix(p.text[p.pos:], list):
		p.takeWord(list)
		p.expect('(')
		d.List = true
		for first := true; p.more(')', first); first = false {
			d.Args = append(d.Args, p.value(p.valueType()))
		}
	default:
		d.Empty = p.node()
	}
}
