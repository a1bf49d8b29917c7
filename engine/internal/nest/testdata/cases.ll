; total j.body: n*(n - 1)/2 if n >= 2
; total loop: max(n, 0) + 1
; total done: 1
define void @triangle(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  br label %j.loop
j.loop:
  %j = phi i32 [ 0, %body ], [ %j.next, %j.latch ]
  %j.more = icmp slt i32 %j, %i
  br i1 %j.more, label %j.body, label %j.done
j.body:
  br label %j.latch
j.latch:
  %j.next = add nsw i32 %j, 1
  br label %j.loop
j.done:
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

; The total passes 255 although every counter has eight bits.
; total j.body: n^2 if n > 0
define void @exceeds_its_type(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %body, label %done
body:
  br label %j.loop
j.loop:
  %j = phi i8 [ 0, %body ], [ %j.next, %j.latch ]
  %j.more = icmp ult i8 %j, %n
  br i1 %j.more, label %j.body, label %j.done
j.body:
  br label %j.latch
j.latch:
  %j.next = add i8 %j, 1
  br label %j.loop
j.done:
  br label %latch
latch:
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}

; For i = 0 the inner loop runs 15 times, not -1.
; total j.body: (n^2 - 3*n + 32)/2 if n > 0
define void @inner_count_wraps(i4 %n) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i4 %i, %n
  br i1 %more, label %body, label %done
body:
  %last = add i4 %i, -1
  br label %j.loop
j.loop:
  %j = phi i4 [ 0, %body ], [ %j.next, %j.latch ]
  %j.more = icmp ne i4 %j, %last
  br i1 %j.more, label %j.body, label %j.done
j.body:
  br label %j.latch
j.latch:
  %j.next = add i4 %j, 1
  br label %j.loop
j.done:
  br label %latch
latch:
  %next = add i4 %i, 1
  br label %loop
done:
  ret void
}

; total j.body: m*(n - 3) if m > 0 and n >= 4
; total after: n if n > 0
define void @guard_skips_inner_loop(i32 %n, i32 %m) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %late = icmp sgt i32 %i, 2
  br i1 %late, label %then, label %after
then:
  br label %j.loop
j.loop:
  %j = phi i32 [ 0, %then ], [ %j.next, %j.latch ]
  %j.more = icmp slt i32 %j, %m
  br i1 %j.more, label %j.body, label %j.done
j.body:
  br label %j.latch
j.latch:
  %j.next = add nsw i32 %j, 1
  br label %j.loop
j.done:
  br label %after
after:
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

