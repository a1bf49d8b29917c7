package bindings

import (
	"maps"
	"slices"
	"strings"
)

// ModuleList returns Starlark source for a list of the predeclared modules.
func ModuleList(h *Host) string {
	return "[" + strings.Join(slices.Sorted(maps.Keys(h.registry.modules)), ", ") + "]"
}
