; ModuleID = '<stdin>'
source_filename = "hoisting.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local void @blur(i32 noundef %n, ptr noundef %out, ptr noundef %in) #0 !dbg !14 {
entry:
    #dbg_value(i32 %n, !22, !DIExpression(), !30)
    #dbg_value(ptr %out, !23, !DIExpression(), !30)
    #dbg_value(ptr %in, !24, !DIExpression(), !30)
    #dbg_value(i64 1, !25, !DIExpression(), !31)
  %sub = add nsw i32 %n, -1, !dbg !32
  %conv = sext i32 %sub to i64, !dbg !33
  %cmp20 = icmp sgt i32 %n, 2, !dbg !34
  br i1 %cmp20, label %for.cond2.preheader.preheader, label %for.end28, !dbg !35

for.cond2.preheader.preheader:                    ; preds = %entry
  br label %for.cond2.preheader, !dbg !36

for.cond2.preheader:                              ; preds = %for.cond2.preheader.preheader, %for.inc26
  %y.021 = phi i64 [ %inc27, %for.inc26 ], [ 1, %for.cond2.preheader.preheader ]
    #dbg_value(i64 %y.021, !25, !DIExpression(), !31)
    #dbg_value(i64 1, !27, !DIExpression(), !37)
  br label %for.body8, !dbg !38

for.body8:                                        ; preds = %for.cond2.preheader, %for.body8
  %x.019 = phi i64 [ 1, %for.cond2.preheader ], [ %inc, %for.body8 ]
    #dbg_value(i64 %x.019, !27, !DIExpression(), !37)
  %sub9 = add nsw i64 %y.021, -1, !dbg !39
  %conv10 = zext nneg i32 %n to i64, !dbg !41
  %mul = mul nsw i64 %sub9, %conv10, !dbg !42
  %0 = getelementptr i32, ptr %in, i64 %mul, !dbg !43
  %arrayidx = getelementptr i32, ptr %0, i64 %x.019, !dbg !43
  %1 = load i32, ptr %arrayidx, align 4, !dbg !43, !tbaa !10
  %mul12 = mul nuw nsw i64 %y.021, %conv10, !dbg !44
  %add13 = add nuw nsw i64 %mul12, %x.019, !dbg !45
  %arrayidx14 = getelementptr inbounds nuw i32, ptr %in, i64 %add13, !dbg !46
  %2 = load i32, ptr %arrayidx14, align 4, !dbg !46, !tbaa !10
  %add15 = add nsw i32 %1, %2, !dbg !47
  %add16 = add nuw nsw i64 %y.021, 1, !dbg !48
  %mul18 = mul nuw nsw i64 %add16, %conv10, !dbg !49
  %3 = getelementptr inbounds nuw i32, ptr %in, i64 %mul18, !dbg !50
  %arrayidx20 = getelementptr inbounds nuw i32, ptr %3, i64 %x.019, !dbg !50
  %4 = load i32, ptr %arrayidx20, align 4, !dbg !50, !tbaa !10
  %add21 = add nsw i32 %add15, %4, !dbg !51
  %arrayidx25 = getelementptr inbounds nuw i32, ptr %out, i64 %add13, !dbg !52
  store i32 %add21, ptr %arrayidx25, align 4, !dbg !53, !tbaa !10
  %inc = add nuw nsw i64 %x.019, 1, !dbg !54
    #dbg_value(i64 %inc, !27, !DIExpression(), !37)
  %cmp5 = icmp slt i64 %inc, %conv, !dbg !55
  br i1 %cmp5, label %for.body8, label %for.inc26, !dbg !56, !llvm.loop !57

for.inc26:                                        ; preds = %for.body8
  %inc27 = add nuw nsw i64 %y.021, 1, !dbg !61
    #dbg_value(i64 %inc27, !25, !DIExpression(), !31)
  %cmp = icmp slt i64 %inc27, %conv, !dbg !62
  br i1 %cmp, label %for.cond2.preheader, label %for.end28.loopexit, !dbg !63, !llvm.loop !64

for.end28.loopexit:                               ; preds = %for.inc26
  br label %for.end28, !dbg !66

for.end28:                                        ; preds = %for.end28.loopexit, %entry
  ret void, !dbg !66
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define dso_local void @repair(i32 noundef %n, ptr noundef %grid, ptr noundef %log) #0 !dbg !67 {
entry:
    #dbg_value(i32 %n, !71, !DIExpression(), !79)
    #dbg_value(ptr %grid, !72, !DIExpression(), !79)
    #dbg_value(ptr %log, !73, !DIExpression(), !79)
    #dbg_value(i64 0, !74, !DIExpression(), !80)
  %conv = sext i32 %n to i64, !dbg !81
  %cmp15 = icmp sgt i32 %n, 0, !dbg !82
  br i1 %cmp15, label %for.cond2.preheader.preheader, label %for.end21, !dbg !83

