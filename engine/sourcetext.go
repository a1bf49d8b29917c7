package engine

import (
	"crypto/md5" //nolint:gosec // it is the sum that debug information records
	"encoding/hex"
	"strings"
	"sync"
)

// SetSourceReader lets formulas consult the source for what debug information leaves out, such as a name that a macro hides.
// read may be called from several goroutines. A file that has changed since it was compiled is ignored. Call it before any query.
func (m *Module) SetSourceReader(read func(path string) ([]byte, error)) {
	var files sync.Map
	m.ir.SourceLines = func(path, sum string) []string {
		lines, _ := files.LoadOrStore(path, sync.OnceValue(func() []string {
			text, err := read(path)
			if found := md5.Sum(text); err != nil || sum != "" && hex.EncodeToString(found[:]) != sum { //nolint:gosec // as above
				return nil
			}
			return strings.Split(string(text), "\n")
		}))
		return lines.(func() []string)()
	}
}
