// Package buildcache keeps a compiler's output for as long as nothing that it read has changed.
//
// Each entry is one file, replaced whole and checksummed, so runs in parallel and runs that are killed
// need no lock. The cache only saves time: whatever goes wrong with it counts as a miss.
package buildcache

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"scevscript/bindings/internal/atomicfile"
)

// format changes with the layout of an entry, and is part of every key.
const format = "1"

// A Cache is a folder of entries. It keeps nothing made from a file that is newer than itself, so
// use a new one for each request. It is safe for parallel use.
type Cache struct {
	folder string
	limit  int64
	files  snapshot

	mu   sync.Mutex
	room int64 // the bytes that may be added before the folder is measured again
}

// New returns the cache in folder, which holds at most limit bytes.
func New(folder string, limit int64) *Cache {
	return &Cache{folder: folder, limit: limit, files: snapshot{taken: time.Now()}}
}

// An entry's file is its header as a line of JSON, the output, and a checksum of both.
type header struct {
	Evidence evidence
	Note     json.RawMessage
}

func (c *Cache) path(key string) string {
	return filepath.Join(c.folder, digest([]byte(format+key)))
}

// Get returns what was put under key, if its inputs are still the same.
func (c *Cache) Get(key string) (note, output []byte, ok bool) {
	path := c.path(key)
	data, err := os.ReadFile(path)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, nil, false
	}
	line, output, _ := bytes.Cut(data[:end], []byte("\n"))
	var h header
	if json.Unmarshal(line, &h) != nil || !c.files.confirms(h.Evidence) {
		return nil, nil, false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // to be evicted last
	return h.Note, output, true
}

// Put stores an output, and a note in JSON, under key.
func (c *Cache) Put(key string, inputs Inputs, note, output []byte) {
	evidence, ok := c.files.gather(inputs)
	line, err := json.Marshal(header{evidence, note})
	size := int64(len(line) + 1 + len(output) + crc32.Size)
	if !ok || err != nil || size > c.limit || os.MkdirAll(c.folder, 0o700) != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.makeRoom(size)
	line = append(line, '\n')
	sum := binary.BigEndian.AppendUint32(nil, crc32.Update(crc32.ChecksumIEEE(line), crc32.IEEETable, output))
	_ = atomicfile.Write(context.Background(), atomicfile.Disk{}, c.path(key), func(w io.Writer) error {
		_, err := io.Copy(w, io.MultiReader(bytes.NewReader(line), bytes.NewReader(output), bytes.NewReader(sum)))
		return err
	})
}

// ours matches entries, and what a killed run leaves of one. Nothing else in the folder is removed.
var ours = regexp.MustCompile(`^([0-9a-f]{64}|\.scevscript-\w+)$`)

// makeRoom evicts the entries that were used longest ago. It frees a little more than is needed, so
// that a large project does not list the folder for every file.
func (c *Cache) makeRoom(size int64) {
	if c.room -= size; c.room >= 0 {
		return
	}
	c.room = min(c.limit/16, c.limit-size)
	var entries []fs.FileInfo
	listing, _ := os.ReadDir(c.folder)
	for _, entry := range listing {
		if info, err := entry.Info(); err == nil && ours.MatchString(entry.Name()) {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	used := size + c.room
	for _, entry := range entries {
		if used += entry.Size(); used > c.limit {
			_ = os.Remove(filepath.Join(c.folder, entry.Name()))
		}
	}
}
