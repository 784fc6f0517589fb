// Package names prepares names, text and sizes from a VM or a file for people to read.
package names

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/lungo-vm/lungo/internal/classfile"
)

// Decode turns modified UTF-8 (JVMS §4.4.7), in which VMs print names, into the standard kind.
func Decode(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return string(utf16.Decode(classfile.AppendUTF16(nil, s)))
}

// Class turns "[B" or "java/lang/String" into the name that the Java language has for the class.
func Class(name string) string {
	if descriptor := strings.ReplaceAll(name, ".", "/"); strings.HasPrefix(name, "[") && classfile.IsFieldDescriptor(descriptor) {
		return classfile.TypeName(descriptor)
	}
	return classfile.ExternalName(name)
}

// Printable escapes the characters that could break a line or command a terminal.
func Printable(s string) string {
	var out strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// InLibrary reports whether a name that starts with a class's belongs to the JDK, so that the fault
// is unlikely to be there.
func InLibrary(name string) bool {
	first, _, qualified := strings.Cut(name, ".")
	return qualified && (first == "java" || first == "javax" || first == "jdk" || first == "sun") || strings.HasPrefix(name, "com.sun.")
}

// Size gives a number of bytes in the unit that suits it.
func Size(bytes int64) string {
	n, unit := float64(bytes), -1
	for ; math.Abs(n) >= 1024; unit++ {
		n /= 1024
	}
	if unit < 0 {
		return fmt.Sprint(bytes, " B")
	}
	return fmt.Sprintf("%.1f %ciB", n, "KMGTPE"[unit])
}
