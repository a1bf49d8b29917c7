package irtext

import (
	"slices"
	"strconv"
	"strings"

	"scevscript/engine/internal/ir"
)

// topLevel collects the forward references of the top level, which are checked at its end.
type topLevel struct {
	skimmer     skimmer
	typeUses    []nameUse
	definedAt   map[ir.Type]int // of each identified struct
	structs     []ir.Type       // the same, in order
	globalUses  []nameUse
	nodeUses    []nameUse
	groupUses   []groupUse
	producers   []ir.Metadata
	moduleFlags []ir.Metadata
	sawEntities bool
}

type nameUse struct {
	name   ir.LocalName
	offset int
	typ    ir.Type
}

// poolValues is how many constants the pool for checking initialisers gathers before it is dropped.
const poolValues = 4096

func (p *parser) readModule() (err error) {
	defer p.catch(&err)
	p.top = &topLevel{skimmer: newSkimmer(p.text), definedAt: map[ir.Type]int{}}
	p.nodes.limit = len(p.text) / 4
	for p.take(0); p.pos < len(p.text); p.top.sawEntities = true {
		if p.f == nil || p.f.NumValues() > poolValues {
			p.f = p.m.NewPool()
		}
		p.entity()
	}
	if p.m.Layout.Text == "" {
		if err := p.m.SetLayout(ir.ImpliedLayout(p.m.Triple)); err != nil {
			return err
		}
	}
	p.checkTypes()
	p.checkForwardUses()
	p.resolveGroups()
	p.findBlockRefs()
	p.markInterposable()
	p.m.Version = p.producerVersion()
	p.top = nil
	return nil
}

func (p *parser) entity() {
	switch p.peek() {
	case '%':
		p.typeDefinition()
	case '@':
		p.globalVariable()
	case '!':
		p.metadataDefinition()
	case '$':
		p.name('$')
		p.expect('=')
		p.expectWord("comdat")
		p.oneOf("a comdat selection kind", "any", "exactmatch", "largest", "nodeduplicate", "samesize")
	case '^':
		p.summaryEntry()
	default:
		p.keywordEntity()
	}
}

func (p *parser) keywordEntity() {
	start := p.pos
	switch {
	case p.eatWord("define"):
		p.function(start, true)
	case p.eatWord("declare"):
		p.function(start, false)
	case p.eatWord("attributes"):
		p.attributeGroup()
	case p.eatWord("target"):
		p.target()
	case p.eatWord("source_filename"):
		p.expect('=')
		p.quoted()
	case p.eatWord("module"):
		p.expectWord("asm")
		p.quoted()
	case p.useListOrder():
		p.useOrders = append(p.useOrders, extent{int32(start), int32(p.end)})
	case !p.top.sawEntities:
		p.expected("LLVM IR, such as a line that begins with 'define' or 'target'")
	default:
		p.expected("a function, global, type, attribute group or metadata node")
	}
}

func (p *parser) anyWord(what string) {
	word := p.peekWord()
	if word == "" {
		p.expected(what)
	}
	p.takeWord(word)
}

func (p *parser) oneOf(what string, words ...string) {
	if !slices.ContainsFunc(words, p.eatWord) {
		p.expected(what)
	}
}

func (p *parser) target() {
	if p.eatWord("triple") {
		p.expect('=')
		p.m.Triple = p.quoted()
		return
	}
	if !p.eatWord("datalayout") {
		p.expected("'triple' or 'datalayout'")
	}
	p.expect('=')
	start := p.pos
	if err := p.m.SetLayout(p.quoted()); err != nil {
		p.failAt(start, "%v", err)
	}
}

// summaryEntry steps over ^N = kind: (...), which link-time optimisation adds.
func (p *parser) summaryEntry() {
	p.name('^')
	p.expect('=')
	p.take(p.runEnd(p.pos, wordByte))
	p.expect(':')
	if p.peek() == '(' {
		p.parenthesised()
	} else {
		p.number(1<<64 - 1)
	}
}

// useListOrder steps over a uselistorder directive, if one is next. Such directives describe uses
// that an edit may change, and nothing here depends on them.
func (p *parser) useListOrder() bool {
	switch {
	case p.eatWord("uselistorder_bb"):
		p.name('@')
		p.expect(',')
		p.name('%')
	case !p.eatWord("uselistorder"):
		return false
	default:
		if t := p.typ(); p.peek() == '%' {
			p.name('%')
		} else {
			p.constant(t)
		}
	}
	p.expect(',')
	p.expect('{')
	for first := true; p.more('}', first); first = false {
		p.number(maxNumber)
	}
	return true
}

func (p *parser) checkForwardUses() {
	for _, use := range p.top.globalUses {
		p.checkGlobal(use).UsedByData = true
	}
	for _, use := range p.top.nodeUses {
		p.checkNode(use.name.Number, use.offset)
	}
}

// blockRef is the label in a blockaddress, whose number may change when its function is printed.
type blockRef struct {
	label ir.LocalName
	at    extent
}

// findBlockRefs looks through the whole text, since a body that is never parsed may hold one.
func (p *parser) findBlockRefs() {
	for at := range keywords(p.text, "blockaddress", len("bloc")) {
		p.take(at + len("blockaddress"))
		use, ref := p.blockAddressOperands()
		g := p.checkGlobal(use)
		if p.m.FuncOf(g) == nil {
			p.failAt(use.offset, "a blockaddress needs a function with a body")
		}
		p.blockRefs[g] = append(p.blockRefs[g], ref)
	}
}

// producerVersion reads !llvm.ident. Unlike the flags that happen to occur, no pass changes it.
func (p *parser) producerVersion() int {
	version := ir.OldestVersion
	if p.m.TypedPointers {
		return version
	}
	for _, producer := range p.top.producers {
		for operand := range p.m.Node(producer).Operands() {
			ident := operand.Text()
			version = max(version, numberAfter(ident, "clang version "), rustcLLVM(numberAfter(ident, "rustc version 1.")))
		}
	}
	return version
}

func numberAfter(s, prefix string) int {
	_, rest, _ := strings.Cut(s, prefix)
	digits, _, _ := strings.Cut(rest, ".")
	n, _ := strconv.Atoi(digits)
	return n
}

// rustcLLVM returns the oldest LLVM that rustc 1.minor can be built with, as far as it matters here.
func rustcLLVM(minor int) int {
	switch {
	case minor >= 92:
		return 20
	case minor >= 88:
		return 19
	case minor >= 83:
		return 18
	}
	return 0
}
