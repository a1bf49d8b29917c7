// Package engine answers questions about the loops in LLVM IR, and transforms them.
//
// [Parse] or [ReadFile] gives a [Module]. Everything in it is reached through handles: [Function],
// [Block], [Value], [Loop], [Type] and [Expr]. A handle is a small comparable value, and its zero
// value means "none". A body is parsed, verified and analysed when it is first needed, and again
// after an edit, so every answer is the one that the same text would give if it were read afresh.
//
// Methods that only look something up return plain values, which are zero if the handle is zero or
// what it names has been erased; the handle's Err method says which. Methods that parse, analyse or
// edit return an error, and a failed edit changes nothing. No method panics.
//
// A Module and its handles belong to one goroutine at a time, even for queries. Different modules,
// clones included, are independent. Work on a whole module is spread over all cores, with the same
// result as on one.
package engine
