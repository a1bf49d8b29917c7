package irtext

import "scevscript/engine/internal/ir"

func (p *printer) instruction(v ir.Value) {
	f, op := p.f, p.f.Op(v)
	if f.Type(v) != ir.Void {
		p.value(v)
		p.str(" = ")
	}
	if op == ir.OpCall {
		p.flags(f.Flags(v) & (ir.Tail | ir.MustTail | ir.NoTail))
	}
	if op == ir.OpUnreachable {
		p.str(op.String())
	} else {
		p.opcode(v)
		p.instructionOperands(v)
	}
	p.str(f.AttachmentText(v))
}

// opcode appends the name of an operation, its flags and its predicate, each followed by a space.
func (p *printer) opcode(v ir.Value) {
	op := p.f.Op(v)
	p.word(op.String())
	if flags := p.f.Flags(v); flags != 0 {
		p.flags(flags & flagsAfter(op))
	}
	if op == ir.OpICmp || op == ir.OpFCmp {
		p.word(p.f.Pred(v).String())
	}
}

func (p *printer) flags(flags ir.Flags) {
	if flags.Has(ir.InBounds) {
		flags |= ir.NUSW
	}
	for i := 0; flags != 0; i++ {
		if f := &flagWords[i]; flags.Has(f.flags) {
			p.word(f.word)
			flags &^= f.flags
		}
	}
}

func (p *printer) instructionOperands(v ir.Value) {
	f, args := p.f, p.f.Args(v)
	switch op := f.Op(v); {
	case sharesType(op):
		p.operand(args[0])
		p.str(", ")
		p.value(args[1])
	case op == ir.OpGEP:
		p.typ(f.SourceType(v))
		p.str(", ")
		p.operands(args)
	case op == ir.OpLoad || op == ir.OpStore || op == ir.OpFence || op == ir.OpCmpXchg || op == ir.OpAtomicRMW:
		p.access(v)
	case op == ir.OpPhi:
		p.phi(v)
	case op.IsCall():
		p.call(v)
	case op == ir.OpAlloca:
		p.alloca(v)
	case op.IsPad() || op == ir.OpCatchRet || op == ir.OpCleanupRet:
		p.exceptionHandling(v)
	case op.IsTerminator():
		p.terminator(v)
	default:
		p.operation(v)
	}
}

// operation appends typed operands, and the type or indices that follow them.
func (p *printer) operation(v ir.Value) {
	p.operands(p.f.Args(v))
	switch op := p.f.Op(v); {
	case op.IsCast():
		p.str(" to ")
		p.typ(p.f.Type(v))
	case op == ir.OpVAArg:
		p.str(", ")
		p.typ(p.f.Type(v))
	case op == ir.OpExtractValue || op == ir.OpInsertValue:
		for _, i := range p.f.Indices(v) {
			p.str(", ")
			p.uint(uint64(i))
		}
	}
}

func (p *printer) access(v ir.Value) {
	switch p.f.Op(v) {
	case ir.OpLoad:
		p.typ(p.f.Type(v))
		p.str(", ")
	case ir.OpAtomicRMW:
		p.word(p.f.RMWOp(v).String())
	}
	p.operands(p.f.Args(v))
	if ordering := p.f.Ordering(v); ordering != "" {
		if p.f.Op(v) != ir.OpFence {
			p.char(' ')
		}
		p.str(ordering)
	}
	p.align(v)
}

func (p *printer) align(v ir.Value) {
	if align := p.f.Align(v); align != 0 {
		p.str(", align ")
		p.uint(align)
	}
}

func (p *printer) alloca(v ir.Value) {
	p.typ(p.f.SourceType(v))
	for _, count := range p.f.Args(v) {
		p.str(", ")
		p.operand(count)
	}
	p.align(v)
	if space := p.types.AddrSpace(p.f.Type(v)); space != 0 {
		p.buf = ir.AppendAddrSpace(append(p.buf, ','), space)
	}
}

func (p *printer) phi(v ir.Value) {
	p.typ(p.f.Type(v))
	from := p.f.Targets(v)
	for i, arg := range p.f.Args(v) {
		if i > 0 {
			p.char(',')
		}
		p.str(" [ ")
		p.value(arg)
		p.str(", ")
		p.blockRef(from[i])
		p.str(" ]")
	}
}

