package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"
)

func filled(t *testing.T) Dir {
	t.Helper()
	d := Dir(filepath.Join(t.TempDir(), "a cache é"))
	d.Put("key", []byte("content"))
	if got := d.Get("key"); string(got) != "content" {
		t.Fatalf("got %q", got)
	}
	return d
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDamageIsAMiss(t *testing.T) {
	d := filled(t)
	good, err := os.ReadFile(d.path("key"))
	must(t, err)
	for i := range good {
		flipped := bytes.Clone(good)
		flipped[i] ^= 0x10
		for _, bad := range [][]byte{flipped, good[:i]} {
			must(t, os.WriteFile(d.path("key"), bad, 0o600))
			if got := d.Get("key"); got != nil {
				t.Errorf("%q gave %q", bad, got)
			}
		}
	}
	must(t, os.WriteFile(d.path("other"), good, 0o600))
	must(t, syscall.Mkfifo(d.path("pipe"), 0o600))
	if d.Get("other") != nil || d.Get("pipe") != nil || d.Get("absent") != nil || Dir("").Get("key") != nil {
		t.Error("an entry that was never put was found")
	}
}

func TestWhatOthersCanWriteIsNotUsed(t *testing.T) {
	for _, path := range []func(Dir) string{func(d Dir) string { return string(d) }, func(d Dir) string { return d.path("key") }} {
		d := filled(t)
		must(t, os.Chmod(path(d), 0o770))
		if d.Get("key") != nil {
			t.Errorf("%s was used", path(d))
		}
	}
}

func TestWritersAtOnce(t *testing.T) {
	d := Dir(t.TempDir())
	var wg sync.WaitGroup
	for i := range 20 {
		wg.Go(func() {
			d.Put("key", bytes.Repeat([]byte{byte(i)}, 100_000))
			if got := d.Get("key"); len(got) != 100_000 || bytes.Count(got, got[:1]) != len(got) {
				t.Error("an entry is missing or mixed")
			}
		})
	}
	wg.Wait()
}

func TestOldestMakeWay(t *testing.T) {
	d := Dir(t.TempDir())
	foreign := filepath.Join(string(d), "notes.txt")
	must(t, os.WriteFile(foreign, make([]byte, 1000), 0o600))
	for i := range 4 {
		key := strconv.Itoa(i)
		d.Put(key, make([]byte, 95))
		must(t, os.Chtimes(d.path(key), time.Time{}, time.Unix(int64(1000+i), 0)))
	}
	d.Prune(250)
	if d.Get("0") != nil || d.Get("1") != nil || d.Get("2") == nil || d.Get("3") == nil {
		t.Error("the wrong entries were removed")
	}
	_, err := os.Stat(foreign)
	must(t, err)
}
