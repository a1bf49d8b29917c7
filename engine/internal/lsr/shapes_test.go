package lsr

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/interp/interptest"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/pass"
	"scevscript/engine/internal/target"
)

// counted wraps a body in a loop whose %i runs from 0 while it is below %n, which is not 0.
func counted(params, body string) string {
	return fmt.Sprintf(`define void @f(i64 noundef %%n, %s) {
entry:
  %%skip = icmp eq i64 %%n, 0
  br i1 %%skip, label %%exit, label %%loop
loop:
  %%i = phi i64 [ 0, %%entry ], [ %%i.next, %%loop ]
%s
  %%i.next = add nuw i64 %%i, 1
  %%done = icmp eq i64 %%i.next, %%n
  br i1 %%done, label %%exit, label %%loop
exit:
  ret void
}`, params, body)
}

func sumOfArrays() string {
	return counted("ptr %a, ptr %b, ptr %c", `
  %pb = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %pb
  %pc = getelementptr inbounds i32, ptr %c, i64 %i
  %y = load i32, ptr %pc
  %sum = add i32 %x, %y
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %sum, ptr %pa`)
}

func column() string {
	return counted("ptr %a, i64 %pitch", `
  %at = mul i64 %i, %pitch
  %p = getelementptr inbounds i16, ptr %a, i64 %at
  store i16 7, ptr %p`)
}

// rows stores to the same column of six rows, whose distance is a variable.
func rows() string {
	var body strings.Builder
	for k := range 6 {
		fmt.Fprintf(&body, "%%row%d = mul i64 %%pitch, %[1]d\n%%at%[1]d = add i64 %%row%[1]d, %%i\n", k)
		fmt.Fprintf(&body, "%%p%d = getelementptr i8, ptr %%a, i64 %%at%[1]d\nstore i8 %[1]d, ptr %%p%[1]d\n", k)
	}
	return counted("ptr %a, i64 %pitch", body.String())
}

func withRegisters(t *target.Target, n int) *target.Target {
	t.Registers, t.Preserved = n, 0
	return t
}

// reduced returns the text after the pass, having checked that it computes the same.
func reduced(t *testing.T, text string, machine *target.Target, options Options) string {
	t.Helper()
	f := irtest.Func(t, text)
	reduce(t, f, machine, options)
	if args := interptest.Args(9, 0, 100, 200); interptest.Same(t, irtest.Func(t, text), f, args[:len(f.Params())]) == 0 {
		t.Fatalf("no input was comparable for\n%s", text)
	}
	return irtext.Function(f)
}

func loopOf(text string) string {
	_, loop, _ := strings.Cut(text, "\nloop:")
	return loop
}

func TestShapes(t *testing.T) {
	for _, c := range []struct {
		name, text string
		machine    *target.Target
		counts     map[string]int // of patterns, from the loop's label on
	}{
		{"x86 counts one index up to zero", sumOfArrays(), target.X86(),
			map[string]int{`phi i64`: 1, `phi ptr`: 0, `icmp eq i64 \S+, 0`: 1, `inbounds|nuw|nsw`: 0}},
		{"AArch64 post-indexes the stride that it cannot scale", strings.Replace(sumOfArrays(), "i32, ptr %b", "i64, ptr %b", 1), target.AArch64(),
			map[string]int{`phi ptr \[ %b`: 1, `next = getelementptr i8, ptr \S+ i64 8`: 1, `icmp eq i64 \S+, 0`: 1}},
		{"RISC-V compares with an end pointer", sumOfArrays(), target.RISCV64(),
			map[string]int{`phi i64`: 0, `icmp eq ptr`: 1, `shl|mul`: 0}},
		{"a multiplication becomes an addition", column(), target.X86(), map[string]int{`mul`: 0, `phi`: 2}},
		{"rows share a stride when registers are few", rows(), withRegisters(target.RISCV64(), 4),
			map[string]int{`phi`: 1, `getelementptr i8, ptr \S+ i64 %pitch\n`: 5}},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := reduced(t, c.text, c.machine, Options{})
			for pattern, want := range c.counts {
				if got := len(regexp.MustCompile(pattern).FindAllString(loopOf(text), -1)); got != want {
					t.Errorf("%d matches of %q, want %d, in\n%s", got, pattern, want, text)
				}
			}
		})
	}
}

func TestAGlobalTakesNoRegisterWhereAnAddressCanNameIt(t *testing.T) {
	text := "@g = global [64 x i32] zeroinitializer\n" + strings.Replace(sumOfArrays(), "i32, ptr %b", "i32, ptr @g", 1)
	registers := func(machine *target.Target) (n int) {
		reduce(t, irtest.Func(t, text), machine, Options{Choose: func(p *Plan) (int, error) {
			n = p.Solutions[slices.IndexFunc(p.Solutions, func(s Solution) bool { return s.Untouched })].Cost.Registers
			return 0, nil
		}})
		return n
	}
	if movable, fixed := registers(target.X86()), registers(target.X86Static()); movable != 5 || fixed != 4 {
		t.Errorf("%d registers in position-independent code and %d at a fixed address", movable, fixed)
	}
}

func TestSetupMustPayForItself(t *testing.T) {
	text := sumOfArrays()
	once := reduce(t, irtest.Func(t, text), target.X86(), Options{Trips: 1})
	often := reduce(t, irtest.Func(t, text), target.X86(), Options{Trips: 100})
	if once[0].Code != "already-best" || often[0].Code != "reduced" {
		t.Errorf("for one trip %+v, for many %+v", once, often)
	}
}

