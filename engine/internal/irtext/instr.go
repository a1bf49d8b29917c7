package irtext

import (
	"math"

	"scevscript/engine/internal/ir"
)

// operands takes the rest of an instruction, up to its attachments. It leaves values on p.args and
// blocks on p.targets.
func (p *parser) operands(in *ir.Instr, start int) {
	in.Type = ir.Void
	p.flagsAndPredicate(in)
	switch op := in.Op; op {
	case ir.OpGEP:
		in.Source = p.typ()
		for p.eatListComma() {
			p.operand()
		}
		in.Args = p.args
		p.finishOperation(in, start)
	case ir.OpLoad, ir.OpStore, ir.OpFence, ir.OpCmpXchg, ir.OpAtomicRMW:
		p.access(in)
	case ir.OpPhi:
		p.phi(in)
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		p.call(in)
	case ir.OpAlloca:
		p.alloca(in)
	case ir.OpVAArg:
		p.operand()
		p.expect(',')
		in.Type = p.valueType()
	case ir.OpLandingPad, ir.OpCatchPad, ir.OpCleanupPad, ir.OpCatchSwitch, ir.OpCatchRet, ir.OpCleanupRet:
		p.exceptionHandling(in)
	default:
		if op.IsTerminator() {
			p.terminator(op)
		} else {
			p.operation(in, start)
		}
	}
}

// flags takes any of the allowed flags.
func (p *parser) flags(allowed ir.Flags) (flags ir.Flags) {
	// No flag begins as an integer type or ptr does, and those are what usually follows.
	for b := p.peek(); b-'a' < 26 && b != 'p' && !isDigit(p.at(p.pos+1)); b = p.peek() {
		flag := p.flag(allowed, b)
		if flag == 0 {
			break
		}
		flags |= flag
	}
	return flags
}

func (p *parser) flag(allowed ir.Flags, initial byte) ir.Flags {
	for i := range flagWords {
		if f := &flagWords[i]; f.flags&allowed != 0 && f.word[0] == initial && p.eatWord(f.word) {
			return f.flags
		}
	}
	return 0
}

func (p *parser) flagsAndPredicate(in *ir.Instr) {
	if allowed := flagsAfter(in.Op); allowed != 0 {
		in.Flags |= p.flags(allowed)
	}
	if in.Op != ir.OpICmp && in.Op != ir.OpFCmp {
		return
	}
	word, parse := p.peekWord(), ir.ParsePredicate
	if in.Op == ir.OpFCmp {
		parse = ir.ParseFloatPredicate
	}
	var ok bool
	if in.Pred, ok = parse(word); !ok {
		p.expected("a predicate of " + in.Op.String())
	}
	p.takeWord(word)
}

// operation takes the operands of an instruction that only computes.
func (p *parser) operation(in *ir.Instr, start int) {
	if t := p.operand(); sharesType(in.Op) {
		p.expect(',')
		p.push(p.value(t))
	} else {
		for range operandCount(in.Op) - 1 {
			p.expect(',')
			p.operand()
		}
	}
	in.Args = p.args
	p.finishOperation(in, start)
}

// finishOperation takes what follows the operands of an instruction or constant expression that
// only computes, and works out its type.
func (p *parser) finishOperation(in *ir.Instr, start int) {
	if in.Op == ir.OpGEP {
		in.Type = p.gepType(in, start)
		return
	}
	types, first := p.m.Types, p.f.Type(in.Args[0])
	switch in.Type = first; in.Op {
	case ir.OpICmp, ir.OpFCmp:
		in.Type = types.WithScalar(first, ir.I1)
	case ir.OpSelect:
		in.Type = p.f.Type(in.Args[1])
	case ir.OpExtractValue, ir.OpInsertValue:
		p.memberIndices(in, start)
	case ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		last := p.f.Type(in.Args[len(in.Args)-1])
		if !first.IsVector() || last.IsVector() != (in.Op == ir.OpShuffleVector) || !types.Scalar(last).IsInt() {
			p.failAt(start, "the types do not suit this %s", in.Op)
		}
		if in.Op != ir.OpInsertElement {
			in.Type = types.WithScalar(last, types.Elem(first))
		}
	default:
		if in.Op.IsCast() {
			p.expectWord("to")
			in.Type = p.valueType()
		}
	}
}

func (p *parser) gepType(in *ir.Instr, start int) ir.Type {
	types := p.m.Types
	if len(in.Args) == 0 || !types.Scalar(p.f.Type(in.Args[0])).IsPointer() {
		p.failAt(start, "a getelementptr needs a pointer to start from")
	}
	for _, index := range in.Args[1:] {
		if t := p.f.Type(index); !types.Scalar(t).IsInt() {
			p.failAt(start, "an index of a getelementptr must be an integer, not %s", p.spell(t))
		}
	}
	// At the top level, types and the data layout may be yet to come, so no size must be asked for.
	if p.top == nil && len(in.Args) > 1 && !p.m.Layout.IsSized(in.Source) {
		p.failAt(start, "a getelementptr cannot step through %s, which has no size", p.spell(in.Source))
	}
	t := p.f.GEPType(in.Source, in.Args)
	if t == 0 {
		p.failAt(start, "the indices of this getelementptr do not fit %s", p.spell(in.Source))
	}
	return t
}