for.cond2.preheader.preheader:                    ; preds = %entry
  br label %for.cond2.preheader, !dbg !84

for.cond2.preheader:                              ; preds = %for.cond2.preheader.preheader, %for.inc19
  %y.016 = phi i64 [ %inc20, %for.inc19 ], [ 0, %for.cond2.preheader.preheader ]
    #dbg_value(i64 %y.016, !74, !DIExpression(), !80)
    #dbg_value(i64 0, !76, !DIExpression(), !85)
  br label %for.body7, !dbg !86

for.body7:                                        ; preds = %for.cond2.preheader, %for.inc
  %x.014 = phi i64 [ 0, %for.cond2.preheader ], [ %inc, %for.inc ]
    #dbg_value(i64 %x.014, !76, !DIExpression(), !85)
  %arrayidx = getelementptr inbounds nuw i32, ptr %grid, i64 %x.014, !dbg !87
  %0 = load i32, ptr %arrayidx, align 4, !dbg !87, !tbaa !10
  %cmp8 = icmp eq i32 %0, -12345, !dbg !90
  br i1 %cmp8, label %if.then, label %for.inc, !dbg !91, !prof !92

if.then:                                          ; preds = %for.body7
  %mul = mul nuw nsw i64 %y.016, %conv, !dbg !93
  %1 = getelementptr inbounds nuw i32, ptr %grid, i64 %mul, !dbg !95
  %arrayidx12 = getelementptr inbounds nuw i32, ptr %1, i64 %x.014, !dbg !95
  store i32 0, ptr %arrayidx12, align 4, !dbg !96, !tbaa !10
  %sub = sub nsw i64 %conv, %y.016, !dbg !97
  %mul14 = mul nsw i64 %sub, 3, !dbg !98
  %mul16 = mul nsw i64 %mul14, %conv, !dbg !99
  %2 = getelementptr i32, ptr %log, i64 %mul16, !dbg !100
  %arrayidx18 = getelementptr i32, ptr %2, i64 %x.014, !dbg !100
  store i32 1, ptr %arrayidx18, align 4, !dbg !101, !tbaa !10
  br label %for.inc, !dbg !102

for.inc:                                          ; preds = %for.body7, %if.then
  %inc = add nuw nsw i64 %x.014, 1, !dbg !103
    #dbg_value(i64 %inc, !76, !DIExpression(), !85)
  %cmp4 = icmp slt i64 %inc, %conv, !dbg !104
  br i1 %cmp4, label %for.body7, label %for.inc19, !dbg !105, !llvm.loop !106

for.inc19:                                        ; preds = %for.inc
  %inc20 = add nuw nsw i64 %y.016, 1, !dbg !109
    #dbg_value(i64 %inc20, !74, !DIExpression(), !80)
  %cmp = icmp slt i64 %inc20, %conv, !dbg !110
  br i1 %cmp, label %for.cond2.preheader, label %for.end21.loopexit, !dbg !111, !llvm.loop !112

for.end21.loopexit:                               ; preds = %for.inc19
  br label %for.end21, !dbg !114

for.end21:                                        ; preds = %for.end21.loopexit, %entry
  ret void, !dbg !114
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare i64 @llvm.expect.i64(i64, i64) #2

; Function Attrs: nounwind uwtable
define dso_local void @mix(i32 noundef %n, ptr noundef %out, ptr noundef %a, ptr noundef %b, ptr noundef %c) #0 !dbg !115 {
entry:
    #dbg_value(i32 %n, !119, !DIExpression(), !129)
    #dbg_value(ptr %out, !120, !DIExpression(), !129)
    #dbg_value(ptr %a, !121, !DIExpression(), !129)
    #dbg_value(ptr %b, !122, !DIExpression(), !129)
    #dbg_value(ptr %c, !123, !DIExpression(), !129)
    #dbg_value(i64 0, !124, !DIExpression(), !130)
  %conv = sext i32 %n to i64, !dbg !131
  %cmp54 = icmp sgt i32 %n, 0, !dbg !132
  br i1 %cmp54, label %for.cond2.preheader.preheader, label %for.end79, !dbg !133

for.cond2.preheader.preheader:                    ; preds = %entry
  br label %for.cond2.preheader, !dbg !134

for.cond2.preheader:                              ; preds = %for.cond2.preheader.preheader, %for.inc77
  %y.055 = phi i64 [ %inc78, %for.inc77 ], [ 0, %for.cond2.preheader.preheader ]
    #dbg_value(i64 %y.055, !124, !DIExpression(), !130)
    #dbg_value(i64 0, !126, !DIExpression(), !135)
  br label %for.body7, !dbg !136

