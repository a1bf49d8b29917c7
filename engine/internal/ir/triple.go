package ir

import "strings"

// ImpliedLayout returns the sizes and alignments that LLVM's tools assume for a module that names a
// target but has no data layout. For an unknown target it returns "", the default layout.
func ImpliedLayout(triple string) string {
	arch, system, _ := strings.Cut(triple, "-")
	on := func(name string) bool { return strings.Contains(system, name) }
	switch arch {
	case "x86_64", "amd64":
		return "e-p270:32:32-p271:32:32-i64:64-i128:128-f80:128-n8:16:32:64"
	case "i386", "i486", "i586", "i686":
		const x86 = "e-p:32:32-p272:64:64-i128:128-n8:16:32"
		switch {
		case on("mingw") || on("windows-gnu") || on("cygwin"):
			return x86 + "-i64:64-f80:32"
		case on("windows") || on("win32"):
			return x86 + "-i64:64-f80:128"
		case on("apple"):
			return x86 + "-f64:32-f80:128"
		}
		return x86 + "-f64:32-f80:32"
	case "aarch64", "arm64", "arm64e", "riscv64", "powerpc64le", "ppc64le":
		return "e-i64:64-i128:128-n32:64"
	case "aarch64_be", "powerpc64", "ppc64":
		return "E-i64:64-i128:128-n32:64"
	case "arm64_32", "wasm32":
		return "e-p:32:32-i64:64-i128:128-n32:64"
	case "riscv32":
		return "e-p:32:32-i64:64-n32"
	}
	if strings.HasPrefix(arch, "arm") || strings.HasPrefix(arch, "thumb") {
		order := "e"
		if strings.Contains(arch, "eb") {
			order = "E"
		}
		if on("ios") || on("darwin") {
			return order + "-p:32:32-f64:32-v64:32-v128:32-n32"
		}
		return order + "-p:32:32-i64:64-v128:64-n32"
	}
	return ""
}