; total then: n if n > 0 (data-dependent)
; total after: n if n > 0
; footprint q: 0, 4*n (bound)
; footprint p: 0, 4*n
define void @branch_on_data(ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %x = load i32, ptr %p
  %odd = trunc i32 %x to i1
  br i1 %odd, label %then, label %after
then:
  %q = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 0, ptr %q, align 1
  br label %after
after:
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

; total j.body: 255*n if n > 0 (varying-count)
; total k.body: varying-count
define void @count_from_data(ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %wide = load i32, ptr %p
  %narrow = and i32 %wide, 255
  br label %j.loop
j.loop:
  %j = phi i32 [ 0, %body ], [ %j.next, %j.latch ]
  %j.more = icmp slt i32 %j, %narrow
  br i1 %j.more, label %j.body, label %j.done
j.body:
  br label %j.latch
j.latch:
  %j.next = add nsw i32 %j, 1
  br label %j.loop
j.done:
  br label %k.loop
k.loop:
  %k = phi i32 [ 0, %j.done ], [ %k.next, %k.latch ]
  %k.more = icmp slt i32 %k, %wide
  br i1 %k.more, label %k.body, label %k.done
k.body:
  br label %k.latch
k.latch:
  %k.next = add nsw i32 %k, 1
  br label %k.loop
k.done:
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

; total body: floor(n/2) if n >= 2
define void @half(i32 %n) {
entry:
  %half = sdiv i32 %n, 2
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %half
  br i1 %more, label %body, label %done
body:
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

; dependence here ahead: (-3)
; dependence here here: (0)
; dependence here far: (-m)
; dependence even odd: never
; dependence here even: no-distance
; directions here even: = >
; directions here ahead: >
; dependence here beyond: never
; footprint odd: 4, 8*n
define void @linear_accesses(ptr %a, i32 %n, i32 %m) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %here = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 0, ptr %here, align 1
  %i3 = add nsw i32 %i, 3
  %ahead = getelementptr inbounds i32, ptr %a, i32 %i3
  store i32 0, ptr %ahead, align 1
  %im = add nsw i32 %i, %m
  %far = getelementptr inbounds i32, ptr %a, i32 %im
  store i32 0, ptr %far, align 1
  %in = add nsw i32 %i, %n
  %beyond = getelementptr inbounds i32, ptr %a, i32 %in
  store i32 0, ptr %beyond, align 1
  %i2 = shl nsw i32 %i, 1
  %even = getelementptr inbounds i32, ptr %a, i32 %i2
  store i32 0, ptr %even, align 1
  %i21 = or disjoint i32 %i2, 1
  %odd = getelementptr inbounds i32, ptr %a, i32 %i21
  store i32 0, ptr %odd, align 1
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

; Each store covers half of the one before, so there is no single distance.
; dependence p p: no-distance
define void @partial_overlap(ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i64 0, ptr %p, align 1
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

; The same element comes round every fourth iteration.
; dependence p p: no-distance
; footprint p: 0, 16 (bound)
define void @index_wraps(ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %ring = and i32 %i, 3
  %p = getelementptr inbounds i32, ptr %a, i32 %ring
  store i32 0, ptr %p, align 1
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

; A stride of 2^62 returns to the start after four steps, and the stores between never run.
; dependence p p: may-wrap
define void @address_wraps(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %low = and i64 %i, 3
  %aligned = icmp eq i64 %low, 0
  br i1 %aligned, label %then, label %after
then:
  %far = shl i64 %i, 62
  %p = getelementptr i8, ptr %a, i64 %far
  store i8 0, ptr %p, align 1
  br label %after
after:
  br label %latch
latch:
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}

; The stride is 2^64 + 2, which the machine takes for 2.
; footprint p: 0, 2*n
; dependence p p: (0)
define void @stride_wraps(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %index = mul i64 %i, -9223372036854775807
  %p = getelementptr i16, ptr %a, i64 %index
  store i16 0, ptr %p, align 1
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}

; Only the size of the object keeps these addresses from wrapping.
; shape p: (k1, k2) of (m)
; dependence p p: (0, 0)
; footprint p: 0, 4*n*m
define void @rows_without_flags(ptr %a, i64 %n, i64 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  br label %j.loop
j.loop:
  %j = phi i64 [ 0, %body ], [ %j.next, %j.latch ]
  %j.more = icmp ult i64 %j, %m
  br i1 %j.more, label %j.body, label %j.done
j.body:
  %row = mul i64 %i, %m
  %index = add i64 %row, %j
  %p = getelementptr i32, ptr %a, i64 %index
  store i32 0, ptr %p, align 1
  br label %j.latch
j.latch:
  %j.next = add i64 %j, 1
  br label %j.loop
j.done:
  br label %latch
latch:
  %next = add i64 %i, 1
  br label %loop
done:
  ret void
}

; A row is one element longer than the stride.
; dependence p p: no-distance
define void @rows_that_overlap(ptr %a, i32 %n, i32 %m) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  br label %j.loop
j.loop:
  %j = phi i32 [ 0, %body ], [ %j.next, %j.latch ]
  %j.more = icmp sle i32 %j, %m
  br i1 %j.more, label %j.body, label %j.done
j.body:
  %row = mul nsw i32 %i, %m
  %index = add nsw i32 %row, %j
  %p = getelementptr inbounds i32, ptr %a, i32 %index
  store i32 0, ptr %p, align 1
  br label %j.latch
j.latch:
  %j.next = add nsw i32 %j, 1
  br label %j.loop
j.done:
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

; shape p: (k1, k2, o - k3 - 1) of (m, o)
; dependence p p: (0, 0, 0)
define void @three_dimensions(ptr %a, i32 %n, i32 %m, i32 %o) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  br label %j.loop
j.loop:
  %j = phi i32 [ 0, %body ], [ %j.next, %j.latch ]
  %j.more = icmp slt i32 %j, %m
  br i1 %j.more, label %j.body, label %j.done
j.body:
  br label %k.loop
k.loop:
  %k = phi i32 [ 0, %j.body ], [ %k.next, %k.latch ]
  %k.more = icmp slt i32 %k, %o
  br i1 %k.more, label %k.body, label %k.done
k.body:
  %plane = mul nsw i32 %i, %m
  %line = add nsw i32 %plane, %j
  %row = mul nsw i32 %line, %o
  %last = add nsw i32 %o, -1
  %column = sub nsw i32 %last, %k
  %index = add nsw i32 %row, %column
  %p = getelementptr inbounds i32, ptr %a, i32 %index
  store i32 0, ptr %p, align 1
  br label %k.latch
k.latch:
  %k.next = add nsw i32 %k, 1
  br label %k.loop
k.done:
  br label %j.latch
j.latch:
  %j.next = add nsw i32 %j, 1
  br label %j.loop
j.done:
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

; dependence p q: may-alias
; dependence p r: never
; dependence p s: never
define void @objects(ptr %a, ptr %b, ptr noalias %c, i32 %n) {
entry:
  %local = alloca [8 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 0, ptr %p, align 1
  %q = getelementptr inbounds i32, ptr %b, i32 %i
  store i32 0, ptr %q, align 1
  %r = getelementptr inbounds i32, ptr %c, i32 %i
  store i32 0, ptr %r, align 1
  %s = getelementptr inbounds i32, ptr %local, i32 %i
  store i32 0, ptr %s, align 1
  br label %latch
latch:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

; total left: irreducible
define void @two_entries(i32 %n) {
entry:
  %odd = trunc i32 %n to i1
  br i1 %odd, label %left, label %right
left:
  br label %right
right:
  br i1 %odd, label %done, label %left
done:
  ret void
}

; The first test may pass once more than the loop goes round, since %high may wrap and only the second test sees that.
; total done: 1
define void @late_exit(i3 noundef %lo, i3 noundef %hi, i3 noundef %key) {
entry:
  br label %loop
loop:
  %low = phi i3 [ %lo, %entry ], [ %low.next, %latch ]
  %high = phi i3 [ %hi, %entry ], [ %high.next, %latch ]
  %more = icmp ult i3 %low, %high
  br i1 %more, label %body, label %done
body:
  %large = icmp ugt i3 %high, 4
  br i1 %large, label %done, label %latch
latch:
  %mix = xor i3 %low, %high
  %odd = icmp ult i3 %mix, %key
  %up = zext i1 %odd to i3
  %down = select i1 %odd, i3 0, i3 2
  %low.next = add i3 %low, %up
  %high.next = sub i3 %high, %down
  br label %loop
done:
  ret void
}
