; ModuleID = '<stdin>'
source_filename = "nests.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local void @eliminate(i32 noundef %n, ptr noundef %a) #0 !dbg !12 {
entry:
    #dbg_value(i32 %n, !22, !DIExpression(), !34)
    #dbg_value(ptr %a, !23, !DIExpression(), !34)
  %0 = zext i32 %n to i64
    #dbg_value(i32 0, !24, !DIExpression(), !35)
  %cmp25 = icmp sgt i32 %n, 0, !dbg !36
  br i1 %cmp25, label %for.body.preheader, label %for.end28, !dbg !37

for.body.preheader:                               ; preds = %entry
  br label %for.body, !dbg !38

for.cond.loopexit.loopexit:                       ; preds = %for.inc23
  br label %for.cond.loopexit, !dbg !39

for.cond.loopexit:                                ; preds = %for.cond.loopexit.loopexit, %for.body
    #dbg_value(i32 %add, !24, !DIExpression(), !35)
  %cmp = icmp slt i32 %add, %n, !dbg !39
  br i1 %cmp, label %for.body, label %for.end28.loopexit, !dbg !40, !llvm.loop !41

for.body:                                         ; preds = %for.body.preheader, %for.cond.loopexit
  %pivot.026 = phi i32 [ %add, %for.cond.loopexit ], [ 0, %for.body.preheader ]
    #dbg_value(i32 %pivot.026, !24, !DIExpression(), !35)
  %add = add nuw nsw i32 %pivot.026, 1, !dbg !44
    #dbg_value(i32 %add, !26, !DIExpression(), !45)
  %cmp223 = icmp slt i32 %add, %n, !dbg !46
  br i1 %cmp223, label %for.body4.preheader, label %for.cond.loopexit, !dbg !47

for.body4.preheader:                              ; preds = %for.body
  br label %for.body4, !dbg !48

for.body4:                                        ; preds = %for.body4.preheader, %for.inc23
  %row.024 = phi i32 [ %inc24, %for.inc23 ], [ %add, %for.body4.preheader ]
    #dbg_value(i32 %row.024, !26, !DIExpression(), !45)
  %idxprom = zext nneg i32 %row.024 to i64, !dbg !49
  %1 = mul nuw nsw i64 %idxprom, %0, !dbg !49
  %arrayidx = getelementptr inbounds nuw double, ptr %a, i64 %1, !dbg !49
  %idxprom5 = zext nneg i32 %pivot.026 to i64, !dbg !49
  %arrayidx6 = getelementptr inbounds nuw double, ptr %arrayidx, i64 %idxprom5, !dbg !49
  %2 = load double, ptr %arrayidx6, align 8, !dbg !49, !tbaa !50
  %3 = mul nuw nsw i64 %idxprom5, %0, !dbg !52
  %arrayidx8 = getelementptr inbounds nuw double, ptr %a, i64 %3, !dbg !52
  %arrayidx10 = getelementptr inbounds nuw double, ptr %arrayidx8, i64 %idxprom5, !dbg !52
  %4 = load double, ptr %arrayidx10, align 8, !dbg !52, !tbaa !50
    #dbg_value(double poison, !29, !DIExpression(), !53)
    #dbg_value(i32 %pivot.026, !32, !DIExpression(), !54)
  %cmp1221 = icmp slt i32 %pivot.026, %n, !dbg !55
  br i1 %cmp1221, label %for.body14.preheader, label %for.inc23, !dbg !57

for.body14.preheader:                             ; preds = %for.body4
  br label %for.body14, !dbg !58

