package toolchain

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
)

func readResponse(path string) ([]byte, error) {
	text, ok := map[string]string{
		"/p/flags.rsp": "-DN=7\r\n\"-Imy dir\" @more.rsp", "/p/more.rsp": "-fwrapv", "/p/self.rsp": "@self.rsp @self.rsp",
		"/p/cmake_pch.h": "#pragma GCC system_header\n#include <math.h>\n#include \"/p/own.h\"\n",
	}[path]
	if !ok {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	return []byte(text), nil
}

func database(file, command string) []byte {
	text, _ := json.Marshal([]databaseEntry{{Directory: "/p", File: file, Command: command}})
	return text
}

var entries = []struct{ file, command, want string }{
	{"a.c", "gcc -I 'my dir' -DN=4 -O3 -Wall -MD -MF a.d -std=c11 -o a.o -c a.c", "c: -I|my dir|-DN=4|-O3|-std=c11"},
	{"a.c", "cc @flags.rsp @a.o.modmap a.c", "c: -DN=7|-Imy dir|-fwrapv"},
	{"a.c", "cc -Wp,-MMD,.a.d -Wp,-DN=7 -fopenmp -fpack-struct -fno-finite-loops -mf16c -fnew-thing a.c",
		"c: -Wp,-DN=7|-fopenmp|-fpack-struct|-fno-finite-loops|-mf16c|-fnew-thing"},
	{"a.c", "cc -g3 -flto=4 -fprofile-use=x -fdebug-prefix-map=/p=. -save-temps --param a=1 -Wl,-z,now -lm -L lib a.c b.o", "c: "},
	{"a.c", "clang -Xclang -load -Xclang x.so -fplugin=y.so -B bin -mllvm -Dx -Xclang -fno-wchar a.c", "c: -Xclang|-fno-wchar"},
	{"a.c", "CCACHE_DIR=/c ccache /usr/bin/g++-12 -c a.c", "c++: "},
	{"a.c", "scevscript cc.star --passes dce -- clang -DX a.c", "c: -DX"},
	{"a.inc", "cc -x c++ a.inc -x none b.c", "c++: "},
	{"a.c", "icx -xHost -Wp,-DA,-MD,a.d,-U,B a.c", "c: -Wp,-DA|-Wp,-U,B"},
	{"A.CPP", "cc A.CPP", "c++: "},
	{"a.c", "aarch64-linux-gnu-gcc-12 a.c", "c: --target=aarch64-linux-gnu"},
	{"a.c", "/t/bin/arm-none-eabi-g++ a.c", "c++: --target=arm-none-eabi|-idirafter|/t/arm-none-eabi/include|-fshort-enums"},
	{"a.c", "musl-gcc a.c", "c: "},
	{"a.c", "gcc -Winvalid-pch -include pch.h a.c", "c: -Xclang|-include|-Xclang|pch.h"},
	{"a.c", "clang -Xclang -include-pch -Xclang pch.h.pch -Xclang -include -Xclang pch.h a.c", "c: -Xclang|-include|-Xclang|pch.h"},
	{"a.c", "clang -include-pch pch.h.pch a.c", "c: -Xclang|-include|-Xclang|pch.h"},
	{"a.c", "gcc -include cmake_pch.h a.c", "c: -Xclang|-include|-Xclang|math.h|-Xclang|-include|-Xclang|/p/own.h"},
	{"cmake_pch.h.c", "gcc -x c-header cmake_pch.h.c", "it lists no C or C++ file"},
	{"#1/a.c", "cc -I #1 -DX #1/a.c", "c: -I|#1|-DX"},
	{"/o'b/a.c", "cc -I/o'b/inc /o'b/a.c", "c: -I/o'b/inc"},
	{"a.c", "cc -I/o'b/inc a.c", "c: -I/o'b/inc"},
	{"/o'b/a.c", `cc '-DS="x y"' "/o'b/a.c"`, `c: -DS="x y"`},
	{"a.S", "cc a.S", "it lists no C or C++ file"},
	{"a.c", "cc -x assembler a.c", "it lists no C or C++ file"},
	{"a.c", "", `entry 1: a.c: it has no "command" and no "arguments"`},
	{"", "cc a.c", `entry 1: it has no "file"`},
	{"a.c", `cc "a.c`, "entry 1: a.c: a quote is not closed, or the text ends in a backslash"},
	{"a.c", "cc @gone.rsp a.c", "entry 1: a.c: response file /p/gone.rsp: file does not exist"},
	{"a.c", "cc @self.rsp a.c", "entry 1: a.c: self.rsp: past the limit of 256 response files or 1048576 words; does one name itself?"},
	{"a.c", "gcc -funsigned-bitfields a.c", "entry 1: a.c: -funsigned-bitfields changes the program, and clang cannot follow it"},
	{"a.c", "CL.EXE /c a.c", "entry 1: a.c: cl takes MSVC's flags, and only GCC's and clang's are understood"},
}

func TestDatabaseEntries(t *testing.T) {
	for _, entry := range entries {
		units, faults := ParseDatabase(database(entry.file, entry.command), ".", readResponse)
		got := fmt.Sprint(faults)
		if len(faults) == 1 {
			got = faults[0].Error()
		} else if len(units) == 1 && units[0].Flags[0][0] == "-O0" {
			got = fmt.Sprintf("%s: %s", units[0].Language, strings.Join(slices.Concat(units[0].Flags[1:]...), "|"))
		}
		if got != entry.want {
			t.Errorf("%s\n got %s\nwant %s", entry.command, got, entry.want)
		}
	}
}

func TestDatabaseGivesEachFileOnceAndGoesOnAfterAFault(t *testing.T) {
	units, faults := ParseDatabase([]byte(`[
		{"directory": "one", "file": "../a.c", "command": "cc -DFIRST ../a.c"},
		{"directory": "one", "file": "bad.c"},
		{"directory": ".", "file": "a.c", "arguments": ["cc", "-DSECOND", "a.c"]},
		{"directory": ".", "file": "b.c", "arguments": ["cc", "b.c"]}]`), "build", readResponse)
	if len(units) != 2 || units[0].Path() != "build/a.c" || units[0].Flags[1][0] != "-DFIRST" || units[1].Path() != "build/b.c" || len(faults) != 1 {
		t.Errorf("got %v, %v", units, faults)
	}
}

func TestDamagedDatabaseNamesThePlace(t *testing.T) {
	for text, want := range map[string]string{"": "line 1, column 1", "{}": "line 1, column 1", "[\n {\"file\": 3}]": "line 2, column 11", "[\n\n  x": "line 3, column 3"} {
		if _, faults := ParseDatabase([]byte(text), ".", readResponse); len(faults) != 1 || !strings.HasPrefix(faults[0].Error(), want) {
			t.Errorf("%q: got %v, want %s", text, faults, want)
		}
	}
}

// FuzzDatabase reads its input as a database and as one command. Nothing that writes a file or loads
// code may be left of either.
func FuzzDatabase(f *testing.F) {
	for _, entry := range entries {
		f.Add(entry.command)
		f.Add(string(database(entry.file, entry.command)))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, text := range [][]byte{[]byte(text), database("a.c", text)} {
			units, faults := ParseDatabase(text, ".", readResponse)
			if len(units)+len(faults) == 0 {
				t.Fatal("neither a unit nor a fault")
			}
			for _, unit := range units {
				for _, words := range unit.Flags {
					if !strings.HasPrefix(words[0], "-") || matchesAny(words[0], []string{"-o", "-M*", "-fplugin*", "-save-temps*"}) {
						t.Fatalf("kept %q", words)
					}
				}
			}
		}
	})
}

func TestPrerequisites(t *testing.T) {
	got := prerequisites("unit: a.c my\\ dir/b.h \\\n  \\#1/$$c.h\n")
	if want := []string{"a.c", "my dir/b.h", "#1/$c.h"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
