package engine_test

import (
	"context"
	"fmt"
	"log"
	"math/big"

	"scevscript/engine"
)

// must keeps the examples short.
func must[T any](x T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return x
}

func Example() {
	m := must(engine.ReadFile(context.Background(), "../testdata/kernels.ll"))
	f := must(m.Function("sum"))
	loop := must(f.Loops())[0]

	backedges := must(loop.Backedges())
	fmt.Println(loop.Location(), "takes", backedges, "backedges")

	n := must(f.Value("n"))
	fmt.Println("for n = 10:", must(backedges.Eval(engine.Bindings{Values: map[engine.Value]*big.Int{n: big.NewInt(10)}})))

	for _, access := range loop.Accesses() {
		fmt.Println(access.Opcode(), must(access.Address().SCEV()).Start(), "with stride", must(access.Stride()))
	}
	// Output:
	// kernels.c:5:3 takes (-1 + %n) backedges
	// for n = 10: 9
	// load %a with stride 4
}

func ExampleProve() {
	m := must(engine.ReadFile(context.Background(), "../testdata/kernels.ll"))
	f := must(m.Function("sum"))
	loop := must(f.Loops())[0]
	i := must(must(loop.InductionVariables())[0].SCEV())
	n := must(must(f.Value("n")).SCEV())

	fmt.Println("i < n at the load:", must(engine.Prove("slt", i, n, loop.Accesses()[0])))
	// Output:
	// i < n at the load: proved
}

func ExampleFunction_Assuming() {
	m := must(engine.ReadFile(context.Background(), "../testdata/search.ll"))
	f := must(m.Function("mark"))
	n := must(must(f.Value("n")).SCEV())
	small := must(n.Compare("ule", must(f.Number(big.NewInt(3000), n.Bits()))))

	for _, f := range []engine.Function{f, must(f.Assuming(small))} {
		fmt.Println(len(f.Assumptions()), "assumptions: at most", must(must(f.Loops())[0].ConstantMax()))
	}
	// Output:
	// 0 assumptions: at most <nil>
	// 1 assumptions: at most 749
}

func ExampleModule_Rollback() {
	m := must(engine.ReadFile(context.Background(), "../testdata/kernels.ll"))
	f := must(m.Function("sum"))
	i, inc := must(f.Value("i.06")), must(f.Value("inc"))
	before := must(m.Checkpoint())

	if err := inc.SetOperand(1, must(f.Constant(inc.Type(), big.NewInt(4)))); err != nil {
		log.Fatal(err)
	}
	fmt.Println("edited: step", must(i.SCEV()).Step())

	if err := m.Rollback(before); err != nil {
		log.Fatal(err)
	}
	fmt.Println("rolled back: step", must(i.SCEV()).Step())
	// Output:
	// edited: step 4
	// rolled back: step 1
}

func ExampleModule_Run() {
	m := must(engine.ReadFile(context.Background(), "../testdata/kernels.ll"))
	extensions := 0
	count := engine.FunctionPass("count-extensions", func(f engine.Function) error {
		instructions, err := f.Instructions()
		for _, v := range instructions {
			if v.Opcode() == "zext" && !v.Block().Loop().IsZero() {
				extensions++
			}
		}
		return err
	})

	f := must(m.Function("sum"))
	must(f.Run(engine.RunOptions{}, count))
	fmt.Println("before:", extensions)

	extensions = 0
	must(m.Run(engine.RunOptions{}, must(engine.PassNamed("indvars")), must(engine.PassNamed("dce"))))
	must(f.Run(engine.RunOptions{}, count))
	fmt.Println("after:", extensions)
	// Output:
	// before: 1
	// after: 0
}
