; ModuleID = '<stdin>'
source_filename = "search.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local i32 @find(ptr noundef %a, i32 noundef %n, i32 noundef %key) #0 !dbg !12 {
entry:
    #dbg_value(ptr %a, !19, !DIExpression(), !24)
    #dbg_value(i32 %n, !20, !DIExpression(), !24)
    #dbg_value(i32 %key, !21, !DIExpression(), !24)
    #dbg_value(i32 0, !22, !DIExpression(), !25)
  %cmp4 = icmp sgt i32 %n, 0, !dbg !26
  br i1 %cmp4, label %for.body.preheader, label %cleanup, !dbg !28

for.body.preheader:                               ; preds = %entry
  br label %for.body, !dbg !29

for.body:                                         ; preds = %for.body.preheader, %for.inc
  %i.05 = phi i32 [ %inc, %for.inc ], [ 0, %for.body.preheader ]
    #dbg_value(i32 %i.05, !22, !DIExpression(), !25)
  %idxprom = zext nneg i32 %i.05 to i64, !dbg !30
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %idxprom, !dbg !30
  %0 = load i32, ptr %arrayidx, align 4, !dbg !30, !tbaa !8
  %cmp1 = icmp eq i32 %0, %key, !dbg !32
  br i1 %cmp1, label %cleanup.loopexit, label %for.inc, !dbg !33

for.inc:                                          ; preds = %for.body
  %inc = add nuw nsw i32 %i.05, 1, !dbg !34
    #dbg_value(i32 %inc, !22, !DIExpression(), !25)
  %cmp = icmp slt i32 %inc, %n, !dbg !35
  br i1 %cmp, label %for.body, label %cleanup.loopexit, !dbg !36, !llvm.loop !37

cleanup.loopexit:                                 ; preds = %for.body, %for.inc
  %i.0.lcssa.ph = phi i32 [ %inc, %for.inc ], [ %i.05, %for.body ]
  %cleanup.dest.slot.0.ph = phi i32 [ 2, %for.inc ], [ 1, %for.body ]
  br label %cleanup

cleanup:                                          ; preds = %cleanup.loopexit, %entry
  %i.0.lcssa = phi i32 [ 0, %entry ], [ %i.0.lcssa.ph, %cleanup.loopexit ], !dbg !40
  %cleanup.dest.slot.0 = phi i32 [ 2, %entry ], [ %cleanup.dest.slot.0.ph, %cleanup.loopexit ]
  switch i32 %cleanup.dest.slot.0, label %unreachable [
    i32 2, label %for.end
    i32 1, label %return
  ]

for.end:                                          ; preds = %cleanup
  br label %return, !dbg !41

return:                                           ; preds = %for.end, %cleanup
  %retval.1 = phi i32 [ -1, %for.end ], [ %i.0.lcssa, %cleanup ], !dbg !24
  ret i32 %retval.1, !dbg !42

unreachable:                                      ; preds = %cleanup
  unreachable
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define dso_local i32 @list_length(ptr noundef %p) #0 !dbg !43 {
entry:
    #dbg_value(ptr %p, !54, !DIExpression(), !56)
    #dbg_value(i32 0, !55, !DIExpression(), !56)
  %tobool3.not = icmp eq ptr %p, null, !dbg !57
  br i1 %tobool3.not, label %for.end, label %for.body.preheader, !dbg !59

for.body.preheader:                               ; preds = %entry
  br label %for.body, !dbg !60

for.body:                                         ; preds = %for.body.preheader, %for.body
  %length.05 = phi i32 [ %inc, %for.body ], [ 0, %for.body.preheader ]
  %p.addr.04 = phi ptr [ %0, %for.body ], [ %p, %for.body.preheader ]
    #dbg_value(i32 %length.05, !55, !DIExpression(), !56)
    #dbg_value(ptr %p.addr.04, !54, !DIExpression(), !56)
  %inc = add nuw nsw i32 %length.05, 1, !dbg !61
    #dbg_value(i32 %inc, !55, !DIExpression(), !56)
  %0 = load ptr, ptr %p.addr.04, align 8, !dbg !63, !tbaa !64
    #dbg_value(ptr %0, !54, !DIExpression(), !56)
  %tobool.not = icmp eq ptr %0, null, !dbg !68
  br i1 %tobool.not, label %for.end.loopexit, label %for.body, !dbg !69, !llvm.loop !70

for.end.loopexit:                                 ; preds = %for.body
  br label %for.end, !dbg !72

