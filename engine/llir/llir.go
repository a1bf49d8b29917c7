// Package llir lets a program that holds a module of github.com/llir/llvm use the engine on it.
//
// [Attach] makes an [engine.Module] of it, and translates between llir's objects and the engine's
// handles. Edits stay in the engine until [Module.WriteBack] copies them to the llir module.
//
// It is a package of its own so that programs which do not use llir do not link it.
package llir

import (
	"context"
	"errors"
	"fmt"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"scevscript/engine"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/llirconv"
)

// A Module is the engine's view of an llir module.
type Module struct {
	// Engine answers questions and runs passes.
	Engine *engine.Module

	link *llirconv.Link
	ids  handleIDs
}

// handleIDs is what engine.Module.Raw returns.
type handleIDs interface {
	Parsed() *ir.Module
	Function(*ir.Func) engine.Function
	Block(*ir.Func, ir.Block) engine.Block
	Value(*ir.Func, ir.Value) engine.Value
	BlockID(engine.Block) (*ir.Func, ir.Block)
	ValueID(engine.Value) (*ir.Func, ir.Value)
}

// Attach reads and verifies m as it now stands. Like m.String, it numbers the values that have no
// name, and a fault is reported at its line in that text. After changing m, attach it again.
func Attach(ctx context.Context, m *ll.Module) (*Module, error) {
	attached := &Module{}
	link, err := llirconv.Import(m, func(name, text string) (_ *ir.Module, err error) {
		if attached.Engine, err = engine.Parse(ctx, name, text); err != nil {
			return nil, err
		}
		attached.ids = attached.Engine.Raw().(handleIDs)
		return attached.ids.Parsed(), nil
	})
	if err != nil {
		return nil, err
	}
	attached.link = link
	if err := attached.Engine.Verify(); err != nil {
		return nil, err
	}
	return attached, nil
}

// Function returns the engine's handle for a function with a body.
func (m *Module) Function(f *ll.Func) (engine.Function, error) {
	if m.ids.Parsed() != m.link.Module {
		return engine.Function{}, errReplaced
	}
	body := m.link.Func(f)
	if body == nil {
		return engine.Function{}, errors.New("the function has no body in the attached module")
	}
	return m.ids.Function(body), nil
}

// Block returns the engine's handle for a block.
func (m *Module) Block(b *ll.Block) (engine.Block, error) {
	at, err := m.find(b)
	if err != nil {
		return engine.Block{}, err
	}
	handle := m.ids.Block(at.Func, at.Block)
	return handle, handle.Err()
}

// Loop returns the innermost loop that contains b.
func (m *Module) Loop(b *ll.Block) (engine.Loop, error) {
	block, err := m.Block(b)
	if err != nil {
		return engine.Loop{}, err
	}
	if l := block.Loop(); !l.IsZero() {
		return l, nil
	}
	return engine.Loop{}, fmt.Errorf("%s is not in a loop", block)
}

// Value returns the engine's handle for a parameter, an instruction or a terminator. llir has no one
// interface for those.
func (m *Module) Value(object any) (engine.Value, error) {
	at, err := m.find(object)
	if err != nil {
		return engine.Value{}, err
	}
	handle := m.ids.Value(at.Func, at.Value)
	return handle, handle.Err()
}

var errReplaced = errors.New("the engine's module was replaced by a text, and no longer matches the llir module")

func (m *Module) find(object any) (llirconv.Place, error) {
	if m.ids.Parsed() != m.link.Module {
		return llirconv.Place{}, errReplaced
	}
	at, ok := m.link.Find(object)
	if !ok {
		return at, fmt.Errorf("the %T is no block, parameter or instruction of the attached module", object)
	}
	return at, nil
}

// HostValue returns llir's object for a value that can be an operand. An instruction that the engine
// made has one only after [Module.WriteBack].
func (m *Module) HostValue(v engine.Value) (value.Value, error) {
	if err := v.Err(); err != nil {
		return nil, err
	}
	return m.link.HostValue(m.ids.ValueID(v))
}

// HostBlock is [Module.HostValue] for a block.
func (m *Module) HostBlock(b engine.Block) (*ll.Block, error) {
	if err := b.Err(); err != nil {
		return nil, err
	}
	return m.link.HostBlock(m.ids.BlockID(b))
}

// WriteBack makes the llir module agree with the engine's, and may be called again after further
// edits or a rollback. Whatever still exists keeps its identity: an instruction whose operands have
// changed is the same object with other operands.
//
// It fails, and changes nothing, if an edited function is invalid, needs something that llir cannot
// express, or has been changed through llir in the meantime.
func (m *Module) WriteBack() error {
	if m.ids.Parsed() != m.link.Module {
		return errReplaced
	}
	if err := m.Engine.Verify(); err != nil {
		return err
	}
	return m.link.WriteBack()
}
