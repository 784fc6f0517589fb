package jni

import (
	"slices"
	"testing"
)

func TestSymbols(t *testing.T) {
	for _, test := range []struct {
		class, name, descriptor string
		want                    []string
	}{
		{"p/q/A", "f", "(ILjava/lang/String;[[J)D", []string{"Java_p_q_A_f", "Java_p_q_A_f__ILjava_lang_String_2_3_3J"}},
		{"A$B", "under_scoré", "()V", []string{"Java_A_00024B_under_1scor_000e9", "Java_A_00024B_under_1scor_000e9__"}},
		{"A", "\xed\xa0\xbd\xed\xb8\x80", "()V", []string{"Java_A__0d83d_0de00", "Java_A__0d83d_0de00__"}},
		{"p/4x", "f0", "()V", []string{"Java_p_4x_f0", "Java_p_4x_f0__"}},
		// These would pass for escapes.
		{"p/1x", "f", "()V", nil},
		{"A", "0f", "()V", nil},
		{"A", "f", "(Lp/3x;)V", []string{"Java_A_f"}},
	} {
		if got := Symbols(test.class, test.name, test.descriptor); !slices.Equal(got, test.want) {
			t.Errorf("Symbols(%s, %s, %s) = %q, want %q", test.class, test.name, test.descriptor, got, test.want)
		}
	}
}

func TestOnlyReservedSlotsAreEmpty(t *testing.T) {
	const reserved = 4
	for n, f := range functionTable() {
		if empty := f.run == nil && f.emit == nil; empty != (n < reserved) {
			t.Errorf("slot %d: empty is %v", n, empty)
		}
	}
}
