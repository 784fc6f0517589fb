package heapdump

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"syscall"
	"testing"
)

const itemHeader = 1 + 4

// writeItems writes items that hold their own length, and returns the sum of the lengths.
func writeItems(o *output) (total int) {
	random := rand.New(rand.NewPCG(1, 2))
	sizes := []int{blockSize - recordHeaderSize - itemHeader, blockSize - recordHeaderSize - itemHeader + 1, 0, 3 * blockSize}
	for range 100 {
		sizes = append(sizes, random.IntN(1<<random.IntN(20)))
	}
	for _, size := range sizes {
		o.item(primitiveArray, itemHeader+size)
		o.u4(size)
		elements(o, make([]byte, size), 1, func(part []byte) { o.block = append(o.block, part...) })
		total += size
	}
	o.close()
	return total
}

func TestSegmentsHoldWholeItems(t *testing.T) {
	for _, level := range []int{0, 1} {
		var file bytes.Buffer
		o := newOutput(&file, level)
		left, data := writeItems(o), file.Bytes()
		if o.err != nil || o.written != int64(len(data)) {
			t.Fatalf("wrote %d of %d bytes: %v", o.written, len(data), o.err)
		}
		if level != 0 {
			unpacked, err := gzip.NewReader(&file)
			if err == nil {
				data, err = io.ReadAll(unpacked)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		for len(data) > 0 {
			segment := data[recordHeaderSize:][:binary.BigEndian.Uint32(data[5:])]
			for data = data[recordHeaderSize+len(segment):]; len(segment) > 0; {
				size := int(binary.BigEndian.Uint32(segment[1:]))
				if segment[0] != primitiveArray || itemHeader+size > len(segment) {
					t.Fatalf("level %d: an item with tag %#x and %d bytes, in a segment with %d left", level, segment[0], size, len(segment))
				}
				segment, left = segment[itemHeader+size:], left-size
			}
		}
		if left != 0 {
			t.Errorf("level %d: %d bytes are missing", level, left)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestFullDiskIsReported(t *testing.T) {
	o := newOutput(fullDisk{}, 0)
	if writeItems(o); !errors.Is(o.err, syscall.ENOSPC) {
		t.Errorf("got %v", o.err)
	}
}
