package indvars_test

import "testing"

// Each template here is a family of loops on four bits, with and without the flags and guards that
// a rule needs. The interpreter tracks poison, so a wrong flag fails as a wrong result does.

const predicates = "«ne|ult|ule|ugt|slt|sle|sgt|sge»"

func TestWideningACounter(t *testing.T) {
	sweep(t, `
define void @f(i4 %start, i4 %n) {
entry:
  br label %loop
loop:
  %i = phi i4 [ «%start|0», %entry ], [ %next, %loop ]
  %next = add «|nsw|nuw» i4 %i, «1|-1|3»
  %wide = «sext i4 %i|zext i4 %i|zext nneg i4 %next» to i8
  call void @use8(i8 %wide)
  %more = icmp «ult|ugt|slt|sge» i4 «%i|%next», %n
  br i1 %more, label %loop, label %exit
exit:
  call void @use4(i4 %next)
  ret void
}`, "widened", "may-wrap", "rewrote", "no-wrap flags")
}

func TestWideningWhatACounterFeeds(t *testing.T) {
	sweep(t, `
define void @f(i4 %k, i4 %n) {
entry:
  br label %loop
loop:
  %i = phi i4 [ «0|-3», %entry ], [ %next, %loop ]
  %x = «add|add nsw|add nuw|sub nsw|sub nuw|mul nsw|mul nuw nsw|shl nsw|shl nuw|or disjoint|xor|ashr exact|lshr» i4 %i, «%k|1|-2»
  %wide = «sext|zext» i4 %x to i8
  call void @use8(i8 %wide)
  %low = icmp «slt|ult» i4 %x, %n
  call void @use1(i1 %low)
  %next = add i4 %i, 1
  %more = icmp slt i4 %next, 5
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`, "widened")
}

func TestWideningAVariableThatSometimesAdvances(t *testing.T) {
	sweep(t, `
define i8 @f(i4 %start, i4 %step) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %latch ]
  %k = phi i4 [ %start, %entry ], [ %k.next, %latch ]
  %odd = trunc i4 %i to i1
  br i1 %odd, label %advance, label %latch
advance:
  %wide = «sext|zext» i4 %k to i8
  call void @use8(i8 %wide)
  %sum = «add|add nsw|add nuw|sub nuw» i4 %k, «%step|-1»
  %limited = «select i1 %odd, i4 %sum, i4 %start|call i4 @llvm.smin.i4(i4 %sum, i4 3)|call i4 @llvm.umax.i4(i4 %sum, i4 %start)»
  br label %latch
latch:
  %k.next = phi i4 [ %k, %loop ], [ %limited, %advance ]
  %next = add i4 %i, 1
  %more = icmp ne i4 %next, 6
  br i1 %more, label %loop, label %exit
exit:
  %result = «sext|zext» i4 %k.next to i8
  ret i8 %result
}
declare i4 @llvm.smin.i4(i4, i4)
declare i4 @llvm.umax.i4(i4, i4)`, "widened")
}

func TestWideningBehindATest(t *testing.T) {
	sweep(t, `
define i4 @f(i4 %start, i4 %n) {
entry:
  br label %loop
loop:
  %i = phi i4 [ %start, %entry ], [ %next, %body ]
  %next = add i4 %i, «1|-1|-2»
  %more = icmp `+predicates+` i4 %i, «%n|0»
  br i1 %more, label %body, label %exit
body:
  %wide = «sext|zext» i4 %next to i8
  call void @use8(i8 %wide)
  %wider = «sext|zext» i4 %i to i64
  call void @use64(i64 %wider)
  br label %loop
exit:
  ret i4 %next
}`, "widened")
}

func TestNarrowingAComparison(t *testing.T) {
	sweep(t, `
define void @f(i4 %start, i4 %n) {
entry:
  %bound = «sext|zext» i4 %n to i8
  br label %loop
loop:
  %i = phi i4 [ %start, %entry ], [ %next, %loop ]
  %wide = «sext|zext» i4 %i to i8
  %test = icmp «eq|ult|sle|samesign ugt» i8 «%wide, %bound|%bound, %wide|%wide, 9»
  call void @use1(i1 %test)
  %next = add i4 %i, 3
  %more = icmp ne i4 %next, %start
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`, "extension-removed", "may-wrap")
}

