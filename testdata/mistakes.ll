; ModuleID = 'mistakes.c'
source_filename = "mistakes.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@squares = dso_local global [10 x i32] zeroinitializer, align 16, !dbg !0

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @checksum(ptr noundef %data, i32 noundef %length) #0 !dbg !16 {
entry:
  %data.addr = alloca ptr, align 8
  %length.addr = alloca i32, align 4
  %total = alloca i32, align 4
  %i = alloca i8, align 1
  store ptr %data, ptr %data.addr, align 8
    #dbg_declare(ptr %data.addr, !23, !DIExpression(), !24)
  store i32 %length, ptr %length.addr, align 4
    #dbg_declare(ptr %length.addr, !25, !DIExpression(), !26)
    #dbg_declare(ptr %total, !27, !DIExpression(), !28)
  store i32 0, ptr %total, align 4, !dbg !28
    #dbg_declare(ptr %i, !29, !DIExpression(), !32)
  store i8 0, ptr %i, align 1, !dbg !32
  br label %for.cond, !dbg !33

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i8, ptr %i, align 1, !dbg !34
  %conv = zext i8 %0 to i32, !dbg !34
  %1 = load i32, ptr %length.addr, align 4, !dbg !36
  %cmp = icmp slt i32 %conv, %1, !dbg !37
  br i1 %cmp, label %for.body, label %for.end, !dbg !38

for.body:                                         ; preds = %for.cond
  %2 = load ptr, ptr %data.addr, align 8, !dbg !39
  %3 = load i8, ptr %i, align 1, !dbg !40
  %idxprom = zext i8 %3 to i64, !dbg !39
  %arrayidx = getelementptr inbounds nuw i8, ptr %2, i64 %idxprom, !dbg !39
  %4 = load i8, ptr %arrayidx, align 1, !dbg !39
  %conv2 = sext i8 %4 to i32, !dbg !39
  %5 = load i32, ptr %total, align 4, !dbg !41
  %add = add nsw i32 %5, %conv2, !dbg !41
  store i32 %add, ptr %total, align 4, !dbg !41
  br label %for.inc, !dbg !42

for.inc:                                          ; preds = %for.body
  %6 = load i8, ptr %i, align 1, !dbg !43
  %inc = add i8 %6, 1, !dbg !43
  store i8 %inc, ptr %i, align 1, !dbg !43
  br label %for.cond, !dbg !44, !llvm.loop !45

for.end:                                          ; preds = %for.cond
  %7 = load i32, ptr %total, align 4, !dbg !48
  ret i32 %7, !dbg !49
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @clear_backwards(ptr noundef %a, i32 noundef %last) #0 !dbg !50 {
entry:
  %a.addr = alloca ptr, align 8
  %last.addr = alloca i32, align 4
  %i = alloca i32, align 4
  store ptr %a, ptr %a.addr, align 8
    #dbg_declare(ptr %a.addr, !55, !DIExpression(), !56)
  store i32 %last, ptr %last.addr, align 4
    #dbg_declare(ptr %last.addr, !57, !DIExpression(), !58)
    #dbg_declare(ptr %i, !59, !DIExpression(), !61)
  %0 = load i32, ptr %last.addr, align 4, !dbg !62
  store i32 %0, ptr %i, align 4, !dbg !61
  br label %for.cond, !dbg !63

for.cond:                                         ; preds = %for.inc, %entry
  %1 = load i32, ptr %i, align 4, !dbg !64
  %cmp = icmp uge i32 %1, 0, !dbg !66
  br i1 %cmp, label %for.body, label %for.end, !dbg !67

for.body:                                         ; preds = %for.cond
  %2 = load ptr, ptr %a.addr, align 8, !dbg !68
  %3 = load i32, ptr %i, align 4, !dbg !69
  %idxprom = zext i32 %3 to i64, !dbg !68
  %arrayidx = getelementptr inbounds nuw i32, ptr %2, i64 %idxprom, !dbg !68
  store i32 0, ptr %arrayidx, align 4, !dbg !70
  br label %for.inc, !dbg !68

