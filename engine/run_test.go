package engine

import (
	"context"
	"errors"
	"strings"
	"testing"

	"scevscript/engine/internal/pass"
)

// freezeFirstParam is an edit that every example function allows.
func freezeFirstParam(f Function) error {
	_, err := f.Insert(noError(f.Blocks())[0].Terminator(), Instruction{Opcode: "freeze", Operands: noError(f.Params())[:1]})
	return err
}

func TestAFailedPassIsRolledBackAndEarlierOnesStand(t *testing.T) {
	refused := errors.New("refused")
	for name, c := range map[string]struct {
		fail func(cancel func()) error
		want error
	}{
		"error":     {func(func()) error { return refused }, refused},
		"panic":     {func(func()) error { panic("broken") }, ErrInternal},
		"interrupt": {func(cancel func()) error { cancel(); return nil }, context.Canceled},
	} {
		t.Run(name, func(t *testing.T) {
			m, mark := readExample(t, "kernels.ll"), noError(PassNamed("mark-strided"))
			want := transformed(t, noError(m.Text(false)), mark)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			m.SetContext(ctx)
			_, err := m.Run(RunOptions{}, mark, FunctionPass("mine", func(f Function) error {
				if err := freezeFirstParam(f); err != nil || f.Name() != "reverse" {
					return err
				}
				return c.fail(cancel)
			}))
			if m.SetContext(t.Context()); !errors.Is(err, c.want) || noError(m.Text(false)) != want {
				t.Errorf("got %v, and the text is as after the first pass: %v", err, noError(m.Text(false)) == want)
			}
		})
	}
}

func TestABuiltinPassThatBreaksIsNamed(t *testing.T) {
	breaks := newPass(pass.Pass{Name: "breaks", Run: func(u *pass.Unit) error {
		u.F.Erase(u.F.Last(u.F.Entry()))
		return nil
	}})
	crashes := newPass(pass.Pass{Name: "crashes", Run: func(*pass.Unit) error { panic("broken") }})
	m := readExample(t, "kernels.ll")
	for want, p := range map[string]Pass{"pass breaks left invalid IR": breaks, "pass crashes on @sum": crashes} {
		if _, err := m.Run(RunOptions{VerifyEach: true}, p); err == nil || !strings.Contains(err.Error(), want) || m.Verify() != nil {
			t.Errorf("got %v, want %q and a valid module", err, want)
		}
	}
	noError(m.Run(RunOptions{}, breaks))
	if _, err := m.Text(false); err == nil {
		t.Error("invalid IR was printed")
	}
}

func TestEveryPassLeavesOptnoneAlone(t *testing.T) {
	text := noError(readExample(t, "kernels.O0.ll").Text(false))
	if transformed(t, text, append(everyPass(), FunctionPass("mine", freezeFirstParam))...) != text {
		t.Error("an optnone function changed")
	}
}

func TestBisectFindsEachTransformation(t *testing.T) {
	m := readExample(t, "kernels.ll")
	text := noError(m.Text(false))
	pipeline := []Pass{noError(PassNamed("mark-strided")), FunctionPass("mine", freezeFirstParam)}
	for i, f := range m.Functions() {
		culprit := noError(m.Bisect(RunOptions{}, func(c *Module) (bool, error) {
			return !strings.Contains(noError(c.Functions()[i].Text()), "freeze"), nil
		}, pipeline...))
		if culprit.Pass != "mine" || culprit.Function != f.Name() || culprit.Number != culprit.Total-len(m.Functions())+i+1 {
			t.Errorf("for %s got %+v", f, *culprit)
		}
	}
	if culprit := noError(m.Bisect(RunOptions{}, func(*Module) (bool, error) { return true, nil }, pipeline...)); culprit != nil {
		t.Errorf("a good pipeline has the culprit %v", culprit)
	}
	if noError(m.Text(false)) != text {
		t.Error("bisecting changed the module")
	}
}

func TestReplacedTextComesBackWithARollback(t *testing.T) {
	m := readExample(t, "kernels.ll")
	f, point := m.Functions()[0], noError(m.Checkpoint())
	v := noError(f.Params())[0]
	if err := m.Replace("define void @f() {\n  ret i8 0\n}"); err == nil || v.Err() != nil {
		t.Fatalf("an invalid text gave %v and %v", err, v.Err())
	}
	if err := m.Replace("define void @f() {\n  ret void\n}"); err != nil {
		t.Fatal(err)
	}
	if _, err := f.Blocks(); !errors.Is(err, ErrErased) || !errors.Is(v.Err(), ErrErased) || noError(m.Function("f")).IsZero() {
		t.Errorf("old handles give %v and %v", err, v.Err())
	}
	if err := m.Rollback(point); err != nil || v.Err() != nil || noError(m.Function("sum")) != f {
		t.Errorf("after the rollback: %v and %v", err, v.Err())
	}
}
