package irtext

import (
	"slices"
	"strconv"
	"strings"

	"scevscript/engine/internal/ir"
)

// maxAddrSpace and maxAlign are LLVM's own limits.
const (
	maxAddrSpace = 1<<24 - 1
	maxAlign     = 1 << 32
)

func (p *parser) globalName(g *ir.Global) {
	start := p.pos
	name := p.name('@')
	if p.lookupGlobal(name) != nil {
		p.failAt(start, "%s is defined twice", spellName('@', name))
	}
	if g.Name, g.Numbered = name.Text, name.Text == ""; g.Numbered {
		g.Name = strconv.FormatUint(uint64(name.Number), 10)
	}
}

func spellName(sigil byte, name ir.LocalName) string {
	if name.Text == "" {
		return string(strconv.AppendUint([]byte{sigil}, uint64(name.Number), 10))
	}
	return string(ir.AppendName([]byte{sigil}, name.Text))
}

func (p *parser) lookupGlobal(name ir.LocalName) *ir.Global {
	if name.Text == "" {
		return p.m.NumberedGlobal(strconv.FormatUint(uint64(name.Number), 10))
	}
	if p.existing != nil {
		return p.existing.Lookup(name.Text)
	}
	return p.m.NamedGlobal(name.Text)
}

// checkGlobal returns the global that use names, which must have its type unless that is none.
func (p *parser) checkGlobal(use nameUse) *ir.Global {
	g := p.lookupGlobal(use.name)
	if g == nil {
		p.failAt(use.offset, "%s is not defined or declared", spellName('@', use.name))
	}
	if use.typ != 0 && use.typ != g.Type {
		p.failAt(use.offset, "%s has type %s, but is used as %s", spellName('@', use.name), p.spell(g.Type), p.spell(use.typ))
	}
	return g
}

// linkage takes the keywords that begin a global, and reports whether they make it a declaration.
func (p *parser) linkage(g *ir.Global) (external bool) {
	for {
		word := p.peekWord()
		switch word {
		case "external":
			external = true
		case "extern_weak":
			external, g.ExternWeak, g.Interposable = true, true, true
		case "weak", "linkonce", "common", "appending":
			g.Interposable = true
		case "thread_local":
			g.ThreadLocal = true
		case "available_externally", "linkonce_odr", "weak_odr":
			g.Inexact = true
		case "private", "internal":
			g.Internal, g.Local = true, true
		case "dso_local", "hidden", "protected":
			g.Local = true
		case "dso_preemptable", "default", "dllimport", "dllexport", "unnamed_addr", "local_unnamed_addr":
		default:
			return external
		}
		if p.takeWord(word); word == "thread_local" && p.peek() == '(' {
			p.parenthesised()
		}
	}
}

// markInterposable applies -fsemantic-interposition, under which the loader may replace whatever is not local.
func (p *parser) markInterposable() {
	for _, flag := range p.top.moduleFlags {
		if parts := slices.Collect(p.m.Node(flag).Operands()); len(parts) == 3 && parts[1].Text() == "SemanticInterposition" {
			if n, _ := parts[2].Int(); !n.IsZero() {
				for _, g := range p.m.Globals {
					g.Interposable = g.Interposable || g.Defined && !g.Local
				}
			}
		}
	}
}

// addrSpace takes addrspace(n) if that is next.
func (p *parser) addrSpace(otherwise int) int {
	if !p.eatWord("addrspace") {
		return otherwise
	}
	return p.addrSpaceOperand()
}

func (p *parser) addrSpaceOperand() (space int) {
	p.expect('(')
	if start := p.pos; p.peek() != '"' {
		space = int(p.number(maxAddrSpace))
	} else {
		switch p.quoted() {
		case "A":
			space = p.m.Layout.AllocaSpace
		case "G":
			space = p.m.Layout.GlobalSpace
		case "P":
			space = p.m.Layout.ProgramSpace
		default:
			p.failAt(start, `a named address space must be "A", "G" or "P"`)
		}
	}
	p.expect(')')
	return space
}

func (p *parser) alignment() uint64 {
	start := p.pos
	n := p.number(maxAlign)
	if n == 0 || n&(n-1) != 0 {
		p.failAt(start, "an alignment must be a power of two")
	}
	return n
}

func (p *parser) globalVariable() {
	g := &ir.Global{Offset: p.pos}
	p.globalName(g)
	p.expect('=')
	g.Defined = !p.linkage(g)
	space := p.addrSpace(0)
	g.ExternallyInitialized = p.eatWord("externally_initialized")
	switch {
	case p.eatWord("global"):
	case p.eatWord("constant"):
		g.Constant = true
	case p.eatWord("alias"):
		g.Kind, g.Defined = ir.Alias, true
	case p.eatWord("ifunc"):
		g.Kind, g.Defined = ir.IFunc, true
	default:
		p.expected("'global', 'constant', 'alias' or 'ifunc'")
	}
	if g.Kind == ir.Variable {
		g.ValueType = p.valueType()
	} else {
		g.ValueType = p.typ()
		p.expect(',')
	}
	at := &place{contents: p.pos}
	if g.Defined {
		if v := p.initializer(g); g.Kind != ir.Variable {
			space = p.m.Types.AddrSpace(p.f.Type(v))
		}
	}
	g.Type = p.m.PointerTo(g.ValueType, space)
	p.variableProperties(g)
	p.places[g] = at
	p.m.AddGlobal(g)
}

