package irtext_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
)

// manyLoops returns n functions in the style of a compiler's output.
func manyLoops(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, `define dso_local i32 @sum%d(ptr noundef readonly %%0, i64 noundef %%1) #0 {
  br label %%3

3:                                                ; preds = %%2, %%3
  %%indvars.iv = phi i64 [ 0, %%2 ], [ %%indvars.iv.next, %%3 ]
  %%4 = phi i32 [ 0, %%2 ], [ %%8, %%3 ]
  %%5 = getelementptr inbounds nuw [4 x i32], ptr %%0, i64 %%indvars.iv, i64 1
  %%6 = load i32, ptr %%5, align 4, !tbaa !0
  %%7 = tail call i32 @llvm.smax.i32(i32 %%6, i32 %[1]d)
  %%8 = add nsw i32 %%7, %%4
  store i32 %%8, ptr %%5, align 4, !tbaa !0
  %%indvars.iv.next = add nuw nsw i64 %%indvars.iv, 1
  %%9 = icmp slt i64 %%indvars.iv.next, %%1
  br i1 %%9, label %%3, label %%10

10:                                               ; preds = %%3
  ret i32 %%8
}

`, i)
	}
	return text.String() + "declare i32 @llvm.smax.i32(i32, i32)\nattributes #0 = { nounwind }\n!0 = !{}\n"
}

func eachSize(b *testing.B, run func(b *testing.B, text string)) {
	for _, megabytes := range []int{1, 100} {
		b.Run(fmt.Sprintf("%dMB", megabytes), func(b *testing.B) {
			text := manyLoops(megabytes << 20 / len(manyLoops(1)))
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			run(b, text)
		})
	}
}

func BenchmarkIndex(b *testing.B) {
	eachSize(b, func(b *testing.B, text string) {
		for b.Loop() {
			if _, err := irtext.Parse("test.ll", text); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	eachSize(b, func(b *testing.B, text string) {
		for b.Loop() {
			irtest.Parse(b, text)
		}
	})
}

func BenchmarkReprint(b *testing.B) {
	eachSize(b, func(b *testing.B, text string) {
		m := irtest.Parse(b, text)
		for b.Loop() {
			if err := irtext.Write(io.Discard, m, true); err != nil {
				b.Fatal(err)
			}
		}
	})
}
