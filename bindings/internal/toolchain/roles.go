package toolchain

import (
	"slices"
	"strings"
)

// A Role says what an argument of a compiler is for.
type Role string

// The roles. A flag that no table here knows has RoleProgram.
const (
	RoleProgram    Role = "program"    // may change what the source means
	RoleSource     Role = "source"     // a file to compile
	RoleInput      Role = "input"      // any other file
	RoleLanguage   Role = "language"   // -x
	RoleOutput     Role = "output"     // -o
	RoleStage      Role = "stage"      // where to stop, such as -c
	RoleDependency Role = "dependency" // writes a rule for make
	RoleLink       Role = "link"       // for the linker or the assembler
	RoleReport     Role = "report"     // warnings, debug information, counters and files on the side
	RoleMachinery  Role = "machinery"  // plugins, helper programs, optimiser settings and their data
)

// The flags of each role but RoleProgram. A final * stands for any ending. The first match counts.
var flagsByRole = []struct {
	role     Role
	patterns []string
}{
	{RoleDependency, strings.Fields("-M* -Wp,-M* --write-dependencies --write-user-dependencies -dependency-file -fdeps-*")},
	{RoleProgram, strings.Fields("-Wp,* -gcc-toolchain -objc* -undef -fpch-preprocess")},
	{RoleLanguage, strings.Fields("-x -xc* -xassembler* -xobjective-* -xhip -xnone")},
	{RoleMachinery, strings.Fields("-x*")}, // Intel's compiler chooses a processor so
	{RoleOutput, strings.Fields("-o* --output --output=*")},
	{RoleStage, strings.Fields("-c -S -E -fsyntax-only -emit-* --compile --precompile --analyze -### -P -C -CC -dM -dD")},
	{RoleLink, strings.Fields("-l* -L* -Wl,* -Wa,* -Xlinker -Xassembler -T* -u -z -e -s -shared* -static* -rdynamic -pie -no-pie " +
		"-nostdlib -nostartfiles -nodefaultlibs -fuse-ld=* --ld-path=* -framework -rpath -install_name")},
	{RoleReport, strings.Fields("-W* -w -pedantic* -R* -g* -v -H -Q -pipe -save-temps* --save-temps* -save-stats* -ftime-* -fstack-usage " +
		"-fcallgraph-info* -fsave-optimization-record* -foptimization-record-* -fopt-info* -fdump-* -dump* -aux-info " +
		"--serialize-diagnostics -serialize-diagnostics -fdiagnostics-* -fcolor-diagnostics -fansi-escape-codes -fmessage-length=* " +
		"-fmax-errors=* -fanalyzer* -fcrash-diagnostics* -fproc-stat-report* -fmodule-output* -index-store-path " +
		"-fdebug-* -ffile-prefix-map=* -ffile-compilation-dir=* -fdiscard-value-names " +
		"-p -pg --coverage -ftest-coverage -fcoverage-* -fprofile-* -fcs-profile-* -fauto-profile* -finstrument-function*")},
	{RoleMachinery, strings.Fields("-fplugin* -fpass-plugin=* -load -plugin* -add-plugin -B* -wrapper -specs* --specs* -ccc-* -mllvm " +
		"--param* -Xanalyzer -flto* -ffat-lto-objects -fwhole-program* -fembed-bitcode* -fpch-* -fno-pch-*")},
}

// The flags whose value may be the next word.
var flagsWithValue = strings.Fields("-o --output -x -I -D -U -F -A -isystem -iquote -idirafter -iframework -iprefix -iwithprefix " +
	"-iwithprefixbefore -iwithsysroot -isystem-after -cxx-isystem -imultilib -ivfsoverlay -include --include -imacros --imacros -include-pch " +
	"-isysroot --sysroot -resource-dir -target -arch -gcc-toolchain --config -working-directory --std " +
	"-MF -MT -MQ -MJ -dependency-file -l -L -T -u -z -e -framework -rpath -install_name -B -wrapper -specs --param -mllvm " +
	"-dumpbase -dumpbase-ext -dumpdir -aux-info --serialize-diagnostics -serialize-diagnostics -index-store-path " +
	"-fdebug-compilation-dir -load -plugin -add-plugin")

func takesValue(flag string) bool {
	return strings.HasPrefix(flag, "-X") || strings.HasPrefix(flag, "-plugin-arg-") || slices.Contains(flagsWithValue, flag)
}

// argumentLength returns how many of words belong to the first argument.
func argumentLength(words []string) int {
	switch {
	case len(words) >= 4 && words[0] == "-Xclang" && words[2] == "-Xclang" && takesValue(words[1]):
		return 4
	case len(words) >= 2 && takesValue(words[0]):
		return 2
	}
	return 1
}

func roleOf(words []string) Role {
	flag := words[0]
	switch {
	case flag == "-" || !strings.HasPrefix(flag, "-"):
		return RoleInput
	case len(words) == 1 && takesValue(flag):
		return RoleMachinery // it lacks its value, and would swallow the next word
	case flag == "-Xclang" || flag == "-Xpreprocessor":
		flag = words[1]
	}
	for _, row := range flagsByRole {
		if matchesAny(flag, row.patterns) {
			return row.role
		}
	}
	return RoleProgram
}

func matchesAny(flag string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, open := strings.CutSuffix(pattern, "*")
		return flag == pattern || open && strings.HasPrefix(flag, prefix)
	})
}