for.inc:                                          ; preds = %for.body
  %4 = load i32, ptr %i, align 4, !dbg !71
  %dec = add i32 %4, -1, !dbg !71
  store i32 %dec, ptr %i, align 4, !dbg !71
  br label %for.cond, !dbg !72, !llvm.loop !73

for.end:                                          ; preds = %for.cond
  ret void, !dbg !75
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @fill_squares() #0 !dbg !76 {
entry:
  %i = alloca i32, align 4
    #dbg_declare(ptr %i, !79, !DIExpression(), !81)
  store i32 0, ptr %i, align 4, !dbg !81
  br label %for.cond, !dbg !82

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4, !dbg !83
  %cmp = icmp sle i32 %0, 10, !dbg !85
  br i1 %cmp, label %for.body, label %for.end, !dbg !86

for.body:                                         ; preds = %for.cond
  %1 = load i32, ptr %i, align 4, !dbg !87
  %2 = load i32, ptr %i, align 4, !dbg !88
  %mul = mul nsw i32 %1, %2, !dbg !89
  %3 = load i32, ptr %i, align 4, !dbg !90
  %idxprom = sext i32 %3 to i64, !dbg !91
  %arrayidx = getelementptr inbounds [10 x i32], ptr @squares, i64 0, i64 %idxprom, !dbg !91
  store i32 %mul, ptr %arrayidx, align 4, !dbg !92
  br label %for.inc, !dbg !91

for.inc:                                          ; preds = %for.body
  %4 = load i32, ptr %i, align 4, !dbg !93
  %inc = add nsw i32 %4, 1, !dbg !93
  store i32 %inc, ptr %i, align 4, !dbg !93
  br label %for.cond, !dbg !94, !llvm.loop !95

for.end:                                          ; preds = %for.cond
  ret void, !dbg !97
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @brighten(i32 noundef %height, i32 noundef %width, ptr noundef %image) #0 !dbg !98 {
entry:
  %height.addr = alloca i32, align 4
  %width.addr = alloca i32, align 4
  %image.addr = alloca ptr, align 8
  %x = alloca i32, align 4
  %y = alloca i32, align 4
  store i32 %height, ptr %height.addr, align 4
    #dbg_declare(ptr %height.addr, !106, !DIExpression(), !107)
  store i32 %width, ptr %width.addr, align 4
    #dbg_declare(ptr %width.addr, !108, !DIExpression(), !109)
  store ptr %image, ptr %image.addr, align 8
    #dbg_declare(ptr %image.addr, !110, !DIExpression(), !111)
  %0 = load i32, ptr %height.addr, align 4, !dbg !112
  %1 = zext i32 %0 to i64
  %2 = load i32, ptr %width.addr, align 4, !dbg !113
  %3 = zext i32 %2 to i64
    #dbg_declare(ptr %x, !114, !DIExpression(), !116)
  store i32 0, ptr %x, align 4, !dbg !116
  br label %for.cond, !dbg !117

for.cond:                                         ; preds = %for.inc6, %entry
  %4 = load i32, ptr %x, align 4, !dbg !118
  %5 = load i32, ptr %width.addr, align 4, !dbg !120
  %cmp = icmp slt i32 %4, %5, !dbg !121
  br i1 %cmp, label %for.body, label %for.end8, !dbg !122

for.body:                                         ; preds = %for.cond
    #dbg_declare(ptr %y, !123, !DIExpression(), !125)
  store i32 0, ptr %y, align 4, !dbg !125
  br label %for.cond1, !dbg !126

for.cond1:                                        ; preds = %for.inc, %for.body
  %6 = load i32, ptr %y, align 4, !dbg !127
  %7 = load i32, ptr %height.addr, align 4, !dbg !129
  %cmp2 = icmp slt i32 %6, %7, !dbg !130
  br i1 %cmp2, label %for.body3, label %for.end, !dbg !131