for.body14:                                       ; preds = %for.body14.preheader, %for.body14
  %col.022 = phi i32 [ %inc, %for.body14 ], [ %pivot.026, %for.body14.preheader ]
    #dbg_value(i32 %col.022, !32, !DIExpression(), !54)
  %idxprom17 = zext nneg i32 %col.022 to i64, !dbg !59
  %arrayidx18 = getelementptr inbounds nuw double, ptr %arrayidx8, i64 %idxprom17, !dbg !59
  %5 = load double, ptr %arrayidx18, align 8, !dbg !59, !tbaa !50
  %arrayidx22 = getelementptr inbounds nuw double, ptr %arrayidx, i64 %idxprom17, !dbg !60
  %6 = load double, ptr %arrayidx22, align 8, !dbg !61, !tbaa !50
  %7 = fneg double %2, !dbg !61
  %neg = fdiv double %7, %4, !dbg !61
  %8 = call double @llvm.fmuladd.f64(double %neg, double %5, double %6), !dbg !62
  store double %8, ptr %arrayidx22, align 8, !dbg !63, !tbaa !50
  %inc = add nuw nsw i32 %col.022, 1, !dbg !64
    #dbg_value(i32 %inc, !32, !DIExpression(), !54)
  %cmp12 = icmp slt i32 %inc, %n, !dbg !65
  br i1 %cmp12, label %for.body14, label %for.inc23.loopexit, !dbg !66, !llvm.loop !67

for.inc23.loopexit:                               ; preds = %for.body14
  br label %for.inc23, !dbg !69

for.inc23:                                        ; preds = %for.inc23.loopexit, %for.body4
  %inc24 = add nuw nsw i32 %row.024, 1, !dbg !69
    #dbg_value(i32 %inc24, !26, !DIExpression(), !45)
  %cmp2 = icmp slt i32 %inc24, %n, !dbg !70
  br i1 %cmp2, label %for.body4, label %for.cond.loopexit.loopexit, !dbg !71, !llvm.loop !72

for.end28.loopexit:                               ; preds = %for.cond.loopexit
  br label %for.end28, !dbg !74

for.end28:                                        ; preds = %for.end28.loopexit, %entry
  ret void, !dbg !74
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fmuladd.f64(double, double, double) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define dso_local void @smooth(i32 noundef %rows, i32 noundef %cols, ptr noundef %grid) #0 !dbg !75 {
entry:
    #dbg_value(i32 %rows, !82, !DIExpression(), !90)
    #dbg_value(i32 %cols, !83, !DIExpression(), !90)
    #dbg_value(ptr %grid, !84, !DIExpression(), !90)
  %0 = zext i32 %cols to i64
    #dbg_value(i32 1, !85, !DIExpression(), !91)
  %cmp15 = icmp sgt i32 %rows, 1, !dbg !92
  br i1 %cmp15, label %for.cond1.preheader.preheader, label %for.end19, !dbg !93

for.cond1.preheader.preheader:                    ; preds = %entry
  br label %for.cond1.preheader, !dbg !94

for.cond1.preheader:                              ; preds = %for.cond1.preheader.preheader, %for.inc17
  %i.016 = phi i32 [ %inc18, %for.inc17 ], [ 1, %for.cond1.preheader.preheader ]
    #dbg_value(i32 %i.016, !85, !DIExpression(), !91)
    #dbg_value(i32 0, !87, !DIExpression(), !95)
  %sub = add nsw i32 %cols, -1, !dbg !96
  %cmp213 = icmp sgt i32 %cols, 1, !dbg !98
  br i1 %cmp213, label %for.body4.preheader, label %for.inc17, !dbg !99

for.body4.preheader:                              ; preds = %for.cond1.preheader
  br label %for.body4, !dbg !100

for.body4:                                        ; preds = %for.body4.preheader, %for.body4
  %j.014 = phi i32 [ %add, %for.body4 ], [ 0, %for.body4.preheader ]
    #dbg_value(i32 %j.014, !87, !DIExpression(), !95)
  %idxprom = zext nneg i32 %i.016 to i64, !dbg !101
  %1 = mul nuw nsw i64 %idxprom, %0, !dbg !101
  %arrayidx = getelementptr inbounds nuw float, ptr %grid, i64 %1, !dbg !101
  %idxprom5 = zext nneg i32 %j.014 to i64, !dbg !101
  %arrayidx6 = getelementptr inbounds nuw float, ptr %arrayidx, i64 %idxprom5, !dbg !101
  %2 = load float, ptr %arrayidx6, align 4, !dbg !101, !tbaa !102
  %sub7 = add nsw i32 %i.016, -1, !dbg !104
  %idxprom8 = sext i32 %sub7 to i64, !dbg !105
  %3 = mul nsw i64 %idxprom8, %0, !dbg !105
  %arrayidx9 = getelementptr inbounds float, ptr %grid, i64 %3, !dbg !105
  %add = add nuw nsw i32 %j.014, 1, !dbg !106
  %idxprom10 = zext nneg i32 %add to i64, !dbg !105
  %arrayidx11 = getelementptr inbounds nuw float, ptr %arrayidx9, i64 %idxprom10, !dbg !105
  %4 = load float, ptr %arrayidx11, align 4, !dbg !105, !tbaa !102
  %add12 = fadd float %2, %4, !dbg !107
  %div = fmul float %add12, 5.000000e-01, !dbg !108
  store float %div, ptr %arrayidx6, align 4, !dbg !109, !tbaa !102
    #dbg_value(i32 %add, !87, !DIExpression(), !95)
  %cmp2 = icmp slt i32 %add, %sub, !dbg !110
  br i1 %cmp2, label %for.body4, label %for.inc17.loopexit, !dbg !111, !llvm.loop !112

