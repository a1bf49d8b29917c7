; ModuleID = '<stdin>'
source_filename = "matrix.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local void @multiply(i32 noundef %n, ptr noundef %c, ptr noundef %a, ptr noundef %b) #0 !dbg !12 {
entry:
    #dbg_value(i32 %n, !21, !DIExpression(), !35)
    #dbg_value(ptr %c, !22, !DIExpression(), !35)
    #dbg_value(ptr %a, !23, !DIExpression(), !35)
    #dbg_value(ptr %b, !24, !DIExpression(), !35)
    #dbg_value(i32 0, !25, !DIExpression(), !36)
  %cmp21 = icmp sgt i32 %n, 0, !dbg !37
  br i1 %cmp21, label %for.cond1.preheader.preheader, label %for.end23, !dbg !38

for.cond1.preheader.preheader:                    ; preds = %entry
  br label %for.cond1.preheader, !dbg !39

for.cond1.preheader:                              ; preds = %for.cond1.preheader.preheader, %for.inc21
  %i.022 = phi i32 [ %inc22, %for.inc21 ], [ 0, %for.cond1.preheader.preheader ]
    #dbg_value(i32 %i.022, !25, !DIExpression(), !36)
    #dbg_value(i32 0, !27, !DIExpression(), !40)
  %mul14 = mul nuw nsw i32 %i.022, %n, !dbg !41
  br label %for.cond5.preheader, !dbg !42

for.cond5.preheader:                              ; preds = %for.cond1.preheader, %for.end
  %j.020 = phi i32 [ 0, %for.cond1.preheader ], [ %inc19, %for.end ]
    #dbg_value(i32 %j.020, !27, !DIExpression(), !40)
    #dbg_value(i32 0, !33, !DIExpression(), !43)
    #dbg_value(double 0.000000e+00, !30, !DIExpression(), !44)
  br label %for.body8, !dbg !45

for.body8:                                        ; preds = %for.cond5.preheader, %for.body8
  %k.018 = phi i32 [ 0, %for.cond5.preheader ], [ %inc, %for.body8 ]
  %dot.017 = phi double [ 0.000000e+00, %for.cond5.preheader ], [ %2, %for.body8 ]
    #dbg_value(i32 %k.018, !33, !DIExpression(), !43)
    #dbg_value(double %dot.017, !30, !DIExpression(), !44)
  %mul = mul nuw nsw i32 %i.022, %n, !dbg !46
  %add = add nuw nsw i32 %mul, %k.018, !dbg !48
  %idxprom = zext nneg i32 %add to i64, !dbg !49
  %arrayidx = getelementptr inbounds nuw double, ptr %a, i64 %idxprom, !dbg !49
  %0 = load double, ptr %arrayidx, align 8, !dbg !49, !tbaa !50
  %mul9 = mul nuw nsw i32 %k.018, %n, !dbg !52
  %add10 = add nuw nsw i32 %mul9, %j.020, !dbg !53
  %idxprom11 = zext nneg i32 %add10 to i64, !dbg !54
  %arrayidx12 = getelementptr inbounds nuw double, ptr %b, i64 %idxprom11, !dbg !54
  %1 = load double, ptr %arrayidx12, align 8, !dbg !54, !tbaa !50
  %2 = call double @llvm.fmuladd.f64(double %0, double %1, double %dot.017), !dbg !55
    #dbg_value(double %2, !30, !DIExpression(), !44)
  %inc = add nuw nsw i32 %k.018, 1, !dbg !56
    #dbg_value(i32 %inc, !33, !DIExpression(), !43)
  %cmp6 = icmp slt i32 %inc, %n, !dbg !57
  br i1 %cmp6, label %for.body8, label %for.end, !dbg !58, !llvm.loop !59

for.end:                                          ; preds = %for.body8
  %add15 = add nuw nsw i32 %mul14, %j.020, !dbg !63
  %idxprom16 = zext nneg i32 %add15 to i64, !dbg !64
  %arrayidx17 = getelementptr inbounds nuw double, ptr %c, i64 %idxprom16, !dbg !64
  store double %2, ptr %arrayidx17, align 8, !dbg !65, !tbaa !50
  %inc19 = add nuw nsw i32 %j.020, 1, !dbg !66
    #dbg_value(i32 %inc19, !27, !DIExpression(), !40)
  %cmp2 = icmp slt i32 %inc19, %n, !dbg !67
  br i1 %cmp2, label %for.cond5.preheader, label %for.inc21, !dbg !68, !llvm.loop !69

