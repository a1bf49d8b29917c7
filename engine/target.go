package engine

import "scevscript/engine/internal/target"

// A Target describes a processor as data: costs, registers, immediates and addressing modes. Start from a built-in
// one and change its fields to describe another, and check the result with its Validate method. Do not change a
// target while a pass is using it.
type Target = target.Target

// The parts of a Target, and of the questions that its Folds method answers.
type (
	// TargetCosts prices operations in instructions.
	TargetCosts = target.Costs
	// Span is the multiples of Step from Min to Max.
	Span = target.Span
	// Spans is a set of constants.
	Spans = target.Spans
	// AddressMode is a family of addresses that an access can form by itself.
	AddressMode = target.Mode
	// AddressShape is an address that an access would like to form.
	AddressShape = target.Address
	// AccessShape is the size and kind of an access.
	AccessShape = target.Access
)

// TargetNames lists the built-in targets.
func TargetNames() []string { return target.Names() }

// TargetNamed returns a fresh copy of the built-in target with the given name, architecture or triple.
func TargetNamed(name string) (*Target, error) { return target.Named(name) }
