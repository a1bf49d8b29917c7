; ModuleID = '<stdin>'
source_filename = "kernels.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local i64 @sum(ptr noundef %a, i32 noundef %n) #0 !dbg !12 {
entry:
    #dbg_value(ptr %a, !20, !DIExpression(), !25)
    #dbg_value(i32 %n, !21, !DIExpression(), !25)
    #dbg_value(i64 0, !22, !DIExpression(), !25)
    #dbg_value(i32 0, !23, !DIExpression(), !26)
  %cmp4 = icmp sgt i32 %n, 0, !dbg !27
  br i1 %cmp4, label %for.body.preheader, label %for.end, !dbg !29

for.body.preheader:                               ; preds = %entry
  br label %for.body, !dbg !30

for.body:                                         ; preds = %for.body.preheader, %for.body
  %i.06 = phi i32 [ %inc, %for.body ], [ 0, %for.body.preheader ]
  %total.05 = phi i64 [ %add, %for.body ], [ 0, %for.body.preheader ]
    #dbg_value(i32 %i.06, !23, !DIExpression(), !26)
    #dbg_value(i64 %total.05, !22, !DIExpression(), !25)
  %idxprom = zext nneg i32 %i.06 to i64, !dbg !31
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %idxprom, !dbg !31
  %0 = load i32, ptr %arrayidx, align 4, !dbg !31, !tbaa !8
  %conv = sext i32 %0 to i64, !dbg !31
  %add = add nsw i64 %total.05, %conv, !dbg !32
    #dbg_value(i64 %add, !22, !DIExpression(), !25)
  %inc = add nuw nsw i32 %i.06, 1, !dbg !33
    #dbg_value(i32 %inc, !23, !DIExpression(), !26)
  %cmp = icmp slt i32 %inc, %n, !dbg !34
  br i1 %cmp, label %for.body, label %for.end.loopexit, !dbg !35, !llvm.loop !36

for.end.loopexit:                                 ; preds = %for.body
  br label %for.end, !dbg !39

for.end:                                          ; preds = %for.end.loopexit, %entry
  %total.0.lcssa = phi i64 [ 0, %entry ], [ %add, %for.end.loopexit ], !dbg !25
  ret i64 %total.0.lcssa, !dbg !39
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define dso_local void @add(ptr noundef %a, ptr noundef %b, ptr noundef %c, i64 noundef %n) #0 !dbg !40 {
entry:
    #dbg_value(ptr %a, !45, !DIExpression(), !51)
    #dbg_value(ptr %b, !46, !DIExpression(), !51)
    #dbg_value(ptr %c, !47, !DIExpression(), !51)
    #dbg_value(i64 %n, !48, !DIExpression(), !51)
    #dbg_value(i64 0, !49, !DIExpression(), !52)
  %cmp5 = icmp sgt i64 %n, 0, !dbg !53
  br i1 %cmp5, label %for.body.preheader, label %for.end, !dbg !55

for.body.preheader:                               ; preds = %entry
  br label %for.body, !dbg !56

for.body:                                         ; preds = %for.body.preheader, %for.body
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %for.body.preheader ]
    #dbg_value(i64 %i.06, !49, !DIExpression(), !52)
  %arrayidx = getelementptr inbounds nuw i32, ptr %b, i64 %i.06, !dbg !57
  %0 = load i32, ptr %arrayidx, align 4, !dbg !57, !tbaa !8
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %c, i64 %i.06, !dbg !58
  %1 = load i32, ptr %arrayidx1, align 4, !dbg !58, !tbaa !8
  %add = add nsw i32 %0, %1, !dbg !59
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %a, i64 %i.06, !dbg !60
  store i32 %add, ptr %arrayidx2, align 4, !dbg !61, !tbaa !8
  %inc = add nuw nsw i64 %i.06, 1, !dbg !62
    #dbg_value(i64 %inc, !49, !DIExpression(), !52)
  %cmp = icmp slt i64 %inc, %n, !dbg !63
  br i1 %cmp, label %for.body, label %for.end.loopexit, !dbg !64, !llvm.loop !65

