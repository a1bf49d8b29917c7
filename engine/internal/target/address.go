package target

import "slices"

// Mode is a family of addresses of the form [global] + base + [scale*index] + offset.
type Mode struct {
	Scales     []int64 // factors of the index register; none if the mode has no index
	SizeScale  bool    // the access size is a factor too
	Offsets    Spans   // constant offsets, besides 0
	SizeOffset bool    // Offsets counts in units of the access size
	NoBase     bool    // the base register may be left out
	Global     bool    // the address of a global may be added
}

// Address is an address that an access would like to form.
type Address struct {
	Global bool
	Base   bool
	Scale  int64 // of the index register; 0 if there is none
	Offset int64
}

// Access describes a load or store.
type Access struct {
	Size   int64 // in bytes
	Vector bool
	Plain  bool // atomic, or otherwise limited to a base register where accesses are not general instructions
}

// Folds reports whether the access can form the address without any other instruction.
func (t *Target) Folds(a Address, access Access) bool {
	if a.Scale == 1 && !a.Base {
		a.Base, a.Scale = true, 0
	}
	if a == (Address{Base: true}) {
		return true
	}
	if t.baseOnly(access) {
		return false
	}
	for i := range t.Modes {
		if t.Modes[i].holds(a, access.Size) {
			return true
		}
	}
	return false
}

// PostIndexes reports whether the access can add step to its base register after using it.
func (t *Target) PostIndexes(step int64, access Access) bool {
	return !t.baseOnly(access) && t.PostIndex.Contains(step)
}

// PreIndexes reports whether the access can add step to its base register before using it.
func (t *Target) PreIndexes(step int64, access Access) bool {
	return !t.baseOnly(access) && t.PreIndex.Contains(step)
}

func (t *Target) baseOnly(access Access) bool {
	return access.Plain && !t.MemoryOperands || access.Vector && t.PlainVectors
}

func (m *Mode) holds(a Address, size int64) bool {
	switch {
	case a.Global && !m.Global, !a.Base && !m.NoBase:
		return false
	case a.Scale != 0 && !slices.Contains(m.Scales, a.Scale) && (!m.SizeScale || a.Scale != size):
		return false
	case a.Offset == 0:
		return true
	case m.SizeOffset:
		return size > 0 && a.Offset%size == 0 && m.Offsets.Contains(a.Offset/size)
	}
	return m.Offsets.Contains(a.Offset)
}
