package lsr

import (
	"strings"
	"testing"

	"scevscript/engine/internal/apint"
	"scevscript/engine/internal/interp/interptest"
	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
)

// everySolution applies each of a loop's solutions in turn, on each target, and compares runs on the given inputs.
func everySolution(t *testing.T, text string, check func(after *ir.Func), inputs ...[]apint.Int) {
	t.Helper()
	rewrites := 0
	for _, machine := range machines() {
		for i, n := 0, 1; i < n; i++ {
			f := irtest.Func(t, text)
			reduce(t, f, machine, Options{Solutions: 30, Choose: func(p *Plan) (int, error) {
				if n = len(p.Solutions); !p.Solutions[i].Untouched {
					rewrites++
				}
				return i, nil
			}})
			if compared := interptest.Same(t, irtest.Func(t, text), f, inputs...); compared < len(inputs) {
				t.Fatalf("only %d of %d inputs are defined", compared, len(inputs))
			}
			if check != nil {
				check(f)
			}
		}
	}
	if rewrites == 0 {
		t.Error("no solution rewrote the loop")
	}
}

// With n = 2^61 + 1, the end pointer a + 8n is a + 8. The loop must go on to its other exit all the same.
func TestALimitThatWrapsIsNotReachedEarly(t *testing.T) {
	everySolution(t, `define i64 @f(ptr %a, i64 %n, i64 %stop) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %p = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 1, ptr %p
  %square = mul i64 %i, %i
  %found = icmp eq i64 %square, %stop
  br i1 %found, label %early, label %latch
latch:
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
early:
  ret i64 1
exit:
  ret i64 0
}`, nil, interptest.Args(0, 1<<61+1, 25), interptest.Args(0, 1<<62+2, 25), interptest.Args(0, 3, 25))
}

// A narrow variable comes round again before a wider count runs out.
func TestANarrowVariableDoesNotCountALongLoop(t *testing.T) {
	everySolution(t, `define i8 @f(i16 %n) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %i.next, %loop ]
  %b = phi i8 [ 0, %entry ], [ %b.next, %loop ]
  %sum = phi i8 [ 1, %entry ], [ %sum.next, %loop ]
  %thrice = mul i8 %sum, 3
  %sum.next = xor i8 %thrice, %b
  %b.next = add i8 %b, 3
  %i.next = add i16 %i, 1
  %done = icmp eq i16 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %sum.next
}`, nil, interptest.Args(5), interptest.Args(256), interptest.Args(261))
}

// %other and %step are poison when %k is 64 or more. The accesses that need them do not run then.
func TestNoUseComesToDependOnPoison(t *testing.T) {
	everySolution(t, `define i64 @f(ptr %a, i64 %n, i64 %k) {
entry:
  %step = shl i64 1, %k
  %other = getelementptr i32, ptr %a, i64 %step
  %valid = icmp ult i64 %k, 64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %j = phi i64 [ 5, %entry ], [ %j.next, %latch ]
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %p
  br i1 %valid, label %both, label %latch
both:
  %q = getelementptr i32, ptr %other, i64 %i
  store i32 2, ptr %q
  br label %latch
latch:
  %j.next = add i64 %j, %step
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %j
}`, nil, interptest.Args(0, 1, 64), interptest.Args(0, 4, 64), interptest.Args(0, 4, 3))
}

// Equal addresses are not enough: each access must derive from its own object.
func TestPointersKeepTheirObjects(t *testing.T) {
	everySolution(t, `@from = global [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8]
@to = global [8 x i32] zeroinitializer
define i32 @f(i64 %n) {
entry:
  %end = getelementptr i32, ptr @from, i64 %n
  br label %loop
loop:
  %p = phi ptr [ @from, %entry ], [ %p.next, %loop ]
  %q = phi ptr [ @to, %entry ], [ %q.next, %loop ]
  %x = load i32, ptr %p
  store i32 %x, ptr %q
  %p.next = getelementptr inbounds i32, ptr %p, i64 1
  %q.next = getelementptr inbounds i32, ptr %q, i64 1
  %done = icmp eq ptr %p.next, %end
  br i1 %done, label %exit, label %loop
exit:
  %last = load i32, ptr %q
  ret i32 %last
}`, nil, interptest.Args(1), interptest.Args(8))
}

func TestNonIntegralPointersStayPointers(t *testing.T) {
	text := `target datalayout = "ni:2"` + "\n" + strings.ReplaceAll(sumOfArrays(), "ptr %", "ptr addrspace(2) %")
	everySolution(t, text, func(f *ir.Func) {
		if after := irtext.Function(f); strings.Contains(after, "ptrtoint") || strings.Contains(after, "inttoptr") {
			t.Fatal(after)
		}
	}, interptest.Args(5, 0, 64, 128))
}

func TestFrozenVariablesAreReduced(t *testing.T) {
	for _, frozen := range []struct{ phi, next string }{{"%i.frozen", "%i.next"}, {"%i", "%next.frozen"}} {
		everySolution(t, `define void @f(ptr %a, i64 %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %from, %entry ], [ `+frozen.next+`, %loop ]
  %i.frozen = freeze i64 %i
  %at = mul i64 `+frozen.phi+`, 12
  %p = getelementptr i8, ptr %a, i64 %at
  store i32 1, ptr %p
  %i.next = add nsw i64 `+frozen.phi+`, 1
  %next.frozen = freeze i64 %i.next
  %done = icmp eq i64 %next.frozen, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}`, func(f *ir.Func) {
			if after := irtext.Function(f); strings.Contains(loopOf(after), "freeze") {
				t.Fatal(after)
			}
		}, interptest.Args(0, 2, 9))
	}
}

// A switch can reach a phi by several edges, which must all carry the same value, casts of typed pointers included.
func TestEdgesFromOneBlockCarryOneValue(t *testing.T) {
	everySolution(t, `define i16 @f(i16* %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %p = getelementptr i16, i16* %a, i64 %i
  %x = load i16, i16* %p
  %i.next = add i64 %i, 3
  switch i16 %x, label %latch [ i16 1, label %exit  i16 2, label %exit ]
latch:
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %loop
exit:
  %last = phi i16* [ %p, %loop ], [ %p, %loop ], [ %a, %latch ]
  %y = load i16, i16* %last
  ret i16 %y
}`, nil, interptest.Args(0, 12))
}

// A constant may stand on either side of an addition, or be subtracted, in an increment and in an address.
func TestEverySpellingOfAnOffset(t *testing.T) {
	everySolution(t, `define void @f(ptr %a, i64 %n) {
entry:
  %before = sub i64 %n, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %up = add i64 5, %i
  %down = sub i64 %up, 2
  %p = getelementptr i16, ptr %a, i64 %down
  store i16 1, ptr %p
  %done = icmp eq i64 %i, %before
  %far = add i64 3, %i
  %i.next = sub i64 %far, 2
  br i1 %done, label %exit, label %loop
exit:
  ret void
}`, nil, interptest.Args(0, 1), interptest.Args(0, 9))
}
