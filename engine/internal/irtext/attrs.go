package irtext

import (
	"maps"
	"math"
	"slices"
	"strings"

	"scevscript/engine/internal/ir"
)

// attrKeyword reports whether word is an attribute, and what it means here if anything. A list of
// attributes has no end marker, so the reader has to know them all.
func attrKeyword(word string) (ir.Attr, bool) {
	switch word {
	case "noundef":
		return ir.NoUndef, true
	case "nonnull":
		return ir.NonNull, true
	case "noalias":
		return ir.NoAlias, true
	case "returned":
		return ir.Returned, true
	case "nocapture":
		return ir.NoCapture, true
	case "inaccessiblemem_or_argmemonly":
		return ir.WritesArgMemOnly, true
	case "immarg":
		return ir.ImmArg, true
	case "signext":
		return ir.SignExt, true
	case "zeroext":
		return ir.ZeroExt, true
	case "readnone":
		return ir.NoRead | ir.NoWrite, true
	case "readonly":
		return ir.NoWrite, true
	case "writeonly":
		return ir.NoRead, true
	case "argmemonly":
		return ir.ArgMemOnly, true
	case "inaccessiblememonly":
		return ir.InaccessibleMemOnly, true
	case "nounwind":
		return ir.NoUnwind, true
	case "willreturn":
		return ir.WillReturn, true
	case "noreturn":
		return ir.NoReturn, true
	case "nosync":
		return ir.NoSync, true
	case "nofree":
		return ir.NoFree, true
	case "speculatable":
		return ir.Speculatable, true
	case "convergent":
		return ir.Convergent, true
	case "noduplicate":
		return ir.NoDuplicate, true
	case "returns_twice":
		return ir.ReturnsTwice, true
	case "mustprogress":
		return ir.MustProgress, true
	case "optnone":
		return ir.OptNone, true
	case "optsize":
		return ir.OptSize, true
	case "minsize":
		return ir.MinSize, true
	case "null_pointer_is_valid":
		return ir.NullPointerIsValid, true
	case "nobuiltin":
		return ir.NoBuiltin, true
	case "strictfp":
		return ir.StrictFP, true
	case "presplitcoroutine":
		return ir.PresplitCoroutine, true
	case "sanitize_address", "sanitize_hwaddress", "sanitize_memtag", "sanitize_thread":
		return ir.Sanitized, true
	case "align", "alignstack", "allocalign", "allockind", "allocptr", "allocsize", "alwaysinline", "builtin", "byref",
		"byval", "captures", "cold", "coro_elide_safe", "coro_only_destroy_when_complete", "dead_on_return",
		"dead_on_unwind", "denormal_fpenv", "dereferenceable", "dereferenceable_or_null",
		"disable_sanitizer_instrumentation", "elementtype", "flatten", "fn_ret_thunk_extern", "hot", "hybrid_patchable",
		"inalloca", "initializes", "inlinehint", "inreg", "jumptable", "memory", "naked",
		"nest", "nocallback", "nocf_check", "nocreateundeforpoison", "nodivergencesource", "noext",
		"nofpclass", "noimplicitfloat", "noinline", "nomerge", "nonlazybind", "nooutline", "noprofile", "norecurse",
		"noredzone", "nosanitize_bounds", "nosanitize_coverage", "optdebug", "optforfuzzing", "preallocated",
		"range", "safestack", "sanitize_alloc_token", "sanitize_memory", "sanitize_numerical_stability", "sanitize_realtime",
		"sanitize_realtime_blocking", "sanitize_type", "shadowcallstack", "skipprofile",
		"speculative_load_hardening", "sret", "ssp", "sspreq", "sspstrong", "swiftasync", "swifterror", "swiftself",
		"uwtable", "vscale_range", "writable":
		return 0, true
	}
	return 0, false
}

// groupUse is a list of attributes that names groups, which the top level may define later.
type groupUse struct {
	attrs  *ir.Attrs
	groups []uint32
}

// attrs takes a list of attributes, and returns nil if it is empty. Only a function's or a call's
// own list may name groups.
func (p *parser) attrs(ofFunction bool) *ir.Attrs {
	if b := p.peek(); b-'a' >= 26 && b != '#' && b != '"' {
		return nil
	}
	var a ir.Attrs
	groups, start := make([]uint32, 0, 2), p.pos
	for {
		if ofFunction && p.peek() == '#' && isDigit(p.at(p.pos+1)) {
			groups = append(groups, p.name('#').Number)
		} else if !p.attribute(&a) {
			break
		}
	}
	if p.pos == start {
		return nil
	}
	if known := p.attrCache[p.text[start:p.end]]; known != nil {
		return known
	}
	kept := new(ir.Attrs)
	*kept = a
	kept.Text, p.attrCache[p.text[start:p.end]] = p.since(start), kept
	if use := (groupUse{kept, slices.Clone(groups)}); p.top != nil {
		p.top.groupUses = append(p.top.groupUses, use)
	} else {
		p.resolve(use)
	}
	return kept
}

// attribute adds the next attribute to a, if one is next.
func (p *parser) attribute(a *ir.Attrs) bool {
	if p.peek() == '"' {
		return p.stringAttribute(a)
	}
	word := p.peekWord()
	meaning, ok := attrKeyword(word)
	if !ok {
		return false
	}
	p.takeWord(word)
	a.Set |= meaning
	switch {
	case word == "align" && p.peek() != '(':
		p.eat('=')
		a.Align = p.alignment()
	case p.peek() == '(':
		p.attributeArguments(word, a)
	case word == "alignstack" && p.eat('='):
		p.alignment()
	}
	return true
}

