package vm

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

// text is the content of a java.lang.String: Latin-1 if every character fits, and otherwise
// UTF-16 in the machine's byte order.
type text struct {
	bytes string
	wide  bool
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf || s[i] == 0 {
			return false
		}
	}
	return true
}

func textOf(s string) text {
	if isASCII(s) {
		return text{bytes: s}
	}
	return textOfChars(classfile.AppendUTF16(nil, s))
}

func textOfChars(chars []uint16) text {
	narrow := make([]byte, len(chars))
	for i, c := range chars {
		if c > 0xff {
			return text{bytes: mem.String(mem.BytesOf(chars)), wide: true}
		}
		narrow[i] = byte(c)
	}
	return text{bytes: mem.String(narrow)}
}

// textIn views the content of a String, until the next safepoint.
func (v *VM) textIn(s heap.Ref) text {
	return text{bytes: mem.String(heap.Elements[byte](v.GetRef(s, library.StringValue))), wide: v.GetBool(s, library.StringCoder)}
}

// NewString makes a String from UTF-8, modified or standard.
func (t *Thread) NewString(s string) (heap.Ref, error) { return t.newString(textOf(s)) }

// NewStringFromChars makes a String from characters that are not in the Java heap.
func (t *Thread) NewStringFromChars(chars []uint16) (heap.Ref, error) {
	return t.newString(textOfChars(chars))
}

func (t *Thread) newString(x text) (heap.Ref, error) {
	c, err := t.Class(library.String)
	if err != nil {
		return 0, err
	}
	defer t.Release(t.Mark())
	value, err := t.Keep(t.NewPrimitiveArray(classfile.Byte, int32(len(x.bytes))))
	if err != nil {
		return 0, err
	}
	copy(heap.Elements[byte](value.Ref()), x.bytes)
	s, err := t.NewInstance(c)
	if err != nil {
		return 0, err
	}
	t.SetRef(s, library.StringValue, value.Ref())
	t.SetBool(s, library.StringCoder, x.wide)
	return s, nil
}

// StringLength returns the number of characters in a String.
func (v *VM) StringLength(s heap.Ref) int {
	x := v.textIn(s)
	if x.wide {
		return len(x.bytes) / 2
	}
	return len(x.bytes)
}

// AppendChars appends the characters of a String from index start up to end.
func (v *VM) AppendChars(chars []uint16, s heap.Ref, start, end int) []uint16 {
	x := v.textIn(s)
	for i := start; i < end; i++ {
		if x.wide {
			chars = append(chars, uint16(x.bytes[2*i])|uint16(x.bytes[2*i+1])<<8)
		} else {
			chars = append(chars, uint16(x.bytes[i]))
		}
	}
	return chars
}

// GoString returns a String in standard UTF-8, for messages and for the operating system.
func (v *VM) GoString(s heap.Ref) string {
	if x := v.textIn(s); !x.wide && isASCII(x.bytes) {
		return strings.Clone(x.bytes)
	}
	return string(utf16.Decode(v.AppendChars(nil, s, 0, v.StringLength(s))))
}

// ModifiedUTF8 returns a String in the form of the names in class files.
func (v *VM) ModifiedUTF8(s heap.Ref) string {
	if x := v.textIn(s); !x.wide && isASCII(x.bytes) {
		return strings.Clone(x.bytes)
	}
	return mem.String(classfile.AppendModifiedUTF8(nil, v.AppendChars(nil, s, 0, v.StringLength(s))))
}
