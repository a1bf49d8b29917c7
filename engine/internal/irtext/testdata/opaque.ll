; One of everything that LLVM 22 reads, written as the printer writes it.
source_filename = "a;b{c}.c"
target datalayout = "e-m:e-p270:32:32-p7:128:128:128:48-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:7"
target triple = "x86_64-unknown-linux-gnu"

module asm "nop ; }"

%pair = type { i32, %inner }
%inner = type <{ i8, i16 }>
%"odd name" = type opaque
%0 = type { ptr, [0 x i8] }

$group = comdat any

@text = private unnamed_addr constant [5 x i8] c"a\22}\\\00", align 1
@value = weak thread_local(initialexec) global %pair { i32 -1, %inner <{ i8 1, i16 2 }> }, section ".x", comdat($group), align 4, !note !0
@0 = internal addrspace(270) externally_initialized global ptr @later, no_sanitize_address
@"0" = extern_weak global %"odd name"
@labels = constant [2 x ptr] [ptr blockaddress(@jumps, %1), ptr blockaddress(@jumps, %named)]
@other = alias i8, getelementptr inbounds (i8, ptr @text, i64 1)
@chosen = ifunc void (), ptr @later

declare !note !0 void @sink(...)

declare i32 @personality(...)

declare i32 @__CxxFrameHandler3(...)

define ptr @later() prefix { i32 } { i32 1 } {
  ret ptr null
}

define internal fastcc range(i32 0, 9) i32 @integers(i32 noundef signext %0, i200 %"a b", <2 x i32> %v) #0 section "s" align 16 {
  %2 = add nuw nsw i32 %0, -2147483648
  %3 = udiv exact i32 %2, 3
  %4 = or disjoint i32 %3, 1
  %5 = zext nneg i32 %4 to i200
  %"\01x" = mul i200 %"a b", -803469022129495137770981046170581301261101496891396417650688
  %6 = trunc nuw nsw i200 %5 to i1
  %7 = icmp samesign ult <2 x i32> %v, splat (i32 7)
  %8 = select <2 x i1> %7, <2 x i32> <i32 1, i32 poison>, <2 x i32> zeroinitializer
  %9 = shufflevector <2 x i32> %8, <2 x i32> undef, <3 x i32> <i32 0, i32 3, i32 poison>
  %10 = insertelement <3 x i32> %9, i32 sub (i32 ptrtoint (ptr @text to i32), i32 ptrtoint (ptr @"0" to i32)), i64 0
  %11 = extractelement <3 x i32> %10, i8 1
  %12 = freeze i1 %6
  %13 = xor i1 %12, true
  switch i32 %11, label %14 [
    i32 1, label %cold
    i32 -1, label %14
  ], !prof !1

14:                                               ; preds = %1, %1
  call void (...) @sink() nounwind "key"="value"
  br label %cold

cold:                                             ; preds = %1, %14
  %15 = phi i32 [ %11, %1 ], [ 0, %14 ]
  ret i32 %15
}

define void @floats(float %x, <vscale x 2 x double> %s) {
  %1 = fadd fast float %x, 1.500000e+00
  %2 = fmul nnan ninf contract float %1, 0x3FB99999A0000000
  %3 = fneg nsz float %2
  %4 = fcmp reassoc ueq float %3, 0x7FF8000020000000
  %5 = fpext afn float %3 to x86_fp80
  %6 = fsub x86_fp80 %5, 0xK3FFF8000000000000000
  %7 = fcmp ord <vscale x 2 x double> %s, zeroinitializer
  %8 = uitofp nneg i1 %4 to half
  call void (...) @sink(half 0xH3C00, bfloat 0xR3F80, fp128 0xL00000000000000003FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000001, double -0.000000e+00)
  ret void
}

define void @memory(ptr byval(%pair) align 8 %p, ptr addrspace(7) %q, <2 x ptr> %ps, target("spirv.Event") %t, ...) {
  %a = alloca %0, i32 4, align 16
  %b = alloca i8, align 1, addrspace(270)
  %f = getelementptr inbounds nuw %pair, ptr %p, i64 0, i32 1, i32 1
  %g = getelementptr nusw i8, ptr addrspace(7) %q, i48 -1
  %h = getelementptr %pair, <2 x ptr> %ps, <2 x i64> <i64 0, i64 1>, <2 x i32> splat (i32 1)
  %l = load atomic volatile i16, ptr %f syncscope("singlethread") acquire, align 2, !range !2, !noundef !{}
  store atomic i16 %l, ptr %a unordered, align 2
  store volatile ptr getelementptr inbounds inrange(-1, 2) (i8, ptr @text, i64 1), ptr addrspace(270) @0, align 8
  fence seq_cst
  %r = atomicrmw volatile uinc_wrap ptr %a, i32 1 monotonic, align 4
  %c = cmpxchg weak volatile ptr %a, i32 %r, i32 0 acq_rel monotonic, align 4
  %e = extractvalue { i32, i1 } %c, 1
  %i = insertvalue %pair poison, i16 %l, 1, 1, !note !0
  %n = va_arg ptr %a, i64
  %z = addrspacecast ptr addrspace(270) %b to ptr
  %y = ptrtoaddr ptr addrspace(7) %g to i48
  unreachable
}

