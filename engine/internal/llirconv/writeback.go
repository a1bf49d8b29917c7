package llirconv

import (
	"fmt"
	"slices"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"scevscript/engine/internal/ir"
)

// changes are assignments to the host's objects that wait until none can fail.
type changes []func()

func assign[T any](c *changes, field *T, to T) { *c = append(*c, func() { *field = to }) }

// WriteBack brings every edited function of the host up to date, or on an error none.
func (l *Link) WriteBack() (err error) {
	defer catch(&err)
	var all changes
	var edited []*body
	for _, f := range l.Module.Funcs {
		if b := l.bodies[f]; f.Checkpoint() != b.synced {
			if forgetNumbers(b.fn); b.fn.LLString() != b.text {
				return fmt.Errorf("%s was changed after the module was attached; attach it again", b.fn.Ident())
			}
			edited = append(edited, b)
		}
	}
	l.declare(&all, edited)
	l.defineNodes(&all, edited)
	for _, b := range edited {
		b.makeObjects()
		b.update(&all)
	}
	for _, change := range all {
		change()
	}
	for _, b := range edited {
		forgetNumbers(b.fn)
		b.synced, b.text = b.f.Checkpoint(), b.fn.LLString()
	}
	return nil
}

// declare adds the intrinsics that the edits call.
func (l *Link) declare(c *changes, edited []*body) {
	funcs := slices.Clip(l.host.Funcs)
	for _, b := range edited {
		for _, g := range b.f.Declared() {
			ref := string(g.AppendRef(nil))
			if l.globals[ref] == nil {
				signature := l.typ(g.ValueType).(*types.FuncType)
				params := mapped(signature.Params, func(t types.Type) *ll.Param { return ll.NewParam("", t) })
				fn := ll.NewFunc(g.Name, signature.RetType, params...)
				fn.Parent, l.globals[ref] = l.host, fn
			}
			if fn := l.globals[ref].(*ll.Func); !slices.Contains(funcs, fn) {
				funcs = append(funcs, fn)
			}
		}
	}
	assign(c, &l.host.Funcs, funcs)
}

// makeObjects gives every new block and instruction an object, so far without operands.
func (b *body) makeObjects() {
	for id := range b.f.Blocks() {
		if b.blocks[id] == nil {
			block := ll.NewBlock(b.f.BlockName(id))
			block.Parent = b.fn
			b.noteBlock(id, block)
		}
		for v := range b.f.Instrs(id) {
			if b.objects[v] != nil {
				continue
			}
			object := b.newInstr(v)
			if named, ok := object.(value.Named); ok {
				named.SetName(b.f.Name(v))
			}
			b.noteValue(v, object)
		}
	}
}

func (b *body) update(c *changes) {
	var blocks []*ll.Block
	for id := range b.f.Blocks() {
		block := b.blocks[id]
		var insts []ll.Instruction
		for v := range b.f.Instrs(id) {
			for _, r := range b.f.AppendRecords(nil, v) {
				insts = append(insts, b.debugCall(r))
			}
			object := b.objects[v].(value.User)
			b.updateOperands(c, v, object)
			b.updateKeywords(c, v, object)
			b.updateAttachments(c, v, object)
			if term, ok := object.(ll.Terminator); ok {
				assign(c, &block.Term, term)
				if cached := field[[]*ll.Block](term, "Successors"); cached != nil {
					assign(c, cached, nil)
				}
			} else {
				insts = append(insts, object.(ll.Instruction))
			}
		}
		assign(c, &block.Insts, insts)
		blocks = append(blocks, block)
	}
	assign(c, &b.fn.Blocks, blocks)
}

func (b *body) updateOperands(c *changes, v ir.Value, object value.User) {
	args, targets := b.f.Args(v), b.f.Targets(v)
	argSlots, targetSlots := slots(object)
	switch object := object.(type) { // these lists may have grown or shrunk
	case *ll.InstPhi:
		fitted := &ll.InstPhi{Incs: resized(object.Incs, len(args))}
		assign(c, &object.Incs, fitted.Incs)
		argSlots, targetSlots = slots(fitted)
	case *ll.TermSwitch:
		fitted := &ll.TermSwitch{Cases: resized(object.Cases, len(args)-1)}
		assign(c, &object.Cases, fitted.Cases)
		argSlots, targetSlots = slots(fitted)
		argSlots[0], targetSlots[0] = &object.X, &object.TargetDefault
	}
	if len(argSlots) != len(args) || len(targetSlots) != len(targets) {
		panic(fmt.Sprintf("cannot change the number of operands of a %s", b.f.Op(v)))
	}
	for i, slot := range argSlots {
		if old := unwrap(*slot); old != nil && (b.constants[old] == args[i] || old == b.objects[args[i]]) {
			continue
		}
		arg := b.operand(args[i])
		if wrapper, ok := (*slot).(*ll.Arg); ok {
			arg = ll.NewArg(arg, wrapper.Attrs...)
		}
		assign(c, slot, arg)
	}
	for i, slot := range targetSlots {
		assign(c, slot, value.Value(b.blocks[targets[i]]))
	}
}

// resized keeps the first entries of list, and makes the rest.
func resized[T any](list []*T, n int) []*T {
	list = slices.Clip(list[:min(n, len(list))])
	for len(list) < n {
		list = append(list, new(T))
	}
	return list
}

func mapped[A, B any](list []A, convert func(A) B) []B {
	result := make([]B, len(list))
	for i, item := range list {
		result[i] = convert(item)
	}
	return result
}
