package irtext

import (
	"cmp"
	"slices"
	"strconv"

	"scevscript/engine/internal/ir"
)

// printer appends the text of functions to buf.
type printer struct {
	buf   []byte
	f     *ir.Func
	types *ir.Types

	// If renumber is set, unnamed values and blocks are numbered afresh. The tables hold each number
	// plus one.
	renumber     bool
	valueNumbers []uint32
	blockNumbers []uint32
	labels       map[blockLabel]string // the new labels for blockaddress

	records []ir.Record
}

type blockLabel struct {
	function *ir.Global
	label    string
}

func (p *printer) str(s string) { p.buf = append(p.buf, s...) }

func (p *printer) char(c byte) { p.buf = append(p.buf, c) }

// uint spells out the short numbers itself; they are a good part of the output.
func (p *printer) uint(n uint64) {
	digit := func(n uint64) byte { return '0' + byte(n%10) }
	switch {
	case n < 10:
		p.buf = append(p.buf, digit(n))
	case n < 100:
		p.buf = append(p.buf, digit(n/10), digit(n))
	case n < 1000:
		p.buf = append(p.buf, digit(n/100), digit(n/10), digit(n))
	case n < 10000:
		p.buf = append(p.buf, digit(n/1000), digit(n/100), digit(n/10), digit(n))
	default:
		p.buf = strconv.AppendUint(p.buf, n, 10)
	}
}

// word appends s and a space, unless s is empty.
func (p *printer) word(s string) {
	if s != "" {
		p.buf = append(append(p.buf, s...), ' ')
	}
}

func (p *printer) comma(i int) {
	if i > 0 {
		p.str(", ")
	}
}

func (p *printer) typ(t ir.Type) {
	switch t {
	case ir.Ptr:
		p.str("ptr")
	case ir.I32:
		p.str("i32")
	case ir.I64:
		p.str("i64")
	case ir.I8:
		p.str("i8")
	case ir.I1:
		p.str("i1")
	default:
		p.buf = p.types.Append(p.buf, t)
	}
}

// enter makes f the function whose values are printed.
func (p *printer) enter(f *ir.Func) {
	p.f, p.types = f, f.Module.Types
	if !p.renumber {
		return
	}
	p.valueNumbers, p.blockNumbers = zeroed(p.valueNumbers, f.NumValues()), zeroed(p.blockNumbers, f.NumBlocks())
	var n uint32
	for _, v := range f.Params() {
		if f.IsNumbered(v) {
			n++
			p.valueNumbers[v] = n
		}
	}
	for b := range f.Blocks() {
		if f.IsBlockNumbered(b) {
			n++
			p.blockNumbers[b] = n
		}
		for v := range f.Instrs(b) {
			if f.IsNumbered(v) {
				n++
				p.valueNumbers[v] = n
			}
		}
	}
}

