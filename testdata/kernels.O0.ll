; ModuleID = 'kernels.c'
source_filename = "kernels.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i64 @sum(ptr noundef %a, i32 noundef %n) #0 !dbg !9 {
entry:
  %a.addr = alloca ptr, align 8
  %n.addr = alloca i32, align 4
  %total = alloca i64, align 8
  %i = alloca i32, align 4
  store ptr %a, ptr %a.addr, align 8
    #dbg_declare(ptr %a.addr, !17, !DIExpression(), !18)
  store i32 %n, ptr %n.addr, align 4
    #dbg_declare(ptr %n.addr, !19, !DIExpression(), !20)
    #dbg_declare(ptr %total, !21, !DIExpression(), !22)
  store i64 0, ptr %total, align 8, !dbg !22
    #dbg_declare(ptr %i, !23, !DIExpression(), !25)
  store i32 0, ptr %i, align 4, !dbg !25
  br label %for.cond, !dbg !26

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4, !dbg !27
  %1 = load i32, ptr %n.addr, align 4, !dbg !29
  %cmp = icmp slt i32 %0, %1, !dbg !30
  br i1 %cmp, label %for.body, label %for.end, !dbg !31

for.body:                                         ; preds = %for.cond
  %2 = load ptr, ptr %a.addr, align 8, !dbg !32
  %3 = load i32, ptr %i, align 4, !dbg !33
  %idxprom = sext i32 %3 to i64, !dbg !32
  %arrayidx = getelementptr inbounds i32, ptr %2, i64 %idxprom, !dbg !32
  %4 = load i32, ptr %arrayidx, align 4, !dbg !32
  %conv = sext i32 %4 to i64, !dbg !32
  %5 = load i64, ptr %total, align 8, !dbg !34
  %add = add nsw i64 %5, %conv, !dbg !34
  store i64 %add, ptr %total, align 8, !dbg !34
  br label %for.inc, !dbg !35

for.inc:                                          ; preds = %for.body
  %6 = load i32, ptr %i, align 4, !dbg !36
  %inc = add nsw i32 %6, 1, !dbg !36
  store i32 %inc, ptr %i, align 4, !dbg !36
  br label %for.cond, !dbg !37, !llvm.loop !38

for.end:                                          ; preds = %for.cond
  %7 = load i64, ptr %total, align 8, !dbg !41
  ret i64 %7, !dbg !42
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @add(ptr noundef %a, ptr noundef %b, ptr noundef %c, i64 noundef %n) #0 !dbg !43 {
entry:
  %a.addr = alloca ptr, align 8
  %b.addr = alloca ptr, align 8
  %c.addr = alloca ptr, align 8
  %n.addr = alloca i64, align 8
  %i = alloca i64, align 8
  store ptr %a, ptr %a.addr, align 8
    #dbg_declare(ptr %a.addr, !47, !DIExpression(), !48)
  store ptr %b, ptr %b.addr, align 8
    #dbg_declare(ptr %b.addr, !49, !DIExpression(), !50)
  store ptr %c, ptr %c.addr, align 8
    #dbg_declare(ptr %c.addr, !51, !DIExpression(), !52)
  store i64 %n, ptr %n.addr, align 8
    #dbg_declare(ptr %n.addr, !53, !DIExpression(), !54)
    #dbg_declare(ptr %i, !55, !DIExpression(), !57)
  store i64 0, ptr %i, align 8, !dbg !57
  br label %for.cond, !dbg !58

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i64, ptr %i, align 8, !dbg !59
  %1 = load i64, ptr %n.addr, align 8, !dbg !61
  %cmp = icmp slt i64 %0, %1, !dbg !62
  br i1 %cmp, label %for.body, label %for.end, !dbg !63

for.body:                                         ; preds = %for.cond
  %2 = load ptr, ptr %b.addr, align 8, !dbg !64
  %3 = load i64, ptr %i, align 8, !dbg !65
  %arrayidx = getelementptr inbounds i32, ptr %2, i64 %3, !dbg !64
  %4 = load i32, ptr %arrayidx, align 4, !dbg !64
  %5 = load ptr, ptr %c.addr, align 8, !dbg !66
  %6 = load i64, ptr %i, align 8, !dbg !67
  %arrayidx1 = getelementptr inbounds i32, ptr %5, i64 %6, !dbg !66
  %7 = load i32, ptr %arrayidx1, align 4, !dbg !66
  %add = add nsw i32 %4, %7, !dbg !68
  %8 = load ptr, ptr %a.addr, align 8, !dbg !69
  %9 = load i64, ptr %i, align 8, !dbg !70
  %arrayidx2 = getelementptr inbounds i32, ptr %8, i64 %9, !dbg !69
  store i32 %add, ptr %arrayidx2, align 4, !dbg !71
  br label %for.inc, !dbg !69

