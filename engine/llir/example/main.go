// Command example is a tiny front end. It builds a loop with llir, asks the engine about it, has it
// strength-reduced, and prints its own module again.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"

	"scevscript/engine"
	"scevscript/engine/llir"
)

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func i64(n int64) constant.Constant { return constant.NewInt(types.I64, n) }

// buildColumn emits: for (i = 0; i < n; i++) a[i * width] = i;
func buildColumn(m *ir.Module) (*ir.Block, *ir.InstStore) {
	a, n, width := ir.NewParam("a", types.I64Ptr), ir.NewParam("n", types.I64), ir.NewParam("width", types.I64)
	f := m.NewFunc("column", types.Void, a, n, width)
	entry, body, done := f.NewBlock("entry"), f.NewBlock("body"), f.NewBlock("done")
	entry.NewCondBr(entry.NewICmp(enum.IPredSGT, n, i64(0)), body, done)

	i := body.NewPhi(ir.NewIncoming(i64(0), entry))
	store := body.NewStore(i, body.NewGetElementPtr(types.I64, a, body.NewMul(i, width)))
	next := body.NewAdd(i, i64(1))
	i.Incs = append(i.Incs, ir.NewIncoming(next, body))
	body.NewCondBr(body.NewICmp(enum.IPredSLT, next, n), body, done)

	done.NewRet(nil)
	return body, store
}

func run(out io.Writer) error {
	m := ir.NewModule()
	m.TargetTriple = "riscv64-unknown-linux-gnu"
	body, store := buildColumn(m)

	attached, err := llir.Attach(context.Background(), m)
	if err != nil {
		return err
	}
	facts, err := describe(attached, body, store)
	if err != nil {
		return err
	}
	if err := reduce(attached); err != nil {
		return err
	}
	// The store is the same object as before, with a new address.
	_, err = fmt.Fprintf(out, "; %s\n; it is now: %s\n%s", facts, store.LLString(), m)
	return err
}

func describe(attached *llir.Module, body *ir.Block, store *ir.InstStore) (string, error) {
	loop, err := attached.Loop(body)
	if err != nil {
		return "", err
	}
	backedges, err := loop.Backedges()
	if err != nil {
		return "", err
	}
	access, err := attached.Value(store)
	if err != nil {
		return "", err
	}
	stride, err := access.Stride()
	return fmt.Sprintf("the loop takes %s backedges, and the store moves by %s bytes", backedges, stride), err
}

func reduce(attached *llir.Module) error {
	pass, err := engine.PassNamed("loop-reduce")
	if err != nil {
		return err
	}
	if _, err := attached.Engine.Run(engine.RunOptions{}, pass); err != nil {
		return err
	}
	return attached.WriteBack()
}
