package expand_test

import (
	"strings"
	"testing"

	"scevscript/engine/internal/expand"
	"scevscript/engine/internal/expr"
)

// boundInMemory counts up to %n, which each iteration computes after doing something else first.
func boundInMemory(attributes, first, bound string) string {
	return `
@limit = global i64 0
declare void @mayStop() memory(none)
declare i64 @strlen(ptr) memory(argmem: read) nounwind willreturn
define void @f(ptr %p) ` + attributes + ` {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  ` + first + `
  %n = ` + bound + `
  %next = add i64 %i, 1
  %more = icmp ne i64 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`
}

func TestACountReadsOnlyWhatTheProgramWould(t *testing.T) {
	const stop = "call void @mayStop()"
	for name, c := range map[string]struct {
		attributes, first, bound string
		mayCall                  bool
		want                     string // "" if it is refused
	}{
		"a certain load":            {"", "", "load i64, ptr %p, align 8", false, "load i64, ptr %p, align 8"},
		"a load behind a call":      {"", stop, "load i64, ptr %p, align 8", false, ""},
		"a global behind a call":    {"", stop, "load i64, ptr @limit, align 8", false, "load i64, ptr @limit, align 1"},
		"under a sanitizer":         {"sanitize_thread", stop, "load i64, ptr @limit, align 8", false, ""},
		"a certain length":          {"", "", "call i64 @strlen(ptr %p)", true, "call i64 @strlen(ptr %p)"},
		"a length behind a call":    {"", stop, "call i64 @strlen(ptr %p)", true, ""},
		"a length, with no calling": {"", "", "call i64 @strlen(ptr %p)", false, ""},
	} {
		f := newFixture(t, boundInMemory(c.attributes, c.first, c.bound), expand.Options{MayCall: c.mayCall})
		count := f.a.Count(f.loop("loop")).Exact
		if count == expr.None {
			t.Fatalf("%s: there is no count", name)
		}
		p := f.Plan(expand.Request{Expr: count, Before: f.endOf("entry")})
		p.Commit()
		f.verify()
		added := f.added()
		if c.want == "" && (p.Why != expand.UnsafeRead || added != nil) || c.want != "" && (len(added) != 1 || !strings.HasSuffix(added[0], c.want)) {
			t.Errorf("%s: the reason is %q, and it adds %q", name, p.Why, added)
		}
	}
}

func TestMemoryThatMayBeUndefIsReadOnce(t *testing.T) {
	for value, frozen := range map[string]bool{"other": true, "n": false} { // the loop branches on %n
		c := newFixture(t, boundInMemory("", "%other = load i64, ptr @limit", "load i64, ptr %p"), expand.Options{})
		leaf := c.of(value)
		c.Expand(expand.Request{Expr: c.x.Sub(c.x.MinMax(expr.SMax, leaf, c.x.Int(9, 64)), leaf), Before: c.endOf("entry")})
		c.verify()
		if added := strings.Join(c.added(), "\n"); strings.Count(added, "load i64") != 1 || strings.Contains(added, "freeze") != frozen {
			t.Errorf("%%%s gives\n%s", value, added)
		}
	}
}

func TestNoCallIsMadeInAFunclet(t *testing.T) {
	c := newFixture(t, `
declare void @mayThrow()
declare i32 @__CxxFrameHandler3(...)
define void @f(ptr %p) personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @mayThrow() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  br label %loop
loop:
  %at = phi ptr [ %p, %cleanup ], [ %next, %loop ]
  %next = getelementptr inbounds i8, ptr %at, i64 1
  %char = load i8, ptr %at
  %more = icmp ne i8 %char, 0
  br i1 %more, label %loop, label %exit
exit:
  cleanupret from %pad unwind to caller
done:
  ret void
}`, expand.Options{MayCall: true})
	count := c.a.Count(c.loop("loop")).Exact
	if p := c.Plan(expand.Request{Expr: count, Before: c.endOf("cleanup")}); c.x.Kind(count) != expr.StrLen || p.Why != expand.UnsafeRead {
		t.Errorf("%s is refused as %q", c.a.String(count), p.Why)
	}
}
