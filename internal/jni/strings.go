package jni

import (
	"math"

	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

func newString(c *call) (uint64, error) {
	if c.int(2) < 0 {
		return 0, c.Throwf(library.NegativeArraySizeException, "%d", c.int(2))
	}
	s, err := c.NewStringFromChars(mem.Slice[uint16](c.addr(1), int(c.int(2))))
	return uint64(s), err
}

func newStringUTF(c *call) (uint64, error) {
	if c.addr(1) == 0 {
		return 0, nil
	}
	s, err := c.NewString(c.text(1))
	c.jni.data.noteString(c.Thread, s)
	return uint64(s), err
}

func getStringLength(c *call) (uint64, error) {
	c.jni.data.noteString(c.Thread, c.ref(1))
	return uint64(c.StringLength(c.ref(1))), nil
}

func getStringUTFLengthAsLong(c *call) (uint64, error) {
	return uint64(len(c.ModifiedUTF8(c.ref(1)))), nil
}

func getStringUTFLength(c *call) (uint64, error) {
	length, err := getStringUTFLengthAsLong(c)
	return min(length, math.MaxInt32-1), err
}

// lend gives C a copy of data, and says so through the function's last argument.
func (c *call) lend(data []byte) (uint64, error) {
	c.reportCopy(true)
	out, err := c.copyOut(data)
	return uint64(out), err
}

func (c *call) reportCopy(isCopy bool) {
	if to := c.addr(2); to != 0 {
		*mem.At[bool](to) = isCopy
	}
}

func getStringChars(c *call) (uint64, error) {
	s := c.ref(1)
	length := c.StringLength(s)
	return c.lend(mem.BytesOf(c.AppendChars(make([]uint16, 0, length), s, 0, length)))
}

func getStringUTFChars(c *call) (uint64, error) {
	if c.ref(1) == 0 {
		return 0, c.Throw(library.NullPointerException, "")
	}
	c.jni.data.noteString(c.Thread, c.ref(1))
	return c.lend([]byte(c.ModifiedUTF8(c.ref(1))))
}

// stringRegion appends the characters that a Get…Region function asks for.
func (c *call) stringRegion(to []uint16) ([]uint16, error) {
	s, start, length := c.ref(1), int(c.int(2)), int(c.int(3))
	if start < 0 || length < 0 || start+length > c.StringLength(s) {
		return nil, c.Throw(library.StringIndexOutOfBoundsException, "")
	}
	return c.AppendChars(to, s, start, start+length), nil
}

func getStringRegion(c *call) (uint64, error) {
	var to []uint16
	if c.addr(4) != 0 && c.int(3) > 0 {
		to = mem.Slice[uint16](c.addr(4), int(c.int(3)))[:0]
	}
	_, err := c.stringRegion(to)
	return 0, err
}

// getStringUTFRegion ends the text with NUL, which the specification does not promise but the
// JDK's libraries rely on.
func getStringUTFRegion(c *call) (uint64, error) {
	var buffer [128]uint16
	chars, err := c.stringRegion(buffer[:0])
	if err == nil && c.addr(4) != 0 {
		const longestChar = 3
		to := mem.Slice[byte](c.addr(4), longestChar*len(chars)+1)
		to[len(classfile.AppendModifiedUTF8(to[:0], chars))] = 0
	}
	return 0, err
}