for.inc:                                          ; preds = %for.body
  %10 = load i64, ptr %i, align 8, !dbg !72
  %inc = add nsw i64 %10, 1, !dbg !72
  store i64 %inc, ptr %i, align 8, !dbg !72
  br label %for.cond, !dbg !73, !llvm.loop !74

for.end:                                          ; preds = %for.cond
  ret void, !dbg !76
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @scale_every_third(ptr noundef %x, i32 noundef %n, float noundef %k) #0 !dbg !77 {
entry:
  %x.addr = alloca ptr, align 8
  %n.addr = alloca i32, align 4
  %k.addr = alloca float, align 4
  %i = alloca i32, align 4
  store ptr %x, ptr %x.addr, align 8
    #dbg_declare(ptr %x.addr, !82, !DIExpression(), !83)
  store i32 %n, ptr %n.addr, align 4
    #dbg_declare(ptr %n.addr, !84, !DIExpression(), !85)
  store float %k, ptr %k.addr, align 4
    #dbg_declare(ptr %k.addr, !86, !DIExpression(), !87)
    #dbg_declare(ptr %i, !88, !DIExpression(), !90)
  store i32 0, ptr %i, align 4, !dbg !90
  br label %for.cond, !dbg !91

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4, !dbg !92
  %1 = load i32, ptr %n.addr, align 4, !dbg !94
  %cmp = icmp slt i32 %0, %1, !dbg !95
  br i1 %cmp, label %for.body, label %for.end, !dbg !96

for.body:                                         ; preds = %for.cond
  %2 = load float, ptr %k.addr, align 4, !dbg !97
  %3 = load ptr, ptr %x.addr, align 8, !dbg !98
  %4 = load i32, ptr %i, align 4, !dbg !99
  %idxprom = sext i32 %4 to i64, !dbg !98
  %arrayidx = getelementptr inbounds float, ptr %3, i64 %idxprom, !dbg !98
  %5 = load float, ptr %arrayidx, align 4, !dbg !100
  %mul = fmul float %5, %2, !dbg !100
  store float %mul, ptr %arrayidx, align 4, !dbg !100
  br label %for.inc, !dbg !98

for.inc:                                          ; preds = %for.body
  %6 = load i32, ptr %i, align 4, !dbg !101
  %add = add nsw i32 %6, 3, !dbg !101
  store i32 %add, ptr %i, align 4, !dbg !101
  br label %for.cond, !dbg !102, !llvm.loop !103

for.end:                                          ; preds = %for.cond
  ret void, !dbg !105
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @reverse(ptr noundef %a, i32 noundef %n) #0 !dbg !106 {
entry:
  %a.addr = alloca ptr, align 8
  %n.addr = alloca i32, align 4
  %i = alloca i32, align 4
  %j = alloca i32, align 4
  %t = alloca i16, align 2
  store ptr %a, ptr %a.addr, align 8
    #dbg_declare(ptr %a.addr, !111, !DIExpression(), !112)
  store i32 %n, ptr %n.addr, align 4
    #dbg_declare(ptr %n.addr, !113, !DIExpression(), !114)
    #dbg_declare(ptr %i, !115, !DIExpression(), !117)
  store i32 0, ptr %i, align 4, !dbg !117
    #dbg_declare(ptr %j, !118, !DIExpression(), !119)
  %0 = load i32, ptr %n.addr, align 4, !dbg !120
  %sub = sub nsw i32 %0, 1, !dbg !121
  store i32 %sub, ptr %j, align 4, !dbg !119
  br label %for.cond, !dbg !122

for.cond:                                         ; preds = %for.inc, %entry
  %1 = load i32, ptr %i, align 4, !dbg !123
  %2 = load i32, ptr %j, align 4, !dbg !125
  %cmp = icmp slt i32 %1, %2, !dbg !126
  br i1 %cmp, label %for.body, label %for.end, !dbg !127