func TestAVectorisedLoopIsExpectedToBeShort(t *testing.T) {
	trips := func(text string) (n float64) {
		reduce(t, irtest.Func(t, text), target.X86(), Options{Choose: func(p *Plan) (int, error) {
			n = p.Trips
			return 0, nil
		}})
		return n
	}
	marked := regexp.MustCompile(`br i1 %done.*`).ReplaceAllString(sumOfArrays(), "$0, !llvm.loop !0") +
		"\n!0 = distinct !{!0, !1}\n!1 = !{!\"llvm.loop.isvectorized\", i32 1}\n"
	if plain, short := trips(sumOfArrays()), trips(marked); plain != 12 || short != 4 {
		t.Errorf("%v trips, and %v once it is vectorised", plain, short)
	}
}

// A second run may still gain, since the setup of the first is then free.
func TestRepeatedReductionSettles(t *testing.T) {
	for _, machine := range machines() {
		for _, text := range []string{sumOfArrays(), column(), rows()} {
			f := irtest.Func(t, text)
			for range 3 {
				reduce(t, f, machine, Options{})
			}
			if again := reduce(t, f, machine, Options{}); again[0].Changed {
				t.Errorf("%s: %s in\n%s", machine.Name, again[0].Message, irtext.Function(f))
			}
		}
	}
}

func TestLoopsBeyondALimitAreDeclined(t *testing.T) {
	var variables, steps, loads strings.Builder
	for k := range maxPhis {
		fmt.Fprintf(&variables, "%%v%d = phi i64 [ 0, %%entry ], [ %%w%[1]d, %%loop ]\n", k)
		fmt.Fprintf(&steps, "%%w%d = add i64 %%v%[1]d, 3\n", k)
	}
	for k := range maxUses {
		fmt.Fprintf(&loads, "%%v%d = add i64 %%i, %[1]d\nstore i64 %%v%[1]d, ptr %%a\n", k)
	}
	for code, text := range map[string]string{
		"too-many-variables": counted("ptr %a", variables.String()+steps.String()),
		"too-many-uses":      counted("ptr %a", loads.String()),
		"no-variables":       "define void @f() {\nentry: br label %loop\nloop: br label %loop\n}",
		"too-deep":           emptyNest(maxHeight + 2),
	} {
		remarks := reduce(t, irtest.Func(t, text), target.X86(), Options{})
		if !slices.ContainsFunc(remarks, func(r pass.Remark) bool { return r.Code == code && !r.Changed }) {
			t.Errorf("want the remark %s, got %+v", code, remarks)
		}
	}
}

func emptyNest(depth int) string {
	var text strings.Builder
	text.WriteString("define void @f(i1 %c) {\nentry: br label %head0\n")
	for k := range depth {
		fmt.Fprintf(&text, "head%d: br label %%head%d\ntail%[2]d: br i1 %%c, label %%head%[1]d, label %%tail%[1]d\n", k, k+1)
	}
	fmt.Fprintf(&text, "head%d: br label %%tail%[1]d\ntail0: ret void\n}", depth)
	return text.String()
}

// The shapes are worth something only if they survive the back end.
func TestInnerLoopsAreNoLongerThanLLVMs(t *testing.T) {
	llc, err := exec.LookPath("llc-22")
	if err != nil {
		t.Skip("llc-22 is not installed")
	}
	innerLoop := regexp.MustCompile(`(?ms)Inner Loop Header[^\n]*\n(.*?\.LBB\w+)$`)
	length := func(text string, flags ...string) int {
		command := exec.Command(llc, append(flags, "-O2", "-o", "-")...)
		command.Stdin = strings.NewReader(text)
		assembly, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, assembly)
		}
		return strings.Count(string(innerLoop.FindSubmatch(assembly)[1]), "\n") + 1
	}
	for triple, want := range map[string][2]int{"x86_64": {5, 4}, "aarch64": {6, 4}, "riscv64": {8, 4}} {
		machine, _ := target.ForTriple(triple)
		for i, text := range []string{sumOfArrays(), column()} {
			ours, theirs := length(reduced(t, text, machine, Options{}), "-mtriple="+triple, "-disable-lsr"), length(text, "-mtriple="+triple)
			if ours != want[i] || ours > theirs {
				t.Errorf("%s, loop %d: %d instructions, want %d; LLVM has %d", triple, i, ours, want[i], theirs)
			}
		}
	}
}

func example(t testing.TB, name string) string {
	text, err := os.ReadFile("../../../testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestExamplesKeepTheirMeaning(t *testing.T) {
	for i, name := range []string{"kernels.O2.ll", "matrix.O2.ll", "kernels.typed.ll", "search.ll"} {
		before, after := irtest.Parse(t, example(t, name)), irtest.Parse(t, example(t, name))
		compared := 0
		for k, f := range after.Funcs {
			reduce(t, f, machines()[(i+k)%3], Options{})
			compared += interptest.Same(t, before.Funcs[k], f, interp.Inputs(f, 12, 1)...)
		}
		if compared == 0 || irtext.Print(before, true) == irtext.Print(after, true) {
			t.Errorf("nothing in %s was reduced and compared", name)
		}
	}
}

// Counting up to zero would save the compare, but would need an addition to get i back for the xor.
func TestAFusedCompareIsNotTradedForAnAddition(t *testing.T) {
	text := counted("ptr %a, ptr %b", `
  %pa = getelementptr inbounds i8, ptr %a, i64 %i
  %x = load i8, ptr %pa
  %other = xor i64 %i, 1
  %pb = getelementptr inbounds i8, ptr %b, i64 %other
  store i8 %x, ptr %pb`)
	counting := DefaultWeights()
	counting.Fused = 0
	for weights, kept := range map[*Weights]bool{nil: true, &counting: false} {
		if after := reduced(t, text, target.X86(), Options{Weights: weights, Trips: 100}); strings.Contains(after, "%done = icmp") != kept {
			t.Errorf("with the weights %v:\n%s", weights, after)
		}
	}
}
