package interp_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/interp"
	"scevscript/engine/internal/interp/interptest"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext/irtest"
)

const printing = `
@line = constant [5 x i8] c"%lu\0A\00"
declare i32 @printf(ptr, ...)
define void @show(i64 %x) {
  call i32 (ptr, ...) @printf(ptr @line, i64 %x)
  ret void
}
`

// agreesWithLLI runs a module's main both ways and compares what it prints.
func agreesWithLLI(t *testing.T, text string) {
	t.Helper()
	if _, err := exec.LookPath("lli-22"); err != nil {
		t.Skip("lli-22 is not installed")
	}
	lli := exec.Command("lli-22", "-O0")
	lli.Stdin = strings.NewReader(text)
	want, err := lli.CombinedOutput()
	got := interptest.Run(t, irtest.Parse(t, text).Func("main"))
	if err != nil || got.Status != interp.Returned {
		t.Fatalf("lli: %v, %.500s\nthe interpreter: %v", err, want, got)
	}
	ours, theirs := strings.Split(string(got.Output), "\n"), strings.Split(string(want), "\n")
	for i := range min(len(ours), len(theirs)) {
		if ours[i] != theirs[i] {
			t.Fatalf("line %d is %q, but lli prints %q", i+1, ours[i], theirs[i])
		}
	}
	if len(ours) != len(theirs) {
		t.Fatalf("%d lines, but lli prints %d", len(ours), len(theirs))
	}
}

// driver returns instructions that call a function of integers, and print its result, on inputs that give it one.
func driver(t *testing.T, f *ir.Func, inputs int, prelude string) string {
	m := interp.New(t.Context(), f.Module, interp.Options{Steps: interptest.Steps})
	var calls strings.Builder
	for i, args := range interp.Inputs(f, inputs, 1) {
		if r := m.Run(f, args); r.Status != interp.Returned || r.Value.Poison {
			continue
		}
		var operands []string
		for j, p := range f.Params() {
			operands = append(operands, fmt.Sprintf("i%d %v", f.Type(p).Bits(), args[j]))
		}
		result, bits := fmt.Sprintf("%%%s.%d", f.Global.Name, i), f.ResultType().Bits()
		fmt.Fprintf(&calls, "%s%s = call i%d @%s(%s)\n", prelude, result, bits, f.Global.Name, strings.Join(operands, ", "))
		fmt.Fprintf(&calls, "%s.wide = zext i%d %[1]s to i256\n%[1]s.low = trunc i256 %[1]s.wide to i64\n", result, bits)
		fmt.Fprintf(&calls, "call void @show(i64 %s.low)\n", result)
	}
	return calls.String()
}

func withMain(text, calls string) string {
	return text + printing + "define i32 @main() {\n" + calls + "ret i32 0\n}\n"
}

// operations lists instructions that compute %r from %a and %b, all of the integer type T.
func operations(bits int) []string {
	var all []string
	for _, op := range strings.Fields("add sub mul udiv sdiv urem srem shl lshr ashr and or xor") {
		all = append(all, "%r = "+op+" T %a, %b")
	}
	for _, p := range ir.IntPredicates() {
		all = append(all, "%c = icmp "+p.String()+" T %a, %b; %r = sext i1 %c to T")
	}
	for _, name := range strings.Fields("smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat scmp.T ucmp.T") {
		all = append(all, "%r = call T @llvm."+name+".T(T %a, T %b)")
	}
	for _, name := range strings.Fields("sadd uadd ssub usub smul umul") {
		all = append(all, "%p = call {T, i1} @llvm."+name+".with.overflow.T(T %a, T %b); %v = extractvalue {T, i1} %p, 0;"+
			"%o = extractvalue {T, i1} %p, 1; %r = select i1 %o, T %b, T %v")
	}
	for _, name := range []string{"abs.T(T %a, i1 false)", "ctlz.T(T %a, i1 false)", "cttz.T(T %a, i1 false)", "ctpop.T(T %a)",
		"bitreverse.T(T %a)", "fshl.T(T %a, T 5, T %b)", "fshr.T(T %a, T 5, T %b)"} {
		all = append(all, "%r = call T @llvm."+name)
	}
	if bits%16 == 0 {
		all = append(all, "%r = call T @llvm.bswap.T(T %a)")
	}
	for _, op := range strings.Fields("fadd fsub fmul fdiv frem") {
		all = append(all, "%x = sitofp T %a to float; %w = uitofp T %b to double; %y = fptrunc double %w to float;"+
			"%z = "+op+" float %x, %y; %r = fptosi float %z to T")
	}
	return append(all,
		"%s = insertelement <2 x T> splat (T 3), T %a, i32 0; %t = shufflevector <2 x T> %s, <2 x T> zeroinitializer, "+
			"<4 x i32> <i32 1, i32 0, i32 2, i32 0>; %u = mul <4 x T> %t, %t; %r = call T @llvm.vector.reduce.add.v4T(<4 x T> %u)",
		"%p = alloca {i8, [2 x T]}; %s = insertvalue {i8, [2 x T]} zeroinitializer, T %a, 1, 1; store {i8, [2 x T]} %s, ptr %p;"+
			"%q = getelementptr {i8, [2 x T]}, ptr %p, i32 0, i32 1, i32 1; %r = load T, ptr %q")
}