for.inc21:                                        ; preds = %for.end
  %inc22 = add nuw nsw i32 %i.022, 1, !dbg !72
    #dbg_value(i32 %inc22, !25, !DIExpression(), !36)
  %cmp = icmp slt i32 %inc22, %n, !dbg !73
  br i1 %cmp, label %for.cond1.preheader, label %for.end23.loopexit, !dbg !74, !llvm.loop !75

for.end23.loopexit:                               ; preds = %for.inc21
  br label %for.end23, !dbg !77

for.end23:                                        ; preds = %for.end23.loopexit, %entry
  ret void, !dbg !77
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fmuladd.f64(double, double, double) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define dso_local i32 @equal_pairs(ptr noundef %a, i32 noundef %n) #0 !dbg !78 {
entry:
    #dbg_value(ptr %a, !84, !DIExpression(), !92)
    #dbg_value(i32 %n, !85, !DIExpression(), !92)
    #dbg_value(i32 0, !86, !DIExpression(), !92)
    #dbg_value(i32 0, !87, !DIExpression(), !93)
  %cmp11 = icmp sgt i32 %n, 0, !dbg !94
  br i1 %cmp11, label %for.cond1.preheader.preheader, label %for.end10, !dbg !95

for.cond1.preheader.preheader:                    ; preds = %entry
  br label %for.cond1.preheader, !dbg !96

for.cond1.preheader:                              ; preds = %for.cond1.preheader.preheader, %for.inc8
  %i.013 = phi i32 [ %inc9, %for.inc8 ], [ 0, %for.cond1.preheader.preheader ]
  %pairs.012 = phi i32 [ %pairs.1.lcssa, %for.inc8 ], [ 0, %for.cond1.preheader.preheader ]
    #dbg_value(i32 %i.013, !87, !DIExpression(), !93)
    #dbg_value(i32 %pairs.012, !86, !DIExpression(), !92)
    #dbg_value(i32 0, !89, !DIExpression(), !97)
    #dbg_value(i32 %pairs.012, !86, !DIExpression(), !92)
  %cmp28.not = icmp eq i32 %i.013, 0, !dbg !98
  br i1 %cmp28.not, label %for.inc8, label %for.body4.preheader, !dbg !100

for.body4.preheader:                              ; preds = %for.cond1.preheader
  br label %for.body4, !dbg !101

for.body4:                                        ; preds = %for.body4.preheader, %for.body4
  %j.010 = phi i32 [ %inc, %for.body4 ], [ 0, %for.body4.preheader ]
  %pairs.19 = phi i32 [ %add, %for.body4 ], [ %pairs.012, %for.body4.preheader ]
    #dbg_value(i32 %j.010, !89, !DIExpression(), !97)
    #dbg_value(i32 %pairs.19, !86, !DIExpression(), !92)
  %idxprom = zext nneg i32 %i.013 to i64, !dbg !102
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %idxprom, !dbg !102
  %0 = load i32, ptr %arrayidx, align 4, !dbg !102, !tbaa !8
  %idxprom5 = zext nneg i32 %j.010 to i64, !dbg !103
  %arrayidx6 = getelementptr inbounds nuw i32, ptr %a, i64 %idxprom5, !dbg !103
  %1 = load i32, ptr %arrayidx6, align 4, !dbg !103, !tbaa !8
  %cmp7 = icmp eq i32 %0, %1, !dbg !104
  %conv = zext i1 %cmp7 to i32, !dbg !104
  %add = add nsw i32 %pairs.19, %conv, !dbg !105
    #dbg_value(i32 %add, !86, !DIExpression(), !92)
  %inc = add nuw nsw i32 %j.010, 1, !dbg !106
    #dbg_value(i32 %inc, !89, !DIExpression(), !97)
  %cmp2 = icmp samesign ult i32 %inc, %i.013, !dbg !107
  br i1 %cmp2, label %for.body4, label %for.inc8.loopexit, !dbg !108, !llvm.loop !109

