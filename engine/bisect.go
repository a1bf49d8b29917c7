package engine

import (
	"errors"
	"fmt"
)

// A Culprit is the transformation that breaks a program.
type Culprit struct {
	Remark     // says which pass made it, where, and of what kind it is
	Number int // counting from 1, so allowing one fewer gives a good program
	Total  int // how many transformations the whole pipeline makes
}

// Bisect finds a transformation of the pipeline after which good reports false, though it reported
// true just before. It returns nil if the whole pipeline is good. It tries copies of m, which stays
// as it is, and takes a pipeline that fails or leaves invalid IR to be bad. Allow and After in the
// options are ignored.
func (m *Module) Bisect(options RunOptions, good func(*Module) (bool, error), pipeline ...Pass) (_ *Culprit, err error) {
	defer guard(&err)
	b := bisection{m, options, good, pipeline}
	switch _, ok, err := b.try(0); {
	case err != nil:
		return nil, err
	case !ok:
		return nil, errors.New("the program is bad before any transformation")
	}
	made, ok, err := b.try(-1)
	if err != nil || ok {
		return nil, err
	}
	total, lastGood := len(made), 0
	for len(made) > lastGood+1 {
		limit := (lastGood + len(made)) / 2
		fewer, ok, err := b.try(limit)
		switch {
		case err != nil:
			return nil, err
		case ok:
			lastGood = limit
		default:
			made = fewer
		}
	}
	if len(made) <= lastGood {
		return nil, errors.New("the pipeline or the test does not behave the same each time")
	}
	culprit := &Culprit{made[len(made)-1], len(made), total}
	culprit.Message = fmt.Sprintf("transformation %d of %d is the first to break the program", culprit.Number, total)
	return culprit, nil
}

type bisection struct {
	module   *Module
	options  RunOptions
	good     func(*Module) (bool, error)
	pipeline []Pass
}

// try runs the pipeline on a copy, with at most limit transformations unless that is negative.
func (b bisection) try(limit int) (made []Remark, ok bool, err error) {
	options := RunOptions{Target: b.options.Target, VerifyEach: true, NoRemarks: true, Allow: func(r Remark) bool {
		if len(made) == limit {
			return false
		}
		made = append(made, r)
		return true
	}}
	c := b.module.Clone()
	if _, err := c.Run(options, b.pipeline...); err != nil {
		if limit == 0 {
			return nil, false, err
		}
		return made, false, c.ctx.Err()
	}
	ok, err = b.good(c)
	return made, ok, err
}
