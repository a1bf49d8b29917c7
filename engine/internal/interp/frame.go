package interp

import (
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
)

// A Frame is one call of a function. It is reused once the call has ended.
type Frame struct {
	Func *ir.Func

	code      *function
	machine   *Machine
	registers []Value // by id
	operands  []Value // scratch
	at        ir.Value
	extras    Value // the address of its variable arguments
	watcher   Watcher
	repeats   repeats
}

// Value returns the latest value of v, which must be a constant or dominate the current instruction.
func (fr *Frame) Value(v ir.Value) Value {
	if int(v) < len(fr.registers) && !fr.Func.IsConst(v) {
		return fr.registers[v]
	}
	value, ok := fr.machine.constant(fr.Func, v)
	return poisonIf(!ok, value)
}

func (fr *Frame) gather(ids []ir.Value) []Value {
	fr.operands = fr.operands[:0]
	for _, id := range ids {
		fr.operands = append(fr.operands, fr.registers[id])
	}
	return fr.operands
}

// invoke runs a function that has a body. The call is nil if the machine itself makes it.
func (m *Machine) invoke(code *function, args []Value, call *instr) Value {
	if m.depth++; m.depth > maxCallDepth {
		m.halt(Stopped, "calls are nested too deeply")
	}
	caller, fr, stackHeight := m.frame, m.newFrame(code), len(m.stack.objects)
	defer func() { code.spare = append(code.spare, fr) }()
	for i, p := range code.Params() {
		arg := args[i]
		if attrs := code.ValueAttrs(p); attrs.ByVal != 0 {
			arg = m.copyToStack(arg, attrs)
		}
		fr.registers[p] = m.keep(&code.params[i], arg, code.Type(p))
	}
	if fr.extras = (Value{}); call != nil && code.variadic {
		fr.extras = m.spill(call, args, len(code.params))
	}
	m.frame, code.visited[code.Entry()] = fr, m.runs
	if m.opts.Watch != nil {
		fr.watcher = m.opts.Watch(fr)
	}
	result := m.runBlocks(fr)
	if m.thrown == nil {
		result = m.keep(&code.result, result, code.ResultType())
		m.undefinedIf(code.Attrs().Has(ir.NoReturn), "a noreturn function returned")
	} else {
		m.undefinedIf(code.Attrs().Has(ir.NoUnwind), "a nounwind function unwinds")
	}
	m.popStack(stackHeight)
	m.frame = caller
	m.depth--
	return result
}

// newFrame need not clear a reused frame, since every value is defined before it is used.
func (m *Machine) newFrame(code *function) *Frame {
	last := len(code.spare) - 1
	if last < 0 {
		return &Frame{Func: code.Func, code: code, machine: m, registers: slices.Clone(code.constants)}
	}
	fr := code.spare[last]
	code.spare = code.spare[:last]
	fr.repeats.reset()
	return fr
}

func (m *Machine) runBlocks(fr *Frame) Value {
	for b := fr.Func.Entry(); ; {
		instrs := fr.code.blocks[b].instrs
		last := &instrs[len(instrs)-1]
		for i := range len(instrs) - 1 {
			in := &instrs[i]
			if fr.registers[in.id] = m.execute(fr, in, m.begin(fr, in)); m.thrown != nil {
				return Value{}
			}
		}
		args := m.begin(fr, last)
		if last.op == ir.OpRet && len(args) == 0 {
			return Value{}
		} else if last.op == ir.OpRet {
			return args[0]
		}
		target := m.successor(fr, last, args)
		if target == unwinds {
			return Value{}
		}
		b = m.jump(fr, b, last, target)
	}
}

// begin accounts for an instruction and fetches its operands.
func (m *Machine) begin(fr *Frame, in *instr) []Value {
	fr.at = in.id
	if m.result.Steps++; m.result.Steps >= m.nextLook {
		m.lookAtLimits()
	}
	if in.unsupported != "" {
		m.halt(Unsupported, in.unsupported)
	}
	if fr.watcher != nil {
		fr.watcher.Before(in.id)
	}
	return fr.gather(in.args)
}

func (m *Machine) execute(fr *Frame, in *instr, args []Value) Value {
	switch in.op {
	case ir.OpCall:
		return m.call(in, args)
	case ir.OpAlloca, ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg, ir.OpFence:
		return m.access(fr.Func, in, args)
	case ir.OpLandingPad:
		return m.land(in)
	case ir.OpVAArg:
		return m.nextArgument(args[0], in.typ)
	default:
		return m.compute(in, args)
	}
}

const unwinds = -1

// successor returns the index of the target that a terminator takes, or unwinds.
func (m *Machine) successor(fr *Frame, in *instr, args []Value) int {
	switch in.op {
	case ir.OpBr, ir.OpSwitch:
		if len(args) == 0 {
			return 0
		}
		m.undefinedIf(args[0].Poison, "a branch on poison")
		if in.op == ir.OpBr {
			return 1 - int(args[0].Bits.Low64())
		}
		return 1 + slices.IndexFunc(args[1:], args[0].equal)
	case ir.OpInvoke:
		if fr.registers[in.id] = m.call(in, args); m.thrown == nil {
			return 0
		} else if m.lands(fr, fr.Func.Targets(in.id)[1]) {
			return 1
		}
		return unwinds
	case ir.OpResume:
		m.thrown = m.exceptionAt(args[0].lane(0))
		return unwinds
	case ir.OpUnreachable:
		m.halt(Undefined, "unreachable was reached")
	default:
		m.halt(Unsupported, "the instruction "+in.op.String())
	}
	return 0
}

func (m *Machine) jump(fr *Frame, from ir.Block, terminator *instr, target int) ir.Block {
	to := fr.Func.Targets(terminator.id)[target]
	fr.code.visited[to] = m.runs
	if fr.watcher != nil {
		fr.watcher.Edge(from, to)
	}
	for i, value := range fr.gather(terminator.moves[target]) {
		fr.registers[fr.code.blocks[to].phis[i]] = value
	}
	if g := fr.code.graph; g.Index(to) <= g.Index(from) {
		m.lookForRepeat(fr, to)
	}
	return to
}

// Visited calls visit for each block that the latest run entered, in no particular order.
func (m *Machine) Visited(visit func(*ir.Func, ir.Block)) {
	for f, code := range m.code {
		for b, run := range code.visited {
			if run == m.runs {
				visit(f, ir.Block(b))
			}
		}
	}
}

// Peek returns what a load of a scalar type would read at an address, or poison if that is undefined.
func (fr *Frame) Peek(address apint.Int, t ir.Type) Value {
	m := fr.machine
	o, size := m.ownerOf(Value{Bits: address}), m.module.Layout.StoreSize(t).Bytes
	if !o.spans(address) || o.dead || size > o.base+o.size-address.Low64() {
		return poison()
	}
	return m.load(Value{Bits: address, object: o}, t, 1)
}