func (p *parser) initializer(g *ir.Global) ir.Value {
	if g.Kind == ir.Variable {
		return p.constant(g.ValueType)
	}
	if opcode(p.peekWord()) != ir.OpNone { // an aliasee may be an expression without its type
		return p.constantExpr()
	}
	return p.constant(p.valueType())
}

func (p *parser) variableProperties(g *ir.Global) {
	for p.eat(',') {
		if word := p.peekWord(); strings.Contains(word, "sanitize") {
			p.takeWord(word)
		} else if p.peek() == '!' {
			if kind, node := p.attachment(); kind == "!dbg" {
				g.Description = node
			}
		} else if !p.placement(g) {
			p.expected("a property of the global, such as 'align' or 'section'")
		}
	}
	p.attrs(true)
}

// placement takes one of the properties that variables and functions share, if one is next.
func (p *parser) placement(g *ir.Global) bool {
	switch {
	case p.eatWord("align"):
		g.Align = p.alignment()
	case p.eatWord("comdat"):
		if p.eat('(') {
			p.name('$')
			p.expect(')')
		}
	case p.eatWord("section"):
		g.UsedByData = true
		p.quoted()
	case p.eatWord("partition"), p.eatWord("code_model"):
		p.quoted()
	default:
		return false
	}
	return true
}

func (p *parser) function(start int, defined bool) {
	g := &ir.Global{Kind: ir.Function, Defined: defined, Offset: start}
	p.functionAttachments(g)
	p.linkage(g)
	g.Conv, g.Result = p.callingConv(), p.attrs(false)
	result := p.resultType()
	p.globalName(g)
	at := &place{contents: p.pos}
	g.ValueType = p.parameterList(g, result)
	at.paramsEnd = p.end
	_ = p.eatWord("unnamed_addr") || p.eatWord("local_unnamed_addr")
	g.Type = p.m.PointerTo(g.ValueType, p.addrSpace(p.m.Layout.ProgramSpace))
	g.Fn, g.Intrinsic = p.attrs(true), ir.LookupIntrinsic(g.Name)
	p.functionProperties(g)
	if defined {
		p.functionAttachments(g)
		at.headerEnd, at.body = p.end, p.pos
		p.skipBody(g)
	}
	at.end = p.end
	p.places[g] = at
	p.m.AddGlobal(g)
}

func (p *parser) resultType() ir.Type {
	start := p.pos
	t := p.typ()
	p.checkResult(t, start)
	return t
}

func (p *parser) checkResult(t ir.Type, offset int) {
	if t.Kind() == ir.KindFunc || t == ir.Label || t == ir.MetadataType {
		p.failAt(offset, "a function cannot return %s", p.spell(t))
	}
}

func (p *parser) parameterList(g *ir.Global, result ir.Type) ir.Type {
	p.expect('(')
	p.argAttrs = p.argAttrs[:0]
	base, variadic := len(p.types), false
	for first := true; !variadic && p.more(')', first); first = false {
		if variadic = p.eatEllipsis(); !variadic {
			t, attrs := p.valueType(), p.attrs(false)
			p.types, p.argAttrs = append(p.types, t), append(p.argAttrs, attrs)
			if p.peek() == '%' {
				p.name('%')
			}
		}
	}
	g.Params = p.keepArgAttrs()
	t := p.m.Types.Func(result, p.types[base:], variadic)
	p.types = p.types[:base]
	return t
}

// eatEllipsis takes "...)" if that is next.
func (p *parser) eatEllipsis() bool {
	if p.peek() != '.' || !strings.HasPrefix(p.text[p.pos:], "...") {
		return false
	}
	p.takeWord("...")
	p.expect(')')
	return true
}

func (p *parser) functionProperties(g *ir.Global) {
	for {
		switch {
		case p.placement(g):
		case p.eatWord("gc"):
			p.quoted()
		case p.eatWord("prefalign"):
			p.parenthesised()
		case p.eatWord("prefix"), p.eatWord("prologue"):
			p.constant(p.valueType())
		case p.eatWord("personality"):
			p.constant(p.valueType())
			g.Personality = true
		default:
			return
		}
	}
}

func (p *parser) functionAttachments(g *ir.Global) {
	for p.peek() == '!' {
		switch kind, node := p.attachment(); kind {
		case "!dbg":
			g.Subprogram = node
		case "!prof":
			g.Profile = node
		}
	}
}

func (p *parser) skipBody(g *ir.Global) {
	if p.peek() != '{' {
		p.expected("'{' to begin the function's body")
	}
	end := p.top.skimmer.matchBrace(p.pos)
	if end < 0 {
		p.fail("the body of %s is never closed", g.AppendRef(nil))
	}
	p.take(end + 1)
}

// callingConv takes a calling convention, if one is next, and returns its text.
func (p *parser) callingConv() string {
	start, word := p.pos, p.peekWord()
	family, _, _ := strings.Cut(word, "_")
	switch {
	case word == "cc":
		p.takeWord(word)
		p.number(maxNumber)
	case strings.HasSuffix(word, "cc"), len(word) > 2 && word[:2] == "cc" && isDigit(word[2]),
		family == "amdgpu", family == "aarch64", family == "spir", family == "ptx":
		if p.takeWord(word); p.peek() == '(' {
			p.parenthesised()
		}
	default:
		return ""
	}
	return p.since(start)
}
