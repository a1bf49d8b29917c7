package interp_test

import (
	"fmt"
	"testing"

	"scevscript/engine/internal/interp/interptest"
	"scevscript/engine/internal/irtext/irtest"
)

// The argument says what is thrown. A cleanup adds 10 on the way, and the handler of Base adds what it catches.
const throwing = `
@_ZTVN10__cxxabiv117__class_type_infoE = external global [0 x ptr]
@_ZTVN10__cxxabiv120__si_class_type_infoE = external global [0 x ptr]
@Base = constant { ptr, ptr } { ptr @_ZTVN10__cxxabiv117__class_type_infoE, ptr null }
@Derived = constant { ptr, ptr, ptr } { ptr @_ZTVN10__cxxabiv120__si_class_type_infoE, ptr null, ptr @Base }
@_ZTIi = external constant ptr
@types = constant [4 x ptr] [ptr null, ptr @Base, ptr @Derived, ptr @_ZTIi]
@sum = global i32 0
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)
declare i32 @llvm.eh.typeid.for.p0(ptr)

define i32 @f(i32 %kind) personality ptr @__gxx_personality_v0 {
  invoke void @cleaning(i32 %kind) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr @Base
  %selector = extractvalue { ptr, i32 } %e, 1
  %base = call i32 @llvm.eh.typeid.for.p0(ptr @Base)
  %is = icmp eq i32 %selector, %base
  %raw = extractvalue { ptr, i32 } %e, 0
  %object = call ptr @__cxa_begin_catch(ptr %raw)
  %caught = load i32, ptr %object
  call void @__cxa_end_catch()
  %cleaned = load i32, ptr @sum
  %both = add i32 %caught, %cleaned
  %r = select i1 %is, i32 %both, i32 -1
  ret i32 %r
done:
  ret i32 0
}
define void @cleaning(i32 %kind) personality ptr @__gxx_personality_v0 {
  invoke void @throw(i32 %kind) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i32 10, ptr @sum
  resume { ptr, i32 } %e
done:
  ret void
}
define void @throw(i32 %kind) {
  %none = icmp eq i32 %kind, 0
  br i1 %none, label %done, label %throw
throw:
  %object = call ptr @__cxa_allocate_exception(i64 4)
  store i32 %kind, ptr %object
  %slot = getelementptr ptr, ptr @types, i32 %kind
  %type = load ptr, ptr %slot
  call void @__cxa_throw(ptr %object, ptr %type, ptr null)
  unreachable
done:
  ret void
}
define void @promised(i32 %kind) nounwind {
  call void @throw(i32 %kind)
  ret void
}`

func TestUnwinding(t *testing.T) {
	f := irtest.Func(t, throwing)
	for kind, want := range []string{"returned 0", "returned 11", "returned 12", "threw: an exception left it"} {
		if got := interptest.Run(t, f, int64(kind)); got.String() != want {
			t.Errorf("throwing %d %v, want %s", kind, got, want)
		}
	}
	if got := interptest.Run(t, f.Module.Func("promised"), 1); got.String() != "undefined: a nounwind function unwinds" {
		t.Errorf("got %v", got)
	}
}

func TestVariableArguments(t *testing.T) {
	for _, triple := range []string{"x86_64-pc-linux-gnu", "aarch64-unknown-linux-gnu", "riscv64-unknown-linux-gnu", "i686-pc-linux-gnu"} {
		f := irtest.Func(t, fmt.Sprintf("target triple = %q", triple)+`
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_copy.p0(ptr, ptr)
define i32 @f() {
  %r = call i32 (i32, ...) @digits(i32 1, i32 2, double 3.0, i64 4)
  ret i32 %r
}
define i32 @digits(i32 %a, ...) {
  %list = alloca [32 x i8]
  %copy = alloca [32 x i8]
  call void @llvm.va_start.p0(ptr %list)
  %b = va_arg ptr %list, i32
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %skipped = va_arg ptr %list, double
  %x = va_arg ptr %copy, double
  %wide = va_arg ptr %copy, i64
  %c = fptosi double %x to i32
  %d = trunc i64 %wide to i32
  %b0 = mul i32 %b, 100
  %c0 = mul i32 %c, 10
  %bc = add i32 %b0, %c0
  %r = add i32 %bc, %d
  ret i32 %r
}`)
		if got := interptest.Run(t, f); got.String() != "returned 234" {
			t.Errorf("on %s it %v", triple, got)
		}
	}
}
