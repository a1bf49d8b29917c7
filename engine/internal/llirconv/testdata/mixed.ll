; Instructions whose operands llir keeps in unusual places.
%"pair$" = type { i32, float }

@"g$" = global %"pair$" zeroinitializer

declare i32 @callee(i32, %"pair$"*)

declare i32 @personality(...)

declare void @llvm.dbg.value(metadata, metadata, metadata)

define i32 @calls(i32 %0, <2 x float> %v) personality i32 (...)* @personality {
  %2 = alloca %"pair$", i32 %0, align 4
  %3 = call i32 @callee(i32 signext %0, %"pair$"* nonnull %2) [ "deopt"(i32 %0, i32 7) ]
  %4 = fmul fast <2 x float> %v, <float 1.0, float 0.5>
  %5 = fcmp nnan olt <2 x float> %4, zeroinitializer
  %6 = getelementptr inbounds %"pair$", %"pair$"* @"g$", i64 0, i32 0
  %7 = insertvalue { i32, i1 } undef, i32 %3, 0
  %8 = extractvalue { i32, i1 } %7, 0
  %9 = invoke i32 @callee(i32 %8, %"pair$"* null) to label %ok unwind label %pad

ok:
  switch i32 %9, label %done [ i32 1, label %ok ]

pad:
  %10 = landingpad { i8*, i32 } catch i8* null
  br label %done

done:
  %11 = phi i32 [ 65536, %ok ], [ %3, %pad ]
  %12 = load volatile i32, i32* %6, align 4, !range !{i32 0, i32 2}
  ret i32 %11
}

define void @debug(i32 %n) {
  %next = add i32 %n, 1, !dbg !1
  %wide = sext i32 %next to i64
  call void @llvm.dbg.value(metadata i64 %wide, metadata !0, metadata !DIExpression()), !dbg !1
  call void @llvm.dbg.value(metadata !DIArgList(i32 %n, i32 %next), metadata !0, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value)), !dbg !1
  ret void
}

!0 = !DILocalVariable(name: "x", scope: !2)
!1 = !DILocation(line: 1, scope: !2)
!2 = distinct !DISubprogram(name: "debug")
