package passes

import (
	"slices"
	"strings"
	"testing"

	"scevscript/engine/internal/ir"
	"scevscript/engine/internal/irtext"
	"scevscript/engine/internal/irtext/irtest"
	"scevscript/engine/internal/pass"
)

// walk has an inner loop of 20 instructions, which takes COLUMNS iterations on rows of ROW bytes.
const walk = `
define void @f(ptr %a, ptr %b, ptr %out, i64 %n, i64 %s, i1 %c) {
entry:
  br label %outer
outer:
  %row = phi ptr [ %a, %entry ], [ %row.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %join ]
  %p = getelementptr i64, ptr %row, i64 %i
  %x = load i64, ptr %p
  %same.line = getelementptr i8, ptr %p, i64 -56
  %y = load i64, ptr %same.line
  %next.line = getelementptr i8, ptr %p, i64 64
  %z = load i64, ptr %next.line
  %indirect = getelementptr i8, ptr %b, i64 %x
  %w = load i8, ptr %indirect
  %written = getelementptr [16 x i64], ptr %out, i64 %i
  store i64 %y, ptr %written
  %scaled = mul i64 %i, %s
  %q = getelementptr i8, ptr %b, i64 %scaled
  br i1 %c, label %left, label %right
left:
  %u = load i8, ptr %q
  br label %join
right:
  %v = load i8, ptr %q
  br label %join
join:
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i.next, COLUMNS
  br i1 %more, label %inner, label %latch
latch:
  %row.next = getelementptr i8, ptr %row, i64 ROW
  br i1 %c, label %outer, label %exit
exit:
  ret void
}`

func walker(t *testing.T, columns, row string) *ir.Func {
	return irtest.Func(t, strings.NewReplacer("COLUMNS", columns, "ROW", row).Replace(walk))
}

func TestPrefetchOptions(t *testing.T) {
	for name, c := range map[string]struct {
		columns, row string
		change       func(*PrefetchOptions)
		prefetches   int
		code, text   string
	}{
		"defaults":       {"%n", "64", func(*PrefetchOptions) {}, 3, "prefetched", "getelementptr i8, ptr %p, i64 320"},
		"longer lines":   {"%n", "64", func(o *PrefetchOptions) { o.LineSize = 128 }, 2, "prefetched", ""},
		"writes":         {"%n", "64", func(o *PrefetchOptions) { o.Writes = true }, 4, "prefetched", "%written.ahead, i32 1,"},
		"long strides":   {"%n", "64", func(o *PrefetchOptions) { o.Writes, o.MinStride = true, 128 }, 1, "prefetched", ""},
		"no long stride": {"%n", "64", func(o *PrefetchOptions) { o.MinStride = 9 }, 0, "stride-too-small", ""},
		"too far":        {"%n", "64", func(o *PrefetchOptions) { o.MaxAhead = 39 }, 0, "too-far-ahead", ""},
		"short rows":     {"8", "4096", func(*PrefetchOptions) {}, 0, "too-few-iterations", ""},
		"adjacent rows":  {"8", "64", func(*PrefetchOptions) {}, 2, "prefetched", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f, options := walker(t, c.columns, c.row), DefaultPrefetchOptions()
			c.change(&options)
			codes := apply(t, f, Prefetch(options))
			if count(f, "@llvm.prefetch") != c.prefetches || !slices.Contains(codes, c.code) || count(f, c.text) == 0 {
				t.Errorf("remarks %v for\n%s", codes, irtext.Function(f))
			}
		})
	}
}

func TestOnePrefetchServesBothSidesOfABranch(t *testing.T) {
	f := walker(t, "%n", "64")
	apply(t, f, Prefetch(DefaultPrefetchOptions()))
	if last := f.Prev(f.Last(f.BlockNamed("inner"))); f.Intrinsic(last) != ir.Prefetch {
		t.Error(irtext.Function(f))
	}
}

func TestSecondRunsChangeNothing(t *testing.T) {
	for code, p := range map[string]pass.Pass{"already-prefetched": Prefetch(DefaultPrefetchOptions()), "already-marked": MarkStrided()} {
		f := walker(t, "%n", "64")
		apply(t, f, p)
		if point := f.Checkpoint(); !slices.Equal(apply(t, f, p), []string{"not-innermost", code}) || f.Checkpoint() != point {
			t.Errorf("%s ran again", p.Name)
		}
	}
}

func TestOnlyStridedLoadsAreMarked(t *testing.T) {
	f := walker(t, "%n", "64")
	apply(t, f, MarkStrided())
	var marked []string
	for v := range f.AllInstrs() {
		if f.Metadata(v, "falkor.strided.access") != "" {
			marked = append(marked, f.Name(v))
		}
	}
	if !slices.Equal(marked, []string{"x", "y", "z", "u", "v"}) {
		t.Errorf("marked %v", marked)
	}
}
