#!/bin/sh
# Rebuilds the IR of the examples. Tests and docs quote its names, so rerun them after.
set -eu
cd "$(dirname "$0")"

common="-S -emit-llvm --target=x86_64-linux-gnu -fno-discard-value-names -fno-ident -fdebug-compilation-dir=."
scalar="-O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops"

for name in kernels matrix search nests hoisting; do
  # As the loop passes first see it: in SSA form and rotated, with counters as narrow as in the source.
  clang-22 $common -g -O2 -Xclang -disable-llvm-passes $name.c -o - |
    opt-22 -S -passes='lower-expect,sroa,early-cse,simplifycfg,loop(loop-rotate),instcombine,simplifycfg,loop-simplify' -o $name.ll
done
clang-22 $common $scalar kernels.c -o kernels.O2.ll
clang-22 $common $scalar matrix.c -o matrix.O2.ll
clang-22 $common -O0 -g kernels.c -o kernels.O0.ll
clang-14 $common $scalar kernels.c -o kernels.typed.ll
clang-22 $common -O0 -g mistakes.c -o mistakes.ll