for.end.loopexit:                                 ; preds = %for.body
  br label %for.end, !dbg !67

for.end:                                          ; preds = %for.end.loopexit, %entry
  ret void, !dbg !67
}

; Function Attrs: nounwind uwtable
define dso_local void @scale_every_third(ptr noundef %x, i32 noundef %n, float noundef %k) #0 !dbg !68 {
entry:
    #dbg_value(ptr %x, !74, !DIExpression(), !79)
    #dbg_value(i32 %n, !75, !DIExpression(), !79)
    #dbg_value(float %k, !76, !DIExpression(), !79)
    #dbg_value(i32 0, !77, !DIExpression(), !80)
  %cmp3 = icmp sgt i32 %n, 0, !dbg !81
  br i1 %cmp3, label %for.body.preheader, label %for.end, !dbg !83

for.body.preheader:                               ; preds = %entry
  br label %for.body, !dbg !84

for.body:                                         ; preds = %for.body.preheader, %for.body
  %i.04 = phi i32 [ %add, %for.body ], [ 0, %for.body.preheader ]
    #dbg_value(i32 %i.04, !77, !DIExpression(), !80)
  %idxprom = zext nneg i32 %i.04 to i64, !dbg !85
  %arrayidx = getelementptr inbounds nuw float, ptr %x, i64 %idxprom, !dbg !85
  %0 = load float, ptr %arrayidx, align 4, !dbg !86, !tbaa !87
  %mul = fmul float %0, %k, !dbg !89
  store float %mul, ptr %arrayidx, align 4, !dbg !90, !tbaa !87
  %add = add nuw nsw i32 %i.04, 3, !dbg !91
    #dbg_value(i32 %add, !77, !DIExpression(), !80)
  %cmp = icmp slt i32 %add, %n, !dbg !92
  br i1 %cmp, label %for.body, label %for.end.loopexit, !dbg !93, !llvm.loop !94

for.end.loopexit:                                 ; preds = %for.body
  br label %for.end, !dbg !96

for.end:                                          ; preds = %for.end.loopexit, %entry
  ret void, !dbg !96
}

; Function Attrs: nounwind uwtable
define dso_local void @reverse(ptr noundef %a, i32 noundef %n) #0 !dbg !97 {
entry:
    #dbg_value(ptr %a, !103, !DIExpression(), !111)
    #dbg_value(i32 %n, !104, !DIExpression(), !111)
    #dbg_value(i32 0, !105, !DIExpression(), !112)
    #dbg_value(i32 %n, !107, !DIExpression(DW_OP_constu, 1, DW_OP_minus, DW_OP_stack_value), !112)
    #dbg_value(i32 0, !105, !DIExpression(), !112)
  %cmp10 = icmp sgt i32 %n, 1, !dbg !113
  br i1 %cmp10, label %for.body.lr.ph, label %for.end, !dbg !114

for.body.lr.ph:                                   ; preds = %entry
  %sub = add nsw i32 %n, -1, !dbg !115
    #dbg_value(i32 %sub, !107, !DIExpression(), !112)
  br label %for.body, !dbg !114

