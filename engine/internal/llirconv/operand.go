package llirconv

import (
	"fmt"

	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
)

// operand returns the object for v. It makes one for a constant that the host has not used.
func (b *body) operand(v ir.Value) value.Value {
	if b.objects[v] == nil {
		b.objects[v] = b.constant(v)
	}
	return b.objects[v].(value.Value)
}

func (b *body) constant(v ir.Value) value.Value {
	if b.f.Op(v) == ir.OpGlobal {
		if g := b.globals[b.f.Ref(v)]; g != nil {
			return g
		}
		panic(b.f.Ref(v) + " has not been written back yet")
	}
	t := b.typ(b.f.Type(v))
	switch b.f.Op(v) {
	case ir.OpConstInt:
		n, _ := b.f.Int(v)
		if b.f.Type(v) == ir.I1 { // llir cannot print true as -1
			n = n.Unsigned(1)
		}
		return &constant.Int{Typ: t.(*types.IntType), X: n.Big()}
	case ir.OpConstFloat:
		if c, err := constant.NewFloatFromString(t.(*types.FloatType), irtext.Operand(b.f, v)); err == nil {
			return c
		}
	case ir.OpMetadata:
		return &metadata.Value{Value: b.tupleField(ir.Metadata(b.f.Literal(v)))}
	case ir.OpNull:
		return constant.NewNull(t.(*types.PointerType))
	case ir.OpUndef:
		return constant.NewUndef(t)
	case ir.OpPoison:
		return constant.NewPoison(t)
	case ir.OpZero:
		return constant.NewZeroInitializer(t)
	}
	panic(fmt.Sprintf("cannot make the constant %s", irtext.Operand(b.f, v)))
}

func (l *Link) typ(t ir.Type) types.Type {
	ours := l.Module.Types
	switch t.Kind() {
	case ir.KindInt:
		return types.NewInt(uint64(t.Bits()))
	case ir.KindTypedPointer:
		return &types.PointerType{ElemType: l.typ(ours.Elem(t)), AddrSpace: types.AddrSpace(ours.AddrSpace(t))}
	case ir.KindArray:
		return types.NewArray(ours.Len(t), l.typ(ours.Elem(t)))
	case ir.KindVector:
		return &types.VectorType{Len: ours.Len(t), ElemType: l.typ(ours.Elem(t)), Scalable: ours.IsScalable(t)}
	case ir.KindStruct:
		if named := l.structs[ours.String(t)]; named != nil {
			return named
		}
		return &types.StructType{Fields: mapped(ours.Fields(t), l.typ), Packed: ours.IsPacked(t)}
	case ir.KindFunc:
		result, params, variadic := ours.Signature(t)
		return &types.FuncType{RetType: l.typ(result), Params: mapped(params, l.typ), Variadic: variadic}
	}
	for _, simple := range []types.Type{
		types.Void, types.Float, types.Double, types.Half, types.X86_FP80, types.FP128, types.PPC_FP128,
		types.Metadata, types.Token, types.MMX,
	} {
		if simple.String() == ours.String(t) {
			return simple
		}
	}
	panic("there is no type " + ours.String(t))
}