for.inc8.loopexit:                                ; preds = %for.body4
  br label %for.inc8, !dbg !111

for.inc8:                                         ; preds = %for.inc8.loopexit, %for.cond1.preheader
  %pairs.1.lcssa = phi i32 [ %pairs.012, %for.cond1.preheader ], [ %add, %for.inc8.loopexit ], !dbg !92
  %inc9 = add nuw nsw i32 %i.013, 1, !dbg !111
    #dbg_value(i32 %inc9, !87, !DIExpression(), !93)
    #dbg_value(i32 %pairs.1.lcssa, !86, !DIExpression(), !92)
  %cmp = icmp slt i32 %inc9, %n, !dbg !112
  br i1 %cmp, label %for.cond1.preheader, label %for.end10.loopexit, !dbg !113, !llvm.loop !114

for.end10.loopexit:                               ; preds = %for.inc8
  br label %for.end10, !dbg !116

for.end10:                                        ; preds = %for.end10.loopexit, %entry
  %pairs.0.lcssa = phi i32 [ 0, %entry ], [ %pairs.1.lcssa, %for.end10.loopexit ], !dbg !117
  ret i32 %pairs.0.lcssa, !dbg !116
}

; Function Attrs: nounwind uwtable
define dso_local void @column_sums(ptr noundef %sums, ptr noundef %grid) #0 !dbg !118 {
entry:
    #dbg_value(ptr %sums, !127, !DIExpression(), !134)
    #dbg_value(ptr %grid, !128, !DIExpression(), !134)
    #dbg_value(i32 0, !129, !DIExpression(), !135)
  br label %for.cond1.preheader, !dbg !136

for.cond1.preheader:                              ; preds = %entry, %for.inc9
  %column.07 = phi i32 [ 0, %entry ], [ %inc10, %for.inc9 ]
    #dbg_value(i32 %column.07, !129, !DIExpression(), !135)
    #dbg_value(i32 0, !131, !DIExpression(), !137)
  br label %for.body4, !dbg !138

for.body4:                                        ; preds = %for.cond1.preheader, %for.body4
  %row.06 = phi i32 [ 0, %for.cond1.preheader ], [ %inc, %for.body4 ]
    #dbg_value(i32 %row.06, !131, !DIExpression(), !137)
  %idxprom = zext nneg i32 %row.06 to i64, !dbg !139
  %arrayidx = getelementptr inbounds nuw [64 x i32], ptr %grid, i64 %idxprom, !dbg !139
  %idxprom5 = zext nneg i32 %column.07 to i64, !dbg !139
  %arrayidx6 = getelementptr inbounds nuw i32, ptr %arrayidx, i64 %idxprom5, !dbg !139
  %0 = load i32, ptr %arrayidx6, align 4, !dbg !139, !tbaa !8
  %arrayidx8 = getelementptr inbounds nuw i32, ptr %sums, i64 %idxprom5, !dbg !141
  %1 = load i32, ptr %arrayidx8, align 4, !dbg !142, !tbaa !8
  %add = add nsw i32 %1, %0, !dbg !143
  store i32 %add, ptr %arrayidx8, align 4, !dbg !144, !tbaa !8
  %inc = add nuw nsw i32 %row.06, 1, !dbg !145
    #dbg_value(i32 %inc, !131, !DIExpression(), !137)
  %cmp2 = icmp samesign ult i32 %row.06, 47, !dbg !146
  br i1 %cmp2, label %for.body4, label %for.inc9, !dbg !147, !llvm.loop !148

for.inc9:                                         ; preds = %for.body4
  %inc10 = add nuw nsw i32 %column.07, 1, !dbg !151
    #dbg_value(i32 %inc10, !129, !DIExpression(), !135)
  %cmp = icmp samesign ult i32 %column.07, 63, !dbg !152
  br i1 %cmp, label %for.cond1.preheader, label %for.end11, !dbg !153, !llvm.loop !154

