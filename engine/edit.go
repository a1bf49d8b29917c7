package engine

import (
	"fmt"
	"math/big"
	"slices"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/verify"
)

// Each edit checks that the function stays valid, in time that does not depend on its size.
// Whether it still computes the same thing is the caller's affair.

// editValue is [function.edit] for a change to the live value v.
func (v Value) editValue(change func(f *ir.Func) error) error {
	if err := v.Err(); err != nil {
		return err
	}
	return v.fn.edit(change)
}

// ReplaceUses makes every user of v, except those in keep, use w instead. It fails if w has another
// type or does not dominate one of those uses.
func (v Value) ReplaceUses(w Value, keep ...Value) error {
	return v.editValue(func(f *ir.Func) error {
		if _, err := v.fn.own(w); err != nil || v.id == w.id {
			return err
		}
		if f.IsConst(v.id) {
			return fmt.Errorf("%s is a constant; set the operands of its users instead", v)
		}
		if err := checkSameType(v, w); err != nil {
			return err
		}
		for _, use := range f.AppendUses(nil, v.id) {
			if slices.ContainsFunc(keep, func(k Value) bool { return k.id == use.User && k.live() && k.fn.ir == f }) {
				continue
			}
			if err := v.fn.setOperand(use, w); err != nil {
				return err
			}
		}
		if len(keep) == 0 {
			f.ReplaceDebugUses(v.id, w.id)
		}
		return nil
	})
}

// SetOperand makes w operand i of the instruction v. It fails if w has another type than the old
// operand or does not dominate the use.
func (v Value) SetOperand(i int, w Value) error {
	return v.editValue(func(f *ir.Func) error {
		if _, err := v.fn.ownInstruction(v); err != nil {
			return err
		}
		if _, err := v.fn.own(w); err != nil {
			return err
		}
		if i < 0 || i >= len(f.Args(v.id)) {
			return fmt.Errorf("%s has no operand %d", v, i)
		}
		if err := checkSameType(v.fn.value(f.Arg(v.id, i)), w); err != nil {
			return err
		}
		for j := range f.Args(v.id) {
			// A phi's entries for one block must agree.
			if j == i || f.Op(v.id) == ir.OpPhi && f.Targets(v.id)[j] == f.Targets(v.id)[i] {
				if err := v.fn.setOperand(ir.Use{User: v.id, Index: j}, w); err != nil {
					return err
				}
			}
		}
		return verify.Instruction(f, v.id)
	})
}

func checkSameType(old, w Value) error {
	if old.Type() != w.Type() {
		return fmt.Errorf("%s has type %s, but %s has type %s", old, old.Type(), w, w.Type())
	}
	return nil
}

func (fn *function) setOperand(use ir.Use, w Value) error {
	if err := fn.checkDominates(w.id, use); err != nil {
		return err
	}
	fn.ir.SetArg(use.User, use.Index, w.id)
	return nil
}

func (fn *function) checkDominates(def ir.Value, use ir.Use) error {
	if fn.editor != nil { // that is judged when the edit ends
		fn.editor.locate()
		fn.editor.steps.Placed(use.User)
	} else if !fn.shape().DominatesUse(fn.ir, def, use) {
		return fmt.Errorf("%s does not dominate its use in `%s`", fn.value(def), fn.value(use.User).Text())
	}
	return nil
}

// Erase removes the instruction v, which nothing else may use. Debug records that mention it are
// rewritten in terms of its operands, or marked as unavailable.
func (v Value) Erase() error {
	return v.editValue(func(f *ir.Func) error {
		if err := v.checkMovable(); err != nil {
			return err
		}
		if v.fn.editor != nil && v.fn.editor.steps.IsVariable(v.id) {
			return fmt.Errorf("%s has been copied or assigned to, so it can be erased only after the edit", v)
		}
		for _, user := range f.AppendUsers(nil, v.id) {
			if user != v.id {
				return fmt.Errorf("%s is still used by `%s`", v, v.fn.value(user).Text())
			}
		}
		f.Erase(v.id)
		return nil
	})
}

func (v Value) checkMovable() error {
	if _, err := v.fn.ownInstruction(v); err != nil {
		return err
	}
	if op := v.fn.ir.Op(v.id); op.IsTerminator() || op.IsPad() {
		return fmt.Errorf("`%s` is needed where it is: its block would be invalid without it", v.Text())
	}
	return nil
}

// MoveBefore moves the instruction v to just before another. It fails unless v's operands exist
// there and it still dominates its uses.
func (v Value) MoveBefore(before Value) error {
	return v.editValue(func(f *ir.Func) error {
		if err := v.checkMovable(); err != nil {
			return err
		}
		if f.Op(v.id) == ir.OpPhi {
			return fmt.Errorf("%s is a phi, and cannot be moved", v)
		}
		at, err := v.fn.positionBefore(before)
		if err != nil {
			return err
		}
		f.Move(v.id, at)
		for _, use := range f.AppendUses(nil, v.id) {
			if err := v.fn.checkDominates(v.id, use); err != nil {
				return err
			}
		}
		return v.fn.checkOperandsExist(v.id)
	})
}

func (fn *function) checkOperandsExist(v ir.Value) error {
	for i, operand := range fn.ir.Args(v) {
		if err := fn.checkDominates(operand, ir.Use{User: v, Index: i}); err != nil {
			return err
		}
	}
	return nil
}

// positionBefore returns the place just before an instruction, if an ordinary one may stand there.
func (fn *function) positionBefore(before Value) (ir.Position, error) {
	id, err := fn.ownInstruction(before)
	if err != nil {
		return ir.Position{}, err
	}
	if op := fn.ir.Op(id); op == ir.OpPhi || op.IsPad() {
		return ir.Position{}, fmt.Errorf("nothing can be placed before the %s %s", op, before)
	}
	if call := fn.ir.Prev(id); fn.ir.Flags(call).Has(ir.MustTail) || fn.ir.Intrinsic(call) == ir.Deoptimize {
		return ir.Position{}, fmt.Errorf("nothing can be placed between `%s` and its return", fn.value(call).Text())
	}
	return fn.ir.Before(id), nil
}

// Constant returns the integer of type t that n wraps to, as an operand for f's instructions.
func (f Function) Constant(t Type, n *big.Int) (_ Value, err error) {
	defer guard(&err)
	body, err := f.fn.body()
	if err != nil {
		return Value{}, err
	}
	id, err := f.fn.module.ownType(t)
	switch {
	case err != nil:
		return Value{}, err
	case n == nil:
		return Value{}, errZero("number")
	case !id.IsInt():
		return Value{}, fmt.Errorf("%s is not an integer type", t)
	}
	return f.fn.value(body.ConstInt(id, apint.FromBig(n))), nil
}