func (p *printer) terminator(v ir.Value) {
	args, targets := p.f.Args(v), p.f.Targets(v)
	switch p.f.Op(v) {
	case ir.OpBr:
		p.operands(args)
		for i, b := range targets {
			p.comma(i + len(args))
			p.label(b)
		}
	case ir.OpSwitch:
		for i, arg := range args {
			p.operand(arg)
			p.str(", ")
			if p.label(targets[i]); i == 0 {
				p.str(" [")
			}
			if p.str("\n  "); i < len(args)-1 {
				p.str("  ")
			}
		}
		p.char(']')
	case ir.OpIndirectBr:
		p.operands(args)
		p.str(", ")
		p.labelList(targets)
	default:
		if p.operands(args); len(args) == 0 {
			p.str("void")
		}
	}
}

func (p *printer) labelList(targets []ir.Block) {
	p.char('[')
	for i, b := range targets {
		p.comma(i)
		p.label(b)
	}
	p.char(']')
}

// continuation begins a further line of an invoke or a landingpad.
const continuation = "\n          "

func (p *printer) call(v ir.Value) {
	f, site := p.f, p.f.CallSite(v)
	p.word(site.Conv)
	p.word(site.ResultAttrs().Text)
	if space := p.types.AddrSpace(f.Type(f.Callee(v))); space != 0 || f.Module.Layout.ProgramSpace != 0 {
		p.str("addrspace(")
		p.uint(uint64(space))
		p.str(") ")
	}
	if _, _, variadic := p.types.Signature(site.Type); variadic {
		p.typ(site.Type)
	} else {
		p.typ(f.Type(v))
	}
	p.char(' ')
	p.value(f.Callee(v))
	p.arguments(v, site)
	if attrs := site.FnAttrs().Text; attrs != "" {
		p.char(' ')
		p.str(attrs)
	}
	p.bundles(v, site)
	if targets := f.Targets(v); len(targets) > 0 {
		p.str(continuation + "to ")
		if p.label(targets[0]); f.Op(v) == ir.OpInvoke {
			p.str(" unwind ")
			p.label(targets[1])
		} else {
			p.char(' ')
			p.labelList(targets[1:])
		}
	}
}

func (p *printer) arguments(v ir.Value, site *ir.CallSite) {
	p.char('(')
	for i, arg := range p.f.CallArgs(v) {
		p.comma(i)
		p.argument(arg, site.ParamAttrs(i))
	}
	if site.Forwards {
		p.comma(site.NumArgs)
		p.str("...")
	}
	p.char(')')
}

func (p *printer) bundles(v ir.Value, site *ir.CallSite) {
	if len(site.Bundles) == 0 {
		return
	}
	p.str(" [ ")
	for i, bundle := range site.Bundles {
		p.comma(i)
		p.buf = append(ir.AppendQuoted(p.buf, bundle.Tag), '(')
		p.operands(p.f.Args(v)[bundle.Start:bundle.End])
		p.char(')')
	}
	p.str(" ]")
}

func (p *printer) exceptionHandling(v ir.Value) {
	args, targets := p.f.Args(v), p.f.Targets(v)
	switch p.f.Op(v) {
	case ir.OpLandingPad:
		p.landingPad(v)
	case ir.OpCatchPad, ir.OpCleanupPad:
		p.parentPad("within ", args[0])
		p.char('[')
		p.operands(args[1:])
		p.char(']')
	case ir.OpCatchSwitch:
		p.parentPad("within ", args[0])
		handlers := len(targets)
		if !p.f.Flags(v).Has(ir.UnwindsToCaller) {
			handlers--
		}
		p.labelList(targets[:handlers])
		p.char(' ')
		p.unwindTarget(targets[handlers:])
	case ir.OpCatchRet:
		p.parentPad("from ", args[0])
		p.str("to ")
		p.label(targets[0])
	case ir.OpCleanupRet:
		p.parentPad("from ", args[0])
		p.unwindTarget(targets)
	}
}

func (p *printer) landingPad(v ir.Value) {
	p.typ(p.f.Type(v))
	if p.f.Flags(v).Has(ir.Cleanup) {
		p.str(continuation + "cleanup")
	}
	for _, clause := range p.f.Args(v) {
		if p.f.Type(clause).Kind() == ir.KindArray {
			p.str(continuation + "filter ")
		} else {
			p.str(continuation + "catch ")
		}
		p.operand(clause)
	}
}

func (p *printer) parentPad(keyword string, pad ir.Value) {
	p.str(keyword)
	p.value(pad)
	p.char(' ')
}

func (p *printer) unwindTarget(targets []ir.Block) {
	if p.str("unwind "); len(targets) == 0 {
		p.str("to caller")
	} else {
		p.label(targets[0])
	}
}
