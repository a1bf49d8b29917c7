package bindings_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"scevscript/bindings"
)

// BenchmarkLintAgain lints a project with an empty cache and then again, and reports the second run's
// time over the first's.
func BenchmarkLintAgain(b *testing.B) {
	project, source := b.TempDir(), "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
	for i := range 50 {
		source += fmt.Sprintf("void f%d(int *a, int n) { for (int i = 0; i < n; i++) if (a[i] > %[1]d) printf(\"%%d\", abs(a[i])); }\n", i)
	}
	for i := range 20 {
		path := filepath.Join(project, fmt.Sprint(i, ".c"))
		check(b, os.WriteFile(path, []byte(source), 0o644))
		check(b, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}
	var took [2]time.Duration
	for b.Loop() {
		cache := b.TempDir()
		for run := range took {
			var said strings.Builder
			host, err := bindings.New(bindings.Options{Args: []string{project}, Stderr: &said, ReadFiles: true, RunTools: true, CacheDir: cache})
			check(b, err)
			start := time.Now()
			if err := host.Run(b.Context(), "lint.star"); err != nil && strings.Contains(said.String(), "not installed") {
				b.Skip("clang is not installed")
			} else {
				check(b, err)
			}
			took[run] += time.Since(start)
		}
	}
	b.ReportMetric(took[1].Seconds()/took[0].Seconds(), "second/first")
}
