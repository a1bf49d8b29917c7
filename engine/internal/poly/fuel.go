package poly

// A Meter limits the work that is done on the polynomials over its variables.
// Once its fuel is gone, little more is shown about them: ranges come from the variables' spans alone,
// constraints stay as they are given, and sums fail. So running out loses
// precision, never truth. A Meter is for one goroutine at a time.
type Meter struct {
	running bool
	left    int
	spare   *system // see borrow
}

// Variable is the package's [Variable], for one whose work m pays for.
func (m *Meter) Variable(rank uint64, span Span, ref any) *Atom {
	a := Variable(rank, span, ref)
	a.meter = m
	return a
}

// Named returns a variable that a key identifies, and orders after those that have a rank.
func (m *Meter) Named(key string, span Span, ref any) *Atom {
	a := newVariable(string([]byte{byte(variable), 0xfe})+key+"\x00", span, ref)
	a.meter = m
	return a
}

// Run gives work so much fuel, and reports whether that was enough. A run inside
// another has its own fuel and costs the outer one nothing, so remembering its
// result cannot change any later answer. Outside all runs, nothing is counted.
func (m *Meter) Run(fuel int, work func()) (enough bool) {
	running, left := m.running, m.left
	defer func() {
		if m.running, m.left = running, left; !running {
			m.spare = nil
		}
	}()
	m.running, m.left = true, fuel
	work()
	return m.left >= 0
}

// Spend takes fuel, and reports whether there was so much. A unit is about the
// work of looking at one inequality.
func (m *Meter) Spend(fuel int) bool {
	if m == nil || !m.running {
		return true
	}
	m.left = max(m.left-fuel, -1)
	return m.left >= 0
}

// meter returns that of p's variables, or nil.
func (p Poly) meter() *Meter {
	for _, t := range p.terms {
		for _, a := range t.atoms {
			if a.meter != nil {
				return a.meter
			}
		}
	}
	return nil
}

func (f Facts) meter() *Meter {
	for _, c := range f {
		if m := c.p.meter(); m != nil {
			return m
		}
	}
	return nil
}
