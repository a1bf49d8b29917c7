package verify_test

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"scevscript/engine/internal/flow"
	"scevscript/engine/internal/gen"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/verify"
)

const declarations = "\ndeclare i32 @g()\ndeclare i32 @llvm.smax.i32(i32)\n%opaque = type opaque\n"

func module(body string) string {
	return "define i32 @f(i32 %n, i1 %c, ptr %p, float %r) personality ptr @g {\nentry:\n" + strings.ReplaceAll(body, "; ", "\n") + "\n}" + declarations
}

// Each fault is one that the reader lets through.
var invalid = []struct{ body, want string }{
	{"%x = add i32 %y, 1; %y = add i32 %n, 1; ret i32 %x", ":3:1: in @f, %x uses %y, whose definition does not dominate it"},
	{"%x = add i32 %x, 1; ret i32 %x", "%x uses itself"},
	{"br i1 %c, label %a, label %b; a:; %x = add i32 %n, 1; br label %b; b:; ret i32 %x", "the ret in %b uses %x"},
	{"br label %b; a:; %x = add i32 %n, 1; br label %b; b:; ret i32 %x", "uses %x"},
	{"br label %entry", "entry block"},
	{"br label %a; a:; %i = phi i32 [ 0, %entry ]; br label %a", "%i lacks an entry for an edge from %a"},
	{"br label %a; a:; %i = phi i32 [ 0, %entry ], [ 1, %a ]; ret i32 %i", "%a, which is not a predecessor"},
	{"br label %a; a:; %i = phi i32 [ 0, %entry ], [ 0, %entry ]; ret i32 %i", "more entries for %entry"},
	{"br i1 %c, label %a, label %a; a:; %i = phi i32 [ 0, %entry ]; ret i32 %i", "lacks an entry"},
	{"br i1 %c, label %a, label %a; a:; %i = phi i32 [ 0, %entry ], [ 1, %entry ]; ret i32 %i", "two different values"},
	{"br label %a; a:; %i = phi i32 [ %j, %entry ]; %j = add i32 %i, 1; ret i32 %i", "%i takes %j from %entry"},
	{"br label %a; a:; %j = add i32 %n, 1; %i = phi i32 [ 0, %entry ]; ret i32 %i", "%i is a phi, so it must come before"},
	{"%x = invoke i32 @g() to label %a unwind label %b; a:; ret i32 0; b:; %l = landingpad i8 cleanup; ret i32 %x", "uses %x"},
	{"%x = invoke i32 @g() to label %a unwind label %a; a:; ret i32 0", "does not begin with an exception pad"},
	{"br label %a; a:; %l = landingpad i8 cleanup; ret i32 0", "only unwinding may reach"},
	{"ret i32 0; a:; %x = add i32 %n, 1; %l = landingpad i8 cleanup; ret i32 0", "only phis may come before"},
	{"ret i32 0; a:; %l = landingpad i8; ret i32 0", "needs a clause"},
	{"%x = add float %r, %r; ret i32 0", "%x needs an integer, but %r has type float"},
	{"%x = fadd i32 %n, %n; ret i32 0", "needs a floating-point number"},
	{"%x = icmp eq float %r, %r; ret i32 0", "needs an integer or a pointer"},
	{"%x = zext i32 %n to i8; ret i32 0", "cannot zext i32 to i8"},
	{"%x = select i32 %n, i32 1, i32 2; ret i32 0", "needs type i1"},
	{"%x = load i32, i32 %n; ret i32 0", "needs a pointer"},
	{"%x = load %opaque, ptr %p; ret i32 0", "needs a type with a size"},
	{"switch i32 %n, label %a [ i32 1, label %a i32 1, label %a ]; a:; ret i32 0", "has the case 1 twice"},
	{"%x = call i32 @llvm.smax.i32(i32 %n); ret i32 0", "calls @llvm.smax.i32 with the wrong signature"},
	{"ret i1 %c", "needs type i32"},
	{"ret void", "must return a value"},
}

