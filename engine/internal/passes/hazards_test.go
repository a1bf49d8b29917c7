package passes

import (
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
)

// whileLoop is not rotated yet. Its function attributes, its header and its body are to be filled in.
func whileLoop(attributes, header, body, rest string) string {
	return `
define void @f(ptr %p, ptr %q, i32 %n, double %x) ` + attributes + ` {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
` + header + `
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
` + body + `
  %next = add i32 %i, 1
  br label %header
exit:
  ret void
}
` + rest
}

func TestRotationGivesEachCopyItsOwnScopes(t *testing.T) {
	f := irtest.Func(t, whileLoop("", `
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %a = load i32, ptr %p, !alias.scope !2, !noalias !4
  store i32 %a, ptr %q, !noalias !2`, `
  %b = load i32, ptr %q, !alias.scope !4, !noalias !2`, `
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = distinct !{!0, !"domain"}
!1 = distinct !{!1, !0, !"declared in the loop"}
!2 = !{!1}
!3 = distinct !{!3, !0, !"declared outside"}
!4 = !{!3}`))
	apply(t, f, LoopRotate(&Options{}))
	f = irtest.Func(t, irtext.Print(f.Module, false))
	scopes := func(name, kind string) []ir.Metadata {
		return slices.Collect(f.Module.Node(f.Metadata(f.ValueNamed(name), kind)).Operands())
	}
	first := f.ValueNamed("a.first")
	fresh := scopes("a.first", "alias.scope")
	if len(fresh) != 1 || fresh[0] == "!1" || !slices.Equal(scopes("a", "alias.scope"), []ir.Metadata{"!1"}) {
		t.Fatalf("the copy is in the scopes %v", fresh)
	}
	if parts := slices.Collect(f.Module.Node(fresh[0]).Operands()); !slices.Equal(parts, []ir.Metadata{fresh[0], "!0", `!"declared in the loop"`}) {
		t.Errorf("the new scope is %v", parts)
	}
	if list := ir.Tuple(fresh...); f.Literal(f.Arg(f.Prev(first), 0)) != string(list) || f.Metadata(f.Next(first), "noalias") != list {
		t.Errorf("the copies do not agree on the new scope:\n%s", irtext.Function(f))
	}
	// The body may follow either declaration. A scope from outside is none of their business.
	if scopes("b", "noalias") != nil || scopes("b", "alias.scope") == nil || scopes("a.first", "noalias")[0] != "!3" {
		t.Error(irtext.Function(f))
	}
}

func TestRotationRefusesWhatMayNotBeCopied(t *testing.T) {
	for _, header := range []string{
		"call void @g() convergent", "call void @g() noduplicate", "%slot = alloca i8",
		"%token = call token @llvm.coro.save(ptr null)", "%how = call i8 @llvm.coro.suspend(token none, i1 true)",
	} {
		f := irtest.Func(t, whileLoop("", header, "", "declare void @g()"))
		if codes := apply(t, f, LoopRotate(&Options{})); !slices.Equal(codes, []string{"cannot-duplicate"}) {
			t.Errorf("%s gives %v", header, codes)
		}
	}
}

func TestRotationKeepsTheFrequencyOfTheBody(t *testing.T) {
	// In 10 entries the body runs 90 times. Without a guard, 10 of those need no backedge.
	for bound, want := range map[string][]uint32{"%n": {90, 10}, "9": {80, 10}} {
		text := strings.NewReplacer("%i, %n", "%i, "+bound, "label %exit", "label %exit, !prof !0").Replace(
			whileLoop("", "", "", `!0 = !{!"branch_weights", i32 90, i32 10}`))
		f := irtest.Func(t, text)
		apply(t, f, LoopRotate(&Options{}))
		if got := f.BranchWeights(f.Last(f.BlockNamed("body"))); !slices.Equal(got, want) {
			t.Errorf("up to %s, the latch has the weights %v, want %v", bound, got, want)
		}
	}
}

func TestLICMLeavesWhatDependsOnItsPlace(t *testing.T) {
	const declarations = `
@local = thread_local global i32 0
declare i64 @self() nounwind willreturn memory(none) speculatable
declare i64 @size(ptr) nounwind willreturn memory(none) speculatable`
	for _, c := range []struct {
		attributes, instruction string
		hoisted                 bool
	}{
		{"", "call i64 @self()", true},
		{"presplitcoroutine", "call i64 @self()", false},
		{`"coroutine.presplit"="0"`, "call i64 @self()", false},
		{"", "call ptr @llvm.threadlocal.address.p0(ptr @local)", true},
		{"presplitcoroutine", "call ptr @llvm.threadlocal.address.p0(ptr @local)", false},
		{"presplitcoroutine", "call i32 @llvm.smax.i32(i32 %n, i32 1)", true},
		{"", "call i64 @self() convergent", false},
		{"", `call i64 @self() [ "deopt"() ]`, false},
		{"", "call i64 @size(ptr dereferenceable_or_null(8) %p)", false},
		{"", "fdiv double 1.0, %x", true},
		{"strictfp", "fdiv double 1.0, %x", false},
	} {
		f := irtest.Func(t, whileLoop(c.attributes, "", "%v = "+c.instruction, declarations))
		apply(t, f, defaults("licm"))
		if hoisted := f.BlockOf(f.ValueNamed("v")) == f.Entry(); hoisted != c.hoisted {
			t.Errorf("%s in a function that is %q: hoisted is %v", c.instruction, c.attributes, hoisted)
		}
	}
}

func TestLICMDropsPromisesThatHeldOnlyInPlace(t *testing.T) {
	f := irtest.Func(t, whileLoop("", "", "%v = inttoptr i32 %n to ptr, !dereferenceable !0\n%w = fadd double %x, 1.0, !fpmath !1",
		"!0 = !{i64 8}\n!1 = !{float 2.5}"))
	apply(t, f, defaults("licm"))
	if v := f.ValueNamed("v"); f.BlockOf(v) != f.Entry() || f.AttachmentText(v) != "" || f.Metadata(f.ValueNamed("w"), "fpmath") == "" {
		t.Error(irtext.Function(f))
	}
}