for.body:                                         ; preds = %for.body.lr.ph, %for.body
  %i.012 = phi i32 [ 0, %for.body.lr.ph ], [ %inc, %for.body ]
  %j.011 = phi i32 [ %sub, %for.body.lr.ph ], [ %dec, %for.body ]
    #dbg_value(i32 %i.012, !105, !DIExpression(), !112)
    #dbg_value(i32 %j.011, !107, !DIExpression(), !112)
  %idxprom = zext nneg i32 %i.012 to i64, !dbg !116
  %arrayidx = getelementptr inbounds nuw i16, ptr %a, i64 %idxprom, !dbg !116
  %0 = load i16, ptr %arrayidx, align 2, !dbg !117, !tbaa !118
    #dbg_value(i16 %0, !108, !DIExpression(), !120)
  %idxprom1 = sext i32 %j.011 to i64, !dbg !121
  %arrayidx2 = getelementptr inbounds i16, ptr %a, i64 %idxprom1, !dbg !121
  %1 = load i16, ptr %arrayidx2, align 2, !dbg !122, !tbaa !118
  store i16 %1, ptr %arrayidx, align 2, !dbg !123, !tbaa !118
  store i16 %0, ptr %arrayidx2, align 2, !dbg !124, !tbaa !118
  %inc = add nuw nsw i32 %i.012, 1, !dbg !125
    #dbg_value(i32 %inc, !105, !DIExpression(), !112)
  %dec = add nsw i32 %j.011, -1, !dbg !126
    #dbg_value(i32 %dec, !107, !DIExpression(), !112)
  %cmp = icmp slt i32 %inc, %dec, !dbg !127
  br i1 %cmp, label %for.body, label %for.end.loopexit, !dbg !128, !llvm.loop !129

for.end.loopexit:                                 ; preds = %for.body
  br label %for.end, !dbg !132