for.body:                                         ; preds = %for.cond
    #dbg_declare(ptr %t, !128, !DIExpression(), !130)
  %3 = load ptr, ptr %a.addr, align 8, !dbg !131
  %4 = load i32, ptr %i, align 4, !dbg !132
  %idxprom = sext i32 %4 to i64, !dbg !131
  %arrayidx = getelementptr inbounds i16, ptr %3, i64 %idxprom, !dbg !131
  %5 = load i16, ptr %arrayidx, align 2, !dbg !131
  store i16 %5, ptr %t, align 2, !dbg !130
  %6 = load ptr, ptr %a.addr, align 8, !dbg !133
  %7 = load i32, ptr %j, align 4, !dbg !134
  %idxprom1 = sext i32 %7 to i64, !dbg !133
  %arrayidx2 = getelementptr inbounds i16, ptr %6, i64 %idxprom1, !dbg !133
  %8 = load i16, ptr %arrayidx2, align 2, !dbg !133
  %9 = load ptr, ptr %a.addr, align 8, !dbg !135
  %10 = load i32, ptr %i, align 4, !dbg !136
  %idxprom3 = sext i32 %10 to i64, !dbg !135
  %arrayidx4 = getelementptr inbounds i16, ptr %9, i64 %idxprom3, !dbg !135
  store i16 %8, ptr %arrayidx4, align 2, !dbg !137
  %11 = load i16, ptr %t, align 2, !dbg !138
  %12 = load ptr, ptr %a.addr, align 8, !dbg !139
  %13 = load i32, ptr %j, align 4, !dbg !140
  %idxprom5 = sext i32 %13 to i64, !dbg !139
  %arrayidx6 = getelementptr inbounds i16, ptr %12, i64 %idxprom5, !dbg !139
  store i16 %11, ptr %arrayidx6, align 2, !dbg !141
  br label %for.inc, !dbg !142

for.inc:                                          ; preds = %for.body
  %14 = load i32, ptr %i, align 4, !dbg !143
  %inc = add nsw i32 %14, 1, !dbg !143
  store i32 %inc, ptr %i, align 4, !dbg !143
  %15 = load i32, ptr %j, align 4, !dbg !144
  %dec = add nsw i32 %15, -1, !dbg !144
  store i32 %dec, ptr %j, align 4, !dbg !144
  br label %for.cond, !dbg !145, !llvm.loop !146