for.inc17.loopexit:                               ; preds = %for.body4
  br label %for.inc17, !dbg !114

for.inc17:                                        ; preds = %for.inc17.loopexit, %for.cond1.preheader
  %inc18 = add nuw nsw i32 %i.016, 1, !dbg !114
    #dbg_value(i32 %inc18, !85, !DIExpression(), !91)
  %cmp = icmp slt i32 %inc18, %rows, !dbg !115
  br i1 %cmp, label %for.cond1.preheader, label %for.end19.loopexit, !dbg !116, !llvm.loop !117

for.end19.loopexit:                               ; preds = %for.inc17
  br label %for.end19, !dbg !119

for.end19:                                        ; preds = %for.end19.loopexit, %entry
  ret void, !dbg !119
}

; Function Attrs: nounwind uwtable
define dso_local void @negate_in_tiles(i64 noundef %n, ptr noundef %a) #0 !dbg !120 {
entry:
    #dbg_value(i64 %n, !126, !DIExpression(), !135)
    #dbg_value(ptr %a, !127, !DIExpression(), !135)
    #dbg_value(i64 0, !128, !DIExpression(), !136)
  %cmp12 = icmp sgt i64 %n, 0, !dbg !137
  br i1 %cmp12, label %for.body.preheader, label %for.end10, !dbg !138

for.body.preheader:                               ; preds = %entry
  br label %for.body, !dbg !139

for.cond.loopexit:                                ; preds = %for.body6
    #dbg_value(i64 %add, !128, !DIExpression(), !136)
  %cmp = icmp slt i64 %add, %n, !dbg !140
  br i1 %cmp, label %for.body, label %for.end10.loopexit, !dbg !141, !llvm.loop !142

for.body:                                         ; preds = %for.body.preheader, %for.cond.loopexit
  %tile.013 = phi i64 [ %add, %for.cond.loopexit ], [ 0, %for.body.preheader ]
    #dbg_value(i64 %tile.013, !128, !DIExpression(), !136)
  %add = add nuw nsw i64 %tile.013, 64, !dbg !144
  %add.n = call i64 @llvm.smin.i64(i64 %add, i64 %n), !dbg !145
    #dbg_value(i64 %add.n, !130, !DIExpression(), !146)
    #dbg_value(i64 %tile.013, !133, !DIExpression(), !147)
  br label %for.body6, !dbg !148

for.body6:                                        ; preds = %for.body, %for.body6
  %i.011 = phi i64 [ %tile.013, %for.body ], [ %inc, %for.body6 ]
    #dbg_value(i64 %i.011, !133, !DIExpression(), !147)
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.011, !dbg !149
  %0 = load i32, ptr %arrayidx, align 4, !dbg !149, !tbaa !8
  %sub = sub nsw i32 0, %0, !dbg !151
  store i32 %sub, ptr %arrayidx, align 4, !dbg !152, !tbaa !8
  %inc = add nuw nsw i64 %i.011, 1, !dbg !153
    #dbg_value(i64 %inc, !133, !DIExpression(), !147)
  %cmp4 = icmp slt i64 %inc, %add.n, !dbg !154
  br i1 %cmp4, label %for.body6, label %for.cond.loopexit, !dbg !155, !llvm.loop !156

