package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"
)

const name Key = 1

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(s *Store, name Key, contents ...string) {
	w := s.Write(name)
	for _, content := range contents {
		w.Add(KeyOf(content), []byte(content))
	}
	w.End(true)
}

func has(s *Store, name Key, content string) bool {
	p := s.Read(name)
	defer p.Close()
	return p.Find(KeyOf(content)) != nil
}

func filled(t *testing.T, files ...string) *Store {
	t.Helper()
	s := Open(Dir(filepath.Join(t.TempDir(), "a cache é")), files...)
	if put(s, name, "content", "more content"); !has(s, name, "content") || has(s, name, "other") {
		t.Fatal("the pack has the wrong entries")
	}
	return s
}

func TestDamageIsAMiss(t *testing.T) {
	s := filled(t)
	good, err := os.ReadFile(s.path(name))
	must(t, err)
	for i := 0; i < 8*len(good); i += 5 {
		flipped := bytes.Clone(good)
		flipped[i/8] ^= 1 << (i % 8)
		for _, bad := range [][]byte{flipped, good[:i/8]} {
			must(t, os.Remove(s.path(name)))
			must(t, os.WriteFile(s.path(name), bad, 0o600))
			p := s.Read(name)
			for _, want := range []string{"content", "more content"} {
				if got := p.Find(KeyOf(want)); got != nil && string(got) != want {
					t.Errorf("%q gave %q", bad, got)
				}
			}
			p.Close()
		}
	}
	must(t, os.WriteFile(s.path(2), good, 0o600))
	must(t, syscall.Mkfifo(s.path(3), 0o600))
	if s.Read(2) != nil || s.Read(3) != nil || s.Read(4) != nil || Open("", "/").Read(name) != nil {
		t.Error("a pack that was never written was found")
	}
}

func TestWhatOthersCanWriteIsNotUsed(t *testing.T) {
	for _, path := range []func(*Store) string{func(s *Store) string { return string(s.dir) }, func(s *Store) string { return s.path(name) }} {
		s := filled(t)
		must(t, os.Chmod(path(s), 0o770))
		if has(s, name, "content") {
			t.Errorf("%s was used", path(s))
		}
	}
}

func TestOnlyAPreparedPackOutlivesACopy(t *testing.T) {
	jdk := filepath.Join(t.TempDir(), "modules")
	replace := func(content string) {
		must(t, os.WriteFile(jdk+".new", []byte(content), 0o600))
		must(t, os.Chtimes(jdk+".new", time.Time{}, time.Unix(1000, 0)))
		must(t, os.Rename(jdk+".new", jdk))
	}
	replace("one")
	s := filled(t, jdk)
	s.Preparing = true
	put(s, 2, "prepared")
	replace("one")
	if s := Open(s.dir, jdk); has(s, name, "content") || !has(s, 2, "prepared") {
		t.Error("a copy has the wrong packs")
	}
	replace("two")
	if has(Open(s.dir, jdk), 2, "prepared") {
		t.Error("another file of the same size and date has the pack")
	}
}

func TestWritersAtOnce(t *testing.T) {
	s := Open(Dir(t.TempDir()))
	var wg sync.WaitGroup
	for i := range 20 {
		wg.Go(func() {
			w := s.Write(name)
			for key := range Key(5) {
				w.Add(key, bytes.Repeat([]byte{byte(i)}, 100_001))
			}
			w.End(true)
			p := s.Read(name)
			defer p.Close()
			if got := p.Find(4); len(got) != 100_001 || !bytes.Equal(got, p.Find(0)) {
				t.Error("an entry is missing or mixed")
			}
		})
	}
	wg.Wait()
	if files := s.dir.Files(); len(files) != 1 {
		t.Errorf("%d files are left", len(files))
	}
}

func TestAShelfGrowsAndIsRenewed(t *testing.T) {
	s := Open(Dir(t.TempDir()))
	run := func(keys ...Key) (found int) {
		shelf := s.Shelf(name)
		defer shelf.Save()
		for _, key := range keys {
			if shelf.Find(key) != nil {
				found++
			} else {
				shelf.Add(key, make([]byte, 2*leastMissed))
			}
		}
		return found
	}
	for i, step := range []struct {
		keys  []Key
		found int
	}{
		{[]Key{1}, 0}, {[]Key{1, 2}, 1}, {[]Key{3}, 0}, {[]Key{4}, 0},
		{[]Key{1, 2, 3, 4, 5}, 4}, {[]Key{1, 2, 3, 4, 5}, 4}, // it is full, and little is missing
		{[]Key{1, 6}, 1}, {[]Key{1, 6}, 0}, {[]Key{1, 6}, 2},
	} {
		if found := run(step.keys...); found != step.found {
			t.Errorf("run %d found %d entries, want %d", i, found, step.found)
		}
	}
}

func TestOldestMakeWay(t *testing.T) {
	s := Open(Dir(t.TempDir()))
	foreign := filepath.Join(string(s.dir), "notes.txt")
	must(t, os.WriteFile(foreign, make([]byte, 1000), 0o600))
	for i := range Key(4) {
		put(s, i, "content")
		must(t, os.Chtimes(s.path(i), time.Time{}, time.Unix(int64(1000+i), 0)))
	}
	s.dir.Prune(s.dir.Files()[0].Size() * 5 / 2)
	if s.Read(0) != nil || s.Read(1) != nil || s.Read(2) == nil || s.Read(3) == nil {
		t.Error("the wrong packs were removed")
	}
	_, err := os.Stat(foreign)
	must(t, err)
}