for.end:                                          ; preds = %for.cond
  ret void, !dbg !148
}

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "kernels.c", directory: ".", checksumkind: CSK_MD5, checksum: "ff5cdcfeb1dddaac44ea4b6df082df40")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{i32 7, !"frame-pointer", i32 2}
!9 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 3, type: !10, scopeLine: 3, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !16)
!10 = !DISubroutineType(types: !11)
!11 = !{!12, !13, !15}
!12 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!13 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !14, size: 64)
!14 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !15)
!15 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!16 = !{}
!17 = !DILocalVariable(name: "a", arg: 1, scope: !9, file: !1, line: 3, type: !13)
!18 = !DILocation(line: 3, column: 21, scope: !9)
!19 = !DILocalVariable(name: "n", arg: 2, scope: !9, file: !1, line: 3, type: !15)
!20 = !DILocation(line: 3, column: 28, scope: !9)
!21 = !DILocalVariable(name: "total", scope: !9, file: !1, line: 4, type: !12)
!22 = !DILocation(line: 4, column: 8, scope: !9)
!23 = !DILocalVariable(name: "i", scope: !24, file: !1, line: 5, type: !15)
!24 = distinct !DILexicalBlock(scope: !9, file: !1, line: 5, column: 3)
!25 = !DILocation(line: 5, column: 12, scope: !24)
!26 = !DILocation(line: 5, column: 8, scope: !24)
!27 = !DILocation(line: 5, column: 19, scope: !28)
!28 = distinct !DILexicalBlock(scope: !24, file: !1, line: 5, column: 3)
!29 = !DILocation(line: 5, column: 23, scope: !28)
!30 = !DILocation(line: 5, column: 21, scope: !28)
!31 = !DILocation(line: 5, column: 3, scope: !24)
!32 = !DILocation(line: 6, column: 14, scope: !28)
!33 = !DILocation(line: 6, column: 16, scope: !28)
!34 = !DILocation(line: 6, column: 11, scope: !28)
!35 = !DILocation(line: 6, column: 5, scope: !28)
!36 = !DILocation(line: 5, column: 27, scope: !28)
!37 = !DILocation(line: 5, column: 3, scope: !28)
!38 = distinct !{!38, !31, !39, !40}
!39 = !DILocation(line: 6, column: 17, scope: !24)
!40 = !{!"llvm.loop.mustprogress"}
!41 = !DILocation(line: 7, column: 10, scope: !9)
!42 = !DILocation(line: 7, column: 3, scope: !9)
!43 = distinct !DISubprogram(name: "add", scope: !1, file: !1, line: 10, type: !44, scopeLine: 10, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !16)
!44 = !DISubroutineType(types: !45)
!45 = !{null, !46, !13, !13, !12}
!46 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !15, size: 64)
!47 = !DILocalVariable(name: "a", arg: 1, scope: !43, file: !1, line: 10, type: !46)
!48 = !DILocation(line: 10, column: 15, scope: !43)
!49 = !DILocalVariable(name: "b", arg: 2, scope: !43, file: !1, line: 10, type: !13)
!50 = !DILocation(line: 10, column: 29, scope: !43)
!51 = !DILocalVariable(name: "c", arg: 3, scope: !43, file: !1, line: 10, type: !13)
!52 = !DILocation(line: 10, column: 43, scope: !43)
!53 = !DILocalVariable(name: "n", arg: 4, scope: !43, file: !1, line: 10, type: !12)
!54 = !DILocation(line: 10, column: 51, scope: !43)
!55 = !DILocalVariable(name: "i", scope: !56, file: !1, line: 11, type: !12)
!56 = distinct !DILexicalBlock(scope: !43, file: !1, line: 11, column: 3)
!57 = !DILocation(line: 11, column: 13, scope: !56)
!58 = !DILocation(line: 11, column: 8, scope: !56)
!59 = !DILocation(line: 11, column: 20, scope: !60)
!60 = distinct !DILexicalBlock(scope: !56, file: !1, line: 11, column: 3)
!61 = !DILocation(line: 11, column: 24, scope: !60)
!62 = !DILocation(line: 11, column: 22, scope: !60)
!63 = !DILocation(line: 11, column: 3, scope: !56)
!64 = !DILocation(line: 12, column: 12, scope: !60)
!65 = !DILocation(line: 12, column: 14, scope: !60)
!66 = !DILocation(line: 12, column: 19, scope: !60)
!67 = !DILocation(line: 12, column: 21, scope: !60)
!68 = !DILocation(line: 12, column: 17, scope: !60)
!69 = !DILocation(line: 12, column: 5, scope: !60)
!70 = !DILocation(line: 12, column: 7, scope: !60)
!71 = !DILocation(line: 12, column: 10, scope: !60)
!72 = !DILocation(line: 11, column: 28, scope: !60)
!73 = !DILocation(line: 11, column: 3, scope: !60)
!74 = distinct !{!74, !63, !75, !40}
!75 = !DILocation(line: 12, column: 22, scope: !56)
!76 = !DILocation(line: 13, column: 1, scope: !43)
!77 = distinct !DISubprogram(name: "scale_every_third", scope: !1, file: !1, line: 15, type: !78, scopeLine: 15, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !16)
!78 = !DISubroutineType(types: !79)
!79 = !{null, !80, !15, !81}
!80 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !81, size: 64)
!81 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!82 = !DILocalVariable(name: "x", arg: 1, scope: !77, file: !1, line: 15, type: !80)
!83 = !DILocation(line: 15, column: 31, scope: !77)
!84 = !DILocalVariable(name: "n", arg: 2, scope: !77, file: !1, line: 15, type: !15)
!85 = !DILocation(line: 15, column: 38, scope: !77)
!86 = !DILocalVariable(name: "k", arg: 3, scope: !77, file: !1, line: 15, type: !81)
!87 = !DILocation(line: 15, column: 47, scope: !77)
!88 = !DILocalVariable(name: "i", scope: !89, file: !1, line: 16, type: !15)
!89 = distinct !DILexicalBlock(scope: !77, file: !1, line: 16, column: 3)
!90 = !DILocation(line: 16, column: 12, scope: !89)
!91 = !DILocation(line: 16, column: 8, scope: !89)
!92 = !DILocation(line: 16, column: 19, scope: !93)
!93 = distinct !DILexicalBlock(scope: !89, file: !1, line: 16, column: 3)
!94 = !DILocation(line: 16, column: 23, scope: !93)
!95 = !DILocation(line: 16, column: 21, scope: !93)
!96 = !DILocation(line: 16, column: 3, scope: !89)
!97 = !DILocation(line: 17, column: 13, scope: !93)
!98 = !DILocation(line: 17, column: 5, scope: !93)
!99 = !DILocation(line: 17, column: 7, scope: !93)
!100 = !DILocation(line: 17, column: 10, scope: !93)
!101 = !DILocation(line: 16, column: 28, scope: !93)
!102 = !DILocation(line: 16, column: 3, scope: !93)
!103 = distinct !{!103, !96, !104, !40}
!104 = !DILocation(line: 17, column: 13, scope: !89)
!105 = !DILocation(line: 18, column: 1, scope: !77)
!106 = distinct !DISubprogram(name: "reverse", scope: !1, file: !1, line: 20, type: !107, scopeLine: 20, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !16)
!107 = !DISubroutineType(types: !108)
!108 = !{null, !109, !15}
!109 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !110, size: 64)
!110 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!111 = !DILocalVariable(name: "a", arg: 1, scope: !106, file: !1, line: 20, type: !109)
!112 = !DILocation(line: 20, column: 21, scope: !106)
!113 = !DILocalVariable(name: "n", arg: 2, scope: !106, file: !1, line: 20, type: !15)
!114 = !DILocation(line: 20, column: 28, scope: !106)
!115 = !DILocalVariable(name: "i", scope: !116, file: !1, line: 21, type: !15)
!116 = distinct !DILexicalBlock(scope: !106, file: !1, line: 21, column: 3)
!117 = !DILocation(line: 21, column: 12, scope: !116)
!118 = !DILocalVariable(name: "j", scope: !116, file: !1, line: 21, type: !15)
!119 = !DILocation(line: 21, column: 19, scope: !116)
!120 = !DILocation(line: 21, column: 23, scope: !116)
!121 = !DILocation(line: 21, column: 25, scope: !116)
!122 = !DILocation(line: 21, column: 8, scope: !116)
!123 = !DILocation(line: 21, column: 30, scope: !124)
!124 = distinct !DILexicalBlock(scope: !116, file: !1, line: 21, column: 3)
!125 = !DILocation(line: 21, column: 34, scope: !124)
!126 = !DILocation(line: 21, column: 32, scope: !124)
!127 = !DILocation(line: 21, column: 3, scope: !116)
!128 = !DILocalVariable(name: "t", scope: !129, file: !1, line: 22, type: !110)
!129 = distinct !DILexicalBlock(scope: !124, file: !1, line: 21, column: 47)
!130 = !DILocation(line: 22, column: 11, scope: !129)
!131 = !DILocation(line: 22, column: 15, scope: !129)
!132 = !DILocation(line: 22, column: 17, scope: !129)
!133 = !DILocation(line: 23, column: 12, scope: !129)
!134 = !DILocation(line: 23, column: 14, scope: !129)
!135 = !DILocation(line: 23, column: 5, scope: !129)
!136 = !DILocation(line: 23, column: 7, scope: !129)
!137 = !DILocation(line: 23, column: 10, scope: !129)
!138 = !DILocation(line: 24, column: 12, scope: !129)
!139 = !DILocation(line: 24, column: 5, scope: !129)
!140 = !DILocation(line: 24, column: 7, scope: !129)
!141 = !DILocation(line: 24, column: 10, scope: !129)
!142 = !DILocation(line: 25, column: 3, scope: !129)
!143 = !DILocation(line: 21, column: 38, scope: !124)
!144 = !DILocation(line: 21, column: 43, scope: !124)
!145 = !DILocation(line: 21, column: 3, scope: !124)
!146 = distinct !{!146, !127, !147, !40}
!147 = !DILocation(line: 25, column: 3, scope: !116)
!148 = !DILocation(line: 26, column: 1, scope: !106)
