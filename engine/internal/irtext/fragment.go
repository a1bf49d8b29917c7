package irtext

import (
	"fmt"
	"strconv"

	"scevscript/engine/internal/ir"
)

// readFragment reads a piece of IR against a function as it now stands.
func readFragment(f *ir.Func, text, what string, read func(*parser)) (err error) {
	src := f.Module.Source.(*source)
	p := &parser{cursor: cursor{text: text}, source: src, m: f.Module, f: f, attrCache: map[string]*ir.Attrs{}}
	p.existing = f
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			err = fmt.Errorf("in `%s`, at column %d: %s", printable(clip(text, contextBytes)), r.offset+1, r.cause)
		default:
			panic(r)
		}
	}()
	p.take(0)
	if read(p); p.pos < len(text) {
		p.expected("the end of the " + what)
	}
	return nil
}

// ParseType reads a type of the module.
func ParseType(m *ir.Module, text string) (t ir.Type, err error) {
	err = readFragment(m.NewPool(), text, "type", func(p *parser) { t = p.typ() })
	return t, err
}

// ParseConstant reads a constant of type t, as an operand for f.
func ParseConstant(f *ir.Func, t ir.Type, text string) (v ir.Value, err error) {
	err = readFragment(f, text, "constant", func(p *parser) { v = p.constant(t) })
	return v, err
}

// ParseInstruction reads an instruction, without attachments, that may name the values and blocks of f.
// The name of its result, if it has one, is only a hint.
func ParseInstruction(f *ir.Func, text string) (in ir.Instr, err error) {
	err = readFragment(f, text, "instruction", func(p *parser) {
		var name string
		if p.peek() == '%' {
			name = p.name('%').Text
			p.expect('=')
		}
		if in.Op = p.opcode(true); in.Op == ir.OpNone {
			p.tailCall(&in)
		}
		p.operands(&in, 0)
		in.Args, in.Targets, in.Name = p.args, p.targets, name
	})
	return in, err
}

// existingLocal finds a name that a fragment mentions.
func (p *parser) existingLocal(name ir.LocalName, offset int) local {
	text := name.Text
	if text == "" {
		text = strconv.FormatUint(uint64(name.Number), 10)
	}
	if v := p.existing.ValueNamed(text); v != 0 {
		return local{id: uint32(v), defined: true}
	}
	b := p.existing.BlockNamed(text)
	if b == 0 {
		p.failAt(offset, "%s is not defined", spellName('%', name))
	}
	return local{id: uint32(b), isBlock: true, defined: true}
}

// resolveLocal is lookup for a use.
func (p *parser) resolveLocal(name ir.LocalName, offset int) local {
	if p.existing != nil {
		return p.existingLocal(name, offset)
	}
	return p.lookup(name)
}
