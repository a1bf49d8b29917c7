package irtext

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"scevscript/engine/internal/ir"
)

func (p *printer) constant(v ir.Value) {
	f := p.f
	switch op := f.Op(v); op {
	case ir.OpConstInt:
		p.integer(v)
	case ir.OpGlobal:
		p.buf = f.GlobalOf(v).AppendRef(p.buf)
	case ir.OpNull, ir.OpUndef, ir.OpPoison, ir.OpZero:
		p.str(op.String())
	case ir.OpConstFloat:
		p.float(v)
	case ir.OpString:
		p.buf = ir.AppendQuoted(append(p.buf, 'c'), f.Bytes(v))
	case ir.OpAggregate:
		p.aggregate(v)
	case ir.OpBlockAddress:
		p.str("blockaddress(")
		p.value(f.Arg(v, 0))
		p.str(", ")
		p.str(cmp.Or(p.labels[blockLabel{f.GlobalOf(f.Arg(v, 0)), f.Literal(v)}], f.Literal(v)))
		p.char(')')
	case ir.OpInlineAsm, ir.OpOtherConst, ir.OpMetadata:
		p.str(f.Literal(v))
		for _, wrapped := range f.Args(v) {
			p.weakOperand(wrapped)
		}
	default:
		p.constantExpr(v)
	}
}

func (p *printer) integer(v ir.Value) {
	switch n, small := p.f.Int64(v); {
	case !small:
		wide, _ := p.f.Int(v)
		p.buf = wide.Append(p.buf)
	case p.f.Type(v) == ir.I1:
		p.buf = strconv.AppendBool(p.buf, n != 0)
	default:
		p.buf = strconv.AppendInt(p.buf, n, 10)
	}
}

// float writes a short decimal where that is exact, as LLVM does, and otherwise the bits.
func (p *printer) float(v ir.Value) {
	x, ok := p.f.Float(v)
	if !ok {
		p.str(p.f.Literal(v))
		return
	}
	decimal := strconv.FormatFloat(x, 'e', 6, 64)
	if back, _ := strconv.ParseFloat(decimal, 64); back == x && !math.IsInf(x, 0) {
		p.str(decimal)
	} else {
		p.buf = fmt.Appendf(p.buf, "0x%X", math.Float64bits(x))
	}
}

func (p *printer) aggregate(v ir.Value) {
	t, args := p.f.Type(v), p.f.Args(v)
	opening, closing := brackets(p.types, t)
	padding := ""
	if t.Kind() == ir.KindStruct && len(args) > 0 {
		padding = " "
	}
	p.str(opening)
	p.str(padding)
	p.operands(args)
	p.str(padding)
	p.str(closing)
}

// constantExpr also prints a splat, which has the same shape.
func (p *printer) constantExpr(v ir.Value) {
	p.opcode(v)
	p.word(p.f.Literal(v))
	if p.char('('); p.f.Op(v) != ir.OpGEP {
		p.operation(v)
	} else {
		p.typ(p.f.SourceType(v))
		for i, arg := range p.f.Args(v) {
			if p.str(", "); p.f.InRangeOperand(v) == i {
				p.str("inrange ")
			}
			p.operand(arg)
		}
	}
	p.char(')')
}
