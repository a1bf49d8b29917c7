package ir_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
)

func TestErasingSalvagesOrKills(t *testing.T) {
	const stack = "DW_OP_stack_value"
	for _, test := range []struct{ instr, location, expr, want string }{
		{"add i8 %n, 3", "i8 %v", "", "i8 %n, !0, !DIExpression(DW_OP_plus_uconst, 3, " + stack + ")"},
		{"add i8 %n, 0", "i8 %v", "", "i8 %n, !0, !DIExpression()"},
		{"sub i8 %n, 3", "i8 %v", "DW_OP_LLVM_fragment, 0, 8",
			"i8 %n, !0, !DIExpression(DW_OP_constu, 3, DW_OP_minus, " + stack + ", DW_OP_LLVM_fragment, 0, 8)"},
		{"shl i8 %n, 2", "!DIArgList(i8 %n, i8 %v)", "DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, " + stack,
			"!DIArgList(i8 %n, i8 %n), !0, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_constu, 2, DW_OP_shl, DW_OP_plus, " + stack + ")"},
		{"sext i8 %n to i16", "i16 %v", "",
			"i8 %n, !0, !DIExpression(DW_OP_LLVM_convert, 8, DW_ATE_signed, DW_OP_LLVM_convert, 16, DW_ATE_signed, " + stack + ")"},
		{"getelementptr i32, ptr %p, i8 2", "ptr %v", "", "ptr %p, !0, !DIExpression(DW_OP_plus_uconst, 8, " + stack + ")"},
		{"getelementptr i32, ptr %p, i8 %n", "ptr %v", "", "ptr poison, !0, !DIExpression()"},
		{"sub i8 3, %n", "i8 %v", "", "i8 poison, !0, !DIExpression()"},
		{"lshr i8 %n, 1", "i8 %v", "", "i8 poison, !0, !DIExpression()"},
	} {
		for _, spelling := range []string{"#dbg_value(%s, !0, !DIExpression(%s), !0)",
			"call void @llvm.dbg.value(metadata %s, metadata !0, metadata !DIExpression(%s)), !dbg !0"} {
			record := fmt.Sprintf(spelling, test.location, test.expr)
			f := irtest.Func(t, "define void @f(i8 %n, ptr %p) {\n%v = "+test.instr+"\n"+record+"\nret void }\n!0 = !{}")
			v := f.ValueNamed("v")
			if f.NumUses(v) != 0 || f.Next(v) != f.Terminator(f.Entry()) || len(f.DebugUses(v)) != 1 {
				t.Errorf("%s is seen as an instruction or a user", record)
			}
			f.Erase(v)
			if got := strings.ReplaceAll(irtext.Function(f), "metadata ", ""); !strings.Contains(got, test.want) {
				t.Errorf("got\n%swant %s", got, test.want)
			}
		}
	}
}

func TestRecordsStayPutAndInOrder(t *testing.T) {
	f := irtest.Func(t, loop)
	block := f.BlockNamed("loop")
	f.Move(f.ValueNamed("0"), f.AtEnd(f.Entry()))
	f.Erase(f.Terminator(block))
	f.Builder(f.AtEnd(block)).Br(block)
	const want = `
    #dbg_value(i8 %i, !0, !DIExpression(), !0)
    #dbg_value(i8 %0, !0, !DIExpression(), !0)
  %x = add i8 %i, 1
    #dbg_value(i8 %x, !0, !DIExpression(), !0)
  br label %loop
`
	if got := irtext.Function(f); !strings.Contains(got, want) {
		t.Error(got)
	}
}

func TestSourcePlacesAndNames(t *testing.T) {
	f := irtest.Func(t, `define void @f(i8 %0) {
  %a = add i8 %0, 1, !dbg !1
    #dbg_value(i8 %a, !5, !DIExpression(DW_OP_constu, 2, DW_OP_mul, DW_OP_stack_value), !1)
    #dbg_value(i8 %0, !5, !DIExpression(), !1)
  br label %1, !llvm.loop !6
}
!1 = !DILocation(line: 7, column: 9, scope: !2)
!2 = distinct !DILexicalBlock(scope: !3, ; a comment, file: !1
                              line: 1)
!3 = distinct !DISubprogram(name: "file: (", file: !4)
!4 = !DIFile(filename: "a, \22b\22.c", directory: "/src")
!5 = !DILocalVariable(name: "count", scope: !3)
!6 = distinct !{!6, !DILocation(line: 5, scope: !3), !7}
!7 = !{!"llvm.loop.mustprogress"}`)
	a, branch := f.ValueNamed("a"), f.Terminator(f.Entry())
	made := f.Builder(f.Before(a)).Freeze(a, "")
	_, progresses := f.LoopProperty(branch, "llvm.loop.mustprogress")
	_, unrolls := f.LoopProperty(branch, "llvm.loop.unroll.enable")
	got := fmt.Sprintf("%v|%v|%v|%v|%s|%s|%v %v|%v", f.Location(a), f.Location(made), f.Location(branch), f.LoopLocation(0, slices.Collect(f.Blocks())),
		f.SourceName(f.Params()[0]), f.SourceName(a), progresses, unrolls, f.Module.TextLocation(f.Offset(a)))
	if want := `a, "b".c:7:9|a, "b".c:7:9||a, "b".c:5|count||true false|test.ll:2:3`; got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}
