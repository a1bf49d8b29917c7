package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"scevscript/engine/internal/ir"
)

// An Instruction describes what [Function.Insert] makes.
type Instruction struct {
	// Opcode is a binary operation, a cast, icmp, select, freeze, load or store; getelementptr, which
	// adds a number of bytes to a pointer; or umin, umax, smin or smax, which call the intrinsic.
	Opcode    string
	Operands  []Value
	Type      Type     // of the result of a cast or a load
	Predicate string   // of an icmp
	Flags     []string // such as "nsw"; those newer than the input's LLVM are dropped
	Name      string   // a hint; the name is made unique
}

// Insert makes an instruction just before another. It fails unless the types agree and the operands
// exist there. For other instructions, see [Function.Build] and [Function.Call].
func (f Function) Insert(before Value, in Instruction) (Value, error) {
	return f.fn.insert(before, func(b ir.Builder) (_ ir.Value, err error) {
		args := make([]ir.Value, len(in.Operands))
		for i, operand := range in.Operands {
			if args[i], err = f.fn.own(operand); err != nil {
				return 0, err
			}
			if f.fn.editor == nil && !f.fn.shape().DominatesUse(b.F, args[i], ir.Use{User: before.id}) {
				return 0, fmt.Errorf("%s does not dominate `%s`", operand, before.Text())
			}
		}
		return f.fn.build(b, in, args)
	})
}

func (fn *function) build(b ir.Builder, in Instruction, args []ir.Value) (ir.Value, error) {
	op, intrinsic := parseOpcode(in.Opcode)
	if want := operandCount(op); want == 0 {
		return 0, fmt.Errorf("cannot insert %q; build it from its text", in.Opcode)
	} else if len(args) != want {
		return 0, fmt.Errorf("%s takes %d operands, not %d", in.Opcode, want, len(args))
	}
	flags, err := parseFlags(op, in.Flags)
	if err != nil {
		return 0, err
	}
	made := ir.Instr{Op: op, Type: b.F.Type(args[len(args)-1]), Flags: flags, Args: args, Name: in.Name}
	switch first := b.F.Type(args[0]); {
	case op == ir.OpCall && first.IsInt() && first == made.Type:
		return b.Intrinsic(intrinsic, first, args, in.Name), nil
	case op == ir.OpGEP && first.IsPointer() && made.Type.IsInt():
		return b.PointerCast(b.PtrAdd(flags, args[0], args[1], in.Name), first, in.Name), nil
	case op == ir.OpCall, op == ir.OpGEP:
		return 0, fmt.Errorf("%s cannot take %s and %s", in.Opcode, in.Operands[0].Type(), in.Operands[1].Type())
	case op == ir.OpICmp:
		made.Type = fn.module.ir.Types.WithScalar(first, ir.I1)
		made.Pred, err = parsePredicate(in.Predicate)
	case op == ir.OpStore:
		made.Type, made.Align = ir.Void, 1
	case op == ir.OpLoad:
		made.Align = 1
		made.Type, err = fn.module.ownType(in.Type)
	case op.IsCast():
		made.Type, err = fn.module.ownType(in.Type)
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", op, err)
	}
	return b.Insert(made), nil
}

func parseOpcode(name string) (ir.Op, ir.Intrinsic) {
	if intrinsic, ok := map[string]ir.Intrinsic{"umin": ir.UMin, "umax": ir.UMax, "smin": ir.SMin, "smax": ir.SMax}[name]; ok {
		return ir.OpCall, intrinsic
	}
	for op := range ir.NumOps {
		if op.String() == name && op != ir.OpCall {
			return op, 0
		}
	}
	return ir.OpNone, 0
}

// operandCount is 0 for what Insert cannot make.
func operandCount(op ir.Op) int {
	switch {
	case op == ir.OpPtrToAddr: // newer than most inputs
	case op.IsCast(), op == ir.OpFreeze, op == ir.OpLoad:
		return 1
	case op.IsBinary(), op == ir.OpICmp, op == ir.OpStore, op == ir.OpGEP, op == ir.OpCall:
		return 2
	case op == ir.OpSelect:
		return 3
	}
	return 0
}