for.end10.loopexit:                               ; preds = %for.cond.loopexit
  br label %for.end10, !dbg !159

for.end10:                                        ; preds = %for.end10.loopexit, %entry
  ret void, !dbg !159
}

; Function Attrs: nounwind uwtable
define dso_local void @insertion_sort(i32 noundef %n, ptr noundef %a) #0 !dbg !160 {
entry:
    #dbg_value(i32 %n, !164, !DIExpression(), !172)
    #dbg_value(ptr %a, !165, !DIExpression(), !172)
    #dbg_value(i32 1, !166, !DIExpression(), !173)
  %cmp15 = icmp sgt i32 %n, 1, !dbg !174
  br i1 %cmp15, label %for.body.preheader, label %for.end15, !dbg !175

for.body.preheader:                               ; preds = %entry
  br label %for.body, !dbg !176

for.body:                                         ; preds = %for.body.preheader, %for.end
  %i.016 = phi i32 [ %inc, %for.end ], [ 1, %for.body.preheader ]
    #dbg_value(i32 %i.016, !166, !DIExpression(), !173)
  %idxprom = zext nneg i32 %i.016 to i64, !dbg !177
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %idxprom, !dbg !177
  %0 = load i32, ptr %arrayidx, align 4, !dbg !178, !tbaa !8
    #dbg_value(i32 %0, !168, !DIExpression(), !179)
    #dbg_value(i32 %i.016, !171, !DIExpression(), !179)
  br label %land.rhs, !dbg !180

land.rhs:                                         ; preds = %for.body, %for.body6
  %j.014 = phi i32 [ %i.016, %for.body ], [ %dec, %for.body6 ]
    #dbg_value(i32 %j.014, !171, !DIExpression(), !179)
  %1 = zext nneg i32 %j.014 to i64, !dbg !183
  %2 = getelementptr i32, ptr %a, i64 %1, !dbg !183
  %arrayidx4 = getelementptr i8, ptr %2, i64 -4, !dbg !183
  %3 = load i32, ptr %arrayidx4, align 4, !dbg !183, !tbaa !8
  %cmp5 = icmp sgt i32 %3, %0, !dbg !184
  br i1 %cmp5, label %for.body6, label %for.end, !dbg !185

for.body6:                                        ; preds = %land.rhs
  %4 = zext nneg i32 %j.014 to i64, !dbg !186
  %5 = getelementptr i32, ptr %a, i64 %4, !dbg !186
  %arrayidx9 = getelementptr i8, ptr %5, i64 -4, !dbg !186
  %6 = load i32, ptr %arrayidx9, align 4, !dbg !187, !tbaa !8
  %idxprom10 = zext nneg i32 %j.014 to i64, !dbg !188
  %arrayidx11 = getelementptr inbounds nuw i32, ptr %a, i64 %idxprom10, !dbg !188
  store i32 %6, ptr %arrayidx11, align 4, !dbg !189, !tbaa !8
  %dec = add nsw i32 %j.014, -1, !dbg !190
    #dbg_value(i32 %dec, !171, !DIExpression(), !179)
  %cmp2 = icmp sgt i32 %j.014, 1, !dbg !191
  br i1 %cmp2, label %land.rhs, label %for.end, !dbg !192, !llvm.loop !193

for.end:                                          ; preds = %for.body6, %land.rhs
  %j.0.lcssa = phi i32 [ %dec, %for.body6 ], [ %j.014, %land.rhs ], !dbg !179
  %idxprom12 = sext i32 %j.0.lcssa to i64, !dbg !196
  %arrayidx13 = getelementptr inbounds i32, ptr %a, i64 %idxprom12, !dbg !196
  store i32 %0, ptr %arrayidx13, align 4, !dbg !197, !tbaa !8
  %inc = add nuw nsw i32 %i.016, 1, !dbg !198
    #dbg_value(i32 %inc, !166, !DIExpression(), !173)
  %cmp = icmp slt i32 %inc, %n, !dbg !199
  br i1 %cmp, label %for.body, label %for.end15.loopexit, !dbg !200, !llvm.loop !201