for.body7:                                        ; preds = %for.cond2.preheader, %for.body7
  %x.053 = phi i64 [ 0, %for.cond2.preheader ], [ %inc, %for.body7 ]
    #dbg_value(i64 %x.053, !126, !DIExpression(), !135)
  %mul = mul nuw nsw i64 %y.055, %conv, !dbg !137
  %add = add nuw nsw i64 %mul, %x.053, !dbg !137
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %add, !dbg !140
  %0 = load i32, ptr %arrayidx, align 4, !dbg !140, !tbaa !10
  %add9 = add nuw nsw i64 %y.055, 1, !dbg !137
  %mul11 = mul nuw nsw i64 %add9, %conv, !dbg !137
  %add12 = add nuw nsw i64 %mul11, %x.053, !dbg !137
  %arrayidx13 = getelementptr inbounds nuw i32, ptr %a, i64 %add12, !dbg !140
  %1 = load i32, ptr %arrayidx13, align 4, !dbg !140, !tbaa !10
  %add14 = add nsw i32 %0, %1, !dbg !137
  %add15 = add nuw nsw i64 %y.055, 2, !dbg !137
  %mul17 = mul nuw nsw i64 %add15, %conv, !dbg !137
  %add18 = add nuw nsw i64 %mul17, %x.053, !dbg !137
  %arrayidx19 = getelementptr inbounds nuw i32, ptr %a, i64 %add18, !dbg !140
  %2 = load i32, ptr %arrayidx19, align 4, !dbg !140, !tbaa !10
  %add20 = add nsw i32 %add14, %2, !dbg !137
  %add21 = add nuw nsw i64 %y.055, 3, !dbg !137
  %mul23 = mul nuw nsw i64 %add21, %conv, !dbg !137
  %add24 = add nuw nsw i64 %mul23, %x.053, !dbg !137
  %arrayidx25 = getelementptr inbounds nuw i32, ptr %a, i64 %add24, !dbg !140
  %3 = load i32, ptr %arrayidx25, align 4, !dbg !140, !tbaa !10
  %add26 = add nsw i32 %add20, %3, !dbg !137
  %arrayidx30 = getelementptr inbounds nuw i32, ptr %b, i64 %add, !dbg !141
  %4 = load i32, ptr %arrayidx30, align 4, !dbg !141, !tbaa !10
  %add31 = add nsw i32 %add26, %4, !dbg !142
  %arrayidx36 = getelementptr inbounds nuw i32, ptr %b, i64 %add12, !dbg !141
  %5 = load i32, ptr %arrayidx36, align 4, !dbg !141, !tbaa !10
  %add37 = add nsw i32 %add31, %5, !dbg !143
  %arrayidx42 = getelementptr inbounds nuw i32, ptr %b, i64 %add18, !dbg !141
  %6 = load i32, ptr %arrayidx42, align 4, !dbg !141, !tbaa !10
  %add43 = add nsw i32 %add37, %6, !dbg !143
  %arrayidx48 = getelementptr inbounds nuw i32, ptr %b, i64 %add24, !dbg !141
  %7 = load i32, ptr %arrayidx48, align 4, !dbg !141, !tbaa !10
  %add49 = add nsw i32 %add43, %7, !dbg !143
  %arrayidx53 = getelementptr inbounds nuw i32, ptr %c, i64 %add, !dbg !144
  %8 = load i32, ptr %arrayidx53, align 4, !dbg !144, !tbaa !10
  %add54 = add nsw i32 %add49, %8, !dbg !145
  %arrayidx59 = getelementptr inbounds nuw i32, ptr %c, i64 %add12, !dbg !144
  %9 = load i32, ptr %arrayidx59, align 4, !dbg !144, !tbaa !10
  %add60 = add nsw i32 %add54, %9, !dbg !146
  %arrayidx65 = getelementptr inbounds nuw i32, ptr %c, i64 %add18, !dbg !144
  %10 = load i32, ptr %arrayidx65, align 4, !dbg !144, !tbaa !10
  %add66 = add nsw i32 %add60, %10, !dbg !146
  %arrayidx71 = getelementptr inbounds nuw i32, ptr %c, i64 %add24, !dbg !144
  %11 = load i32, ptr %arrayidx71, align 4, !dbg !144, !tbaa !10
  %add72 = add nsw i32 %add66, %11, !dbg !147
  %arrayidx76 = getelementptr inbounds nuw i32, ptr %out, i64 %add, !dbg !148
  store i32 %add72, ptr %arrayidx76, align 4, !dbg !149, !tbaa !10
  %inc = add nuw nsw i64 %x.053, 1, !dbg !150
    #dbg_value(i64 %inc, !126, !DIExpression(), !135)
  %cmp4 = icmp slt i64 %inc, %conv, !dbg !151
  br i1 %cmp4, label %for.body7, label %for.inc77, !dbg !152, !llvm.loop !153