define void @calls(ptr %f, ...) {
  %1 = notail call coldcc noundef align 8 dereferenceable(8) ptr %f(ptr nonnull captures(none) initializes((0, 4)) %f) #1 [ "deopt"(i32 1, ptr %f), "x"() ]
  %2 = tail call nnan float asm sideeffect inteldialect "fld ; $0", "=r,~{dirflag}"()
  call cc 77 void dso_local_equivalent @later(ptr no_cfi @later)
  call void inttoptr (i64 64 to ptr)()
  call void null()
  %3 = call i64 @llvm.read_register.i64(metadata !3)
  %4 = call i8 @llvm.umax(i8 1, i8 2)
  %5 = call i16 @llvm.umax(i16 1, i16 2)
  musttail call void (ptr, ...) @calls(ptr %f, ...)
  ret void
}

declare i64 @llvm.read_register.i64(metadata)

define void @jumps(ptr %to) {
  indirectbr ptr %to, [label %1, label %named]

1:                                                ; preds = %0, %named
  callbr void asm "", "!i"()
          to label %named [label %2]

named:                                            ; preds = %0, %1
  store ptr blockaddress(@jumps, %1), ptr %to, align 8
  br label %1, !llvm.loop !4

2:                                                ; preds = %1
  ret void
}

define void @itanium() personality ptr @personality {
  %1 = invoke ptr @later()
          to label %2 unwind label %3

2:                                                ; preds = %0
  ret void

3:                                                ; preds = %0
  %4 = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [1 x ptr] [ptr @text]
  resume { ptr, i32 } %4
}

define void @windows() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void (...) @sink()
          to label %done unwind label %dispatch

dispatch:                                         ; preds = %entry
  %s = catchswitch within none [label %handler] unwind label %last

handler:                                          ; preds = %dispatch
  %c = catchpad within %s [ptr null, i32 64, ptr null]
  call void (...) @sink() [ "funclet"(token %c) ]
  catchret from %c to label %done

last:                                             ; preds = %dispatch
  %p = cleanuppad within none []
  cleanupret from %p unwind to caller

done:                                             ; preds = %entry, %handler
  ret void
}

define i32 @debug(i32 %n) !dbg !13 {
  %a = alloca i32, align 4, !DIAssignID !19
    #dbg_assign(i1 undef, !15, !DIExpression(), !19, ptr %a, !DIExpression(), !17)
    #dbg_value(!DIArgList(i32 %n, i32 %m), !15, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !17)
  %m = add i32 %n, 1, !dbg !17
    #dbg_declare(ptr %a, !15, !DIExpression(), !17)
    #dbg_value(!{}, !15, !DIExpression(), !17)
    #dbg_label(!18, !17)
  ret i32 %m
}

attributes #0 = { mustprogress memory(argmem: read) alignstack=16 vscale_range(1,16) "target-cpu"="x86-64" }
attributes #1 = { nounwind }

!llvm.dbg.cu = !{!11}
!llvm.module.flags = !{!10}

!0 = !{!"a } b", null, i8 1, ptr @text, !{!{}}, double 1.0}
!1 = !{!"branch_weights", i32 1, i32 2, i32 -1}
!2 = !{i16 0, i16 5}
!3 = !{!"rsp"}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.mustprogress"}
!6 = !GenericDINode(tag: 3, operands: {!5, null})
!7 = !DITemplateValueParameter(type: !16, value: { i64, i64 } { i64 1, i64 0 })
!10 = !{i32 2, !"Debug Info Version", i32 3}
!11 = distinct !DICompileUnit(language: DW_LANG_C11, file: !12, emissionKind: FullDebug)
!12 = !DIFile(filename: "a, b.c", directory: "/src")
!13 = distinct !DISubprogram(name: "debug", file: !12, line: 1, type: !14, flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition, unit: !11)
!14 = !DISubroutineType(types: !{null})
!15 = !DILocalVariable(name: "n", scope: !13, type: !16)
!16 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!17 = !DILocation(line: 2, column: 3, scope: !13)
!18 = !DILabel(scope: !13, name: "out", file: !12, line: 3)
!19 = distinct !DIAssignID()