func zeroed(s []uint32, n int) []uint32 {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

func (p *printer) function(f *ir.Func, src *source) {
	p.enter(f)
	g, at := f.Global, src.places[f.Global]
	p.str(tidy(f.Module.Text[g.Offset : at.contents+1]))
	for i, v := range f.Params() {
		p.comma(i)
		p.argument(v, g.ParamAttrs(i))
	}
	if _, _, variadic := p.types.Signature(g.ValueType); variadic {
		p.comma(len(f.Params()))
		p.str("...")
	}
	p.str(tidy(f.Module.Text[at.paramsEnd-1 : at.headerEnd]))
	p.str(" {\n")
	for b := range f.Blocks() {
		p.blockHead(b)
		for v := range f.Instrs(b) {
			if f.HasDebugRecords() {
				p.debugRecords(v)
			}
			p.str("  ")
			p.instruction(v)
			p.char('\n')
		}
	}
	p.char('}')
}

// predsColumn is where LLVM begins the comment that lists a block's predecessors.
const predsColumn = 50

func (p *printer) blockHead(b ir.Block) {
	const spaces = "                                                  "
	if b != p.f.Entry() {
		p.char('\n')
	} else if p.f.IsBlockNumbered(b) {
		return
	}
	start := len(p.buf)
	p.blockName(b)
	p.char(':')
	for i, pred := range p.f.Preds(b) {
		if p.comma(i); i == 0 {
			p.str(spaces[:max(1, predsColumn-(len(p.buf)-start))])
			p.str("; preds = ")
		}
		p.blockRef(pred)
	}
	p.char('\n')
}

func (p *printer) blockName(b ir.Block) {
	switch {
	case !p.f.IsBlockNumbered(b):
		p.buf = p.f.AppendBlockName(p.buf, b)
	case p.renumber:
		p.number(p.blockNumbers[b])
	default:
		p.str(p.f.BlockName(b))
	}
}

func (p *printer) number(n uint32) {
	if n == 0 {
		p.str("<erased>")
	} else {
		p.uint(uint64(n - 1))
	}
}

func (p *printer) blockRef(b ir.Block) {
	p.char('%')
	p.blockName(b)
}

func (p *printer) label(b ir.Block) {
	p.str("label %")
	p.blockName(b)
}

func (p *printer) value(v ir.Value) {
	switch {
	case p.f.IsConst(v):
		p.constant(v)
	case !p.f.IsNumbered(v):
		p.buf = p.f.AppendValueName(append(p.buf, '%'), v)
	case p.renumber:
		p.char('%')
		p.number(p.valueNumbers[v])
	default:
		p.str(p.f.Ref(v))
	}
}

// operand appends v with its type.
func (p *printer) operand(v ir.Value) {
	p.typ(p.f.Type(v))
	p.char(' ')
	p.value(v)
}

func (p *printer) operands(args []ir.Value) {
	for i, v := range args {
		p.comma(i)
		p.operand(v)
	}
}

func (p *printer) argument(v ir.Value, attrs *ir.Attrs) {
	p.typ(p.f.Type(v))
	p.char(' ')
	p.word(attrs.Text)
	p.value(v)
}

// weakOperand appends a value that metadata mentions, which may have been erased since.
func (p *printer) weakOperand(v ir.Value) {
	if p.f.Erased(v) {
		p.typ(p.f.Type(v))
		p.str(" poison")
	} else {
		p.operand(v)
	}
}

func (p *printer) debugRecords(v ir.Value) {
	p.records = p.f.AppendRecords(p.records[:0], v)
	for _, r := range p.records {
		d := p.f.Debug(r)
		indent, wrapper := "    ", ""
		if d.IsCall {
			indent, wrapper = "  ", "metadata "
		}
		p.str(indent)
		p.str(d.Head)
		p.str(wrapper)
		p.debugOperands(&d, ", "+wrapper)
		p.str(d.Tail)
		p.char('\n')
	}
}

func (p *printer) debugOperands(d *ir.Debug, separator string) {
	if d.Kind == ir.DebugLabel {
		p.str(string(d.Variable))
		return
	}
	switch {
	case d.List:
		p.str("!DIArgList(")
		for i, v := range d.Args {
			p.comma(i)
			p.weakOperand(v)
		}
		p.char(')')
	case len(d.Args) > 0:
		p.weakOperand(d.Args[0])
	default:
		p.str(string(cmp.Or(d.Empty, "!{}")))
	}
	p.str(d.Offset)
	nodes := []ir.Metadata{d.Variable, d.Expr, d.AssignID}
	if d.Kind != ir.DebugAssign {
		nodes = nodes[:2]
	}
	for _, node := range nodes {
		p.str(separator)
		p.str(string(node))
	}
	if d.Kind == ir.DebugAssign {
		if p.str(separator); d.Address == 0 {
			p.str("!{}")
		} else {
			p.weakOperand(d.Address)
		}
		p.str(separator)
		p.str(string(d.AddressExpr))
	}
}