func TestFolding(t *testing.T) {
	sweep(t, `
define void @f(i4 %start, i4 %n) {
entry:
  %any = icmp «ult|slt» i4 %start, %n
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i4 [ «%start|0», %entry ], [ %next, %loop ]
  %next = add i4 %i, 1
  %shifted = add i4 %next, %n
  %x = «udiv i4 %i, %n|sdiv i4 %i, 3|urem i4 %next, %n|srem i4 %i, %n|srem i4 %next, %n|sub i4 %next, %i|sub nsw i4 %shifted, %i|and i4 %i, 7`+
		`|call i4 @llvm.smin.i4(i4 %i, i4 %n)|call i4 @llvm.umax.i4(i4 %next, i4 %n)|call i4 @llvm.abs.i4(i4 %i, i1 true)`+
		`|call i4 @llvm.uadd.sat.i4(i4 %i, i4 1)|call i4 @llvm.ssub.sat.i4(i4 %n, i4 %i)»
  call void @use4(i4 %x)
  %pair = call {i4, i1} @llvm.«s|u»add.with.overflow.i4(i4 %i, i4 1)
  %overflows = extractvalue {i4, i1} %pair, 1
  %sum = extractvalue {i4, i1} %pair, 0
  call void @use4(i4 %sum)
  %below = icmp ult i4 %i, %n
  %both = «and i1 %below, %overflows|select i1 %below, i1 true, i1 %overflows»
  call void @use1(i1 %both)
  %more = icmp «ult|slt» i4 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
declare i4 @llvm.smin.i4(i4, i4)
declare i4 @llvm.umax.i4(i4, i4)
declare i4 @llvm.abs.i4(i4, i1)
declare i4 @llvm.uadd.sat.i4(i4, i4)
declare i4 @llvm.ssub.sat.i4(i4, i4)
declare {i4, i1} @llvm.sadd.with.overflow.i4(i4, i4)
declare {i4, i1} @llvm.uadd.with.overflow.i4(i4, i4)`, "folded 1 comparison", "simplified")
}

func TestLoopsWithTwoExits(t *testing.T) {
	sweep(t, `
define i4 @f(i4 %len, i4 %n) {
entry:
  %fits = «icmp ule i4 %n, %len|icmp ne i4 %n, 0»
  br i1 %fits, label %loop, label %exit
loop:
  %i = phi i4 [ «0|%n», %entry ], [ %next, %body ]
  %inside = icmp «ult|sgt|ne» i4 %i, %len
  br i1 %inside, label %body, label %fail
body:
  «call void @use4(i4 %i)|»
  %next = add «|nsw» i4 %i, «1|-1»
  %more = icmp «ult i4 %next, %n|ne i4 %i, 0|slt i4 %i, %len»
  br i1 %more, label %loop, label %exit
fail:
  ret i4 «%i|7»
exit:
  ret i4 -1
}`, "untaken exit", "hoisted", "deleted", "exit value")
}

func TestExitValuesAndDeletion(t *testing.T) {
	sweep(t, `
define i4 @f(i4 %start, i4 %n) {
entry:
  %stride = add nsw i4 %start, 2
  br label %loop
loop:
  %i = phi i4 [ %start, %entry ], [ %next, %loop ]
  %lag = phi i4 [ %n, %entry ], [ %i, %loop ]
  %sum = phi i4 [ 1, %entry ], [ %sum.next, %loop ]
  %sum.next = add i4 %sum, «%stride|%i»
  %next = add «|nsw» i4 %i, «1|-2|3»
  %more = icmp `+predicates+` i4 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i4 «%next|%lag|%sum|0»
}`, "deleted", "may-not-end", "exit value")
}

func TestMergingAndRetargeting(t *testing.T) {
	sweep(t, `
define void @f(i4 noundef %a, i4 %n) {
entry:
  %plain = add i4 %a, 1
  %risky = «or disjoint|add nsw» i4 %a, 1
  br label %loop
loop:
  %i = phi i4 [ «%plain|%risky|0», %entry ], [ %i.next, %loop ]
  %j = phi i4 [ «%plain|%risky|0», %entry ], [ %j.next, %loop ]
  %w = phi i8 [ 0, %entry ], [ %w.next, %loop ]
  %w.next = add «|nuw» i8 %w, 1
  %i.next = add «|nsw» i4 %i, 1
  %j.next = add «|nuw» i4 %j, «1|-1»
  «call void @use4(i4 %i)|call void @use8(i8 %w)»
  %more = icmp ne i4 %j.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`, "duplicate variable", "rewrote")
}

func TestFloatCounters(t *testing.T) {
	sweep(t, `
define float @f() {
entry:
  br label %loop
loop:
  %x = phi float [ «-3.0|-0.0|16777208.0», %entry ], [ %next, %loop ]
  %next = «fadd|fsub» float %x, «1.0|3.0|0.5»
  %test = fcmp «olt|ule|ogt|une|oeq|ord» float «%x, 6.0|-9.0, %next|%next, 16777216.0»
  br i1 %test, «label %loop, label %exit|label %exit, label %loop»
exit:
  ret float «%x|%next»
}`, "floating-point counter;", "float-inexact")
}
