package names

import "testing"

func TestNames(t *testing.T) {
	for _, c := range [][2]string{
		{Printable("é\t\x1b[2J\u202e'"), `é\t\x1b[2J\u202e'`},
		{Decode("a\xc0\x80"), "a\x00"},
		{Class("[[Ljava.lang.String;"), "java.lang.String[][]"},
		{Class("a/B"), "a.B"},
		{Class("[broken"), "[broken"},
		{Size(1023), "1023 B"},
		{Size(-3 << 19), "-1.5 MiB"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
	if !InLibrary("java.util.List") || InLibrary("javafaker.Name") || InLibrary("java") {
		t.Error("the library is not told from the program")
	}
}