for.end:                                          ; preds = %for.end.loopexit, %entry
  %length.0.lcssa = phi i32 [ 0, %entry ], [ %inc, %for.end.loopexit ], !dbg !56
  ret i32 %length.0.lcssa, !dbg !72
}

; Function Attrs: nounwind uwtable
define dso_local void @write_bits(ptr noundef %out, i32 noundef %x) #0 !dbg !73 {
entry:
    #dbg_value(ptr %out, !80, !DIExpression(), !82)
    #dbg_value(i32 %x, !81, !DIExpression(), !82)
  %tobool3.not = icmp eq i32 %x, 0, !dbg !83
  br i1 %tobool3.not, label %for.end, label %for.body.preheader, !dbg !85

for.body.preheader:                               ; preds = %entry
  br label %for.body, !dbg !86

for.body:                                         ; preds = %for.body.preheader, %for.body
  %x.addr.05 = phi i32 [ %shr, %for.body ], [ %x, %for.body.preheader ]
  %out.addr.04 = phi ptr [ %incdec.ptr, %for.body ], [ %out, %for.body.preheader ]
    #dbg_value(i32 %x.addr.05, !81, !DIExpression(), !82)
    #dbg_value(ptr %out.addr.04, !80, !DIExpression(), !82)
  %0 = trunc i32 %x.addr.05 to i8, !dbg !87
  %1 = and i8 %0, 1, !dbg !87
  %conv = or disjoint i8 %1, 48, !dbg !87
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %out.addr.04, i64 1, !dbg !89
    #dbg_value(ptr %incdec.ptr, !80, !DIExpression(), !82)
  store i8 %conv, ptr %out.addr.04, align 1, !dbg !90, !tbaa !91
  %shr = lshr i32 %x.addr.05, 1, !dbg !92
    #dbg_value(i32 %shr, !81, !DIExpression(), !82)
  %tobool.not = icmp eq i32 %shr, 0, !dbg !93
  br i1 %tobool.not, label %for.end.loopexit, label %for.body, !dbg !94, !llvm.loop !95

for.end.loopexit:                                 ; preds = %for.body
  br label %for.end, !dbg !97

for.end:                                          ; preds = %for.end.loopexit, %entry
  ret void, !dbg !97
}

; Function Attrs: nounwind uwtable
define dso_local i32 @lower_bound(ptr noundef %a, i32 noundef %n, i32 noundef %key) #0 !dbg !98 {
entry:
    #dbg_value(ptr %a, !100, !DIExpression(), !107)
    #dbg_value(i32 %n, !101, !DIExpression(), !107)
    #dbg_value(i32 %key, !102, !DIExpression(), !107)
    #dbg_value(i32 0, !103, !DIExpression(), !107)
    #dbg_value(i32 %n, !104, !DIExpression(), !107)
  %cmp7 = icmp sgt i32 %n, 0, !dbg !108
  br i1 %cmp7, label %while.body.preheader, label %while.end, !dbg !109

while.body.preheader:                             ; preds = %entry
  br label %while.body, !dbg !110

while.body:                                       ; preds = %while.body.preheader, %while.body
  %low.09 = phi i32 [ %low.1, %while.body ], [ 0, %while.body.preheader ]
  %high.08 = phi i32 [ %high.1, %while.body ], [ %n, %while.body.preheader ]
    #dbg_value(i32 %low.09, !103, !DIExpression(), !107)
    #dbg_value(i32 %high.08, !104, !DIExpression(), !107)
  %sub = sub nsw i32 %high.08, %low.09, !dbg !111
  %div = sdiv i32 %sub, 2, !dbg !112
  %add = add nsw i32 %low.09, %div, !dbg !113
    #dbg_value(i32 %add, !105, !DIExpression(), !114)
  %idxprom = sext i32 %add to i64, !dbg !115
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom, !dbg !115
  %0 = load i32, ptr %arrayidx, align 4, !dbg !115, !tbaa !8
  %cmp1 = icmp slt i32 %0, %key, !dbg !117
  %add2 = add nsw i32 %add, 1, !dbg !118
  %high.1 = select i1 %cmp1, i32 %high.08, i32 %add, !dbg !118
  %low.1 = select i1 %cmp1, i32 %add2, i32 %low.09, !dbg !118
    #dbg_value(i32 %low.1, !103, !DIExpression(), !107)
    #dbg_value(i32 %high.1, !104, !DIExpression(), !107)
  %cmp = icmp slt i32 %low.1, %high.1, !dbg !119
  br i1 %cmp, label %while.body, label %while.end.loopexit, !dbg !120, !llvm.loop !121

while.end.loopexit:                               ; preds = %while.body
  br label %while.end, !dbg !123

