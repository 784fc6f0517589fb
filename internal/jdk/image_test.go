package jdk

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func installedImage(t testing.TB) (*JDK, *Image) {
	t.Helper()
	j, err := Find()
	must(t, err)
	im, err := j.OpenImage()
	must(t, err)
	t.Cleanup(func() { must(t, im.Close()) })
	return j, im
}

func TestEveryResourceIsFoundByName(t *testing.T) {
	_, im := installedImage(t)
	classes := 0
	for r := range im.Resources() {
		if data, ok := im.Find(r.Module, r.Path); !ok || len(data) != len(r.Data) {
			t.Fatalf("Find(%s, %s) = %d bytes, %v", r.Module, r.Path, len(data), ok)
		}
		if name, ok := strings.CutSuffix(r.Path, ".class"); ok && name != "module-info" {
			classes++
			if data, module, _ := im.FindClass(name); module != r.Module || !bytes.HasPrefix(data, []byte("\xCA\xFE\xBA\xBE")) {
				t.Fatalf("FindClass(%s) = %d bytes in %q, want a class in %s", name, len(data), module, r.Module)
			}
		}
	}
	must(t, im.Err())
	if classes < 5000 {
		t.Errorf("only %d classes", classes)
	}
}

func TestAbsentClasses(t *testing.T) {
	_, im := installedImage(t)
	for _, name := range []string{"", "/", "Object", "java/Object", "java/lang/Objec", "java.lang/Object", "java/lang/", strings.Repeat("a/", 999)} {
		if _, module, ok := im.FindClass(name); ok {
			t.Errorf("found %q in %s", name, module)
		}
	}
}

func TestLookUpDoesNotAllocate(t *testing.T) {
	_, im := installedImage(t)
	if _, _, ok := im.FindClass("java/lang/String"); !ok || word(im.contents, 0) == compressedMagic {
		t.Skip("the installed image is compressed")
	}
	if n := testing.AllocsPerRun(10, func() { im.FindClass("java/util/concurrent/ConcurrentHashMap$Node") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestCompressedImages(t *testing.T) {
	if testing.Short() {
		t.Skip("runs jlink")
	}
	j, plain := installedImage(t)
	for _, level := range []string{"1", "2"} {
		home := filepath.Join(t.TempDir(), "runtime")
		jlink := exec.Command(j.Tool("jlink"), "-J-XX:TieredStopAtLevel=1", "--add-modules=java.base", "--compress="+level, "--output", home)
		if out, err := jlink.CombinedOutput(); err != nil {
			t.Skipf("this JDK cannot link a run-time: %v\n%s", err, out)
		}
		linked, err := At(home)
		must(t, err)
		im, err := linked.OpenImage()
		must(t, err)
		compared := 0
		for r := range im.Resources() {
			if strings.HasPrefix(r.Path, "java/util/") { // jlink generates some classes of other packages anew
				compared++
				if want, _ := plain.Find(r.Module, r.Path); !bytes.Equal(r.Data, want) {
					t.Fatalf("--compress=%s: %s differs", level, r.Path)
				}
			}
		}
		must(t, im.Err())
		must(t, im.Close())
		if compared < 1000 {
			t.Errorf("--compress=%s: compared only %d resources", level, compared)
		}
	}
}

func TestTruncatedImages(t *testing.T) {
	_, whole := installedImage(t)
	index := len(whole.mapping) - len(whole.contents)
	path := filepath.Join(t.TempDir(), "modules")
	for _, content := range [][]byte{nil, whole.mapping[:20], whole.mapping[:index-1], whole.mapping[:index], make([]byte, 99)} {
		must(t, os.WriteFile(path, content, 0o644))
		im, err := OpenImage(path)
		if err == nil {
			if _, _, ok := im.FindClass("java/lang/Object"); ok {
				t.Errorf("%d bytes: found a class", len(content))
			}
			err = im.Err()
			must(t, im.Close())
		}
		if err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%d bytes: got %v, want an error that names the file", len(content), err)
		}
	}
}

func TestScrambledIndexIsReported(t *testing.T) {
	_, whole := installedImage(t)
	im := &Image{mapping: bytes.Clone(whole.mapping[:len(whole.mapping)-len(whole.contents)])}
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		im.mapping[imageHeaderSize+random.IntN(len(im.mapping)-imageHeaderSize)] = byte(random.Uint32())
	}
	must(t, im.readHeader())
	im.contents = whole.contents
	for r := range im.Resources() {
		im.FindClass(strings.TrimSuffix(r.Path, ".class"))
	}
	if im.Err() == nil {
		t.Error("no damage reported")
	}
}

func BenchmarkFindAndOpen(b *testing.B) {
	for b.Loop() {
		j, err := Find()
		must(b, err)
		im, err := j.OpenImage()
		must(b, err)
		must(b, im.Close())
	}
}

func BenchmarkFindClass(b *testing.B) {
	_, im := installedImage(b)
	for b.Loop() {
		im.FindClass("java/util/concurrent/ConcurrentHashMap")
	}
}
