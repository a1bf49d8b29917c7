package llirconv

import (
	"fmt"
	"reflect"
	"slices"

	llenum "github.com/llir/llvm/asm/enum"
	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/value"

	"scevscript/engine/internal/ir"
)

// field returns the address of a field of the struct that object points to, or nil if it has none of
// that name and type. llir has a struct for each instruction, but names their fields alike.
func field[T any](object any, name string) *T {
	found := reflect.ValueOf(object).Elem().FieldByName(name)
	if !found.IsValid() {
		return nil
	}
	address, _ := found.Addr().Interface().(*T)
	return address
}

func setField[T any](object any, name string, to T) {
	if address := field[T](object, name); address != nil {
		*address = to
	}
}

// slots returns where an instruction keeps its operands, in the order of Func.Args and Func.Targets.
func slots(object value.User) (args, targets []*value.Value) {
	all := object.Operands()
	switch object.(type) {
	case *ll.InstPhi, *ll.TermSwitch:
		for pair := range slices.Chunk(all, 2) {
			args, targets = append(args, pair[0]), append(targets, pair[1])
		}
		return args, targets
	}
	for _, slot := range all {
		if _, ok := (*slot).(*ll.Block); ok {
			targets = append(targets, slot)
		} else {
			args = append(args, slot)
		}
	}
	bundles := field[[]*ll.OperandBundle](object, "OperandBundles")
	if bundles == nil {
		return args, targets
	}
	callee, args := args[0], args[1:]
	for _, bundle := range *bundles {
		for i := range bundle.Inputs {
			args = append(args, &bundle.Inputs[i])
		}
	}
	return append(args, callee), targets
}

// unwrap drops the attributes of an argument.
func unwrap(v value.Value) value.Value {
	if arg, ok := v.(*ll.Arg); ok {
		return arg.Value
	}
	return v
}

// newInstr returns an object with the shape and type of v.
func (b *body) newInstr(v ir.Value) value.User {
	if original := b.originals[b.f.Offset(v)]; original != nil {
		return copyInstr(original)
	}
	object := b.emptyInstr(v)
	t := b.typ(b.f.Type(v))
	setField(object, "Typ", t)
	setField(object, "To", t)
	return object
}

func (b *body) emptyInstr(v ir.Value) value.User {
	args, someBlock := make([]value.Value, len(b.f.Args(v))), b.fn.Blocks[0]
	switch op := b.f.Op(v); op {
	case ir.OpGEP:
		return &ll.InstGetElementPtr{ElemType: b.typ(b.f.SourceType(v)), Indices: args[1:]}
	case ir.OpLoad:
		return &ll.InstLoad{ElemType: b.typ(b.f.Type(v)), Align: ll.Align(b.f.Align(v))}
	case ir.OpStore:
		return &ll.InstStore{Align: ll.Align(b.f.Align(v))}
	case ir.OpCall:
		return &ll.InstCall{Args: args[1:]}
	case ir.OpBr:
		if len(args) == 0 {
			return &ll.TermBr{Target: someBlock}
		}
		return &ll.TermCondBr{TargetTrue: someBlock, TargetFalse: someBlock}
	case ir.OpSwitch:
		return new(ll.TermSwitch)
	case ir.OpUnreachable:
		return new(ll.TermUnreachable)
	default:
		return emptyOperation(op)
	}
}