var valid = []string{
	"ret i32 0; a:; %x = add i32 %x, %y; %y = add i32 %x, 1; br label %a",
	"br label %b; a:; br label %b; b:; %i = phi i32 [ 0, %entry ], [ %j, %a ]; %j = add i32 %i, 1; ret i32 %j",
	"br i1 %c, label %a, label %a; a:; %i = phi i32 [ %n, %entry ], [ %n, %entry ]; ret i32 %i",
	"%x = invoke i32 @g() to label %a unwind label %b; a:; %i = phi i32 [ %x, %entry ], [ 0, %b ]; ret i32 %i; " +
		"b:; %l = landingpad i8 cleanup; br label %a",
	"%v = getelementptr i8, ptr %p, <2 x i64> zeroinitializer; %w = select i1 %c, <2 x ptr> %v, <2 x ptr> %v; ret i32 0",
	"invoke i32 @g() to label %a unwind label %s; s:; %t = catchswitch within none [label %h] unwind to caller; " +
		"h:; %u = catchpad within %t []; catchret from %u to label %a; a:; ret i32 0",
}

func check(f *ir.Func) error { return verify.Func(f, flow.Analyze(f)) }

func TestInvalidFunctionsAreRefused(t *testing.T) {
	for _, c := range invalid {
		t.Run(c.want, func(t *testing.T) {
			var located *irtext.Error
			if err := check(irtest.Func(t, module(c.body))); !errors.As(err, &located) || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s\ngot %v", c.body, err)
			}
		})
	}
}

func TestValidFunctionsAreAccepted(t *testing.T) {
	var texts []string
	for _, body := range valid {
		texts = append(texts, module(body))
	}
	for seed := range uint64(100) {
		texts = append(texts, gen.Tangle(seed), gen.Program(seed, gen.Varied(seed)))
	}
	for _, text := range texts {
		if err := check(irtest.Func(t, text)); err != nil {
			t.Error(err)
		}
	}
}

func TestLLVMAgrees(t *testing.T) {
	opt, err := exec.LookPath("opt-22")
	if err != nil {
		t.Skip("opt-22 is not installed")
	}
	accepts := func(body string) bool {
		cmd := exec.Command(opt, "-disable-output")
		cmd.Stdin = strings.NewReader(module(body))
		return cmd.Run() == nil
	}
	for _, c := range invalid {
		if accepts(c.body) {
			t.Errorf("LLVM accepts %s", c.body)
		}
	}
	for _, body := range valid {
		if !accepts(body) {
			t.Errorf("LLVM refuses %s", body)
		}
	}
}

func TestQuadraticExitsAreRefused(t *testing.T) {
	const depth = 2100
	var body strings.Builder
	for i := range depth {
		fmt.Fprintf(&body, "br label %%head%d; head%[1]d:; br i1 %%c, label %%latch%[1]d, label %%stay%[1]d; ", i)
		fmt.Fprintf(&body, "latch%d:; br i1 %%c, label %%head%[1]d, label %%latch%d; stay%[1]d:; br i1 %%c, label %%in%[1]d, label %%exit; in%[1]d:; ", i, max(i-1, 0))
	}
	err := check(irtest.Func(t, module(body.String()+"br label %exit; exit:; ret i32 0")))
	if err == nil || !strings.Contains(err.Error(), "more exits than the limit") {
		t.Errorf("got %v", err)
	}
}

func TestFaultsOfEdits(t *testing.T) {
	for want, edit := range map[string]func(f *ir.Func, x ir.Value){
		"uses %x, which was erased":    func(f *ir.Func, x ir.Value) { f.Erase(x) },
		"does not end in a terminator": func(f *ir.Func, x ir.Value) { f.Erase(f.Next(x)) },
		"more instructions follow":     func(f *ir.Func, x ir.Value) { f.Builder(f.Before(x)).Br(f.BlockNamed("a")) },
		"a block that was erased":      func(f *ir.Func, _ ir.Value) { f.EraseBlock(f.BlockNamed("a")) },
		"%c has type i1":               func(f *ir.Func, x ir.Value) { f.SetArg(x, 1, f.ValueNamed("c")) },
	} {
		f := irtest.Func(t, module("%x = add i32 %n, 1; br label %a; a:; ret i32 %x"))
		edit(f, f.ValueNamed("x"))
		if err := check(f); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "after editing") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
