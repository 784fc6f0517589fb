// Package hprof reads heap dumps in the HPROF format, versions 1.0.1 and 1.0.2.
//
// A dump stays in its file, which is mapped. Open checks its structure and numbers its objects, at a
// cost of a few bits each. Dump.Scan then visits them in order, and Dump.At reads one. Pages that
// have been read are given back, so the file adds little to the memory of the process.
//
// Any input is safe: damage is an *Error with its offset. A Dump is not safe for concurrent use.
package hprof

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/klauspost/compress/gzip"
)

// Error is damage in a dump. In a compressed one, the offset is that after decompression.
type Error struct {
	Offset int
	Cause  string
}

func (e *Error) Error() string {
	return fmt.Sprintf("bad heap dump at offset %d: %s", e.Offset, e.Cause)
}

func damage(offset int, format string, args ...any) error {
	return &Error{offset, fmt.Sprintf(format, args...)}
}

// Progress is told now and then how far a step has come, from 0 to 1, or -1 if that is not known.
type Progress func(step string, fraction float64)

// FormatProgress gives what a Progress is told as text.
func FormatProgress(step string, fraction float64) string {
	if fraction < 0 {
		return step
	}
	return fmt.Sprintf("%s: %.0f%%", step, 100*fraction)
}

// Dump is an open heap dump.
type Dump struct {
	// Classes includes one for each primitive array type, even if the file has none.
	Classes []*Class
	Roots   []Root
	// MostReferences is an upper bound on the references of all objects together.
	MostReferences int

	ctx      context.Context
	progress Progress
	data     []byte
	pages    *residency // nil unless data is mapped
	idSize   int
	segments []span
	index    index
	layout   layout

	strings         map[uint64]span
	classNames      map[uint64]uint64 // by the class's ID
	classSerials    map[uint32]uint64 // the names again
	classes         map[uint64]*Class
	primitiveArrays [Long + 1]*Class
	frames          map[uint64]span
	traces          map[uint32]span // by the thread's serial number
}

type span struct{ start, end int }

const magic = "JAVA PROFILE 1.0."

// Open reads the structure of a dump, which may be compressed with gzip. The file may be closed
// afterwards. The context can cancel this and every later Scan.
func Open(ctx context.Context, file *os.File, progress Progress) (*Dump, error) {
	file, release, err := plainFile(ctx, file, progress)
	if err != nil {
		return nil, err
	}
	defer release()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	if err != nil {
		return nil, fmt.Errorf("cannot map the dump: %w", err)
	}
	d := &Dump{ctx: ctx, progress: progress, data: data, pages: newResidency(data)}
	if err := d.parse(); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// Parse is Open for an uncompressed dump in memory.
func Parse(data []byte) (*Dump, error) {
	d := &Dump{ctx: context.Background(), progress: func(string, float64) {}, data: data}
	return d, d.parse()
}

// Bytes returns the whole uncompressed file.
func (d *Dump) Bytes() []byte { return d.data }

// Close unmaps the dump.
func (d *Dump) Close() error {
	if d.pages == nil {
		return nil
	}
	return syscall.Munmap(d.data)
}

// plainFile returns a file that can be mapped: the given one, or a nameless copy of what a pipe or a
// compressed file holds.
func plainFile(ctx context.Context, file *os.File, progress Progress) (plain *os.File, release func(), err error) {
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	in := bufio.NewReaderSize(file, 1<<16)
	start, err := in.Peek(len(magic))
	compressed := bytes.HasPrefix(start, []byte{0x1f, 0x8b})
	if compressed {
		var inflated *gzip.Reader
		if inflated, err = gzip.NewReader(in); err == nil {
			in = bufio.NewReaderSize(inflated, 1<<16)
			start, err = in.Peek(len(magic))
		}
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, nil, damage(0, "it cannot be read: %v", err)
	case string(start) != magic:
		return nil, nil, notHPROF()
	case !compressed && info.Mode().IsRegular():
		return file, func() {}, nil
	}
	if plain, err = os.CreateTemp("", "lungoctl-*.hprof"); err != nil {
		return nil, nil, err
	}
	err = os.Remove(plain.Name())
	for size := int64(0); err == nil; {
		read, _ := file.Seek(0, io.SeekCurrent) // a pipe has no position
		progress("Unpacking the dump", float64(read)/float64(max(info.Size(), 1)))
		var n int64
		n, err = io.CopyN(plain, in, progressStep)
		size += n
		if _, fromSystem := errors.AsType[*os.PathError](err); errors.Is(err, io.EOF) {
			return plain, func() { _ = plain.Close() }, nil
		} else if err == nil {
			err = ctx.Err()
		} else if !fromSystem {
			err = damage(int(size), "the compressed data breaks off: %v", err)
		}
	}
	return nil, nil, errors.Join(err, plain.Close())
}

func notHPROF() error {
	return damage(0, "it does not start with %q, so it is not in the HPROF format", magic)
}

// residency bounds how much of a mapping counts as the process's memory. Pages that it drops stay in
// the kernel's cache, from which a later read maps them again.
type residency struct {
	data    []byte
	touched []bool
	list    []int
}

const (
	chunkSize  = 64 << 10 // what the kernel maps at one fault
	mostChunks = 256
)

func newResidency(data []byte) *residency {
	return &residency{data: data, touched: make([]bool, len(data)/chunkSize+1)}
}

// touch notes that the byte at an offset is about to be read.
func (r *residency) touch(offset int) {
	if r != nil && !r.touched[offset/chunkSize] {
		r.add(offset / chunkSize)
	}
}

func (r *residency) add(chunk int) {
	if len(r.list) == mostChunks {
		_ = syscall.Madvise(r.data, syscall.MADV_DONTNEED) // it is only advice
		for _, old := range r.list {
			r.touched[old] = false
		}
		r.list = r.list[:0]
	}
	r.touched[chunk], r.list = true, append(r.list, chunk)
}