func TestOperationsAgreeWithLLI(t *testing.T) {
	for _, bits := range []int{5, 32, 128} {
		var text, calls strings.Builder
		for i, body := range operations(bits) {
			f := fmt.Sprintf("define i64 @op%d(T %%a, T %%b) {\n%s\n", i, strings.ReplaceAll(body, ";", "\n")) +
				"%wide = zext T %r to i256\n%high = lshr i256 %wide, 61\n%both = xor i256 %wide, %high\n" +
				"%low = trunc i256 %both to i64\nret i64 %low\n}\n"
			if _, call, ok := strings.Cut(body, "call "); ok {
				f += "declare " + strings.NewReplacer(" %a", "", " %b", "", " %u", "", " false", "", " 5", "").Replace(call[:strings.Index(call, ")")+1]) + "\n"
			}
			text.WriteString(strings.ReplaceAll(f, "T", fmt.Sprint("i", bits)))
		}
		for _, f := range irtest.Parse(t, text.String()).Funcs {
			calls.WriteString(driver(t, f, 24, ""))
		}
		agreesWithLLI(t, withMain(text.String(), calls.String()))
	}
}

func TestLoopNestsAgreeWithLLI(t *testing.T) {
	for seed := range uint64(30) {
		text := gen.Program(seed, gen.Options{Bits: gen.Varied(seed).Bits})
		if strings.Contains(text, "freeze") || strings.Contains(text, "ptrtoint") {
			continue // the results may rightly differ
		}
		_, text, _ = strings.Cut(text, "\n\n") // lli runs it for its own machine
		prelude := ""
		if strings.Contains(text, "@output") {
			prelude = "call ptr @memset(ptr @output, i32 0, i64 4096)\n"
			text += "declare ptr @memset(ptr, i32, i64)\n"
		}
		agreesWithLLI(t, withMain(text, driver(t, irtest.Func(t, text), 16, prelude)))
	}
}

func TestLibraryAgreesWithLLI(t *testing.T) {
	agreesWithLLI(t, withMain(`
@format = constant [38 x i8] c"%5d|%-3u|%08lx|%c|%s|%.2f|%g|%%|%ld|\0A\00"
declare ptr @calloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare ptr @memset(ptr, i32, i64)
declare i64 @strlen(ptr)
declare double @sqrt(double)
declare i32 @puts(ptr)
`, `%p = call ptr @calloc(i64 2, i64 4)
call ptr @memset(ptr %p, i32 120, i64 5)
%q = call ptr @realloc(ptr %p, i64 20)
%old = atomicrmw add ptr %q, i8 1 seq_cst
%pair = cmpxchg ptr %q, i8 121, i8 65 seq_cst seq_cst
%n = call i64 @strlen(ptr %q)
%root = call double @sqrt(double 2.0)
call i32 (ptr, ...) @printf(ptr @format, i32 -7, i32 9, i64 255, i32 66, ptr %q, double %root, double %root, i64 %n)
call i32 @puts(ptr %q)
`))
}
