package irtext_test

import (
	"strings"
	"testing"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
)

func TestAddedNodesDoNotDependOnHistory(t *testing.T) {
	const two = "define void @f() {\n  ret void\n}\n\ndefine void @g() {\n  ret void\n}\n"
	mark := func(m *ir.Module, name, kind string) {
		f := m.Func(name)
		f.SetMetadata(f.Last(f.Entry()), kind, f.DistinctNode(`!"`+ir.Metadata(kind)+`"`))
	}
	for _, text := range []string{two, two + "\n!0 = !{}\n!1 = !{}\n!4 = !{}\n"} {
		together, apart := irtest.Parse(t, text), irtest.Parse(t, text)
		point := together.Checkpoint()
		mark(together, "g", "undone")
		if err := together.Rollback(point); err != nil {
			t.Fatal(err)
		}
		for _, step := range [][2]string{{"g", "a"}, {"g", "b"}, {"f", "c"}, {"f", "d"}} {
			mark(together, step[0], step[1])
			mark(apart, step[0], step[1])
			apart = irtest.Parse(t, irtext.Print(apart, false))
		}
		got, want := irtext.Print(together.Clone(), false), irtext.Print(apart, false)
		if got != want || strings.Count(got, "distinct") != 4 {
			t.Errorf("in one go:\n%s\nbut step by step:\n%s", got, want)
		}
	}
}

func TestWhatTheLoaderMayReplaceIsNotFinal(t *testing.T) {
	const globals = `
@plain = constant i8 1
@local = dso_local constant i8 1
@hidden = hidden constant i8 1
@internal = internal constant i8 1
@odr = linkonce_odr constant i8 1
@weak = weak dso_local constant i8 1
define void @function() {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 `
	for flag, want := range map[string]string{"0}": "plain local hidden internal odr function", "1}": "local hidden internal"} {
		var final []string
		for _, g := range irtest.Parse(t, globals+flag).Globals {
			if g.IsFinal() {
				final = append(final, g.Name)
			}
		}
		if got := strings.Join(final, " "); got != want {
			t.Errorf("with the flag at %s, these are final: %s", flag[:1], got)
		}
	}
}