for.body3:                                        ; preds = %for.cond1
  %8 = load ptr, ptr %image.addr, align 8, !dbg !132
  %9 = load i32, ptr %y, align 4, !dbg !133
  %idxprom = sext i32 %9 to i64, !dbg !132
  %10 = mul nsw i64 %idxprom, %3, !dbg !132
  %arrayidx = getelementptr inbounds float, ptr %8, i64 %10, !dbg !132
  %11 = load i32, ptr %x, align 4, !dbg !134
  %idxprom4 = sext i32 %11 to i64, !dbg !132
  %arrayidx5 = getelementptr inbounds float, ptr %arrayidx, i64 %idxprom4, !dbg !132
  %12 = load float, ptr %arrayidx5, align 4, !dbg !135
  %mul = fmul float %12, 1.500000e+00, !dbg !135
  store float %mul, ptr %arrayidx5, align 4, !dbg !135
  br label %for.inc, !dbg !132

for.inc:                                          ; preds = %for.body3
  %13 = load i32, ptr %y, align 4, !dbg !136
  %inc = add nsw i32 %13, 1, !dbg !136
  store i32 %inc, ptr %y, align 4, !dbg !136
  br label %for.cond1, !dbg !137, !llvm.loop !138

for.end:                                          ; preds = %for.cond1
  br label %for.inc6, !dbg !139

for.inc6:                                         ; preds = %for.end
  %14 = load i32, ptr %x, align 4, !dbg !140
  %inc7 = add nsw i32 %14, 1, !dbg !140
  store i32 %inc7, ptr %x, align 4, !dbg !140
  br label %for.cond, !dbg !141, !llvm.loop !142

