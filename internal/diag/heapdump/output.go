package heapdump

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
)

// blockSize is how much is gathered for one write, and compressed as one member of a gzip file.
const blockSize = 1 << 20

// output gathers big-endian data in blocks, which other goroutines compress and write while the next fills.
type output struct {
	block []byte
	// segment is where the open HEAP DUMP SEGMENT record's body begins in block, or 0.
	segment int

	level   int
	packers sync.Pool
	queue   chan chan []byte // the blocks in order, each to arrive when it is compressed
	spare   chan []byte
	done    chan struct{}
	failed  atomic.Bool

	// These are valid after close.
	written int64
	err     error
}

func newOutput(to io.Writer, level int) *output {
	depth := 2
	if level != 0 {
		depth = min(runtime.NumCPU(), 8)
	}
	o := &output{level: level, queue: make(chan chan []byte, depth), spare: make(chan []byte, depth+2), done: make(chan struct{})}
	o.block = o.newBlock()
	go func() {
		defer close(o.done)
		for next := range o.queue {
			if block := <-next; o.err == nil {
				_, o.err = to.Write(block)
				o.written += int64(len(block))
				o.failed.Store(o.err != nil)
				o.recycle(block)
			}
		}
	}()
	return o
}

func (o *output) newBlock() []byte {
	select {
	case block := <-o.spare:
		return block[:0]
	default:
		return make([]byte, 0, blockSize)
	}
}

func (o *output) recycle(block []byte) {
	select {
	case o.spare <- block:
	default:
	}
}

func (o *output) flush() {
	o.endSegment()
	block, ready := o.block, make(chan []byte, 1)
	o.queue <- ready
	if o.level == 0 {
		ready <- block
	} else {
		go func() { ready <- o.compress(block) }()
	}
	o.block = o.newBlock()
}

func (o *output) compress(block []byte) []byte {
	packed := bytes.NewBuffer(o.newBlock())
	packer, ok := o.packers.Get().(*gzip.Writer)
	if !ok {
		packer, _ = gzip.NewWriterLevel(nil, o.level) // the level has been checked
	}
	packer.Reset(packed)
	_, _ = packer.Write(block) // a Buffer takes anything
	_ = packer.Close()
	o.packers.Put(packer)
	o.recycle(block)
	return packed.Bytes()
}

func (o *output) close() {
	o.flush()
	close(o.queue)
	<-o.done
}

func (o *output) room() int { return blockSize - len(o.block) }

func (o *output) u1(x byte)   { o.block = append(o.block, x) }
func (o *output) u2(x int)    { o.block = binary.BigEndian.AppendUint16(o.block, uint16(x)) }
func (o *output) u4(x int)    { o.block = binary.BigEndian.AppendUint32(o.block, uint32(x)) }
func (o *output) u8(x uint64) { o.block = binary.BigEndian.AppendUint64(o.block, x) }

const recordHeaderSize = 9

// record begins a top-level record whose body has the given size.
func (o *output) record(tag byte, size int) {
	if o.endSegment(); o.room() < recordHeaderSize+size {
		o.flush()
	}
	o.u1(tag)
	o.u4(0) // its time
	o.u4(size)
}

// item begins a part of the heap dump whose size, with the tag, is given. One that is larger than a
// block gets a segment to itself, and only such a one may be interrupted by flush.
func (o *output) item(tag byte, size int) {
	if o.segment == 0 || size > o.room() {
		if o.record(segmentRecord, size); size <= o.room() {
			o.segment = len(o.block)
		}
	}
	o.u1(tag)
}

func (o *output) endSegment() {
	if o.segment != 0 {
		binary.BigEndian.PutUint32(o.block[o.segment-4:], uint32(len(o.block)-o.segment))
		o.segment = 0
	}
}

// elements writes a slice, in as many blocks as it takes. Each element takes size bytes.
func elements[T any](o *output, all []T, size int, write func(part []T)) {
	for len(all) > 0 && !o.failed.Load() {
		if o.room() < size {
			o.flush()
		}
		n := min(len(all), o.room()/size)
		write(all[:n])
		all = all[n:]
	}
}