for.inc77:                                        ; preds = %for.body7
  %inc78 = add nuw nsw i64 %y.055, 1, !dbg !156
    #dbg_value(i64 %inc78, !124, !DIExpression(), !130)
  %cmp = icmp slt i64 %inc78, %conv, !dbg !157
  br i1 %cmp, label %for.cond2.preheader, label %for.end79.loopexit, !dbg !158, !llvm.loop !159

for.end79.loopexit:                               ; preds = %for.inc77
  br label %for.end79, !dbg !161

for.end79:                                        ; preds = %for.end79.loopexit, %entry
  ret void, !dbg !161
}

; Function Attrs: nounwind uwtable
define dso_local i32 @diagonals(i32 noundef %n, ptr noundef %grid) #0 !dbg !162 {
entry:
    #dbg_value(i32 %n, !166, !DIExpression(), !175)
    #dbg_value(ptr %grid, !167, !DIExpression(), !175)
    #dbg_value(i32 0, !168, !DIExpression(), !175)
    #dbg_value(i64 0, !169, !DIExpression(), !176)
  %conv = sext i32 %n to i64, !dbg !177
  %cmp13 = icmp sgt i32 %n, 0, !dbg !178
  br i1 %cmp13, label %for.body.preheader, label %for.end12, !dbg !179

for.body.preheader:                               ; preds = %entry
  br label %for.body, !dbg !180

for.body:                                         ; preds = %for.body.preheader, %for.inc
  %total.015 = phi i32 [ %total.1.lcssa, %for.inc ], [ 0, %for.body.preheader ]
  %y.014 = phi i64 [ %inc, %for.inc ], [ 0, %for.body.preheader ]
    #dbg_value(i32 %total.015, !168, !DIExpression(), !175)
    #dbg_value(i64 %y.014, !169, !DIExpression(), !176)
    #dbg_value(!DIArgList(ptr %grid, i64 %y.014), !171, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_constu, 4, DW_OP_mul, DW_OP_plus, DW_OP_stack_value), !181)
  %mul = mul nuw nsw i64 %conv, %conv, !dbg !182
  %add.ptr4.idx = shl nuw nsw i64 %mul, 2, !dbg !183
  %add.ptr4 = getelementptr inbounds nuw i8, ptr %grid, i64 %add.ptr4.idx, !dbg !183
    #dbg_value(ptr %add.ptr4, !174, !DIExpression(), !181)
    #dbg_value(i32 %total.015, !168, !DIExpression(), !175)
    #dbg_value(!DIArgList(ptr %grid, i64 %y.014), !171, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_constu, 4, DW_OP_mul, DW_OP_plus, DW_OP_stack_value), !181)
  %add = add nuw nsw i32 %n, 1, !dbg !184
  %idx.ext = zext nneg i32 %add to i64, !dbg !186
  %add.ptr.idx17 = add nuw i64 %y.014, %idx.ext, !dbg !187
  %0 = shl nuw i64 %add.ptr.idx17, 2, !dbg !187
  %cmp710 = icmp samesign ult i64 %0, %add.ptr4.idx, !dbg !188
  br i1 %cmp710, label %for.body10.lr.ph, label %for.inc, !dbg !189

for.body10.lr.ph:                                 ; preds = %for.body
  %add.ptr69 = getelementptr inbounds nuw i8, ptr %grid, i64 %0, !dbg !187
  br label %for.body10, !dbg !189

for.body10:                                       ; preds = %for.body10.lr.ph, %for.body10
  %add.ptr612 = phi ptr [ %add.ptr69, %for.body10.lr.ph ], [ %add.ptr6, %for.body10 ]
  %total.111 = phi i32 [ %total.015, %for.body10.lr.ph ], [ %add11, %for.body10 ]
    #dbg_value(i32 %total.111, !168, !DIExpression(), !175)
  %1 = load i32, ptr %add.ptr612, align 4, !dbg !190, !tbaa !10
  %add11 = add nsw i32 %total.111, %1, !dbg !191
    #dbg_value(i32 %add11, !168, !DIExpression(), !175)
    #dbg_value(ptr %add.ptr612, !171, !DIExpression(), !181)
  %add.ptr6 = getelementptr inbounds nuw i32, ptr %add.ptr612, i64 %idx.ext, !dbg !192
    #dbg_value(ptr %add.ptr6, !171, !DIExpression(), !181)
  %cmp7 = icmp ult ptr %add.ptr6, %add.ptr4, !dbg !193
  br i1 %cmp7, label %for.body10, label %for.inc.loopexit, !dbg !194, !llvm.loop !195