for.end15.loopexit:                               ; preds = %for.end
  br label %for.end15, !dbg !203

for.end15:                                        ; preds = %for.end15.loopexit, %entry
  ret void, !dbg !203
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.smin.i64(i64, i64) #2

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "nests.c", directory: ".", checksumkind: CSK_MD5, checksum: "02ac72e577f894b39889e63dfd2bdcbe")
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
!12 = distinct !DISubprogram(name: "eliminate", scope: !1, file: !1, line: 3, type: !13, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !21, keyInstructions: true)
!13 = !DISubroutineType(types: !14)
!14 = !{null, !15, !16}
!15 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 64)
!17 = !DICompositeType(tag: DW_TAG_array_type, baseType: !18, elements: !19)
!18 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!19 = !{!20}
!20 = !DISubrange(count: -1)
!21 = !{!22, !23, !24, !26, !29, !32}
!22 = !DILocalVariable(name: "n", arg: 1, scope: !12, file: !1, line: 3, type: !15)
!23 = !DILocalVariable(name: "a", arg: 2, scope: !12, file: !1, line: 3, type: !16)
!24 = !DILocalVariable(name: "pivot", scope: !25, file: !1, line: 4, type: !15)
!25 = distinct !DILexicalBlock(scope: !12, file: !1, line: 4, column: 3)
!26 = !DILocalVariable(name: "row", scope: !27, file: !1, line: 5, type: !15)
!27 = distinct !DILexicalBlock(scope: !28, file: !1, line: 5, column: 5)
!28 = distinct !DILexicalBlock(scope: !25, file: !1, line: 4, column: 3)
!29 = !DILocalVariable(name: "factor", scope: !30, file: !1, line: 6, type: !18)
!30 = distinct !DILexicalBlock(scope: !31, file: !1, line: 5, column: 47)
!31 = distinct !DILexicalBlock(scope: !27, file: !1, line: 5, column: 5)
!32 = !DILocalVariable(name: "col", scope: !33, file: !1, line: 7, type: !15)
!33 = distinct !DILexicalBlock(scope: !30, file: !1, line: 7, column: 7)
!34 = !DILocation(line: 0, scope: !12)
!35 = !DILocation(line: 0, scope: !25)
!36 = !DILocation(line: 4, column: 29, scope: !28, atomGroup: 23, atomRank: 1)
!37 = !DILocation(line: 4, column: 3, scope: !25, atomGroup: 24, atomRank: 1)
!38 = !DILocation(line: 4, column: 3, scope: !25)
!39 = !DILocation(line: 4, column: 29, scope: !28, atomGroup: 2, atomRank: 1)
!40 = !DILocation(line: 4, column: 3, scope: !25, atomGroup: 3, atomRank: 1)
!41 = distinct !{!41, !38, !42, !43}
!42 = !DILocation(line: 9, column: 5, scope: !25)
!43 = !{!"llvm.loop.mustprogress"}
!44 = !DILocation(line: 5, column: 26, scope: !27, atomGroup: 4, atomRank: 2)
!45 = !DILocation(line: 0, scope: !27)
!46 = !DILocation(line: 5, column: 35, scope: !31, atomGroup: 21, atomRank: 1)
!47 = !DILocation(line: 5, column: 5, scope: !27, atomGroup: 22, atomRank: 1)
!48 = !DILocation(line: 5, column: 5, scope: !27)
!49 = !DILocation(line: 6, column: 23, scope: !30)
!50 = !{!51, !51, i64 0}
!51 = !{!"double", !10, i64 0}
!52 = !DILocation(line: 6, column: 39, scope: !30)
!53 = !DILocation(line: 0, scope: !30)
!54 = !DILocation(line: 0, scope: !33)
!55 = !DILocation(line: 7, column: 33, scope: !56, atomGroup: 19, atomRank: 1)
!56 = distinct !DILexicalBlock(scope: !33, file: !1, line: 7, column: 7)
!57 = !DILocation(line: 7, column: 7, scope: !33, atomGroup: 20, atomRank: 1)
!58 = !DILocation(line: 7, column: 7, scope: !33)
!59 = !DILocation(line: 8, column: 33, scope: !56)
!60 = !DILocation(line: 8, column: 9, scope: !56)
!61 = !DILocation(line: 8, column: 21, scope: !56)
!62 = !DILocation(line: 8, column: 21, scope: !56, atomGroup: 11, atomRank: 2)
!63 = !DILocation(line: 8, column: 21, scope: !56, atomGroup: 11, atomRank: 1)
!64 = !DILocation(line: 7, column: 41, scope: !56, atomGroup: 12, atomRank: 2)
!65 = !DILocation(line: 7, column: 33, scope: !56, atomGroup: 9, atomRank: 1)
!66 = !DILocation(line: 7, column: 7, scope: !33, atomGroup: 10, atomRank: 1)
!67 = distinct !{!67, !58, !68, !43}
!68 = !DILocation(line: 8, column: 45, scope: !33)
!69 = !DILocation(line: 5, column: 43, scope: !31, atomGroup: 14, atomRank: 2)
!70 = !DILocation(line: 5, column: 35, scope: !31, atomGroup: 5, atomRank: 1)
!71 = !DILocation(line: 5, column: 5, scope: !27, atomGroup: 6, atomRank: 1)
!72 = distinct !{!72, !48, !73, !43}
!73 = !DILocation(line: 9, column: 5, scope: !27)
!74 = !DILocation(line: 10, column: 1, scope: !12, atomGroup: 18, atomRank: 1)
!75 = distinct !DISubprogram(name: "smooth", scope: !1, file: !1, line: 12, type: !76, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !81, keyInstructions: true)
!76 = !DISubroutineType(types: !77)
!77 = !{null, !15, !15, !78}
!78 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !79, size: 64)
!79 = !DICompositeType(tag: DW_TAG_array_type, baseType: !80, elements: !19)
!80 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!81 = !{!82, !83, !84, !85, !87}
!82 = !DILocalVariable(name: "rows", arg: 1, scope: !75, file: !1, line: 12, type: !15)
!83 = !DILocalVariable(name: "cols", arg: 2, scope: !75, file: !1, line: 12, type: !15)
!84 = !DILocalVariable(name: "grid", arg: 3, scope: !75, file: !1, line: 12, type: !78)
!85 = !DILocalVariable(name: "i", scope: !86, file: !1, line: 13, type: !15)
!86 = distinct !DILexicalBlock(scope: !75, file: !1, line: 13, column: 3)
!87 = !DILocalVariable(name: "j", scope: !88, file: !1, line: 14, type: !15)
!88 = distinct !DILexicalBlock(scope: !89, file: !1, line: 14, column: 5)
!89 = distinct !DILexicalBlock(scope: !86, file: !1, line: 13, column: 3)
!90 = !DILocation(line: 0, scope: !75)
!91 = !DILocation(line: 0, scope: !86)
!92 = !DILocation(line: 13, column: 21, scope: !89, atomGroup: 27, atomRank: 1)
!93 = !DILocation(line: 13, column: 3, scope: !86, atomGroup: 28, atomRank: 1)
!94 = !DILocation(line: 13, column: 3, scope: !86)
!95 = !DILocation(line: 0, scope: !88)
!96 = !DILocation(line: 14, column: 30, scope: !97)
!97 = distinct !DILexicalBlock(scope: !88, file: !1, line: 14, column: 5)
!98 = !DILocation(line: 14, column: 23, scope: !97, atomGroup: 25, atomRank: 1)
!99 = !DILocation(line: 14, column: 5, scope: !88, atomGroup: 26, atomRank: 1)
!100 = !DILocation(line: 14, column: 5, scope: !88)
!101 = !DILocation(line: 15, column: 21, scope: !97)
!102 = !{!103, !103, i64 0}
!103 = !{!"float", !10, i64 0}
!104 = !DILocation(line: 15, column: 41, scope: !97)
!105 = !DILocation(line: 15, column: 34, scope: !97)
!106 = !DILocation(line: 15, column: 48, scope: !97)
!107 = !DILocation(line: 15, column: 32, scope: !97)
!108 = !DILocation(line: 15, column: 54, scope: !97, atomGroup: 7, atomRank: 2)
!109 = !DILocation(line: 15, column: 18, scope: !97, atomGroup: 7, atomRank: 1)
!110 = !DILocation(line: 14, column: 23, scope: !97, atomGroup: 5, atomRank: 1)
!111 = !DILocation(line: 14, column: 5, scope: !88, atomGroup: 6, atomRank: 1)
!112 = distinct !{!112, !100, !113, !43}
!113 = !DILocation(line: 15, column: 56, scope: !88)
!114 = !DILocation(line: 13, column: 30, scope: !89, atomGroup: 10, atomRank: 2)
!115 = !DILocation(line: 13, column: 21, scope: !89, atomGroup: 2, atomRank: 1)
!116 = !DILocation(line: 13, column: 3, scope: !86, atomGroup: 3, atomRank: 1)
!117 = distinct !{!117, !94, !118, !43}
!118 = !DILocation(line: 15, column: 56, scope: !86)
!119 = !DILocation(line: 16, column: 1, scope: !75, atomGroup: 12, atomRank: 1)
!120 = distinct !DISubprogram(name: "negate_in_tiles", scope: !1, file: !1, line: 18, type: !121, scopeLine: 18, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !125, keyInstructions: true)
!121 = !DISubroutineType(types: !122)
!122 = !{null, !123, !124}
!123 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!124 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !15, size: 64)
!125 = !{!126, !127, !128, !130, !133}
!126 = !DILocalVariable(name: "n", arg: 1, scope: !120, file: !1, line: 18, type: !123)
!127 = !DILocalVariable(name: "a", arg: 2, scope: !120, file: !1, line: 18, type: !124)
!128 = !DILocalVariable(name: "tile", scope: !129, file: !1, line: 19, type: !123)
!129 = distinct !DILexicalBlock(scope: !120, file: !1, line: 19, column: 3)
!130 = !DILocalVariable(name: "end", scope: !131, file: !1, line: 20, type: !123)
!131 = distinct !DILexicalBlock(scope: !132, file: !1, line: 19, column: 45)
!132 = distinct !DILexicalBlock(scope: !129, file: !1, line: 19, column: 3)
!133 = !DILocalVariable(name: "i", scope: !134, file: !1, line: 21, type: !123)
!134 = distinct !DILexicalBlock(scope: !131, file: !1, line: 21, column: 5)
!135 = !DILocation(line: 0, scope: !120)
!136 = !DILocation(line: 0, scope: !129)
!137 = !DILocation(line: 19, column: 28, scope: !132, atomGroup: 31, atomRank: 1)
!138 = !DILocation(line: 19, column: 3, scope: !129, atomGroup: 32, atomRank: 1)
!139 = !DILocation(line: 19, column: 3, scope: !129)
!140 = !DILocation(line: 19, column: 28, scope: !132, atomGroup: 2, atomRank: 1)
!141 = !DILocation(line: 19, column: 3, scope: !129, atomGroup: 3, atomRank: 1)
!142 = distinct !{!142, !139, !143, !43}
!143 = !DILocation(line: 23, column: 3, scope: !129)
!144 = !DILocation(line: 20, column: 21, scope: !131)
!145 = !DILocation(line: 20, column: 16, scope: !131)
!146 = !DILocation(line: 0, scope: !131)
!147 = !DILocation(line: 0, scope: !134)
!148 = !DILocation(line: 21, column: 5, scope: !134, atomGroup: 30, atomRank: 1)
!149 = !DILocation(line: 22, column: 15, scope: !150)
!150 = distinct !DILexicalBlock(scope: !134, file: !1, line: 21, column: 5)
!151 = !DILocation(line: 22, column: 14, scope: !150, atomGroup: 9, atomRank: 2)
!152 = !DILocation(line: 22, column: 12, scope: !150, atomGroup: 9, atomRank: 1)
!153 = !DILocation(line: 21, column: 35, scope: !150, atomGroup: 10, atomRank: 2)
!154 = !DILocation(line: 21, column: 27, scope: !150, atomGroup: 7, atomRank: 1)
!155 = !DILocation(line: 21, column: 5, scope: !134, atomGroup: 8, atomRank: 1)
!156 = distinct !{!156, !157, !158, !43}
!157 = !DILocation(line: 21, column: 5, scope: !134)
!158 = !DILocation(line: 22, column: 18, scope: !134)
!159 = !DILocation(line: 24, column: 1, scope: !120, atomGroup: 14, atomRank: 1)
!160 = distinct !DISubprogram(name: "insertion_sort", scope: !1, file: !1, line: 26, type: !161, scopeLine: 26, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !163, keyInstructions: true)
!161 = !DISubroutineType(types: !162)
!162 = !{null, !15, !124}
!163 = !{!164, !165, !166, !168, !171}
!164 = !DILocalVariable(name: "n", arg: 1, scope: !160, file: !1, line: 26, type: !15)
!165 = !DILocalVariable(name: "a", arg: 2, scope: !160, file: !1, line: 26, type: !124)
!166 = !DILocalVariable(name: "i", scope: !167, file: !1, line: 27, type: !15)
!167 = distinct !DILexicalBlock(scope: !160, file: !1, line: 27, column: 3)
!168 = !DILocalVariable(name: "key", scope: !169, file: !1, line: 28, type: !15)
!169 = distinct !DILexicalBlock(scope: !170, file: !1, line: 27, column: 31)
!170 = distinct !DILexicalBlock(scope: !167, file: !1, line: 27, column: 3)
!171 = !DILocalVariable(name: "j", scope: !169, file: !1, line: 28, type: !15)
!172 = !DILocation(line: 0, scope: !160)
!173 = !DILocation(line: 0, scope: !167)
!174 = !DILocation(line: 27, column: 21, scope: !170, atomGroup: 34, atomRank: 1)
!175 = !DILocation(line: 27, column: 3, scope: !167, atomGroup: 35, atomRank: 1)
!176 = !DILocation(line: 27, column: 3, scope: !167)
!177 = !DILocation(line: 28, column: 15, scope: !169)
!178 = !DILocation(line: 28, column: 15, scope: !169, atomGroup: 4, atomRank: 2)
!179 = !DILocation(line: 0, scope: !169)
!180 = !DILocation(line: 29, column: 18, scope: !181, atomGroup: 33, atomRank: 1)
!181 = distinct !DILexicalBlock(scope: !182, file: !1, line: 29, column: 5)
!182 = distinct !DILexicalBlock(scope: !169, file: !1, line: 29, column: 5)
!183 = !DILocation(line: 29, column: 21, scope: !181)
!184 = !DILocation(line: 29, column: 30, scope: !181)
!185 = !DILocation(line: 29, column: 5, scope: !182, atomGroup: 7, atomRank: 1)
!186 = !DILocation(line: 30, column: 14, scope: !181)
!187 = !DILocation(line: 30, column: 14, scope: !181, atomGroup: 8, atomRank: 2)
!188 = !DILocation(line: 30, column: 7, scope: !181)
!189 = !DILocation(line: 30, column: 12, scope: !181, atomGroup: 8, atomRank: 1)
!190 = !DILocation(line: 29, column: 38, scope: !181, atomGroup: 9, atomRank: 2)
!191 = !DILocation(line: 29, column: 14, scope: !181, atomGroup: 6, atomRank: 2)
!192 = !DILocation(line: 29, column: 18, scope: !181, atomGroup: 6, atomRank: 1)
!193 = distinct !{!193, !194, !195, !43}
!194 = !DILocation(line: 29, column: 5, scope: !182)
!195 = !DILocation(line: 30, column: 21, scope: !182)
!196 = !DILocation(line: 31, column: 5, scope: !169)
!197 = !DILocation(line: 31, column: 10, scope: !169, atomGroup: 11, atomRank: 1)
!198 = !DILocation(line: 27, column: 27, scope: !170, atomGroup: 12, atomRank: 2)
!199 = !DILocation(line: 27, column: 21, scope: !170, atomGroup: 2, atomRank: 1)
!200 = !DILocation(line: 27, column: 3, scope: !167, atomGroup: 3, atomRank: 1)
!201 = distinct !{!201, !176, !202, !43}
!202 = !DILocation(line: 32, column: 3, scope: !167)
!203 = !DILocation(line: 33, column: 1, scope: !160, atomGroup: 14, atomRank: 1)
