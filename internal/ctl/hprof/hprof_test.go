package hprof_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/ctl/hprof"
	"github.com/lungo-vm/lungo/internal/ctl/hprof/hproftest"
)

// classesIn reads a dump from a file, and returns the class of each object.
func classesIn(t *testing.T, data []byte) (classes []string, err error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a dump é")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	d, err := hprof.Open(t.Context(), file, func(string, float64) {})
	if err != nil {
		return nil, err
	}
	defer d.Close()
	err = d.Scan("", func(o *hprof.Object) { classes = append(classes, o.Class.Name) })
	return classes, err
}

// compress makes a member of each part, as HotSpot does.
func compress(t *testing.T, parts ...[]byte) []byte {
	t.Helper()
	var out bytes.Buffer
	for _, part := range parts {
		w := gzip.NewWriter(&out)
		if _, err := w.Write(part); err != nil || w.Close() != nil {
			t.Fatal(err)
		}
	}
	return out.Bytes()
}

func TestPlainAndCompressedAgree(t *testing.T) {
	sample := hproftest.Sample()
	plain, err := classesIn(t, sample)
	if err != nil || len(plain) != 15 || !slices.Contains(plain, "java.lang.Object[]") || !slices.Contains(plain, "byte[]") {
		t.Fatalf("got %v, %v", plain, err)
	}
	if packed, err := classesIn(t, compress(t, sample[:100], sample[100:])); err != nil || !slices.Equal(packed, plain) {
		t.Errorf("got %v, %v", packed, err)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	sample := hproftest.Sample()
	for size := range sample {
		_, err := hprof.Parse(sample[:size])
		if damage, ok := errors.AsType[*hprof.Error](err); !ok || damage.Offset > size {
			t.Errorf("with %d bytes: %v", size, err)
		}
	}
}

func TestDamageHasItsOffsetAndCause(t *testing.T) {
	// Each of these has one bad item, of a known size, at the end of the heap.
	const endRecord = 9
	build := func(size int, add func(b *hproftest.Builder, class uint64)) ([]byte, int) {
		var b hproftest.Builder
		add(&b, b.Class("Pair", 0, nil, "left", "right"))
		data := b.Finish()
		return data, len(data) - endRecord - size
	}
	check := func(cause string) func([]byte, int) {
		return func(data []byte, offset int) {
			_, err := classesIn(t, data)
			if damage, ok := errors.AsType[*hprof.Error](err); !ok || damage.Offset != offset || !strings.Contains(damage.Cause, cause) {
				t.Errorf("got %v, want %q at %d", err, cause, offset)
			}
		}
	}
	check("has 8 bytes of fields, and its class declares 16")(build(33, func(b *hproftest.Builder, class uint64) { b.Instance(b.ID(), class, 0) }))
	check("class 0x7 of this object is not in the dump")(build(25, func(b *hproftest.Builder, _ uint64) { b.Instance(b.ID(), 7) }))
	check("a second object")(build(41, func(b *hproftest.Builder, class uint64) { b.Instance(class, class, 0, 0) }))
	check("its own superclass")(build(71, func(b *hproftest.Builder, _ uint64) { b.Class("Loop", b.ID()+24, nil) }))

	data, offset := build(18, func(b *hproftest.Builder, _ uint64) { b.Bytes(nil) })
	data[offset+13] = 0x7f
	check("runs past the end of its record")(data, offset)
	data[offset] = 0x77
	check("no kind of heap item with the tag 0x77")(data, offset)
	check("not in the HPROF format")(nil, 0)
	check("not in the HPROF format")(compress(t, []byte("some other kind of file")), 0)
	packed := compress(t, hproftest.Sample())
	check("compressed data breaks off")(packed[:len(packed)-4], len(hproftest.Sample()))
}
