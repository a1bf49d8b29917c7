package engine

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/scev"
)

// noError returns x, and panics on an error, which fails the test that is running.
func noError[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

func readExample(t testing.TB, name string) *Module {
	return noError(ReadFile(t.Context(), "../testdata/"+name))
}

// TestEveryMethodToleratesDeadHandles calls each method of each handle, zero, erased or live, with
// zero arguments.
func TestEveryMethodToleratesDeadHandles(t *testing.T) {
	m := readExample(t, "kernels.ll")
	f := m.Functions()[0]
	l := noError(f.Loops())[0]
	erased := noError(f.Insert(l.Header().Terminator(), Instruction{Opcode: "freeze", Operands: l.Header().Instructions()[:1]}))
	stale := noError(erased.SCEV())
	if err := erased.Erase(); err != nil || !errors.Is(erased.Err(), ErrErased) || !errors.Is(stale.Err(), ErrErased) {
		t.Fatalf("erasing gave %v, then %v and %v", err, erased.Err(), stale.Err())
	}
	for _, handle := range []any{
		Function{}, Block{}, Value{}, Loop{}, Expr{}, Type{}, erased, stale,
		f, l, l.Header(), l.Accesses()[0], noError(l.Backedges()),
	} {
		for i := range reflect.TypeOf(handle).NumMethod() {
			t.Run(fmt.Sprintf("%T.%s", handle, reflect.TypeOf(handle).Method(i).Name), func(t *testing.T) {
				callWithZeros(t, reflect.ValueOf(handle).Method(i))
			})
		}
	}
}

func callWithZeros(t *testing.T, method reflect.Value) {
	var args []reflect.Value
	for i := range method.Type().NumIn() {
		if !method.Type().IsVariadic() || i < method.Type().NumIn()-1 {
			args = append(args, reflect.Zero(method.Type().In(i)))
		}
	}
	for _, result := range method.Call(args) {
		if err, _ := result.Interface().(error); errors.Is(err, ErrInternal) {
			t.Error(err)
		}
	}
}

func TestFailedEditIsRolledBack(t *testing.T) {
	m := readExample(t, "kernels.ll")
	before := noError(m.Text(false))
	inc := noError(m.Functions()[0].Value("inc"))
	err := inc.fn.edit(func(f *ir.Func) error {
		f.Erase(inc.id)
		panic("halfway")
	})
	if !errors.Is(err, ErrInternal) || noError(m.Text(false)) != before {
		t.Errorf("got %v, and the text:\n%s", err, noError(m.Text(false)))
	}
	if err := m.readOnly(func() error { return inc.SetFlags(nil) }); err == nil {
		t.Error("an edit went through from inside a callback")
	}
}

// TestEditsReuseTheGraph is what keeps a script that edits in a loop linear.
func TestEditsReuseTheGraph(t *testing.T) {
	m := readExample(t, "kernels.ll")
	f, other := m.Functions()[0], m.Functions()[1]
	l := noError(m.Loops())[0]
	graph, analysis, untouched := f.fn.shape(), f.fn.analysed, other.fn.analysed
	start := noError(m.Checkpoint())
	for range 3 {
		for _, v := range l.Accesses() {
			frozen := noError(f.Insert(v.Users()[0], Instruction{Opcode: "freeze", Operands: []Value{v}}))
			if err := errors.Join(v.ReplaceUses(frozen, frozen), l.Err()); err != nil {
				t.Fatal(err)
			}
		}
		if err := m.Rollback(start); err != nil {
			t.Fatal(err)
		}
	}
	noError(m.Loops())
	if f.fn.shape() != graph || f.fn.analysed != analysis || other.fn.analysed != untouched {
		t.Error("something was computed again")
	}
}

func TestShapeFollowsEditsOfEdges(t *testing.T) {
	m := readExample(t, "kernels.ll")
	l := noError(m.Loops())[0]
	start := noError(m.Checkpoint())
	l.fn.ir.SetTarget(l.Header().Terminator().id, 0, l.ExitBlocks()[0].id)
	if !errors.Is(l.Err(), ErrErased) {
		t.Errorf("without its backedge, the loop gave %v", l.Err())
	}
	if err := errors.Join(m.Rollback(start), l.Err()); err != nil {
		t.Error(err)
	}
}

func TestCancellationIsAnErrorAndNotAnAnswer(t *testing.T) {
	m := readExample(t, "matrix.ll")
	l := noError(m.Functions()[0].Loops())[0]
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	m.SetContext(cancelled)
	_, countErr := l.Backedges()
	for _, err := range []error{countErr, m.Verify()} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
	m.SetContext(t.Context())
	if noError(l.Backedges()).IsZero() {
		t.Error("the cancelled question was remembered as unknown")
	}
}

// countingFunctions returns n functions, of which @fK counts in steps of K+1.
func countingFunctions(n int) string {
	var text strings.Builder
	for k := range n {
		fmt.Fprintf(&text, `define void @f%d(i32 %%n) {
  br label %%loop
loop:
  %%i = phi i32 [ %d, %%0 ], [ %%j, %%loop ]
  %%j = add nsw i32 %%i, %[2]d
  %%c = icmp slt i32 %%j, %%n
  br i1 %%c, label %%loop, label %%done
done:
  ret void
}
`, k, k+1)
	}
	return text.String()
}

func TestLargeModuleDropsOldAnalyses(t *testing.T) {
	m := noError(Parse(t.Context(), "a.ll", countingFunctions(maxRetainedWeight/64)))
	loops := noError(m.Loops())
	first := noError(loops[0].Backedges())
	for k, l := range loops {
		if step := noError(l.Header().Instructions()[0].SCEV()).Step(); step.Signed().Int64() != int64(k+1) {
			t.Fatalf("%s steps by %s", l.Function(), step)
		}
	}
	if loops[0].fn.analysed != nil || m.retention.weight > maxRetainedWeight {
		t.Errorf("kept the first analysis, or too many: %d", m.retention.weight)
	}
	if again := noError(loops[0].Backedges()); !noError(again.Equal(first)) {
		t.Errorf("the count was %s, and is now %s", first, again)
	}
}

func TestParallelWorkEqualsSerial(t *testing.T) {
	text := countingFunctions(200)
	broken := strings.ReplaceAll(text, "i32 %i, 17", "i32 %j, 17") // in @f16, and @f169 to @f178
	answers := func(cores int) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		counts := mapped(noError(noError(Parse(t.Context(), "a.ll", text)).Loops()), func(l Loop) Expr { return noError(l.Backedges()) })
		return fmt.Sprint(noError(Parse(t.Context(), "a.ll", broken)).Verify(), counts)
	}
	if serial, parallel := answers(1), answers(8); serial != parallel || !strings.Contains(serial, "@f16,") {
		t.Errorf("on one core:\n%s\non eight:\n%s", serial, parallel)
	}
}

func TestAPolicyIsAnsweredFromTheAnalysisOfItsPass(t *testing.T) {
	m := readExample(t, "kernels.ll")
	asked, analyses := 0, map[*function]map[*scev.Analysis]bool{}
	policy := func(step Step, _ []Position) (int, error) {
		fn := step.Use.fn
		if analyses[fn] == nil {
			analyses[fn] = map[*scev.Analysis]bool{}
		}
		analyses[fn][noError(fn.analysis()).Analysis] = true
		asked++
		return 0, nil
	}
	noError(m.Run(RunOptions{}, ExpandRecurrences(ExpandOptions{Fresh: true, Hoist: policy})))
	for fn, seen := range analyses {
		if len(seen) != 1 {
			t.Errorf("%s was analysed %d times", Function{fn}, len(seen))
		}
	}
	if asked <= len(analyses) {
		t.Errorf("the policy was asked only %d times", asked)
	}
}
