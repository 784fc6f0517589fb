package classfile

import (
	"unicode/utf16"
	"unicode/utf8"
)

// AppendUTF16 decodes modified UTF-8 (JVMS §4.4.7) onto dst. It also takes standard four-byte
// sequences, and reads a byte that begins no sequence as Latin-1, as HotSpot does.
func AppendUTF16(dst []uint16, s string) []uint16 {
	for i := 0; i < len(s); {
		c, n := uint16(s[i]), 1
		switch {
		case c < utf8.RuneSelf:
		case c>>5 == 0b110 && continues(s, i+1):
			c, n = c&0x1F<<6|uint16(s[i+1]&0x3F), 2
		case c>>4 == 0b1110 && continues(s, i+1) && continues(s, i+2):
			c, n = c<<12|uint16(s[i+1]&0x3F)<<6|uint16(s[i+2]&0x3F), 3
		default:
			if r, size := utf8.DecodeRuneInString(s[i:]); size == 4 {
				high, low := utf16.EncodeRune(r)
				dst, c, n = append(dst, uint16(high)), uint16(low), 4
			}
		}
		dst = append(dst, c)
		i += n
	}
	return dst
}

func continues(s string, i int) bool { return i < len(s) && s[i]>>6 == 0b10 }

// AppendModifiedUTF8 encodes chars in modified UTF-8 onto dst.
func AppendModifiedUTF8(dst []byte, chars []uint16) []byte {
	for _, c := range chars {
		switch {
		case c != 0 && c < 0x80:
			dst = append(dst, byte(c))
		case c < 0x800:
			dst = append(dst, 0xC0|byte(c>>6), 0x80|byte(c&0x3F))
		default:
			dst = append(dst, 0xE0|byte(c>>12), 0x80|byte(c>>6&0x3F), 0x80|byte(c&0x3F))
		}
	}
	return dst
}