for.end:                                          ; preds = %for.end.loopexit, %entry
  ret void, !dbg !132
}

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "kernels.c", directory: ".", checksumkind: CSK_MD5, checksum: "ff5cdcfeb1dddaac44ea4b6df082df40")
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
!12 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 3, type: !13, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !19, keyInstructions: true)
!13 = !DISubroutineType(types: !14)
!14 = !{!15, !16, !18}
!15 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 64)
!17 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !18)
!18 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!19 = !{!20, !21, !22, !23}
!20 = !DILocalVariable(name: "a", arg: 1, scope: !12, file: !1, line: 3, type: !16)
!21 = !DILocalVariable(name: "n", arg: 2, scope: !12, file: !1, line: 3, type: !18)
!22 = !DILocalVariable(name: "total", scope: !12, file: !1, line: 4, type: !15)
!23 = !DILocalVariable(name: "i", scope: !24, file: !1, line: 5, type: !18)
!24 = distinct !DILexicalBlock(scope: !12, file: !1, line: 5, column: 3)
!25 = !DILocation(line: 0, scope: !12)
!26 = !DILocation(line: 0, scope: !24)
!27 = !DILocation(line: 5, column: 21, scope: !28, atomGroup: 12, atomRank: 1)
!28 = distinct !DILexicalBlock(scope: !24, file: !1, line: 5, column: 3)
!29 = !DILocation(line: 5, column: 3, scope: !24, atomGroup: 13, atomRank: 1)
!30 = !DILocation(line: 5, column: 3, scope: !24)
!31 = !DILocation(line: 6, column: 14, scope: !28)
!32 = !DILocation(line: 6, column: 11, scope: !28, atomGroup: 5, atomRank: 2)
!33 = !DILocation(line: 5, column: 27, scope: !28, atomGroup: 6, atomRank: 2)
!34 = !DILocation(line: 5, column: 21, scope: !28, atomGroup: 3, atomRank: 1)
!35 = !DILocation(line: 5, column: 3, scope: !24, atomGroup: 4, atomRank: 1)
!36 = distinct !{!36, !30, !37, !38}
!37 = !DILocation(line: 6, column: 17, scope: !24)
!38 = !{!"llvm.loop.mustprogress"}
!39 = !DILocation(line: 7, column: 3, scope: !12, atomGroup: 9, atomRank: 1)
!40 = distinct !DISubprogram(name: "add", scope: !1, file: !1, line: 10, type: !41, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !44, keyInstructions: true)
!41 = !DISubroutineType(types: !42)
!42 = !{null, !43, !16, !16, !15}
!43 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !18, size: 64)
!44 = !{!45, !46, !47, !48, !49}
!45 = !DILocalVariable(name: "a", arg: 1, scope: !40, file: !1, line: 10, type: !43)
!46 = !DILocalVariable(name: "b", arg: 2, scope: !40, file: !1, line: 10, type: !16)
!47 = !DILocalVariable(name: "c", arg: 3, scope: !40, file: !1, line: 10, type: !16)
!48 = !DILocalVariable(name: "n", arg: 4, scope: !40, file: !1, line: 10, type: !15)
!49 = !DILocalVariable(name: "i", scope: !50, file: !1, line: 11, type: !15)
!50 = distinct !DILexicalBlock(scope: !40, file: !1, line: 11, column: 3)
!51 = !DILocation(line: 0, scope: !40)
!52 = !DILocation(line: 0, scope: !50)
!53 = !DILocation(line: 11, column: 22, scope: !54, atomGroup: 14, atomRank: 1)
!54 = distinct !DILexicalBlock(scope: !50, file: !1, line: 11, column: 3)
!55 = !DILocation(line: 11, column: 3, scope: !50, atomGroup: 15, atomRank: 1)
!56 = !DILocation(line: 11, column: 3, scope: !50)
!57 = !DILocation(line: 12, column: 12, scope: !54)
!58 = !DILocation(line: 12, column: 19, scope: !54)
!59 = !DILocation(line: 12, column: 17, scope: !54, atomGroup: 4, atomRank: 2)
!60 = !DILocation(line: 12, column: 5, scope: !54)
!61 = !DILocation(line: 12, column: 10, scope: !54, atomGroup: 4, atomRank: 1)
!62 = !DILocation(line: 11, column: 28, scope: !54, atomGroup: 5, atomRank: 2)
!63 = !DILocation(line: 11, column: 22, scope: !54, atomGroup: 2, atomRank: 1)
!64 = !DILocation(line: 11, column: 3, scope: !50, atomGroup: 3, atomRank: 1)
!65 = distinct !{!65, !56, !66, !38}
!66 = !DILocation(line: 12, column: 22, scope: !50)
!67 = !DILocation(line: 13, column: 1, scope: !40, atomGroup: 7, atomRank: 1)
!68 = distinct !DISubprogram(name: "scale_every_third", scope: !1, file: !1, line: 15, type: !69, scopeLine: 15, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !73, keyInstructions: true)
!69 = !DISubroutineType(types: !70)
!70 = !{null, !71, !18, !72}
!71 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !72, size: 64)
!72 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!73 = !{!74, !75, !76, !77}
!74 = !DILocalVariable(name: "x", arg: 1, scope: !68, file: !1, line: 15, type: !71)
!75 = !DILocalVariable(name: "n", arg: 2, scope: !68, file: !1, line: 15, type: !18)
!76 = !DILocalVariable(name: "k", arg: 3, scope: !68, file: !1, line: 15, type: !72)
!77 = !DILocalVariable(name: "i", scope: !78, file: !1, line: 16, type: !18)
!78 = distinct !DILexicalBlock(scope: !68, file: !1, line: 16, column: 3)
!79 = !DILocation(line: 0, scope: !68)
!80 = !DILocation(line: 0, scope: !78)
!81 = !DILocation(line: 16, column: 21, scope: !82, atomGroup: 16, atomRank: 1)
!82 = distinct !DILexicalBlock(scope: !78, file: !1, line: 16, column: 3)
!83 = !DILocation(line: 16, column: 3, scope: !78, atomGroup: 17, atomRank: 1)
!84 = !DILocation(line: 16, column: 3, scope: !78)
!85 = !DILocation(line: 17, column: 5, scope: !82)
!86 = !DILocation(line: 17, column: 10, scope: !82)
!87 = !{!88, !88, i64 0}
!88 = !{!"float", !10, i64 0}
!89 = !DILocation(line: 17, column: 10, scope: !82, atomGroup: 4, atomRank: 2)
!90 = !DILocation(line: 17, column: 10, scope: !82, atomGroup: 4, atomRank: 1)
!91 = !DILocation(line: 16, column: 28, scope: !82, atomGroup: 5, atomRank: 2)
!92 = !DILocation(line: 16, column: 21, scope: !82, atomGroup: 2, atomRank: 1)
!93 = !DILocation(line: 16, column: 3, scope: !78, atomGroup: 3, atomRank: 1)
!94 = distinct !{!94, !84, !95, !38}
!95 = !DILocation(line: 17, column: 13, scope: !78)
!96 = !DILocation(line: 18, column: 1, scope: !68, atomGroup: 7, atomRank: 1)
!97 = distinct !DISubprogram(name: "reverse", scope: !1, file: !1, line: 20, type: !98, scopeLine: 20, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !102, keyInstructions: true)
!98 = !DISubroutineType(types: !99)
!99 = !{null, !100, !18}
!100 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !101, size: 64)
!101 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!102 = !{!103, !104, !105, !107, !108}
!103 = !DILocalVariable(name: "a", arg: 1, scope: !97, file: !1, line: 20, type: !100)
!104 = !DILocalVariable(name: "n", arg: 2, scope: !97, file: !1, line: 20, type: !18)
!105 = !DILocalVariable(name: "i", scope: !106, file: !1, line: 21, type: !18)
!106 = distinct !DILexicalBlock(scope: !97, file: !1, line: 21, column: 3)
!107 = !DILocalVariable(name: "j", scope: !106, file: !1, line: 21, type: !18)
!108 = !DILocalVariable(name: "t", scope: !109, file: !1, line: 22, type: !101)
!109 = distinct !DILexicalBlock(scope: !110, file: !1, line: 21, column: 47)
!110 = distinct !DILexicalBlock(scope: !106, file: !1, line: 21, column: 3)
!111 = !DILocation(line: 0, scope: !97)
!112 = !DILocation(line: 0, scope: !106)
!113 = !DILocation(line: 21, column: 32, scope: !110, atomGroup: 18, atomRank: 1)
!114 = !DILocation(line: 21, column: 3, scope: !106, atomGroup: 19, atomRank: 1)
!115 = !DILocation(line: 21, column: 25, scope: !106, atomGroup: 2, atomRank: 2)
!116 = !DILocation(line: 22, column: 15, scope: !109)
!117 = !DILocation(line: 22, column: 15, scope: !109, atomGroup: 5, atomRank: 2)
!118 = !{!119, !119, i64 0}
!119 = !{!"short", !10, i64 0}
!120 = !DILocation(line: 0, scope: !109)
!121 = !DILocation(line: 23, column: 12, scope: !109)
!122 = !DILocation(line: 23, column: 12, scope: !109, atomGroup: 6, atomRank: 2)
!123 = !DILocation(line: 23, column: 10, scope: !109, atomGroup: 6, atomRank: 1)
!124 = !DILocation(line: 24, column: 10, scope: !109, atomGroup: 7, atomRank: 1)
!125 = !DILocation(line: 21, column: 38, scope: !110, atomGroup: 8, atomRank: 2)
!126 = !DILocation(line: 21, column: 43, scope: !110, atomGroup: 9, atomRank: 2)
!127 = !DILocation(line: 21, column: 32, scope: !110, atomGroup: 3, atomRank: 1)
!128 = !DILocation(line: 21, column: 3, scope: !106, atomGroup: 4, atomRank: 1)
!129 = distinct !{!129, !130, !131, !38}
!130 = !DILocation(line: 21, column: 3, scope: !106)
!131 = !DILocation(line: 25, column: 3, scope: !106)
!132 = !DILocation(line: 26, column: 1, scope: !97, atomGroup: 11, atomRank: 1)
