package buildcache

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// A project has src/a.c, which includes sys/b.h from the second folder of its search path.
type project struct {
	t    *testing.T
	root string
}

const source = "#include \"sys/b.h\"\n#if X && \\\n HAS(<maybe.h>)\n#endif\n"

func newProject(t *testing.T) project {
	p := project{t, t.TempDir()}
	p.write("src/a.c", source)
	p.write("second/sys/b.h", "int b;")
	p.put()
	return p
}

func (p project) path(name string) string { return filepath.Join(p.root, name) }
func (p project) cache() *Cache           { return New(p.path("cache"), 1<<20) }

func (p project) must(err error) {
	if err != nil {
		p.t.Fatal(err)
	}
}

// write gives every file the same old time, so that only its content can tell a change.
func (p project) write(name, text string) {
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	p.must(os.WriteFile(p.path(name), []byte(text), 0o644))
	p.must(os.Chtimes(p.path(name), time.Time{}, time.Unix(1e9, 0)))
}

func (p project) inputs() Inputs {
	return Inputs{Files: []string{p.path("src/a.c"), p.path("second/sys/b.h")}, Folders: []string{p.path("first"), p.path("second")}}
}

func (p project) put() { p.cache().Put("key", p.inputs(), []byte("1"), []byte("some\nIR")) }

func (p project) hits() bool {
	note, output, ok := p.cache().Get("key")
	if ok && (string(note) != "1" || string(output) != "some\nIR") {
		p.t.Errorf("got %q and %q", note, output)
	}
	return ok
}

func TestOnlyChangesThatMatterMiss(t *testing.T) {
	for _, c := range []struct {
		name, text string
		hits       bool
	}{
		{"src/a.c", source, true},
		{"src/other.c", "", true},
		{"first/sys/other.h", "", true},
		{"src/a.c", source + " ", false},
		{"second/sys/b.h", "int c;", false},
		{"first/sys/b.h", "int b;", false},
		{"src/sys/b.h", "int b;", false},
		{"second/maybe.h", "", false},
	} {
		p := newProject(t)
		if p.write(c.name, c.text); p.hits() != c.hits {
			t.Errorf("after writing %s, hit is %v", c.name, !c.hits)
		}
	}
}

func TestNothingDoubtfulIsKept(t *testing.T) {
	p := newProject(t)
	p.write("src/a.c", "char t[] = __TIME__;")
	if p.put(); p.hits() {
		t.Error("kept a file that tells the time")
	}
	cache := p.cache()
	p.must(os.WriteFile(p.path("src/a.c"), []byte("edited while compiling"), 0o644))
	p.must(os.Chtimes(p.path("src/a.c"), time.Time{}, time.Now()))
	if cache.Put("key", p.inputs(), []byte("1"), []byte("some\nIR")); p.hits() {
		t.Error("kept a file that changed during the run")
	}
}

func TestDamagedEntryMisses(t *testing.T) {
	p := newProject(t)
	path := p.cache().path("key")
	whole, err := os.ReadFile(path)
	p.must(err)
	for _, damaged := range [][]byte{nil, whole[:len(whole)-5], bytes.Replace(whole, []byte("IR"), []byte("IS"), 1)} {
		if p.must(os.WriteFile(path, damaged, 0o644)); p.hits() {
			t.Errorf("accepted %q", damaged)
		}
	}
}

func TestParallelRunsSeeWholeEntries(t *testing.T) {
	p := newProject(t)
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			for range 10 {
				if p.put(); !p.hits() {
					t.Error("missed")
				}
			}
		})
	}
	runs.Wait()
}

func TestSizeIsBounded(t *testing.T) {
	p := newProject(t)
	p.write("cache/.scevscript-left", "by a killed run")
	p.write("cache/notes.txt", "not ours")
	cache := p.cache()
	for i := range 100 {
		cache.Put(fmt.Sprint(i), p.inputs(), []byte("1"), make([]byte, 30_000))
	}
	entries, err := os.ReadDir(p.path("cache"))
	p.must(err)
	var size int64
	for _, entry := range entries {
		info, err := entry.Info()
		p.must(err)
		size += info.Size()
	}
	_, _, newest := cache.Get("99")
	_, leftover := os.Stat(p.path("cache/.scevscript-left"))
	_, foreign := os.Stat(p.path("cache/notes.txt"))
	if size > 1<<20 || size < 1<<19 || !newest || leftover == nil || foreign != nil {
		t.Errorf("%d bytes; newest kept: %v; leftover: %v; another's file: %v", size, newest, leftover, foreign)
	}
}
