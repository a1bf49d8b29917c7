; What LLVM 14 reads and LLVM 22 does not, written as the printer writes it.
%list = type { %list*, void (i8 addrspace(1)*, ...)* }
%word = type i32

@table = constant { [2 x i8*] } { [2 x i8*] [i8* null, i8* bitcast (i32 (%list*)* @walk to i8*)] }
@count = global %word 0
@same = alias i8, bitcast (i32* @count to i8*)

declare void @sink(...)

define i32 @walk(%list* nocapture readonly %l) argmemonly !dbg !3 {
entry:
  %slot = getelementptr inbounds %list, %list* %l, i64 0, i32 1
  %f = load void (i8 addrspace(1)*, ...)*, void (i8 addrspace(1)*, ...)** %slot, align 8
  call void (i8 addrspace(1)*, ...) %f(i8 addrspace(1)* null, i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @table, i32 0, inrange i32 0, i32 1))
  call void bitcast (void (...)* @sink to void (i32)*)(i32 udiv exact (i32 ptrtoint (i32* @count to i32), i32 4))
  call void @llvm.dbg.value(metadata %list* %l, metadata !5, metadata !DIExpression()), !dbg !6
  tail call void @llvm.dbg.value(metadata !DIArgList(i32 1, %list* %l), metadata !5, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value)) nounwind, !dbg !6
  ret i32 select (i1 icmp ult (i32* @count, i32* inttoptr (i64 64 to i32*)), i32 1, i32 2)
}

declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "walk", file: !2, type: !4, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "l", scope: !3)
!6 = !DILocation(line: 1, scope: !3)