for.end11:                                        ; preds = %for.inc9
  ret void, !dbg !157
}

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "matrix.c", directory: ".", checksumkind: CSK_MD5, checksum: "02ec5595ee085e947f923fbe53d4065d")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = distinct !DISubprogram(name: "multiply", scope: !1, file: !1, line: 3, type: !13, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !20, keyInstructions: true)
!13 = !DISubroutineType(types: !14)
!14 = !{null, !15, !16, !18, !18}
!15 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 64)
!17 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!18 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !19, size: 64)
!19 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !17)
!20 = !{!21, !22, !23, !24, !25, !27, !30, !33}
!21 = !DILocalVariable(name: "n", arg: 1, scope: !12, file: !1, line: 3, type: !15)
!22 = !DILocalVariable(name: "c", arg: 2, scope: !12, file: !1, line: 3, type: !16)
!23 = !DILocalVariable(name: "a", arg: 3, scope: !12, file: !1, line: 3, type: !18)
!24 = !DILocalVariable(name: "b", arg: 4, scope: !12, file: !1, line: 3, type: !18)
!25 = !DILocalVariable(name: "i", scope: !26, file: !1, line: 4, type: !15)
!26 = distinct !DILexicalBlock(scope: !12, file: !1, line: 4, column: 3)
!27 = !DILocalVariable(name: "j", scope: !28, file: !1, line: 5, type: !15)
!28 = distinct !DILexicalBlock(scope: !29, file: !1, line: 5, column: 5)
!29 = distinct !DILexicalBlock(scope: !26, file: !1, line: 4, column: 3)
!30 = !DILocalVariable(name: "dot", scope: !31, file: !1, line: 6, type: !17)
!31 = distinct !DILexicalBlock(scope: !32, file: !1, line: 5, column: 33)
!32 = distinct !DILexicalBlock(scope: !28, file: !1, line: 5, column: 5)
!33 = !DILocalVariable(name: "k", scope: !34, file: !1, line: 7, type: !15)
!34 = distinct !DILexicalBlock(scope: !31, file: !1, line: 7, column: 7)
!35 = !DILocation(line: 0, scope: !12)
!36 = !DILocation(line: 0, scope: !26)
!37 = !DILocation(line: 4, column: 21, scope: !29, atomGroup: 24, atomRank: 1)
!38 = !DILocation(line: 4, column: 3, scope: !26, atomGroup: 25, atomRank: 1)
!39 = !DILocation(line: 4, column: 3, scope: !26)
!40 = !DILocation(line: 0, scope: !28)
!41 = !DILocation(line: 9, column: 11, scope: !31)
!42 = !DILocation(line: 5, column: 5, scope: !28, atomGroup: 23, atomRank: 1)
!43 = !DILocation(line: 0, scope: !34)
!44 = !DILocation(line: 0, scope: !31)
!45 = !DILocation(line: 7, column: 7, scope: !34, atomGroup: 21, atomRank: 1)
!46 = !DILocation(line: 8, column: 20, scope: !47)
!47 = distinct !DILexicalBlock(scope: !34, file: !1, line: 7, column: 7)
!48 = !DILocation(line: 8, column: 24, scope: !47)
!49 = !DILocation(line: 8, column: 16, scope: !47)
!50 = !{!51, !51, i64 0}
!51 = !{!"double", !10, i64 0}
!52 = !DILocation(line: 8, column: 35, scope: !47)
!53 = !DILocation(line: 8, column: 39, scope: !47)
!54 = !DILocation(line: 8, column: 31, scope: !47)
!55 = !DILocation(line: 8, column: 13, scope: !47, atomGroup: 11, atomRank: 2)
!56 = !DILocation(line: 7, column: 31, scope: !47, atomGroup: 12, atomRank: 2)
!57 = !DILocation(line: 7, column: 25, scope: !47, atomGroup: 9, atomRank: 1)
!58 = !DILocation(line: 7, column: 7, scope: !34, atomGroup: 10, atomRank: 1)
!59 = distinct !{!59, !60, !61, !62}
!60 = !DILocation(line: 7, column: 7, scope: !34)
!61 = !DILocation(line: 8, column: 42, scope: !34)
!62 = !{!"llvm.loop.mustprogress"}
!63 = !DILocation(line: 9, column: 15, scope: !31)
!64 = !DILocation(line: 9, column: 7, scope: !31)
!65 = !DILocation(line: 9, column: 20, scope: !31, atomGroup: 14, atomRank: 1)
!66 = !DILocation(line: 5, column: 29, scope: !32, atomGroup: 15, atomRank: 2)
!67 = !DILocation(line: 5, column: 23, scope: !32, atomGroup: 5, atomRank: 1)
!68 = !DILocation(line: 5, column: 5, scope: !28, atomGroup: 6, atomRank: 1)
!69 = distinct !{!69, !70, !71, !62}
!70 = !DILocation(line: 5, column: 5, scope: !28)
!71 = !DILocation(line: 10, column: 5, scope: !28)
!72 = !DILocation(line: 4, column: 27, scope: !29, atomGroup: 17, atomRank: 2)
!73 = !DILocation(line: 4, column: 21, scope: !29, atomGroup: 2, atomRank: 1)
!74 = !DILocation(line: 4, column: 3, scope: !26, atomGroup: 3, atomRank: 1)
!75 = distinct !{!75, !39, !76, !62}
!76 = !DILocation(line: 10, column: 5, scope: !26)
!77 = !DILocation(line: 11, column: 1, scope: !12, atomGroup: 19, atomRank: 1)
!78 = distinct !DISubprogram(name: "equal_pairs", scope: !1, file: !1, line: 13, type: !79, scopeLine: 13, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !83, keyInstructions: true)
!79 = !DISubroutineType(types: !80)
!80 = !{!15, !81, !15}
!81 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !82, size: 64)
!82 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !15)
!83 = !{!84, !85, !86, !87, !89}
!84 = !DILocalVariable(name: "a", arg: 1, scope: !78, file: !1, line: 13, type: !81)
!85 = !DILocalVariable(name: "n", arg: 2, scope: !78, file: !1, line: 13, type: !15)
!86 = !DILocalVariable(name: "pairs", scope: !78, file: !1, line: 14, type: !15)
!87 = !DILocalVariable(name: "i", scope: !88, file: !1, line: 15, type: !15)
!88 = distinct !DILexicalBlock(scope: !78, file: !1, line: 15, column: 3)
!89 = !DILocalVariable(name: "j", scope: !90, file: !1, line: 16, type: !15)
!90 = distinct !DILexicalBlock(scope: !91, file: !1, line: 16, column: 5)
!91 = distinct !DILexicalBlock(scope: !88, file: !1, line: 15, column: 3)
!92 = !DILocation(line: 0, scope: !78)
!93 = !DILocation(line: 0, scope: !88)
!94 = !DILocation(line: 15, column: 21, scope: !91, atomGroup: 28, atomRank: 1)
!95 = !DILocation(line: 15, column: 3, scope: !88, atomGroup: 29, atomRank: 1)
!96 = !DILocation(line: 15, column: 3, scope: !88)
!97 = !DILocation(line: 0, scope: !90)
!98 = !DILocation(line: 16, column: 23, scope: !99, atomGroup: 26, atomRank: 1)
!99 = distinct !DILexicalBlock(scope: !90, file: !1, line: 16, column: 5)
!100 = !DILocation(line: 16, column: 5, scope: !90, atomGroup: 27, atomRank: 1)
!101 = !DILocation(line: 16, column: 5, scope: !90)
!102 = !DILocation(line: 17, column: 16, scope: !99)
!103 = !DILocation(line: 17, column: 24, scope: !99)
!104 = !DILocation(line: 17, column: 21, scope: !99)
!105 = !DILocation(line: 17, column: 13, scope: !99, atomGroup: 8, atomRank: 2)
!106 = !DILocation(line: 16, column: 29, scope: !99, atomGroup: 9, atomRank: 2)
!107 = !DILocation(line: 16, column: 23, scope: !99, atomGroup: 6, atomRank: 1)
!108 = !DILocation(line: 16, column: 5, scope: !90, atomGroup: 7, atomRank: 1)
!109 = distinct !{!109, !101, !110, !62}
!110 = !DILocation(line: 17, column: 27, scope: !90)
!111 = !DILocation(line: 15, column: 27, scope: !91, atomGroup: 11, atomRank: 2)
!112 = !DILocation(line: 15, column: 21, scope: !91, atomGroup: 3, atomRank: 1)
!113 = !DILocation(line: 15, column: 3, scope: !88, atomGroup: 4, atomRank: 1)
!114 = distinct !{!114, !96, !115, !62}
!115 = !DILocation(line: 17, column: 27, scope: !88)
!116 = !DILocation(line: 18, column: 3, scope: !78, atomGroup: 14, atomRank: 1)
!117 = !DILocation(line: 14, column: 7, scope: !78, atomGroup: 1, atomRank: 1)
!118 = distinct !DISubprogram(name: "column_sums", scope: !1, file: !1, line: 21, type: !119, scopeLine: 21, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !126, keyInstructions: true)
!119 = !DISubroutineType(types: !120)
!120 = !{null, !121, !122}
!121 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !15, size: 64)
!122 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !123, size: 64)
!123 = !DICompositeType(tag: DW_TAG_array_type, baseType: !15, size: 2048, elements: !124)
!124 = !{!125}
!125 = !DISubrange(count: 64)
!126 = !{!127, !128, !129, !131}
!127 = !DILocalVariable(name: "sums", arg: 1, scope: !118, file: !1, line: 21, type: !121)
!128 = !DILocalVariable(name: "grid", arg: 2, scope: !118, file: !1, line: 21, type: !122)
!129 = !DILocalVariable(name: "column", scope: !130, file: !1, line: 22, type: !15)
!130 = distinct !DILexicalBlock(scope: !118, file: !1, line: 22, column: 3)
!131 = !DILocalVariable(name: "row", scope: !132, file: !1, line: 23, type: !15)
!132 = distinct !DILexicalBlock(scope: !133, file: !1, line: 23, column: 5)
!133 = distinct !DILexicalBlock(scope: !130, file: !1, line: 22, column: 3)
!134 = !DILocation(line: 0, scope: !118)
!135 = !DILocation(line: 0, scope: !130)
!136 = !DILocation(line: 22, column: 3, scope: !130, atomGroup: 33, atomRank: 1)
!137 = !DILocation(line: 0, scope: !132)
!138 = !DILocation(line: 23, column: 5, scope: !132, atomGroup: 31, atomRank: 1)
!139 = !DILocation(line: 24, column: 23, scope: !140)
!140 = distinct !DILexicalBlock(scope: !132, file: !1, line: 23, column: 5)
!141 = !DILocation(line: 24, column: 7, scope: !140)
!142 = !DILocation(line: 24, column: 20, scope: !140)
!143 = !DILocation(line: 24, column: 20, scope: !140, atomGroup: 7, atomRank: 2)
!144 = !DILocation(line: 24, column: 20, scope: !140, atomGroup: 7, atomRank: 1)
!145 = !DILocation(line: 23, column: 36, scope: !140, atomGroup: 8, atomRank: 2)
!146 = !DILocation(line: 23, column: 27, scope: !140, atomGroup: 5, atomRank: 1)
!147 = !DILocation(line: 23, column: 5, scope: !132, atomGroup: 6, atomRank: 1)
!148 = distinct !{!148, !149, !150, !62}
!149 = !DILocation(line: 23, column: 5, scope: !132)
!150 = !DILocation(line: 24, column: 39, scope: !132)
!151 = !DILocation(line: 22, column: 43, scope: !133, atomGroup: 10, atomRank: 2)
!152 = !DILocation(line: 22, column: 31, scope: !133, atomGroup: 2, atomRank: 1)
!153 = !DILocation(line: 22, column: 3, scope: !130, atomGroup: 3, atomRank: 1)
!154 = distinct !{!154, !155, !156, !62}
!155 = !DILocation(line: 22, column: 3, scope: !130)
!156 = !DILocation(line: 24, column: 39, scope: !130)
!157 = !DILocation(line: 25, column: 1, scope: !118, atomGroup: 12, atomRank: 1)