func emptyOperation(op ir.Op) value.User {
	switch op {
	case ir.OpAdd:
		return new(ll.InstAdd)
	case ir.OpSub:
		return new(ll.InstSub)
	case ir.OpMul:
		return new(ll.InstMul)
	case ir.OpUDiv:
		return new(ll.InstUDiv)
	case ir.OpSDiv:
		return new(ll.InstSDiv)
	case ir.OpURem:
		return new(ll.InstURem)
	case ir.OpSRem:
		return new(ll.InstSRem)
	case ir.OpShl:
		return new(ll.InstShl)
	case ir.OpLShr:
		return new(ll.InstLShr)
	case ir.OpAShr:
		return new(ll.InstAShr)
	case ir.OpAnd:
		return new(ll.InstAnd)
	case ir.OpOr:
		return new(ll.InstOr)
	case ir.OpXor:
		return new(ll.InstXor)
	case ir.OpFAdd:
		return new(ll.InstFAdd)
	case ir.OpFSub:
		return new(ll.InstFSub)
	case ir.OpFMul:
		return new(ll.InstFMul)
	case ir.OpFDiv:
		return new(ll.InstFDiv)
	case ir.OpFRem:
		return new(ll.InstFRem)
	case ir.OpTrunc:
		return new(ll.InstTrunc)
	case ir.OpZExt:
		return new(ll.InstZExt)
	case ir.OpSExt:
		return new(ll.InstSExt)
	case ir.OpFPTrunc:
		return new(ll.InstFPTrunc)
	case ir.OpFPExt:
		return new(ll.InstFPExt)
	case ir.OpFPToUI:
		return new(ll.InstFPToUI)
	case ir.OpFPToSI:
		return new(ll.InstFPToSI)
	case ir.OpUIToFP:
		return new(ll.InstUIToFP)
	case ir.OpSIToFP:
		return new(ll.InstSIToFP)
	case ir.OpPtrToInt:
		return new(ll.InstPtrToInt)
	case ir.OpIntToPtr:
		return new(ll.InstIntToPtr)
	case ir.OpBitCast:
		return new(ll.InstBitCast)
	case ir.OpAddrSpaceCast:
		return new(ll.InstAddrSpaceCast)
	case ir.OpFNeg:
		return new(ll.InstFNeg)
	case ir.OpICmp:
		return new(ll.InstICmp)
	case ir.OpFCmp:
		return new(ll.InstFCmp)
	case ir.OpPhi:
		return new(ll.InstPhi)
	case ir.OpSelect:
		return new(ll.InstSelect)
	case ir.OpFreeze:
		return new(ll.InstFreeze)
	}
	panic(fmt.Sprintf("cannot make a new %s", op))
}

// copyInstr returns a copy that shares no operand slot with the original.
func copyInstr(original value.User) value.User {
	return copyPointee(reflect.ValueOf(original)).Interface().(value.User)
}

func copyPointee(pointer reflect.Value) reflect.Value {
	copied := reflect.New(pointer.Type().Elem())
	copied.Elem().Set(pointer.Elem())
	for i := range copied.Elem().NumField() {
		list := copied.Elem().Field(i)
		if list.Kind() != reflect.Slice || list.IsNil() {
			continue
		}
		list.Set(reflect.AppendSlice(reflect.Zero(list.Type()), list))
		switch list.Interface().(type) {
		case []*ll.Incoming, []*ll.Case, []*ll.Clause, []*ll.OperandBundle:
			for k := range list.Len() {
				list.Index(k).Set(copyPointee(list.Index(k)))
			}
		}
	}
	return copied
}

func (b *body) updateKeywords(c *changes, v ir.Value, object value.User) {
	flags := b.f.Flags(v)
	for name, flag := range map[string]ir.Flags{"Exact": ir.Exact, "InBounds": ir.InBounds, "Volatile": ir.Volatile} {
		if keyword := field[bool](object, name); keyword != nil {
			assign(c, keyword, flags.Has(flag))
		}
	}
	updateList(c, field[[]enum.OverflowFlag](object, "OverflowFlags"), flags, []keyword[enum.OverflowFlag]{
		{ir.NUW, enum.OverflowFlagNUW}, {ir.NSW, enum.OverflowFlagNSW},
	})
	updateList(c, field[[]enum.FastMathFlag](object, "FastMathFlags"), flags, []keyword[enum.FastMathFlag]{
		{ir.FastMath, enum.FastMathFlagFast}, {ir.Reassoc, enum.FastMathFlagReassoc}, {ir.NoNaNs, enum.FastMathFlagNNaN},
		{ir.NoInfs, enum.FastMathFlagNInf}, {ir.NoSignedZeros, enum.FastMathFlagNSZ},
		{ir.AllowReciprocal, enum.FastMathFlagARcp}, {ir.Contract, enum.FastMathFlagContract},
		{ir.ApproxFunc, enum.FastMathFlagAFn},
	})
	switch object := object.(type) {
	case *ll.InstICmp:
		assign(c, &object.Pred, llenum.IPredFromString(b.f.Pred(v).String()))
	case *ll.InstFCmp:
		assign(c, &object.Pred, llenum.FPredFromString(b.f.Pred(v).String()))
	}
}

// keyword is llir's name for some flags.
type keyword[T any] struct {
	flags ir.Flags
	name  T
}

// updateList sets a list of keywords, if the instruction has one.
func updateList[T any](c *changes, list *[]T, flags ir.Flags, keywords []keyword[T]) {
	if list == nil {
		return
	}
	var names []T
	for _, k := range keywords {
		if flags.Has(k.flags) {
			names, flags = append(names, k.name), flags&^k.flags
		}
	}
	assign(c, list, names)
}