for.inc.loopexit:                                 ; preds = %for.body10
  br label %for.inc, !dbg !198

for.inc:                                          ; preds = %for.inc.loopexit, %for.body
  %total.1.lcssa = phi i32 [ %total.015, %for.body ], [ %add11, %for.inc.loopexit ], !dbg !175
  %inc = add nuw nsw i64 %y.014, 1, !dbg !198
    #dbg_value(i32 %total.1.lcssa, !168, !DIExpression(), !175)
    #dbg_value(i64 %inc, !169, !DIExpression(), !176)
  %cmp = icmp slt i64 %inc, %conv, !dbg !199
  br i1 %cmp, label %for.body, label %for.end12.loopexit, !dbg !200, !llvm.loop !201

for.end12.loopexit:                               ; preds = %for.inc
  br label %for.end12, !dbg !203

for.end12:                                        ; preds = %for.end12.loopexit, %entry
  %total.0.lcssa = phi i32 [ 0, %entry ], [ %total.1.lcssa, %for.end12.loopexit ], !dbg !204
  ret i32 %total.0.lcssa, !dbg !203
}

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!4, !5, !6, !7, !8, !9}
!llvm.errno.tbaa = !{!10}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !2, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "hoisting.c", directory: ".", checksumkind: CSK_MD5, checksum: "60bd5d935c2fdf3bf271a724f3228930")
!2 = !{!3}
!3 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!4 = !{i32 7, !"Dwarf Version", i32 5}
!5 = !{i32 2, !"Debug Info Version", i32 3}
!6 = !{i32 1, !"wchar_size", i32 4}
!7 = !{i32 8, !"PIC Level", i32 2}
!8 = !{i32 7, !"PIE Level", i32 2}
!9 = !{i32 7, !"uwtable", i32 2}
!10 = !{!11, !11, i64 0}
!11 = !{!"int", !12, i64 0}
!12 = !{!"omnipotent char", !13, i64 0}
!13 = !{!"Simple C/C++ TBAA"}
!14 = distinct !DISubprogram(name: "blur", scope: !1, file: !1, line: 4, type: !15, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !21, keyInstructions: true)
!15 = !DISubroutineType(types: !16)
!16 = !{null, !17, !18, !19}
!17 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!18 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 64)
!19 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !20, size: 64)
!20 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !17)
!21 = !{!22, !23, !24, !25, !27}
!22 = !DILocalVariable(name: "n", arg: 1, scope: !14, file: !1, line: 4, type: !17)
!23 = !DILocalVariable(name: "out", arg: 2, scope: !14, file: !1, line: 4, type: !18)
!24 = !DILocalVariable(name: "in", arg: 3, scope: !14, file: !1, line: 4, type: !19)
!25 = !DILocalVariable(name: "y", scope: !26, file: !1, line: 5, type: !3)
!26 = distinct !DILexicalBlock(scope: !14, file: !1, line: 5, column: 3)
!27 = !DILocalVariable(name: "x", scope: !28, file: !1, line: 6, type: !3)
!28 = distinct !DILexicalBlock(scope: !29, file: !1, line: 6, column: 5)
!29 = distinct !DILexicalBlock(scope: !26, file: !1, line: 5, column: 3)
!30 = !DILocation(line: 0, scope: !14)
!31 = !DILocation(line: 0, scope: !26)
!32 = !DILocation(line: 5, column: 26, scope: !29)
!33 = !DILocation(line: 5, column: 24, scope: !29)
!34 = !DILocation(line: 5, column: 22, scope: !29, atomGroup: 18, atomRank: 1)
!35 = !DILocation(line: 5, column: 3, scope: !26, atomGroup: 19, atomRank: 1)
!36 = !DILocation(line: 5, column: 3, scope: !26)
!37 = !DILocation(line: 0, scope: !28)
!38 = !DILocation(line: 6, column: 5, scope: !28, atomGroup: 17, atomRank: 1)
!39 = !DILocation(line: 7, column: 30, scope: !40)
!40 = distinct !DILexicalBlock(scope: !28, file: !1, line: 6, column: 5)
!41 = !DILocation(line: 7, column: 37, scope: !40)
!42 = !DILocation(line: 7, column: 35, scope: !40)
!43 = !DILocation(line: 7, column: 24, scope: !40)
!44 = !DILocation(line: 7, column: 51, scope: !40)
!45 = !DILocation(line: 7, column: 55, scope: !40)
!46 = !DILocation(line: 7, column: 46, scope: !40)
!47 = !DILocation(line: 7, column: 44, scope: !40)
!48 = !DILocation(line: 7, column: 68, scope: !40)
!49 = !DILocation(line: 7, column: 73, scope: !40)
!50 = !DILocation(line: 7, column: 62, scope: !40)
!51 = !DILocation(line: 7, column: 60, scope: !40, atomGroup: 7, atomRank: 2)
!52 = !DILocation(line: 7, column: 7, scope: !40)
!53 = !DILocation(line: 7, column: 22, scope: !40, atomGroup: 7, atomRank: 1)
!54 = !DILocation(line: 6, column: 34, scope: !40, atomGroup: 8, atomRank: 2)
!55 = !DILocation(line: 6, column: 24, scope: !40, atomGroup: 5, atomRank: 1)
!56 = !DILocation(line: 6, column: 5, scope: !28, atomGroup: 6, atomRank: 1)
!57 = distinct !{!57, !58, !59, !60}
!58 = !DILocation(line: 6, column: 5, scope: !28)
!59 = !DILocation(line: 7, column: 80, scope: !28)
!60 = !{!"llvm.loop.mustprogress"}
!61 = !DILocation(line: 5, column: 32, scope: !29, atomGroup: 10, atomRank: 2)
!62 = !DILocation(line: 5, column: 22, scope: !29, atomGroup: 2, atomRank: 1)
!63 = !DILocation(line: 5, column: 3, scope: !26, atomGroup: 3, atomRank: 1)
!64 = distinct !{!64, !36, !65, !60}
!65 = !DILocation(line: 7, column: 80, scope: !26)
!66 = !DILocation(line: 8, column: 1, scope: !14, atomGroup: 12, atomRank: 1)
!67 = distinct !DISubprogram(name: "repair", scope: !1, file: !1, line: 11, type: !68, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !70, keyInstructions: true)
!68 = !DISubroutineType(types: !69)
!69 = !{null, !17, !18, !18}
!70 = !{!71, !72, !73, !74, !76}
!71 = !DILocalVariable(name: "n", arg: 1, scope: !67, file: !1, line: 11, type: !17)
!72 = !DILocalVariable(name: "grid", arg: 2, scope: !67, file: !1, line: 11, type: !18)
!73 = !DILocalVariable(name: "log", arg: 3, scope: !67, file: !1, line: 11, type: !18)
!74 = !DILocalVariable(name: "y", scope: !75, file: !1, line: 12, type: !3)
!75 = distinct !DILexicalBlock(scope: !67, file: !1, line: 12, column: 3)
!76 = !DILocalVariable(name: "x", scope: !77, file: !1, line: 13, type: !3)
!77 = distinct !DILexicalBlock(scope: !78, file: !1, line: 13, column: 5)
!78 = distinct !DILexicalBlock(scope: !75, file: !1, line: 12, column: 3)
!79 = !DILocation(line: 0, scope: !67)
!80 = !DILocation(line: 0, scope: !75)
!81 = !DILocation(line: 12, column: 24, scope: !78)
!82 = !DILocation(line: 12, column: 22, scope: !78, atomGroup: 22, atomRank: 1)
!83 = !DILocation(line: 12, column: 3, scope: !75, atomGroup: 23, atomRank: 1)
!84 = !DILocation(line: 12, column: 3, scope: !75)
!85 = !DILocation(line: 0, scope: !77)
!86 = !DILocation(line: 13, column: 5, scope: !77, atomGroup: 21, atomRank: 1)
!87 = !DILocation(line: 14, column: 28, scope: !88)
!88 = distinct !DILexicalBlock(scope: !89, file: !1, line: 14, column: 11)
!89 = distinct !DILexicalBlock(scope: !77, file: !1, line: 13, column: 5)
!90 = !DILocation(line: 14, column: 36, scope: !88)
!91 = !DILocation(line: 14, column: 11, scope: !88, atomGroup: 7, atomRank: 1)
!92 = !{!"branch_weights", !"expected", i32 1, i32 2000}
!93 = !DILocation(line: 15, column: 16, scope: !94)
!94 = distinct !DILexicalBlock(scope: !88, file: !1, line: 14, column: 51)
!95 = !DILocation(line: 15, column: 9, scope: !94)
!96 = !DILocation(line: 15, column: 25, scope: !94, atomGroup: 8, atomRank: 1)
!97 = !DILocation(line: 16, column: 16, scope: !94)
!98 = !DILocation(line: 16, column: 21, scope: !94)
!99 = !DILocation(line: 16, column: 25, scope: !94)
!100 = !DILocation(line: 16, column: 9, scope: !94)
!101 = !DILocation(line: 16, column: 34, scope: !94, atomGroup: 9, atomRank: 1)
!102 = !DILocation(line: 17, column: 7, scope: !94)
!103 = !DILocation(line: 13, column: 30, scope: !89, atomGroup: 10, atomRank: 2)
!104 = !DILocation(line: 13, column: 24, scope: !89, atomGroup: 5, atomRank: 1)
!105 = !DILocation(line: 13, column: 5, scope: !77, atomGroup: 6, atomRank: 1)
!106 = distinct !{!106, !107, !108, !60}
!107 = !DILocation(line: 13, column: 5, scope: !77)
!108 = !DILocation(line: 17, column: 7, scope: !77)
!109 = !DILocation(line: 12, column: 28, scope: !78, atomGroup: 12, atomRank: 2)
!110 = !DILocation(line: 12, column: 22, scope: !78, atomGroup: 2, atomRank: 1)
!111 = !DILocation(line: 12, column: 3, scope: !75, atomGroup: 3, atomRank: 1)
!112 = distinct !{!112, !84, !113, !60}
!113 = !DILocation(line: 17, column: 7, scope: !75)
!114 = !DILocation(line: 18, column: 1, scope: !67, atomGroup: 14, atomRank: 1)
!115 = distinct !DISubprogram(name: "mix", scope: !1, file: !1, line: 21, type: !116, scopeLine: 21, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !118, keyInstructions: true)
!116 = !DISubroutineType(types: !117)
!117 = !{null, !17, !18, !19, !19, !19}
!118 = !{!119, !120, !121, !122, !123, !124, !126}
!119 = !DILocalVariable(name: "n", arg: 1, scope: !115, file: !1, line: 21, type: !17)
!120 = !DILocalVariable(name: "out", arg: 2, scope: !115, file: !1, line: 21, type: !18)
!121 = !DILocalVariable(name: "a", arg: 3, scope: !115, file: !1, line: 21, type: !19)
!122 = !DILocalVariable(name: "b", arg: 4, scope: !115, file: !1, line: 21, type: !19)
!123 = !DILocalVariable(name: "c", arg: 5, scope: !115, file: !1, line: 21, type: !19)
!124 = !DILocalVariable(name: "y", scope: !125, file: !1, line: 22, type: !3)
!125 = distinct !DILexicalBlock(scope: !115, file: !1, line: 22, column: 3)
!126 = !DILocalVariable(name: "x", scope: !127, file: !1, line: 23, type: !3)
!127 = distinct !DILexicalBlock(scope: !128, file: !1, line: 23, column: 5)
!128 = distinct !DILexicalBlock(scope: !125, file: !1, line: 22, column: 3)
!129 = !DILocation(line: 0, scope: !115)
!130 = !DILocation(line: 0, scope: !125)
!131 = !DILocation(line: 22, column: 24, scope: !128)
!132 = !DILocation(line: 22, column: 22, scope: !128, atomGroup: 26, atomRank: 1)
!133 = !DILocation(line: 22, column: 3, scope: !125, atomGroup: 27, atomRank: 1)
!134 = !DILocation(line: 22, column: 3, scope: !125)
!135 = !DILocation(line: 0, scope: !127)
!136 = !DILocation(line: 23, column: 5, scope: !127, atomGroup: 25, atomRank: 1)
!137 = !DILocation(line: 25, column: 24, scope: !138)
!138 = distinct !DILexicalBlock(scope: !139, file: !1, line: 23, column: 34)
!139 = distinct !DILexicalBlock(scope: !127, file: !1, line: 23, column: 5)
!140 = !DILocation(line: 25, column: 29, scope: !138)
!141 = !DILocation(line: 25, column: 39, scope: !138)
!142 = !DILocation(line: 25, column: 32, scope: !138)
!143 = !DILocation(line: 25, column: 34, scope: !138)
!144 = !DILocation(line: 25, column: 49, scope: !138)
!145 = !DILocation(line: 25, column: 42, scope: !138)
!146 = !DILocation(line: 25, column: 44, scope: !138)
!147 = !DILocation(line: 25, column: 44, scope: !138, atomGroup: 7, atomRank: 2)
!148 = !DILocation(line: 25, column: 7, scope: !138)
!149 = !DILocation(line: 25, column: 22, scope: !138, atomGroup: 7, atomRank: 1)
!150 = !DILocation(line: 23, column: 30, scope: !139, atomGroup: 8, atomRank: 2)
!151 = !DILocation(line: 23, column: 24, scope: !139, atomGroup: 5, atomRank: 1)
!152 = !DILocation(line: 23, column: 5, scope: !127, atomGroup: 6, atomRank: 1)
!153 = distinct !{!153, !154, !155, !60}
!154 = !DILocation(line: 23, column: 5, scope: !127)
!155 = !DILocation(line: 26, column: 5, scope: !127)
!156 = !DILocation(line: 22, column: 28, scope: !128, atomGroup: 10, atomRank: 2)
!157 = !DILocation(line: 22, column: 22, scope: !128, atomGroup: 2, atomRank: 1)
!158 = !DILocation(line: 22, column: 3, scope: !125, atomGroup: 3, atomRank: 1)
!159 = distinct !{!159, !134, !160, !60}
!160 = !DILocation(line: 26, column: 5, scope: !125)
!161 = !DILocation(line: 27, column: 1, scope: !115, atomGroup: 12, atomRank: 1)
!162 = distinct !DISubprogram(name: "diagonals", scope: !1, file: !1, line: 30, type: !163, scopeLine: 30, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !165, keyInstructions: true)
!163 = !DISubroutineType(types: !164)
!164 = !{!17, !17, !19}
!165 = !{!166, !167, !168, !169, !171, !174}
!166 = !DILocalVariable(name: "n", arg: 1, scope: !162, file: !1, line: 30, type: !17)
!167 = !DILocalVariable(name: "grid", arg: 2, scope: !162, file: !1, line: 30, type: !19)
!168 = !DILocalVariable(name: "total", scope: !162, file: !1, line: 31, type: !17)
!169 = !DILocalVariable(name: "y", scope: !170, file: !1, line: 32, type: !3)
!170 = distinct !DILexicalBlock(scope: !162, file: !1, line: 32, column: 3)
!171 = !DILocalVariable(name: "p", scope: !172, file: !1, line: 33, type: !19)
!172 = distinct !DILexicalBlock(scope: !173, file: !1, line: 33, column: 5)
!173 = distinct !DILexicalBlock(scope: !170, file: !1, line: 32, column: 3)
!174 = !DILocalVariable(name: "end", scope: !172, file: !1, line: 33, type: !19)
!175 = !DILocation(line: 0, scope: !162)
!176 = !DILocation(line: 0, scope: !170)
!177 = !DILocation(line: 32, column: 24, scope: !173)
!178 = !DILocation(line: 32, column: 22, scope: !173, atomGroup: 31, atomRank: 1)
!179 = !DILocation(line: 32, column: 3, scope: !170, atomGroup: 32, atomRank: 1)
!180 = !DILocation(line: 32, column: 3, scope: !170)
!181 = !DILocation(line: 0, scope: !172)
!182 = !DILocation(line: 33, column: 57, scope: !172)
!183 = !DILocation(line: 33, column: 47, scope: !172, atomGroup: 6, atomRank: 2)
!184 = !DILocation(line: 33, column: 70, scope: !185)
!185 = distinct !DILexicalBlock(scope: !172, file: !1, line: 33, column: 5)
!186 = !DILocation(line: 33, column: 65, scope: !185)
!187 = !DILocation(line: 33, column: 65, scope: !185, atomGroup: 28, atomRank: 2)
!188 = !DILocation(line: 33, column: 75, scope: !185, atomGroup: 29, atomRank: 1)
!189 = !DILocation(line: 33, column: 5, scope: !172, atomGroup: 30, atomRank: 1)
!190 = !DILocation(line: 34, column: 16, scope: !185)
!191 = !DILocation(line: 34, column: 13, scope: !185, atomGroup: 10, atomRank: 2)
!192 = !DILocation(line: 33, column: 65, scope: !185, atomGroup: 7, atomRank: 2)
!193 = !DILocation(line: 33, column: 75, scope: !185, atomGroup: 8, atomRank: 1)
!194 = !DILocation(line: 33, column: 5, scope: !172, atomGroup: 9, atomRank: 1)
!195 = distinct !{!195, !196, !197, !60}
!196 = !DILocation(line: 33, column: 5, scope: !172)
!197 = !DILocation(line: 34, column: 17, scope: !172)
!198 = !DILocation(line: 32, column: 28, scope: !173, atomGroup: 12, atomRank: 2)
!199 = !DILocation(line: 32, column: 22, scope: !173, atomGroup: 3, atomRank: 1)
!200 = !DILocation(line: 32, column: 3, scope: !170, atomGroup: 4, atomRank: 1)
!201 = distinct !{!201, !180, !202, !60}
!202 = !DILocation(line: 34, column: 17, scope: !170)
!203 = !DILocation(line: 35, column: 3, scope: !162, atomGroup: 15, atomRank: 1)
!204 = !DILocation(line: 31, column: 7, scope: !162, atomGroup: 1, atomRank: 1)
