package interp

import "scevscript/engine/internal/ir"

// initialize gives a global or buffer its contents when it is first touched.
func (m *Machine) initialize(o *object) {
	if o.size > maxMemory {
		m.halt(Stopped, "the memory limit was reached")
	}
	data := make([]byte, o.size)
	switch g := o.global; {
	case g != nil && g.Defined:
		c, err := m.module.Initializer(g)
		if err != nil || c.Value != 0 && !m.writeConstant(data, c.Pool, c.Value) {
			m.halt(Unsupported, "the initialiser of "+o.name)
		}
	case g != nil && !m.opts.Stubs:
		m.halt(Unsupported, "the external variable "+o.name)
	default:
		for i := 0; i+4 <= len(data); i += 4 {
			m.putScalar(data[i:i+4], small(scatter(uint64(i)), 32).Bits)
		}
	}
	o.data, o.initial = data, data
}

// scatter maps a number to a small one that looks unrelated.
func scatter(n uint64) int {
	const golden = 0x9e3779b97f4a7c15
	n = (n + 1) * golden
	return int((n ^ n>>29) * golden >> 40 % 24)
}

// writeConstant fills zeroed bytes with a constant of any size.
func (m *Machine) writeConstant(data []byte, pool *ir.Func, v ir.Value) bool {
	t := pool.Type(v)
	switch op := pool.Op(v); {
	case op == ir.OpZero || op == ir.OpUndef || op == ir.OpPoison:
		return true
	case op == ir.OpString:
		copy(data, pool.Bytes(v))
		return true
	case op == ir.OpAggregate && t.IsAggregate():
		for i, part := range pool.Args(v) {
			if !m.writeConstant(data[m.partOffset(t, i):], pool, part) {
				return false
			}
		}
		return true
	case !m.supports(t):
		return false
	}
	value, ok := m.constant(pool, v)
	if ok {
		m.encode(&contents{data: data}, 0, value, t)
	}
	return ok
}
