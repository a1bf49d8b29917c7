package main

import (
	"context"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// TestReportInBrowser opens pages in headless Chromium, where a scenario of testdata/report/scenarios.js uses them.
func TestReportInBrowser(t *testing.T) {
	browser := findBrowser()
	if browser == "" {
		t.Skip("Chromium is not installed")
	}
	examples, err := filepath.Abs(filepath.Join(repository, "testdata"))
	must(t, err)
	own := filepath.Join("testdata", "report")
	for _, c := range []struct {
		scenario, tool, dir string
		args                []string
	}{
		{"explore", "", examples, []string{"nests.ll"}},
		{"figures", "clang", own, []string{"figures.c", "--at", "whole=5", "--passes", "loop-rotate,loop-reduce<trips=3>"}},
		{"project", "clang++", own, []string{"figures.c", "inlined.cpp", "--profile", "callgrind.out"}},
		{"rust", "rustc", own, []string{"nested.rs"}},
	} {
		t.Run(c.scenario, func(t *testing.T) {
			needTool(t, c.tool)
			play(t, browser, c.scenario, writeReport(t, c.dir, c.args...), "")
		})
	}
	t.Run("own script", func(t *testing.T) {
		script, err := filepath.Abs(filepath.Join(own, "own.star"))
		must(t, err)
		play(t, browser, "explore", printed(t, examples, script, "nests.ll"), "")
	})
	t.Run("edited", func(t *testing.T) {
		needTool(t, "clang")
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(examples)))
		link := play(t, browser, "takeLink", writeReport(t, dir, "nests.ll"), "")
		text, err := os.ReadFile(filepath.Join(dir, "nests.c"))
		must(t, err)
		const loop = "\n  for (volatile int z = 0; z < 3; z++) {}\n"
		edited := strings.NewReplacer("grid[rows][cols]) {", "grid[rows][cols]) {"+loop, "]) / 2;", "]) / 3;").Replace(string(text))
		must(t, os.WriteFile(filepath.Join(dir, "nests.c"), []byte("void first(void) {"+loop+"}\n"+edited), 0o600))
		play(t, browser, "followLink", writeReport(t, dir, "nests.c"), link)
		play(t, browser, "changedSource", writeReport(t, dir, "nests.ll"), "")
	})
	t.Run("markup", func(t *testing.T) {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, "<b>.ll"), []byte(countedLoop(markup)+markupDebugInfo), 0o600))
		must(t, os.WriteFile(filepath.Join(dir, "a.c"), []byte(markup+" \xff\n"), 0o600))
		play(t, browser, "markup", writeReport(t, dir, "<b>.ll"), "")
	})
	t.Run("many", func(t *testing.T) {
		dir := t.TempDir()
		var text strings.Builder
		for i := range 2000 {
			text.WriteString(strings.ReplaceAll(countedLoop(fmt.Sprintf("f%d_", i)), ", !llvm.loop !0", ""))
		}
		must(t, os.WriteFile(filepath.Join(dir, "many.ll"), []byte(text.String()), 0o600))
		play(t, browser, "many", writeReport(t, dir, "many.ll", "--passes="), "#many.ll/f1500_")
	})
}

func needTool(t *testing.T, tool string) {
	t.Helper()
	if ok, _ := installed(t, tool); tool != "" && !ok {
		t.Skipf("%s is not installed", tool)
	}
}

const markup = "</script><img src=x onerror=window.injected=1><!-- {{script}} &amp;"

const markupDebugInfo = `
!0 = distinct !{!0, !1}
!1 = !DILocation(line: 1, column: 1, scope: !2)
!2 = distinct !DISubprogram(name: "f", file: !3, line: 1)
!3 = !DIFile(filename: "a.c", directory: ".")
`

// countedLoop returns a function in which the function, a parameter and the loop all have the name.
func countedLoop(name string) string {
	return strings.ReplaceAll(`define void @"NAME"(ptr %a, i64 %"NAME") {
entry:
  br label %"NAME."
"NAME.":
  %i = phi i64 [ 0, %entry ], [ %next, %"NAME." ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %"NAME"
  br i1 %more, label %"NAME.", label %done, !llvm.loop !0
done:
  ret void
}
`, "NAME", name)
}

func findBrowser() string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func writeReport(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return printed(t, dir, append([]string{"report.star", "-o", "-"}, args...)...)
}

func printed(t *testing.T, dir string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), "scevscript", args...)
	command.Dir, command.Stderr = dir, &stderr
	command.Env = append(command.Environ(), "SCEVSCRIPT_CACHE=off")
	page, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, stderr.String())
	}
	return string(page)
}

// play adds the scenarios to a page, opens it at a link, and reads the verdict and the result of one from the title.
func play(t *testing.T, browser, scenario, page, link string) string {
	t.Helper()
	scenarios, err := os.ReadFile(filepath.Join("testdata", "report", "scenarios.js"))
	must(t, err)
	dir := t.TempDir()
	path := filepath.Join(dir, "report.html")
	must(t, os.WriteFile(path, fmt.Appendf(nil, "%s<script>%s\nplay(%s);</script>", page, scenarios, scenario), 0o600))
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"), "--window-size=1400,900", "--virtual-time-budget=5000", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, browser, append(args, "file://"+path+link)...).Output()
	must(t, err)
	title := regexp.MustCompile(`<title>([^<]*)</title>`).FindSubmatch(dom)
	if title == nil {
		t.Fatalf("the browser printed no page: %.200s", dom)
	}
	result, passed := strings.CutPrefix(html.UnescapeString(string(title[1])), "passed")
	if !passed {
		t.Errorf("%s: %s", scenario, result)
	}
	return result
}
