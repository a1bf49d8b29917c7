// Package atomicfile replaces a file whole or not at all, by writing a temporary file beside it
// and renaming that.
//
// Unlike the usual libraries it works inside an [os.Root], writes through symbolic links and into
// devices and pipes, and does not wait for the disk: the promise is about failures of the process,
// not of the machine.
package atomicfile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// FS is the part of [os.Root] that Write needs.
type FS interface {
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Stat(name string) (fs.FileInfo, error)
	Readlink(name string) (string, error)
	Rename(from, to string) error
	Remove(name string) error
}

// Disk is the unconfined file system, with the methods of [os.Root].
type Disk struct{}

// OpenFile calls [os.OpenFile].
func (Disk) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(name, flag, perm)
}

// Stat calls [os.Stat].
func (Disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// Readlink calls [os.Readlink].
func (Disk) Readlink(name string) (string, error) { return os.Readlink(name) }

// Rename calls [os.Rename].
func (Disk) Rename(from, to string) error { return os.Rename(from, to) }

// Remove calls [os.Remove].
func (Disk) Remove(name string) error { return os.Remove(name) }

// MkdirAll calls [os.MkdirAll].
func (Disk) MkdirAll(name string, perm fs.FileMode) error { return os.MkdirAll(name, perm) }

// maxLinks bounds a chain of symbolic links; Stat has already refused a cycle.
const maxLinks = 40

// A Producer writes the content of a file.
type Producer func(io.Writer) error

// Write makes what produce writes the content of the named file, keeping its permissions if it
// exists. If Write fails or ctx is cancelled, the file is as it was.
func Write(ctx context.Context, disk FS, name string, produce Producer) error {
	old, err := disk.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return replace(ctx, disk, followLinks(disk, name), produce, nil)
	} else if err != nil {
		return err
	}
	// Opening it also refuses a read-only file, which a rename would replace.
	file, err := disk.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if !old.Mode().IsRegular() {
		return fill(ctx, file, produce, nil)
	}
	if err := file.Close(); err != nil {
		return err
	}
	return replace(ctx, disk, followLinks(disk, name), produce, old)
}

func followLinks(disk FS, name string) string {
	for range maxLinks {
		target, err := disk.Readlink(name)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(name)
			target = dir + target // not Join, which would cancel ".." against a linked directory
		}
		name = target
	}
	return name
}

func replace(ctx context.Context, disk FS, name string, produce Producer, old fs.FileInfo) error {
	dir, _ := filepath.Split(name)
	temporary := dir + ".scevscript-" + strconv.FormatUint(rand.Uint64(), 36)
	file, err := disk.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = fill(ctx, file, produce, old); err == nil {
		err = disk.Rename(temporary, name)
	}
	if err != nil {
		return errors.Join(err, disk.Remove(temporary))
	}
	return nil
}

// fill writes and closes file, which takes the permissions of old unless that is nil.
func fill(ctx context.Context, file *os.File, produce Producer, old fs.FileInfo) (err error) {
	if old != nil {
		err = file.Chmod(old.Mode().Perm())
	}
	if err == nil {
		err = produce(cancellable{ctx, file})
	}
	return errors.Join(err, file.Close())
}

// cancellable is a writer that fails once its context is cancelled.
type cancellable struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellable) Write(data []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.w.Write(data)
}
