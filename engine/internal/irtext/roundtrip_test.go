package irtext_test

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
)

// samples maps the files that hold every kind of syntax to the LLVM that reads them.
var samples = map[string]string{"testdata/opaque.ll": "opt-22", "testdata/typed.ll": "opt-14"}

func readText(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got+"\n(end)", "\n"), strings.Split(want+"\n(end)", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("line %d:\n got %q\nwant %q", i+1, gotLines[i], wantLines[i])
		}
	}
}

func bodies(m *ir.Module) string {
	var text strings.Builder
	for _, f := range m.Funcs {
		text.WriteString(irtext.Function(f))
	}
	return text.String()
}

func TestReprintingChangesNothing(t *testing.T) {
	for path := range samples {
		text := readText(t, path)
		wantText(t, irtext.Print(irtest.Parse(t, text), true), text)
	}
}

func TestLLVMAcceptsTheSamples(t *testing.T) {
	for path, opt := range samples {
		t.Run(opt, func(t *testing.T) {
			out, err := exec.Command(opt, "-disable-output", path).CombinedOutput()
			if errors.Is(err, exec.ErrNotFound) {
				t.Skipf("%s is not installed", opt)
			}
			if err != nil || len(out) > 0 {
				t.Fatalf("%v\n%s", err, out)
			}
		})
	}
}

func TestResavedFilesReadTheSame(t *testing.T) {
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	for name, resave := range map[string]func(string) string{
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"byte-order mark":  func(s string) string { return "\ufeff" + s },
		"tabs":             replace("\n  ", "\n\t", ", !", ",\t!", " %", "\t%"),
		"no final newline": strings.TrimSpace,
		"blank lines":      replace("\n", " \n\n"),
		"line comments":    replace(", i", ", ; \"}\n i", ", !", ", ;{\n!", ", metadata", ", ;\nmetadata"),
		"block comments":   replace(" = ", " /* \" } ; */ = ", ", !", ", /**/ !"),
	} {
		t.Run(name, func(t *testing.T) {
			for path := range samples {
				text := readText(t, path)
				wantText(t, bodies(irtest.Parse(t, resave(text))), bodies(irtest.Parse(t, text)))
			}
		})
	}
}

func TestSpellingsAreNormalised(t *testing.T) {
	for written, printed := range map[string]string{
		"%x = add nsw nuw i8 255, u0x7F":             "%x = add nuw nsw i8 -1, 127",
		"%x = add i8 s0xF, 257":                      "%x = add i8 -1, 1",
		"%x = and i1 1, zeroinitializer":             "%x = and i1 true, false",
		"%x = add i64 18446744073709551615, 0":       "%x = add i64 -1, 0",
		"%x = add i65 18446744073709551615, 0":       "%x = add i65 18446744073709551615, 0",
		`%"x" = fadd double 0x3FF0000000000000, 0.1`: "%x = fadd double 1.000000e+00, 1.000000e-01",
		"%x=load i8,i8*null,align 1,!a!{}":           "%x = load i8, i8* null, align 1, !a !{}",
		"%x = select i1 true, i8* null, ptr null":    "%x = select i1 true, ptr null, ptr null",
		"%x = call i8 (i8) undef(i8 1)":              "%x = call i8 undef(i8 1)",
		"add i8 1, 2":                                "%1 = add i8 1, 2",
	} {
		f := irtest.Func(t, "define void @f() { "+written+" ret void }")
		if got := irtext.Instruction(f, f.First(f.Entry())); got != printed {
			t.Errorf("%s\n got %s\nwant %s", written, got, printed)
		}
	}
}

func TestUntouchedBodiesAreCopiedAndNotParsed(t *testing.T) {
	const untouched = "define void @a() {\n\tthis is   not IR ; }\n}\n"
	m, err := irtext.Parse("test.ll", untouched+"define i8 @b(i8) { %5 = add i8 %0, 1 %9 = add i8 %0, 2 ret i8 %9 } ; end")
	if err != nil {
		t.Fatal(err)
	}
	f := m.Func("b")
	if err := f.Load(); err != nil {
		t.Fatal(err)
	}
	f.Erase(f.ValueNamed("5"))
	wantText(t, irtext.Print(m, false), untouched+"define i8 @b(i8 %0) {\n  %2 = add i8 %0, 2\n  ret i8 %2\n} ; end\n")

	var out strings.Builder
	if err := irtext.Write(&out, m, true); err == nil || out.Len() > 0 {
		t.Errorf("reprinting a faulty body gave %v and wrote %d bytes", err, out.Len())
	}
}

func TestBlockAddressesFollowRenumbering(t *testing.T) {
	const text = `@g = global ptr blockaddress(@f, %2)
@s = constant [20 x i8] c"blockaddress(@f, %2)"
define ptr @other() { ret ptr blockaddress(@f, %2) }
define ptr @f() {
  %1 = add i8 1, 2
  br label %2
2:
  ret ptr blockaddress(@f, %2)
}
`
	m := irtest.Parse(t, text)
	f := m.Func("f")
	if !f.AddressTaken(f.BlockNamed("2")) || f.AddressTaken(f.Entry()) {
		t.Error("only %2 has its address taken")
	}
	f.Erase(f.ValueNamed("1"))
	for _, reprint := range []bool{false, true} {
		out := irtext.Print(m, reprint)
		if strings.Count(out, "(@f, %1)") != 3 || !strings.Contains(out, `c"blockaddress(@f, %2)"`) {
			t.Errorf("wrong labels:\n%s", out)
		}
		irtest.Parse(t, out)
	}
}

func TestUseListOrdersGoOnceAnythingIsEdited(t *testing.T) {
	m := irtest.Parse(t, `@g = global i8 0
define void @f(i8 %x) {
  store i8 %x, ptr @g
  store i8 %x, ptr @g
  ret void
  uselistorder i8 %x, { 1, 0 }
}
uselistorder ptr @g, { 1, 0 }
`)
	wantText(t, irtext.Print(m, false), m.Text)
	f := m.Funcs[0]
	f.Erase(f.First(f.Entry()))
	if out := irtext.Print(m, false); strings.Contains(out, "uselistorder") {
		t.Errorf("a stale order remains:\n%s", out)
	}
}

func TestBodiesLoadInParallel(t *testing.T) {
	for path := range samples {
		text := readText(t, path)
		m, err := irtext.Parse(path, text)
		if err != nil {
			t.Fatal(err)
		}
		var group sync.WaitGroup
		for _, f := range m.Funcs {
			group.Go(func() {
				if err := f.Load(); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		wantText(t, irtext.Print(m, true), text)
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestWriteReportsFailure(t *testing.T) {
	for _, text := range []string{"@g = global i8 0", manyLoops(400)} {
		if err := irtext.Write(fullDisk{}, irtest.Parse(t, text), true); !errors.Is(err, errFull) {
			t.Errorf("got %v", err)
		}
	}
}

func TestLargeOutputIsWhole(t *testing.T) {
	text := manyLoops(400)
	m := irtest.Parse(t, text)
	wantText(t, irtext.Print(m, false), text)
	wantText(t, irtext.Print(m, true), text)
}
