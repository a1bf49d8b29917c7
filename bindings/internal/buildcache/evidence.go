package buildcache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// Inputs are what one run of the compiler read. The paths are absolute.
type Inputs struct {
	Files   []string // the source and every header
	Folders []string // the search path
}

// evidence lets a later run see that the compiler would read the same again. Equal files are not
// enough: a new header may hide one further along the search path, or answer a __has_include. So it
// also records which of the names that were looked for exist in which of the folders.
type evidence struct {
	Digests map[string]string // of the files
	Folders []string
	Names   map[string][]string // the last parts of the names, by what comes before them
	Found   string
}

// A snapshot remembers the files and folders that have been read, for as long as their stamps stay.
type snapshot struct {
	taken          time.Time // of a file that changed later, it is not known which version the compiler saw
	files, folders sync.Map
}

// once returns the zero T for a path that is not there.
func once[T any](table *sync.Map, path string, read func() T) (result T) {
	info, err := os.Stat(path)
	if err != nil {
		return result
	}
	key := [...]any{path, info.Size(), info.ModTime().UnixNano()}
	known, _ := table.LoadOrStore(key, sync.OnceValue(read))
	return known.(func() T)()
}

type fileState struct {
	digest string // empty if it cannot be read
	probed func() (names []string, timeless bool)
}

func (s *snapshot) file(path string) fileState {
	return once(&s.files, path, func() fileState {
		text, err := os.ReadFile(path)
		if err != nil {
			return fileState{}
		}
		return fileState{digest(text), sync.OnceValues(func() ([]string, bool) { return scan(path) })}
	})
}

// listing returns a folder's names by their lower case, since some file systems ignore case.
func (s *snapshot) listing(folder string) map[string]string {
	return once(&s.folders, folder, func() map[string]string {
		entries, _ := os.ReadDir(folder) // nor can the compiler find anything in one that cannot be read
		names := make(map[string]string, len(entries))
		for _, entry := range entries {
			names[strings.ToLower(entry.Name())] += entry.Name()
		}
		return names
	})
}

func (s *snapshot) confirms(e evidence) bool {
	for path, digest := range e.Digests {
		if s.file(path).digest != digest {
			return false
		}
	}
	return digestOf(s.found(e)) == e.Found
}

// found returns the evidence's names that exist in its folders.
func (s *snapshot) found(e evidence) (paths []string) {
	for _, middle := range slices.Sorted(maps.Keys(e.Names)) {
		for _, folder := range e.Folders {
			if filepath.IsAbs(middle) {
				folder = ""
			}
			present := s.listing(folder + middle)
			for _, name := range e.Names[middle] {
				if spelling, ok := present[name]; ok {
					paths = append(paths, folder+middle+spelling)
				}
			}
		}
	}
	return paths
}

func digestOf(paths []string) string { return digest([]byte(strings.Join(paths, "\x00"))) }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// gather fails if the output cannot be vouched for.
func (s *snapshot) gather(in Inputs) (evidence, bool) {
	e := evidence{Digests: map[string]string{}, Names: map[string][]string{}}
	for _, folder := range in.Folders {
		e.Folders = append(e.Folders, strings.TrimSuffix(folder, "/")+"/")
	}
	for _, path := range in.Files {
		folder, _ := filepath.Split(path) // a quoted name is looked for beside the file that includes it
		e.Folders = append(e.Folders, folder)
	}
	e.Folders = sortedSet(e.Folders)
	var names []string
	for _, path := range sortedSet(in.Files) {
		state := s.file(path)
		if state.digest == "" || changedSince(path, s.taken) {
			return e, false
		}
		probed, timeless := state.probed()
		if !timeless {
			return e, false
		}
		e.Digests[path], names = state.digest, append(names, probed...)
		for _, folder := range e.Folders {
			if name, ok := strings.CutPrefix(path, folder); ok {
				names = append(names, name)
			}
		}
	}
	for _, name := range sortedSet(names) {
		middle, last := filepath.Split(name)
		e.Names[middle] = append(e.Names[middle], strings.ToLower(last))
	}
	found := s.found(e)
	e.Found = digestOf(found)
	return e, !slices.ContainsFunc(found, func(path string) bool { return changedSince(path, s.taken) })
}

func sortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

// changedSince allows for the coarse clocks that stamp files.
func changedSince(path string, start time.Time) bool {
	info, err := os.Stat(path)
	if err != nil {
		return true
	}
	tick := 10 * time.Millisecond
	if info.ModTime().Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	return !info.ModTime().Before(start.Add(-tick))
}

var (
	probe = regexp.MustCompile(`\(\s*[<"]([^<>"]+)[>"]\s*\)`)
	clock = regexp.MustCompile(`__(DATE|TIME|TIMESTAMP)__`)
)

// scan returns the headers whose existence a file may test, also through a macro of its own, and
// whether the file is free of the macros that tell the time.
func scan(path string) (names []string, timeless bool) {
	text, err := os.ReadFile(path)
	inCondition := false
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		if directive, ok := bytes.CutPrefix(line, []byte("#")); ok {
			directive = bytes.TrimSpace(directive)
			inCondition = bytes.HasPrefix(directive, []byte("if")) || bytes.HasPrefix(directive, []byte("elif"))
		}
		if inCondition || bytes.Contains(line, []byte("__has_")) {
			for _, match := range probe.FindAllSubmatch(line, -1) {
				names = append(names, string(match[1]))
			}
		}
		inCondition = inCondition && bytes.HasSuffix(line, []byte(`\`))
	}
	return names, err == nil && !clock.Match(text)
}
