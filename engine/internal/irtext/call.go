package irtext

import (
	"slices"
	"strings"

	"scevscript/engine/internal/ir"
)

func (p *parser) call(in *ir.Instr) {
	site := &p.site
	*site = ir.CallSite{}
	site.Conv, site.Result = p.callingConv(), p.attrs(false)
	space := p.addrSpace(p.m.Layout.ProgramSpace)
	typeAt := p.pos
	written := p.typ()
	// The callee's type may follow from the arguments, so it is read after them.
	calleeAt := p.pos
	direct := p.skipCallee()
	p.arguments(site)
	site.Fn = p.attrs(true)
	p.bundles(site)
	site.Type = p.calleeType(written, direct, typeAt)
	in.Call = site
	in.Type, _, _ = p.m.Types.Signature(site.Type)

	if t := p.pointerTo(site.Type, space); direct != nil && direct.Type == t {
		p.push(p.f.GlobalValue(direct))
	} else {
		resume := p.cursor
		p.pos = calleeAt
		p.push(p.callee(t, site.Type))
		p.cursor = resume
	}
	if in.Op == ir.OpCall {
		return
	}
	p.expectWord("to")
	if p.label(); in.Op == ir.OpInvoke {
		p.expectWord("unwind")
		p.label()
	} else {
		p.labelList()
	}
}

// skipCallee steps over the callee, and returns it if it is a known global.
func (p *parser) skipCallee() *ir.Global {
	switch word := p.peekWord(); {
	case p.peek() == '@':
		return p.lookupGlobal(p.name('@'))
	case p.peek() == '%':
		p.name('%')
	case word == "asm":
		p.inlineAsm()
	case opcode(word) != ir.OpNone:
		p.constantExpr()
	case word == "blockaddress", word == "ptrauth":
		p.takeWord(word)
		p.parenthesised()
	case word == "dso_local_equivalent", word == "no_cfi":
		p.takeWord(word)
		p.name('@')
	default:
		p.anyWord("a function to call")
	}
	return nil
}

func (p *parser) callee(t, function ir.Type) ir.Value {
	if !p.m.TypedPointers && strings.HasPrefix(p.text[p.pos:], "@llvm.") {
		name, _ := p.nameAt(p.pos + 1)
		if p.lookupGlobal(name) == nil {
			return p.f.GlobalValue(p.m.Undeclared(name.Text, function))
		}
	}
	if p.peekWord() == "asm" {
		return p.f.Const(&ir.Instr{Op: ir.OpInlineAsm, Type: t, Name: p.inlineAsm()})
	}
	return p.value(t)
}

func (p *parser) inlineAsm() string {
	start := p.pos
	for _, word := range [...]string{"asm", "sideeffect", "alignstack", "inteldialect", "unwind"} {
		p.eatWord(word)
	}
	p.quoted()
	p.expect(',')
	p.quoted()
	return p.since(start)
}

func (p *parser) arguments(site *ir.CallSite) {
	p.expect('(')
	p.argAttrs, p.types = p.argAttrs[:0], p.types[:0]
	for first := true; p.more(')', first); first = false {
		if p.eatEllipsis() {
			site.Forwards = true
			break
		}
		t, attrs := p.argument()
		p.types, p.argAttrs = append(p.types, t), append(p.argAttrs, attrs)
	}
	site.NumArgs, site.Params = len(p.args), p.keepArgAttrs()
}

// argument takes a type, attributes and a value, which may be metadata, and pushes the value.
func (p *parser) argument() (ir.Type, *ir.Attrs) {
	t := p.valueType()
	if t == ir.MetadataType {
		p.push(p.metadataArgument())
		return t, nil
	}
	attrs := p.attrs(false)
	p.push(p.value(t))
	return t, attrs
}

func (p *parser) metadataArgument() ir.Value {
	in := ir.Instr{Op: ir.OpMetadata, Type: ir.MetadataType}
	if start := p.pos; p.peek() == '!' {
		p.metadataOperand()
		in.Name = p.since(start)
	} else {
		in.Args = []ir.Value{p.value(p.valueType())}
	}
	return p.f.Const(&in)
}

func (p *parser) bundles(site *ir.CallSite) {
	if !p.eat('[') {
		return
	}
	for first := true; p.more(']', first); first = false {
		bundle := ir.Bundle{Tag: p.quoted(), Start: len(p.args)}
		p.expect('(')
		for first := true; p.more(')', first); first = false {
			p.argument()
		}
		bundle.End = len(p.args)
		site.Bundles = append(site.Bundles, bundle)
	}
}

// calleeType returns the function type of a call, given the type written in it, which may be only
// the result's. It takes the types of the arguments off p.types.
func (p *parser) calleeType(written ir.Type, direct *ir.Global, offset int) ir.Type {
	types, args := p.m.Types, p.types
	p.types = p.types[:0]
	if written.Kind() == ir.KindFunc {
		_, params, variadic := types.Signature(written)
		if len(args) < len(params) || len(args) > len(params) && !variadic || !slices.Equal(params, args[:len(params)]) {
			p.failAt(offset, "the arguments of this call do not fit %s", p.spell(written))
		}
		return written
	}
	p.checkResult(written, offset)
	if direct != nil && direct.Kind == ir.Function {
		if result, params, variadic := types.Signature(direct.ValueType); result == written && !variadic && slices.Equal(params, args) {
			return direct.ValueType
		}
	}
	return types.Func(written, args, false)
}
