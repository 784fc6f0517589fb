package flow

import (
	"bytes"
	"math/bits"
)

// Slots is an immutable set of slot numbers: bit i%8 of byte i/8 stands for slot i.
// It has no trailing zero bytes, so equal sets are equal strings.
type Slots string

// Has reports whether a slot is in the set.
func (s Slots) Has(slot int) bool { return slot>>3 < len(s) && s[slot>>3]>>(slot&7)&1 != 0 }

// All yields the slots in rising order; use it as `range s.All`.
func (s Slots) All(yield func(slot int) bool) {
	for i := range len(s) {
		for b := s[i]; b != 0; b &= b - 1 {
			if !yield(8*i + bits.TrailingZeros8(b)) {
				return
			}
		}
	}
}

// smallSet is the size in bytes up to which a set is built on the Go stack.
const smallSet = 32

func trimmed(b []byte) Slots { return Slots(bytes.TrimRight(b, "\x00")) }

// with returns s with a slot put in or left out.
func (s Slots) with(slot int, in bool) Slots {
	if s.Has(slot) == in {
		return s
	}
	b := append(make([]byte, 0, smallSet), s...)
	b = append(b, make([]byte, max(0, slot>>3+1-len(b)))...)
	b[slot>>3] ^= 1 << (slot & 7)
	return trimmed(b)
}

func (s Slots) includes(t Slots) bool {
	if len(t) > len(s) {
		return false
	}
	for i := range len(t) {
		if t[i]&^s[i] != 0 {
			return false
		}
	}
	return true
}

func (s Slots) union(t Slots) Slots {
	if s == t || s.includes(t) {
		return s
	}
	if t.includes(s) {
		return t
	}
	if len(s) < len(t) {
		s, t = t, s
	}
	b := append(make([]byte, 0, smallSet), s...)
	for i := range len(t) {
		b[i] |= t[i]
	}
	return Slots(b)
}

func (s Slots) intersection(t Slots) Slots {
	if s == t || t.includes(s) {
		return s
	}
	b := append(make([]byte, 0, smallSet), s[:min(len(s), len(t))]...)
	for i := range b {
		b[i] &= t[i]
	}
	return trimmed(b)
}