func (p *parser) stringAttribute(a *ir.Attrs) bool {
	if p.at(p.stringEnd(p.pos)) == ':' { // the label of the next block
		return false
	}
	key, value := p.quoted(), ""
	if p.eat('=') {
		value = p.quoted()
	}
	if a.Strings == nil {
		a.Strings = map[string]string{}
	}
	a.Strings[key] = value
	if key == "null-pointer-is-valid" && value == "true" {
		a.Set |= ir.NullPointerIsValid
	}
	return true
}

func (p *parser) attributeArguments(word string, a *ir.Attrs) {
	open := p.pos
	p.expect('(')
	switch word {
	case "align":
		a.Align = p.alignment()
	case "dereferenceable":
		a.Dereferenceable = p.number(math.MaxUint64)
	case "byval":
		a.ByVal = p.typ()
	case "sret", "byref", "elementtype", "inalloca", "preallocated":
		p.typ()
	case "range":
		a.Range = p.interval()
	case "vscale_range":
		a.VScaleMin = p.number(math.MaxUint32)
		if a.VScaleMax = a.VScaleMin; p.eat(',') {
			a.VScaleMax = p.number(math.MaxUint32)
		}
	default:
		p.pos = open
		if inside := p.parenthesised(); word == "memory" {
			a.Set |= memoryAttrs(inside)
		} else if word == "captures" && !strings.Contains(inside, "provenance") {
			a.Set |= ir.NoCapture
		}
		return
	}
	p.expect(')')
}

// interval reads the inside of range(...). Equal bounds, which allow no value, promise nothing here.
func (p *parser) interval() *ir.Interval {
	start := p.pos
	t := p.typ()
	if !t.IsInt() {
		p.failAt(start, "a range needs an integer type")
	}
	lo := p.integer().Signed(t.Bits())
	p.expect(',')
	hi := p.integer().Signed(t.Bits())
	if lo.Eq(hi) {
		return nil
	}
	return &ir.Interval{Lo: lo, Hi: hi}
}

// memoryAttrs translates the inside of memory(...), such as "read, argmem: readwrite".
func memoryAttrs(inside string) ir.Attr {
	set := ir.NoRead | ir.NoWrite | ir.ArgMemOnly | ir.InaccessibleMemOnly | ir.WritesArgMemOnly
	for item := range strings.SplitSeq(inside, ",") {
		place, access, found := strings.Cut(item, ":")
		if !found {
			place, access = "", item
		}
		switch strings.TrimSpace(access) {
		case "none":
			continue
		case "read":
			set &^= ir.NoRead
		case "write":
			set &^= ir.NoWrite
		default:
			set &^= ir.NoRead | ir.NoWrite
		}
		if place = strings.TrimSpace(place); place != "argmem" {
			set &^= ir.ArgMemOnly
		}
		if strings.Contains(access, "write") && place != "argmem" && place != "inaccessiblemem" && place != "errnomem" {
			set &^= ir.WritesArgMemOnly
		}
		if place != "inaccessiblemem" {
			set &^= ir.InaccessibleMemOnly
		}
	}
	return set
}

func (p *parser) attributeGroup() {
	if p.peek() != '#' || !isDigit(p.at(p.pos+1)) {
		p.expected("the number of a group, such as #0")
	}
	id := p.name('#').Number
	p.expect('=')
	p.expect('{')
	if p.groups[id] == nil {
		p.groups[id] = &ir.Attrs{}
	}
	for !p.eat('}') {
		if p.attribute(p.groups[id]) {
			continue
		}
		// The braces say where this list ends, so an attribute of a later LLVM can be let through.
		if p.anyWord("an attribute or '}'"); p.peek() == '(' {
			p.parenthesised()
		}
	}
}

func (p *parser) resolveGroups() {
	for _, use := range p.top.groupUses {
		p.resolve(use)
	}
}

// resolve adds its groups to a list. As in LLVM, one that is not defined is empty.
func (p *parser) resolve(use groupUse) {
	a := use.attrs
	for _, id := range use.groups {
		group := p.groups[id]
		if group == nil {
			continue
		}
		a.Set |= group.Set
		if group.VScaleMin != 0 {
			a.VScaleMin, a.VScaleMax = group.VScaleMin, group.VScaleMax
		}
		if a.Strings == nil {
			a.Strings = group.Strings
		} else {
			a.Strings = maps.Clone(a.Strings)
			maps.Copy(a.Strings, group.Strings)
		}
	}
}

// keepArgAttrs returns a lasting copy of p.argAttrs. Copies are cut from a slab, as most are tiny.
func (p *parser) keepArgAttrs() []*ir.Attrs {
	const slabSize = 512
	n := len(p.argAttrs)
	for n > 0 && p.argAttrs[n-1] == nil {
		n--
	}
	if n > len(p.attrSlab) {
		p.attrSlab = make([]*ir.Attrs, max(n, slabSize))
	}
	kept := p.attrSlab[:n:n]
	p.attrSlab = p.attrSlab[copy(kept, p.argAttrs):]
	return kept
}