while.end:                                        ; preds = %while.end.loopexit, %entry
  %low.0.lcssa = phi i32 [ 0, %entry ], [ %low.1, %while.end.loopexit ], !dbg !107
  ret i32 %low.0.lcssa, !dbg !123
}

; Function Attrs: nounwind uwtable
define dso_local void @mark(ptr noundef %flags, i32 noundef %n) #0 !dbg !124 {
entry:
    #dbg_value(ptr %flags, !130, !DIExpression(), !134)
    #dbg_value(i32 %n, !131, !DIExpression(), !134)
    #dbg_value(i32 0, !132, !DIExpression(), !135)
  %cmp3.not = icmp eq i32 %n, 0, !dbg !136
  br i1 %cmp3.not, label %for.end, label %for.body.preheader, !dbg !138

for.body.preheader:                               ; preds = %entry
  br label %for.body, !dbg !139

for.body:                                         ; preds = %for.body.preheader, %for.body
  %i.04 = phi i32 [ %add, %for.body ], [ 0, %for.body.preheader ]
    #dbg_value(i32 %i.04, !132, !DIExpression(), !135)
  %idxprom = zext i32 %i.04 to i64, !dbg !140
  %arrayidx = getelementptr inbounds nuw i8, ptr %flags, i64 %idxprom, !dbg !140
  store volatile i8 1, ptr %arrayidx, align 1, !dbg !141, !tbaa !91
  %add = add i32 %i.04, 4, !dbg !142
    #dbg_value(i32 %add, !132, !DIExpression(), !135)
  %cmp = icmp ult i32 %add, %n, !dbg !143
  br i1 %cmp, label %for.body, label %for.end.loopexit, !dbg !144, !llvm.loop !145

for.end.loopexit:                                 ; preds = %for.body
  br label %for.end, !dbg !147

