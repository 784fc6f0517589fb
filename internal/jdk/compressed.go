package jdk

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Each compression step of jlink puts a header before its output: the magic number,
// the sizes after and before, the step's name in the pool, and five unused bytes.
const (
	compressedMagic      = 0xCAFEFAFA
	compressedHeaderSize = 29
	maxCompressionSteps  = 4
)

func (im *Image) decompress(data []byte, size uint64) ([]byte, error) {
	for range maxCompressionSteps {
		if len(data) < compressedHeaderSize || word(data, 0) != compressedMagic {
			break
		}
		var err error
		switch step, body := im.string(uint64(word(data, 5))), data[compressedHeaderSize:]; step {
		case "zip":
			data, err = inflate(body, binary.NativeEndian.Uint64(data[12:]))
		case "compact-cp":
			data, err = im.unshareStrings(body)
		default:
			err = fmt.Errorf("unknown compression %q", step)
		}
		if err != nil {
			return nil, err
		}
	}
	if uint64(len(data)) != size {
		return nil, fmt.Errorf("it expands to %d bytes, not %d", len(data), size)
	}
	return data, nil
}

func inflate(body []byte, size uint64) ([]byte, error) {
	const maxRatio = 1032 // the best that deflate can do
	if size > maxRatio*uint64(len(body)) {
		return nil, fmt.Errorf("%d bytes cannot expand to %d", len(body), size)
	}
	r, err := zlib.NewReader(bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err = io.ReadFull(r, data)
	return data, err
}

// Constant pool tags (JVMS §4.4), and the two that stand for strings moved to the image's pool.
const (
	tagUtf8             = 1
	tagLong             = 5
	tagDouble           = 6
	tagSharedString     = 23
	tagSharedDescriptor = 25
)

// constantSizes gives the length of each constant that has a fixed one, by tag.
var constantSizes = [256]uint8{3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2}

// unshareStrings undoes jlink --compress=1, restoring a class file's constant pool.
func (im *Image) unshareStrings(body []byte) ([]byte, error) {
	in := cursor{rest: body}
	out := append(make([]byte, 0, 2*len(body)), in.take(8)...)
	count := in.number(2)
	out = binary.BigEndian.AppendUint16(out, uint16(count))
	for i := uint64(1); i < count && !in.short; i++ {
		var text []byte
		switch tag := byte(in.number(1)); tag {
		case tagUtf8:
			text = in.take(in.number(2))
		case tagSharedString:
			text = []byte(im.string(in.index()))
		case tagSharedDescriptor:
			text = im.unshareDescriptor(&in)
		case tagLong, tagDouble:
			i++
			fallthrough
		default:
			out = append(append(out, tag), in.take(uint64(constantSizes[tag]))...)
			continue
		}
		out = append(binary.BigEndian.AppendUint16(append(out, tagUtf8), uint16(len(text))), text...)
	}
	if in.short {
		return nil, errors.New("its constant pool is truncated")
	}
	return append(out, in.rest...), nil
}

// unshareDescriptor fills a shape such as "(L;I)L;" with a package and a simple name for each L.
func (im *Image) unshareDescriptor(in *cursor) (text []byte) {
	shape := im.string(in.index())
	names := cursor{rest: in.take(in.index())}
	for _, c := range []byte(shape) {
		text = append(text, c)
		if c != 'L' {
			continue
		}
		if pkg := im.string(names.index()); pkg != "" {
			text = append(append(text, pkg...), '/')
		}
		text = append(text, im.string(names.index())...)
	}
	in.short = in.short || names.short
	return text
}

// cursor reads big-endian input, and remembers whether it ran out.
type cursor struct {
	rest  []byte
	short bool
}

func (c *cursor) take(n uint64) (b []byte) {
	if n > uint64(len(c.rest)) {
		c.short = true
		return nil
	}
	b, c.rest = c.rest[:n], c.rest[n:]
	return b
}

func (c *cursor) number(size uint64) (n uint64) {
	for _, b := range c.take(size) {
		n = n<<8 | uint64(b)
	}
	return n
}

// index reads four bytes or, if the top bit is set, as many as the next two bits say.
func (c *cursor) index() uint64 {
	first, more := c.number(1), uint64(3)
	if first&0x80 != 0 {
		first, more = first&0x1F, max(first>>5&3, 1)-1
	}
	return first<<(8*more) | c.number(more)
}
