package interp

import (
	"slices"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/ir"
)

// A function is a decoded ir.Func.
type function struct {
	*ir.Func
	graph     *flow.Graph
	blocks    []block // by id
	constants []Value // by id; the registers of a new frame
	params    []promise
	result    promise
	variadic  bool
	visited   []int // by block: the latest run that entered it
	spare     []*Frame
}

type block struct {
	phis   []ir.Value
	instrs []instr
}

// An instr holds what would be slow to work out each time an instruction runs.
type instr struct {
	f           *ir.Func
	id          ir.Value
	op          ir.Op
	flags       ir.Flags
	pred        ir.Predicate
	typ         ir.Type
	args        []ir.Value
	bits        int          // the width of a lane of the result
	from        int          // the width of a lane of the first operand
	lanes       int          // of the result; 0 unless it is a vector
	indexBits   int          // of a getelementptr
	terms       []ir.GEPTerm // of a getelementptr
	moves       [][]ir.Value // of a terminator: for each target, what its phis receive
	promised    promise      // of the result of a load or call
	call        *callSite
	unsupported string // why it cannot run
}

func (m *Machine) decoded(f *ir.Func) *function {
	if code := m.code[f]; code != nil {
		return code
	}
	if err := f.Load(); err != nil {
		m.halt(Unsupported, err.Error())
	}
	code := &function{
		Func: f, graph: flow.Analyze(f), blocks: make([]block, f.NumBlocks()), constants: make([]Value, f.NumValues()),
		result: promiseOf(f.Global.ResultAttrs()), visited: make([]int, f.NumBlocks()),
	}
	_, _, code.variadic = m.module.Types.Signature(f.Global.ValueType)
	for _, p := range f.Params() {
		code.params = append(code.params, promiseOf(f.ValueAttrs(p)))
	}
	for _, b := range code.graph.Order() {
		code.blocks[b].phis = slices.Collect(f.Phis(b))
		for v := f.FirstNonPhi(b); v != 0; v = f.Next(v) {
			code.blocks[b].instrs = append(code.blocks[b].instrs, m.decodeInstr(code, v))
		}
	}
	m.code[f] = code
	return code
}

func (m *Machine) decodeInstr(code *function, v ir.Value) instr {
	f := code.Func
	in := m.describe(f, v)
	operands := append([]ir.Value{v}, in.args...)
	for _, to := range f.Targets(v) {
		var move []ir.Value
		for phi := range f.Phis(to) {
			move = append(move, f.Incoming(phi, f.BlockOf(v)))
		}
		in.moves, operands = append(in.moves, move), append(operands, move...)
	}
	for _, operand := range operands {
		ok := m.supports(f.Type(operand))
		if !ok {
			in.unsupported = "the type " + m.module.Types.String(f.Type(operand))
		} else if f.IsConst(operand) {
			if code.constants[operand], ok = m.constant(f, operand); !ok {
				in.unsupported = "a constant of the kind " + f.Op(operand).String()
			}
		}
	}
	if in.op.IsCall() {
		in.call = decodeCall(f, v)
	}
	if in.op.IsCall() || in.op == ir.OpLoad {
		in.promised = promiseOfResult(f, v)
	}
	return in
}

// describe decodes what instructions and constant expressions have in common.
func (m *Machine) describe(f *ir.Func, v ir.Value) instr {
	in := instr{f: f, id: v, op: f.Op(v), flags: f.Flags(v), pred: f.Pred(v), typ: f.Type(v), args: f.Args(v)}
	in.bits = m.width(in.typ)
	if len(in.args) > 0 {
		in.from = m.width(f.Type(in.args[0]))
	}
	if in.typ.IsVector() {
		in.lanes = m.numParts(in.typ)
	}
	if in.op == ir.OpGEP {
		in.indexBits = m.module.Layout.IndexBits(m.module.Types.Scalar(in.typ))
		in.terms = slices.Collect(f.GEPSteps(v))
		if slices.ContainsFunc(in.terms, func(t ir.GEPTerm) bool { return t.Scalable }) {
			in.unsupported = "a scalable vector"
		}
	}
	return in
}

// constant evaluates a constant of a supported type.
func (m *Machine) constant(f *ir.Func, v ir.Value) (Value, bool) {
	t := f.Type(v)
	switch f.Op(v) {
	case ir.OpConstInt:
		n, _ := f.Int(v)
		return integer(n, t.Bits()), true
	case ir.OpConstFloat:
		x, ok := f.Float(v)
		return encodeFloat(x, t.Bits()), ok
	case ir.OpGlobal:
		return m.addressOf(f.GlobalOf(v))
	case ir.OpNull, ir.OpZero, ir.OpMetadata:
		return m.fill(t, func(ir.Type) Value { return Value{} }), true
	case ir.OpUndef:
		return m.fill(t, m.arbitrary), true
	case ir.OpPoison:
		return m.fill(t, func(ir.Type) Value { return poison() }), true
	case ir.OpString:
		parts := make([]Value, m.numParts(t))
		for i := range parts {
			parts[i] = small(int(f.Bytes(v)[i]), 8)
		}
		return compound(parts...), true
	default:
		return m.compoundConstant(f, v)
	}
}

func (m *Machine) compoundConstant(f *ir.Func, v ir.Value) (Value, bool) {
	var args []Value
	for _, arg := range f.Args(v) {
		if !m.supports(f.Type(arg)) {
			return Value{}, false
		}
		value, ok := m.constant(f, arg)
		if !ok {
			return Value{}, false
		}
		args = append(args, value)
	}
	switch op := f.Op(v); {
	case op == ir.OpAggregate:
		return compound(args...), true
	case op == ir.OpSplat:
		return m.fill(f.Type(v), func(ir.Type) Value { return args[0] }), true
	case op.IsBinary() && !op.IsDivision(), op.IsCast(), op == ir.OpGEP, op == ir.OpICmp, op == ir.OpSelect:
		in := m.describe(f, v)
		return m.compute(&in, args), in.unsupported == ""
	}
	return Value{}, false
}