for.end:                                          ; preds = %for.end.loopexit, %entry
  ret void, !dbg !147
}

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "search.c", directory: ".", checksumkind: CSK_MD5, checksum: "d2de3f6f652335a662c6c017fd10b05d")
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
!12 = distinct !DISubprogram(name: "find", scope: !1, file: !1, line: 8, type: !13, scopeLine: 8, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !18, keyInstructions: true)
!13 = !DISubroutineType(types: !14)
!14 = !{!15, !16, !15, !15}
!15 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 64)
!17 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !15)
!18 = !{!19, !20, !21, !22}
!19 = !DILocalVariable(name: "a", arg: 1, scope: !12, file: !1, line: 8, type: !16)
!20 = !DILocalVariable(name: "n", arg: 2, scope: !12, file: !1, line: 8, type: !15)
!21 = !DILocalVariable(name: "key", arg: 3, scope: !12, file: !1, line: 8, type: !15)
!22 = !DILocalVariable(name: "i", scope: !23, file: !1, line: 9, type: !15)
!23 = distinct !DILexicalBlock(scope: !12, file: !1, line: 9, column: 3)
!24 = !DILocation(line: 0, scope: !12)
!25 = !DILocation(line: 0, scope: !23)
!26 = !DILocation(line: 9, column: 21, scope: !27, atomGroup: 11, atomRank: 1)
!27 = distinct !DILexicalBlock(scope: !23, file: !1, line: 9, column: 3)
!28 = !DILocation(line: 9, column: 3, scope: !23, atomGroup: 12, atomRank: 1)
!29 = !DILocation(line: 9, column: 3, scope: !23)
!30 = !DILocation(line: 10, column: 9, scope: !31)
!31 = distinct !DILexicalBlock(scope: !27, file: !1, line: 10, column: 9)
!32 = !DILocation(line: 10, column: 14, scope: !31, atomGroup: 4, atomRank: 2)
!33 = !DILocation(line: 10, column: 14, scope: !31, atomGroup: 4, atomRank: 1)
!34 = !DILocation(line: 9, column: 27, scope: !27, atomGroup: 6, atomRank: 2)
!35 = !DILocation(line: 9, column: 21, scope: !27, atomGroup: 2, atomRank: 1)
!36 = !DILocation(line: 9, column: 3, scope: !23, atomGroup: 3, atomRank: 1)
!37 = distinct !{!37, !29, !38, !39}
!38 = !DILocation(line: 11, column: 14, scope: !23)
!39 = !{!"llvm.loop.mustprogress"}
!40 = !DILocation(line: 9, scope: !23, atomGroup: 1, atomRank: 1)
!41 = !DILocation(line: 12, column: 3, scope: !12, atomGroup: 8, atomRank: 1)
!42 = !DILocation(line: 13, column: 1, scope: !12, atomGroup: 9, atomRank: 1)
!43 = distinct !DISubprogram(name: "list_length", scope: !1, file: !1, line: 15, type: !44, scopeLine: 15, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !53, keyInstructions: true)
!44 = !DISubroutineType(types: !45)
!45 = !{!15, !46}
!46 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !47, size: 64)
!47 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !48)
!48 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "node", file: !1, line: 3, size: 128, elements: !49)
!49 = !{!50, !52}
!50 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !48, file: !1, line: 4, baseType: !51, size: 64)
!51 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !48, size: 64)
!52 = !DIDerivedType(tag: DW_TAG_member, name: "key", scope: !48, file: !1, line: 5, baseType: !15, size: 32, offset: 64)
!53 = !{!54, !55}
!54 = !DILocalVariable(name: "p", arg: 1, scope: !43, file: !1, line: 15, type: !46)
!55 = !DILocalVariable(name: "length", scope: !43, file: !1, line: 16, type: !15)
!56 = !DILocation(line: 0, scope: !43)
!57 = !DILocation(line: 17, column: 3, scope: !58, atomGroup: 13, atomRank: 1)
!58 = distinct !DILexicalBlock(scope: !43, file: !1, line: 17, column: 3)
!59 = !DILocation(line: 17, column: 3, scope: !58, atomGroup: 14, atomRank: 1)
!60 = !DILocation(line: 17, column: 3, scope: !58)
!61 = !DILocation(line: 18, column: 11, scope: !62, atomGroup: 4, atomRank: 2)
!62 = distinct !DILexicalBlock(scope: !58, file: !1, line: 17, column: 3)
!63 = !DILocation(line: 17, column: 20, scope: !62, atomGroup: 5, atomRank: 2)
!64 = !{!65, !66, i64 0}
!65 = !{!"node", !66, i64 0, !9, i64 8}
!66 = !{!"p1 _ZTS4node", !67, i64 0}
!67 = !{!"any pointer", !10, i64 0}
!68 = !DILocation(line: 17, column: 3, scope: !58, atomGroup: 2, atomRank: 1)
!69 = !DILocation(line: 17, column: 3, scope: !58, atomGroup: 3, atomRank: 1)
!70 = distinct !{!70, !60, !71, !39}
!71 = !DILocation(line: 18, column: 11, scope: !58)
!72 = !DILocation(line: 19, column: 3, scope: !43, atomGroup: 8, atomRank: 1)
!73 = distinct !DISubprogram(name: "write_bits", scope: !1, file: !1, line: 22, type: !74, scopeLine: 22, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !79, keyInstructions: true)
!74 = !DISubroutineType(types: !75)
!75 = !{null, !76, !78}
!76 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !77, size: 64)
!77 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!78 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!79 = !{!80, !81}
!80 = !DILocalVariable(name: "out", arg: 1, scope: !73, file: !1, line: 22, type: !76)
!81 = !DILocalVariable(name: "x", arg: 2, scope: !73, file: !1, line: 22, type: !78)
!82 = !DILocation(line: 0, scope: !73)
!83 = !DILocation(line: 23, column: 3, scope: !84, atomGroup: 15, atomRank: 1)
!84 = distinct !DILexicalBlock(scope: !73, file: !1, line: 23, column: 3)
!85 = !DILocation(line: 23, column: 3, scope: !84, atomGroup: 16, atomRank: 1)
!86 = !DILocation(line: 23, column: 3, scope: !84)
!87 = !DILocation(line: 24, column: 14, scope: !88, atomGroup: 3, atomRank: 2)
!88 = distinct !DILexicalBlock(scope: !84, file: !1, line: 23, column: 3)
!89 = !DILocation(line: 24, column: 9, scope: !88, atomGroup: 4, atomRank: 2)
!90 = !DILocation(line: 24, column: 12, scope: !88, atomGroup: 3, atomRank: 1)
!91 = !{!10, !10, i64 0}
!92 = !DILocation(line: 23, column: 15, scope: !88, atomGroup: 5, atomRank: 2)
!93 = !DILocation(line: 23, column: 3, scope: !84, atomGroup: 1, atomRank: 1)
!94 = !DILocation(line: 23, column: 3, scope: !84, atomGroup: 2, atomRank: 1)
!95 = distinct !{!95, !86, !96, !39}
!96 = !DILocation(line: 24, column: 26, scope: !84)
!97 = !DILocation(line: 25, column: 1, scope: !73, atomGroup: 7, atomRank: 1)
!98 = distinct !DISubprogram(name: "lower_bound", scope: !1, file: !1, line: 27, type: !13, scopeLine: 27, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !99, keyInstructions: true)
!99 = !{!100, !101, !102, !103, !104, !105}
!100 = !DILocalVariable(name: "a", arg: 1, scope: !98, file: !1, line: 27, type: !16)
!101 = !DILocalVariable(name: "n", arg: 2, scope: !98, file: !1, line: 27, type: !15)
!102 = !DILocalVariable(name: "key", arg: 3, scope: !98, file: !1, line: 27, type: !15)
!103 = !DILocalVariable(name: "low", scope: !98, file: !1, line: 28, type: !15)
!104 = !DILocalVariable(name: "high", scope: !98, file: !1, line: 28, type: !15)
!105 = !DILocalVariable(name: "middle", scope: !106, file: !1, line: 30, type: !15)
!106 = distinct !DILexicalBlock(scope: !98, file: !1, line: 29, column: 22)
!107 = !DILocation(line: 0, scope: !98)
!108 = !DILocation(line: 29, column: 14, scope: !98, atomGroup: 17, atomRank: 1)
!109 = !DILocation(line: 29, column: 3, scope: !98, atomGroup: 18, atomRank: 1)
!110 = !DILocation(line: 29, column: 3, scope: !98)
!111 = !DILocation(line: 30, column: 30, scope: !106)
!112 = !DILocation(line: 30, column: 37, scope: !106)
!113 = !DILocation(line: 30, column: 22, scope: !106, atomGroup: 5, atomRank: 2)
!114 = !DILocation(line: 0, scope: !106)
!115 = !DILocation(line: 31, column: 9, scope: !116)
!116 = distinct !DILexicalBlock(scope: !106, file: !1, line: 31, column: 9)
!117 = !DILocation(line: 31, column: 19, scope: !116, atomGroup: 6, atomRank: 2)
!118 = !DILocation(line: 31, column: 19, scope: !116, atomGroup: 6, atomRank: 1)
!119 = !DILocation(line: 29, column: 14, scope: !98, atomGroup: 3, atomRank: 1)
!120 = !DILocation(line: 29, column: 3, scope: !98, atomGroup: 4, atomRank: 1)
!121 = distinct !{!121, !110, !122, !39}
!122 = !DILocation(line: 35, column: 3, scope: !98)
!123 = !DILocation(line: 36, column: 3, scope: !98, atomGroup: 10, atomRank: 1)
!124 = distinct !DISubprogram(name: "mark", scope: !1, file: !1, line: 39, type: !125, scopeLine: 39, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !129, keyInstructions: true)
!125 = !DISubroutineType(types: !126)
!126 = !{null, !127, !78}
!127 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !128, size: 64)
!128 = !DIDerivedType(tag: DW_TAG_volatile_type, baseType: !77)
!129 = !{!130, !131, !132}
!130 = !DILocalVariable(name: "flags", arg: 1, scope: !124, file: !1, line: 39, type: !127)
!131 = !DILocalVariable(name: "n", arg: 2, scope: !124, file: !1, line: 39, type: !78)
!132 = !DILocalVariable(name: "i", scope: !133, file: !1, line: 40, type: !78)
!133 = distinct !DILexicalBlock(scope: !124, file: !1, line: 40, column: 3)
!134 = !DILocation(line: 0, scope: !124)
!135 = !DILocation(line: 0, scope: !133)
!136 = !DILocation(line: 40, column: 26, scope: !137, atomGroup: 19, atomRank: 1)
!137 = distinct !DILexicalBlock(scope: !133, file: !1, line: 40, column: 3)
!138 = !DILocation(line: 40, column: 3, scope: !133, atomGroup: 20, atomRank: 1)
!139 = !DILocation(line: 40, column: 3, scope: !133)
!140 = !DILocation(line: 41, column: 5, scope: !137)
!141 = !DILocation(line: 41, column: 14, scope: !137, atomGroup: 4, atomRank: 1)
!142 = !DILocation(line: 40, column: 33, scope: !137, atomGroup: 5, atomRank: 2)
!143 = !DILocation(line: 40, column: 26, scope: !137, atomGroup: 2, atomRank: 1)
!144 = !DILocation(line: 40, column: 3, scope: !133, atomGroup: 3, atomRank: 1)
!145 = distinct !{!145, !139, !146, !39}
!146 = !DILocation(line: 41, column: 16, scope: !133)
!147 = !DILocation(line: 42, column: 1, scope: !124, atomGroup: 7, atomRank: 1)
