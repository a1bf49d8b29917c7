package engine

import (
	"fmt"
	"slices"
	"strings"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/verify"
)

// Build makes any instruction but a phi, a pad or a terminator from its IR text, just before another. The text may name
// the function's values, as [Value.String] prints them, and the module's globals and types. A name for the result, as
// in "%sum = fadd fast double %x, 1.0", is a hint.
func (f Function) Build(before Value, text string) (Value, error) {
	return f.fn.insert(before, func(b ir.Builder) (ir.Value, error) {
		in, err := f.fn.parseInstruction(text)
		switch {
		case err != nil:
			return 0, err
		case in.Op == ir.OpPhi || in.Op.IsPad() || in.Op.IsTerminator():
			return 0, fmt.Errorf("a %s cannot stand in the middle of a block", in.Op)
		}
		return b.Insert(in), nil
	})
}

func (fn *function) parseInstruction(text string) (ir.Instr, error) {
	in, err := irtext.ParseInstruction(fn.ir, text)
	if err == nil && in.Op.IsCall() {
		if g := fn.ir.GlobalOf(in.Args[len(in.Args)-1]); g != nil && g.Intrinsic != ir.NotIntrinsic {
			_, err = fn.ir.Declare(g.Name, g.ValueType)
		}
	}
	return in, err
}

// insert makes an instruction just before another, and checks it.
func (fn *function) insert(before Value, build func(ir.Builder) (ir.Value, error)) (Value, error) {
	var made ir.Value
	err := fn.edit(func(f *ir.Func) error {
		at, err := fn.positionBefore(before)
		if err != nil {
			return err
		}
		if made, err = build(f.Builder(at)); err != nil {
			return err
		}
		if err := fn.checkOperandsExist(made); err != nil {
			return err
		}
		if err := locateCall(f, made); err != nil {
			return err
		}
		return verify.Instruction(f, made)
	})
	if err != nil {
		return Value{}, err
	}
	return fn.value(made), nil
}

// locateCall gives a new call of a function what LLVM demands of one: a source location, if there is debug
// information. Inside a funclet it would need a bundle too, without which it counts as unreachable.
func locateCall(f *ir.Func, v ir.Value) error {
	if f.Op(v) != ir.OpCall || f.Intrinsic(v) != ir.NotIntrinsic {
		return nil
	}
	if scope := f.Global.Subprogram; scope != "" && f.Metadata(v, "dbg") == "" {
		f.SetMetadata(v, "dbg", "!DILocation(line: 0, scope: "+scope+")")
	}
	for other := range f.Instrs(f.BlockOf(v)) {
		if op := f.Op(other); (op == ir.OpCatchPad || op == ir.OpCleanupPad) && len(f.CallSite(v).Bundles) == 0 {
			return fmt.Errorf("a call after %s needs a funclet bundle", f.Ref(other))
		} else if op != ir.OpPhi {
			break
		}
	}
	return nil
}

// Declare returns the function with the given name and function type, such as "void (i32, ...)", as an operand for f's
// instructions. It declares the function if the module lacks it.
func (f Function) Declare(name string, t Type) (callee Value, err error) {
	err = f.fn.edit(func(body *ir.Func) error {
		id, err := f.fn.module.ownType(t)
		if err != nil {
			return err
		} else if id.Kind() != ir.KindFunc {
			return fmt.Errorf("%s is not a function type, such as void (i32)", t)
		}
		g, err := body.Declare(body.Module.Overloaded(strings.TrimPrefix(name, "@"), id), id)
		if err == nil {
			callee = f.fn.value(body.GlobalValue(g))
		}
		return err
	})
	return callee, err
}

// A Call describes what [Function.Call] makes.
type Call struct {
	// Callee is a function's symbol, or the name of an intrinsic such as "llvm.memset", whose type suffixes may be left
	// out. One that the module lacks is declared, with the types of the arguments.
	Callee    string
	Arguments []Value
	Result    Type     // of a function that has to be declared; void if zero
	Aligns    []uint64 // promised of the pointer arguments, in order; 0 promises nothing
	Name      string   // a hint
}

// Call calls a function just before an instruction. Typed pointers are cast as the callee needs them.
func (f Function) Call(before Value, call Call) (Value, error) {
	return f.fn.insert(before, func(b ir.Builder) (_ ir.Value, err error) {
		m, args, result := b.F.Module, make([]ir.Value, len(call.Arguments)), ir.Void
		if slices.ContainsFunc(call.Aligns, func(align uint64) bool { return align&(align-1) != 0 || align > 1<<32 }) {
			return 0, fmt.Errorf("alignments must be powers of two, not %v", call.Aligns)
		}
		if !call.Result.IsZero() {
			if result, err = f.fn.module.ownType(call.Result); err != nil {
				return 0, err
			}
		}
		name := strings.TrimPrefix(call.Callee, "@")
		for i, arg := range call.Arguments {
			if args[i], err = f.fn.own(arg); err != nil {
				return 0, err
			} else if t := b.F.Type(args[i]); !canPassPhi(t) {
				return 0, fmt.Errorf("%s cannot be an argument", arg)
			} else if t.IsPointer() && strings.HasPrefix(name, "llvm.") {
				args[i] = b.PointerCast(args[i], m.PointerTo(ir.I8, m.Types.AddrSpace(t)), "bytes")
			}
		}
		t := m.Types.Func(result, mapped(args, b.F.Type), false)
		name = m.Overloaded(name, t)
		if known := b.F.Lookup(name); known != nil && known.Kind == ir.Function {
			t = known.ValueType
		}
		callee, err := b.F.Declare(name, t)
		if err != nil {
			return 0, err
		}
		_, params, _ := m.Types.Signature(t)
		for i, want := range params[:min(len(params), len(args))] {
			if m.Types.WithoutPointee(want) == m.Types.WithoutPointee(b.F.Type(args[i])) {
				args[i] = b.PointerCast(args[i], want, "argument")
			}
		}
		return b.Call(callee, args, call.Aligns, call.Name), nil
	})
}

func canPassPhi(t ir.Type) bool {
	return t.IsFirstClass() && t != ir.Token && t != ir.Label && t != ir.MetadataType
}

// ParseConstant returns any constant of type t from its IR text, such as "1.5", "null", "poison" or "@table".
func (f Function) ParseConstant(t Type, text string) (_ Value, err error) {
	defer guard(&err)
	body, err := f.fn.body()
	if err != nil {
		return Value{}, err
	}
	id, err := f.fn.module.ownType(t)
	if err != nil {
		return Value{}, err
	} else if !canPassPhi(id) {
		return Value{}, fmt.Errorf("no constant has type %s", t)
	}
	v, err := irtext.ParseConstant(body, id, text)
	if err != nil {
		return Value{}, err
	}
	return f.fn.value(v), nil
}