func (p *parser) memberIndices(in *ir.Instr, start int) {
	t := in.Type
	for p.eatListComma() {
		at := p.pos
		i := p.number(math.MaxUint32)
		member := p.m.Types.Member(t, i)
		if member == 0 || !t.IsAggregate() {
			p.failAt(at, "%s has no member %d", p.spell(t), i)
		}
		t, in.Indices = member, append(in.Indices, uint32(i))
	}
	switch {
	case len(in.Indices) == 0:
		p.expected("',' and an index")
	case in.Op == ir.OpExtractValue:
		in.Type = t
	case p.f.Type(in.Args[1]) != t:
		p.failAt(start, "this member has type %s, not %s", p.spell(t), p.spell(p.f.Type(in.Args[1])))
	}
}

func (p *parser) phi(in *ir.Instr) {
	in.Type = p.valueType()
	for more := p.peek() == '['; more; more = p.eatListComma() {
		p.expect('[')
		p.push(p.value(in.Type))
		p.expect(',')
		p.blockRef()
		p.expect(']')
	}
}

func (p *parser) alloca(in *ir.Instr) {
	in.Source = p.valueType()
	space := 0
	for p.eatListComma() {
		switch {
		case p.eatWord("align"):
			in.Align = p.alignment()
		case p.eatWord("addrspace"):
			space = p.addrSpaceOperand()
		case len(p.args) == 0:
			p.operand()
		default:
			p.expected("'align' or 'addrspace'")
		}
	}
	in.Type = p.pointerTo(in.Source, space)
}

// access takes an instruction that touches memory directly.
func (p *parser) access(in *ir.Instr) {
	orderings := 1
	switch in.Op {
	case ir.OpLoad:
		in.Type = p.valueType()
		p.expect(',')
		p.operand()
	case ir.OpStore:
		p.operand()
		p.expect(',')
		p.operand()
	case ir.OpAtomicRMW:
		word := p.peekWord()
		var ok bool
		if in.RMW, ok = ir.ParseRMWOp(word); !ok {
			p.expected("an operation of atomicrmw")
		}
		p.takeWord(word)
		p.operand()
		p.expect(',')
		in.Type = p.operand()
	case ir.OpCmpXchg:
		p.operand()
		p.expect(',')
		p.operand()
		p.expect(',')
		in.Type, orderings = p.m.Types.Struct([]ir.Type{p.operand(), ir.I1}, false), 2
	}
	if in.Op != ir.OpLoad && in.Op != ir.OpStore || in.Flags.Has(ir.Atomic) {
		in.Flags |= ir.Atomic
		in.Ordering = p.orderings(orderings)
	}
	if p.eatPrefix(", align ") || p.eatCommaWord("align") {
		in.Align = p.alignment()
	}
}

func (p *parser) orderings(n int) string {
	start := p.pos
	if p.eatWord("syncscope") {
		p.parenthesised()
	}
	for range n {
		p.oneOf("an atomic ordering", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst")
	}
	return p.since(start)
}

func (p *parser) terminator(op ir.Op) {
	switch op {
	case ir.OpBr:
		if p.peek() != 'l' {
			p.operand()
			p.expect(',')
			p.label()
			p.expect(',')
		}
		p.label()
	case ir.OpRet:
		if t := p.resultType(); t != ir.Void {
			p.push(p.value(t))
		}
	case ir.OpResume:
		p.operand()
	case ir.OpSwitch:
		p.switchCases()
	case ir.OpIndirectBr:
		p.operand()
		p.expect(',')
		p.labelList()
	}
}

func (p *parser) switchCases() {
	tested := p.operand()
	p.expect(',')
	p.label()
	p.expect('[')
	for !p.eat(']') {
		start := p.pos
		if t := p.operand(); t != tested || p.f.Op(p.args[len(p.args)-1]) != ir.OpConstInt {
			p.failAt(start, "a case must be an integer constant of type %s", p.spell(tested))
		}
		p.expect(',')
		p.label()
	}
}

func (p *parser) labelList() {
	p.expect('[')
	for first := true; p.more(']', first); first = false {
		p.label()
	}
}

func (p *parser) exceptionHandling(in *ir.Instr) {
	switch in.Op {
	case ir.OpLandingPad:
		if in.Type = p.valueType(); p.eatWord("cleanup") {
			in.Flags |= ir.Cleanup
		}
		for p.eatWord("catch") || p.eatWord("filter") { // a filter is told by its array type
			p.operand()
		}
	case ir.OpCatchPad, ir.OpCleanupPad:
		in.Type = p.parentPad("within")
		p.expect('[')
		for first := true; p.more(']', first); first = false {
			p.argument()
		}
	case ir.OpCatchSwitch:
		in.Type = p.parentPad("within")
		p.labelList()
		p.unwindTarget(in)
	case ir.OpCatchRet:
		p.parentPad("from")
		p.expectWord("to")
		p.label()
	case ir.OpCleanupRet:
		p.parentPad("from")
		p.unwindTarget(in)
	}
}

func (p *parser) parentPad(keyword string) ir.Type {
	p.expectWord(keyword)
	p.push(p.value(ir.Token))
	return ir.Token
}

func (p *parser) unwindTarget(in *ir.Instr) {
	if p.expectWord("unwind"); p.eatWord("to") {
		p.expectWord("caller")
		in.Flags |= ir.UnwindsToCaller
	} else {
		p.label()
	}
}
