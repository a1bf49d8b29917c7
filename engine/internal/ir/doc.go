// Package ir holds LLVM IR in memory: types, the data layout, globals and functions.
//
// A Func owns pointer-free slabs, indexed by the dense ids Value and Block, so an analysis keeps
// its own tables in slices. The constants and globals that a function mentions are Values of that
// function. Functions therefore share nothing that changes, and different ones may be read and
// edited in parallel; one Func belongs to one goroutine at a time, even for queries.
//
// Ids say nothing about program order and are never reused. An erased value stays readable.
//
// Every edit goes through the function's journal, which serves Rollback. Use lists, predecessor
// lists and the table of names are built on first need and kept current from then on.
//
// What the engine does not interpret (most attributes, metadata, inline assembly) is kept as text.
// Debug records, in either spelling, lie beside the instructions: they are neither instructions
// nor users, so debug information cannot change an answer.
package ir