// flagsOf returns the flags that op can carry, by name.
func flagsOf(op ir.Op) map[string]ir.Flags {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpTrunc:
		return map[string]ir.Flags{"nuw": ir.NUW, "nsw": ir.NSW}
	case ir.OpUDiv, ir.OpSDiv, ir.OpLShr, ir.OpAShr:
		return map[string]ir.Flags{"exact": ir.Exact}
	case ir.OpOr:
		return map[string]ir.Flags{"disjoint": ir.Disjoint}
	case ir.OpZExt, ir.OpUIToFP:
		return map[string]ir.Flags{"nneg": ir.NNeg}
	case ir.OpICmp:
		return map[string]ir.Flags{"samesign": ir.SameSign}
	case ir.OpGEP:
		return map[string]ir.Flags{"inbounds": ir.InBounds, "nusw": ir.NUSW, "nuw": ir.NUW}
	case ir.OpLoad, ir.OpStore:
		return map[string]ir.Flags{"volatile": ir.Volatile}
	}
	return nil
}

func parseFlags(op ir.Op, names []string) (flags ir.Flags, err error) {
	known := flagsOf(op)
	for _, name := range names {
		if known[name] == 0 {
			return 0, fmt.Errorf("%s cannot be %q; its flags are [%s]", op, name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
		flags |= known[name]
	}
	return flags, nil
}

// Flags returns, in alphabetical order, those flags of v that [Function.Insert] knows.
func (v Value) Flags() (names []string) {
	if v.Block().IsZero() {
		return nil
	}
	for name, flag := range flagsOf(v.fn.ir.Op(v.id)) {
		if v.fn.ir.Flags(v.id).Has(flag) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// SetFlags replaces what [Value.Flags] returns. Flags newer than the input's LLVM are dropped.
func (v Value) SetFlags(names []string) error {
	return v.editValue(func(f *ir.Func) error {
		if _, err := v.fn.ownInstruction(v); err != nil {
			return err
		}
		old, _ := parseFlags(f.Op(v.id), v.Flags())
		flags, err := parseFlags(f.Op(v.id), names)
		if err == nil {
			f.SetFlags(v.id, f.Flags(v.id)&^old|flags)
		}
		return err
	})
}

// DropMetadata removes the attachments of some kinds, such as "range", whose promises an edit has made untrue.
func (v Value) DropMetadata(kinds []string) error {
	return v.editValue(func(f *ir.Func) error {
		if _, err := v.fn.ownInstruction(v); err != nil {
			return err
		}
		for _, kind := range kinds {
			f.SetMetadata(v.id, kind, "")
		}
		return nil
	})
}

// InsertPhi makes a phi at the top of b that takes poison from every predecessor. Give it its real
// operands with [Value.SetIncoming]. The name is a hint.
func (b Block) InsertPhi(t Type, name string) (phi Value, err error) {
	if err := b.Err(); err != nil {
		return Value{}, err
	}
	err = b.fn.edit(func(f *ir.Func) error {
		id, err := b.fn.module.ownType(t)
		switch {
		case err != nil:
			return err
		case len(f.Preds(b.id)) == 0:
			return fmt.Errorf("%s has no predecessors, so it cannot have a phi", b)
		case !canPassPhi(id):
			return fmt.Errorf("a phi cannot have type %s", t)
		}
		phi = b.fn.value(f.Phi(b.id, id, name))
		for _, from := range f.Preds(b.id) {
			f.AddIncoming(phi.id, f.Poison(id), from)
		}
		return nil
	})
	return phi, err
}

// SetIncoming makes the phi v take w when it is entered from a block; see [Value.SetOperand].
func (v Value) SetIncoming(from Block, w Value) error {
	if err := v.Err(); err != nil {
		return err
	}
	i := slices.Index(v.Targets(), from)
	if v.Opcode() != "phi" || i < 0 {
		return fmt.Errorf("%s is not a phi with an entry for %s", v, from)
	}
	return v.SetOperand(i, w)
}

func parsePredicate(name string) (ir.Predicate, error) {
	pred, ok := ir.ParsePredicate(name)
	if !ok {
		return 0, fmt.Errorf("%q is not one of the predicates %v", name, ir.IntPredicates())
	}
	return pred, nil
}