for.end8:                                         ; preds = %for.cond
  ret void, !dbg !144
}

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!9, !10, !11, !12, !13, !14, !15}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "squares", scope: !2, file: !3, line: 15, type: !5, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "mistakes.c", directory: ".", checksumkind: CSK_MD5, checksum: "7381904b6a70f2554d14273c5650a787")
!4 = !{!0}
!5 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 320, elements: !7)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !{!8}
!8 = !DISubrange(count: 10)
!9 = !{i32 7, !"Dwarf Version", i32 5}
!10 = !{i32 2, !"Debug Info Version", i32 3}
!11 = !{i32 1, !"wchar_size", i32 4}
!12 = !{i32 8, !"PIC Level", i32 2}
!13 = !{i32 7, !"PIE Level", i32 2}
!14 = !{i32 7, !"uwtable", i32 2}
!15 = !{i32 7, !"frame-pointer", i32 2}
!16 = distinct !DISubprogram(name: "checksum", scope: !3, file: !3, line: 3, type: !17, scopeLine: 3, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !22)
!17 = !DISubroutineType(types: !18)
!18 = !{!6, !19, !6}
!19 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !20, size: 64)
!20 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !21)
!21 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!22 = !{}
!23 = !DILocalVariable(name: "data", arg: 1, scope: !16, file: !3, line: 3, type: !19)
!24 = !DILocation(line: 3, column: 26, scope: !16)
!25 = !DILocalVariable(name: "length", arg: 2, scope: !16, file: !3, line: 3, type: !6)
!26 = !DILocation(line: 3, column: 36, scope: !16)
!27 = !DILocalVariable(name: "total", scope: !16, file: !3, line: 4, type: !6)
!28 = !DILocation(line: 4, column: 7, scope: !16)
!29 = !DILocalVariable(name: "i", scope: !30, file: !3, line: 5, type: !31)
!30 = distinct !DILexicalBlock(scope: !16, file: !3, line: 5, column: 3)
!31 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned_char)
!32 = !DILocation(line: 5, column: 22, scope: !30)
!33 = !DILocation(line: 5, column: 8, scope: !30)
!34 = !DILocation(line: 5, column: 29, scope: !35)
!35 = distinct !DILexicalBlock(scope: !30, file: !3, line: 5, column: 3)
!36 = !DILocation(line: 5, column: 33, scope: !35)
!37 = !DILocation(line: 5, column: 31, scope: !35)
!38 = !DILocation(line: 5, column: 3, scope: !30)
!39 = !DILocation(line: 6, column: 14, scope: !35)
!40 = !DILocation(line: 6, column: 19, scope: !35)
!41 = !DILocation(line: 6, column: 11, scope: !35)
!42 = !DILocation(line: 6, column: 5, scope: !35)
!43 = !DILocation(line: 5, column: 42, scope: !35)
!44 = !DILocation(line: 5, column: 3, scope: !35)
!45 = distinct !{!45, !38, !46, !47}
!46 = !DILocation(line: 6, column: 20, scope: !30)
!47 = !{!"llvm.loop.mustprogress"}
!48 = !DILocation(line: 7, column: 10, scope: !16)
!49 = !DILocation(line: 7, column: 3, scope: !16)
!50 = distinct !DISubprogram(name: "clear_backwards", scope: !3, file: !3, line: 10, type: !51, scopeLine: 10, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !22)
!51 = !DISubroutineType(types: !52)
!52 = !{null, !53, !54}
!53 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64)
!54 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!55 = !DILocalVariable(name: "a", arg: 1, scope: !50, file: !3, line: 10, type: !53)
!56 = !DILocation(line: 10, column: 27, scope: !50)
!57 = !DILocalVariable(name: "last", arg: 2, scope: !50, file: !3, line: 10, type: !54)
!58 = !DILocation(line: 10, column: 39, scope: !50)
!59 = !DILocalVariable(name: "i", scope: !60, file: !3, line: 11, type: !54)
!60 = distinct !DILexicalBlock(scope: !50, file: !3, line: 11, column: 3)
!61 = !DILocation(line: 11, column: 17, scope: !60)
!62 = !DILocation(line: 11, column: 21, scope: !60)
!63 = !DILocation(line: 11, column: 8, scope: !60)
!64 = !DILocation(line: 11, column: 27, scope: !65)
!65 = distinct !DILexicalBlock(scope: !60, file: !3, line: 11, column: 3)
!66 = !DILocation(line: 11, column: 29, scope: !65)
!67 = !DILocation(line: 11, column: 3, scope: !60)
!68 = !DILocation(line: 12, column: 5, scope: !65)
!69 = !DILocation(line: 12, column: 7, scope: !65)
!70 = !DILocation(line: 12, column: 10, scope: !65)
!71 = !DILocation(line: 11, column: 36, scope: !65)
!72 = !DILocation(line: 11, column: 3, scope: !65)
!73 = distinct !{!73, !67, !74, !47}
!74 = !DILocation(line: 12, column: 12, scope: !60)
!75 = !DILocation(line: 13, column: 1, scope: !50)
!76 = distinct !DISubprogram(name: "fill_squares", scope: !3, file: !3, line: 17, type: !77, scopeLine: 17, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !22)
!77 = !DISubroutineType(types: !78)
!78 = !{null}
!79 = !DILocalVariable(name: "i", scope: !80, file: !3, line: 18, type: !6)
!80 = distinct !DILexicalBlock(scope: !76, file: !3, line: 18, column: 3)
!81 = !DILocation(line: 18, column: 12, scope: !80)
!82 = !DILocation(line: 18, column: 8, scope: !80)
!83 = !DILocation(line: 18, column: 19, scope: !84)
!84 = distinct !DILexicalBlock(scope: !80, file: !3, line: 18, column: 3)
!85 = !DILocation(line: 18, column: 21, scope: !84)
!86 = !DILocation(line: 18, column: 3, scope: !80)
!87 = !DILocation(line: 19, column: 18, scope: !84)
!88 = !DILocation(line: 19, column: 22, scope: !84)
!89 = !DILocation(line: 19, column: 20, scope: !84)
!90 = !DILocation(line: 19, column: 13, scope: !84)
!91 = !DILocation(line: 19, column: 5, scope: !84)
!92 = !DILocation(line: 19, column: 16, scope: !84)
!93 = !DILocation(line: 18, column: 29, scope: !84)
!94 = !DILocation(line: 18, column: 3, scope: !84)
!95 = distinct !{!95, !86, !96, !47}
!96 = !DILocation(line: 19, column: 22, scope: !80)
!97 = !DILocation(line: 20, column: 1, scope: !76)
!98 = distinct !DISubprogram(name: "brighten", scope: !3, file: !3, line: 22, type: !99, scopeLine: 22, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !22)
!99 = !DISubroutineType(types: !100)
!100 = !{null, !6, !6, !101}
!101 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !102, size: 64)
!102 = !DICompositeType(tag: DW_TAG_array_type, baseType: !103, elements: !104)
!103 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!104 = !{!105}
!105 = !DISubrange(count: -1)
!106 = !DILocalVariable(name: "height", arg: 1, scope: !98, file: !3, line: 22, type: !6)
!107 = !DILocation(line: 22, column: 19, scope: !98)
!108 = !DILocalVariable(name: "width", arg: 2, scope: !98, file: !3, line: 22, type: !6)
!109 = !DILocation(line: 22, column: 31, scope: !98)
!110 = !DILocalVariable(name: "image", arg: 3, scope: !98, file: !3, line: 22, type: !101)
!111 = !DILocation(line: 22, column: 44, scope: !98)
!112 = !DILocation(line: 22, column: 50, scope: !98)
!113 = !DILocation(line: 22, column: 58, scope: !98)
!114 = !DILocalVariable(name: "x", scope: !115, file: !3, line: 23, type: !6)
!115 = distinct !DILexicalBlock(scope: !98, file: !3, line: 23, column: 3)
!116 = !DILocation(line: 23, column: 12, scope: !115)
!117 = !DILocation(line: 23, column: 8, scope: !115)
!118 = !DILocation(line: 23, column: 19, scope: !119)
!119 = distinct !DILexicalBlock(scope: !115, file: !3, line: 23, column: 3)
!120 = !DILocation(line: 23, column: 23, scope: !119)
!121 = !DILocation(line: 23, column: 21, scope: !119)
!122 = !DILocation(line: 23, column: 3, scope: !115)
!123 = !DILocalVariable(name: "y", scope: !124, file: !3, line: 24, type: !6)
!124 = distinct !DILexicalBlock(scope: !119, file: !3, line: 24, column: 5)
!125 = !DILocation(line: 24, column: 14, scope: !124)
!126 = !DILocation(line: 24, column: 10, scope: !124)
!127 = !DILocation(line: 24, column: 21, scope: !128)
!128 = distinct !DILexicalBlock(scope: !124, file: !3, line: 24, column: 5)
!129 = !DILocation(line: 24, column: 25, scope: !128)
!130 = !DILocation(line: 24, column: 23, scope: !128)
!131 = !DILocation(line: 24, column: 5, scope: !124)
!132 = !DILocation(line: 25, column: 7, scope: !128)
!133 = !DILocation(line: 25, column: 13, scope: !128)
!134 = !DILocation(line: 25, column: 16, scope: !128)
!135 = !DILocation(line: 25, column: 19, scope: !128)
!136 = !DILocation(line: 24, column: 34, scope: !128)
!137 = !DILocation(line: 24, column: 5, scope: !128)
!138 = distinct !{!138, !131, !139, !47}
!139 = !DILocation(line: 25, column: 22, scope: !124)
!140 = !DILocation(line: 23, column: 31, scope: !119)
!141 = !DILocation(line: 23, column: 3, scope: !119)
!142 = distinct !{!142, !122, !143, !47}
!143 = !DILocation(line: 25, column: 22, scope: !115)
!144 = !DILocation(line: 26, column: 1, scope: !98)
