package perfdata

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// decode reads an image as jstat does.
func decode(image []byte) map[string]any {
	word := func(at int) int { return int(binary.LittleEndian.Uint32(image[at:])) }
	text := func(at int) string { return string(image[at:][:bytes.IndexByte(image[at:], 0)]) }
	values, at := map[string]any{}, word(firstEntryAt)
	for range word(entriesAt) {
		if name, data := text(at+word(at+4)), at+word(at+16); image[at+12] == 'J' {
			values[name] = int64(binary.LittleEndian.Uint64(image[data:]))
		} else {
			values[name] = text(data)
		}
		at += word(at)
	}
	return values
}

func sampleImage(t *testing.T) []byte {
	t.Helper()
	var table Table
	number, err := table.Add("a.number", Events, Monotonic, 0)
	must(t, err)
	text, err := table.Add("a.text", String, Variable, 6)
	must(t, err)
	number.Set(-7)
	text.SetText("far too long")
	return table.AppendTo(nil)
}

func TestPublishedCountersReadBack(t *testing.T) {
	directory := filepath.Join(t.TempDir(), "hsperfdata_test")
	f, err := Create(directory, 12, sampleImage(t))
	must(t, err)
	image, err := os.ReadFile(directory + "/12")
	must(t, err)
	if got, want := decode(image), (map[string]any{"a.number": int64(-7), "a.text": "far t"}); !maps.Equal(got, want) || len(image) != int(Size) {
		t.Errorf("read %v from %d bytes, want %v", got, len(image), want)
	}
	if _, err := Create(directory, 12, sampleImage(t)); err == nil {
		t.Error("a file in use was taken over")
	}
	must(t, f.Remove())
	if _, err := os.Stat(directory + "/12"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("after Remove: %v", err)
	}
}

func TestAddRefusesDuplicatesAndOverflow(t *testing.T) {
	var table Table
	added := 0
	for ; added < int(Size); added++ {
		if _, err := table.Add(fmt.Sprint("counter", added), None, Variable, 0); errors.Is(err, ErrFull) {
			break
		}
	}
	if _, err := table.Add("counter0", None, Variable, 0); !errors.Is(err, ErrExists) {
		t.Errorf("a duplicate gave %v", err)
	}
	if got := len(decode(table.Memory())); got != added || added == int(Size) {
		t.Errorf("%d counters were added, and %d can be read", added, got)
	}
}

func TestCreateRefusesWhatOthersCouldHavePrepared(t *testing.T) {
	for name, prepare := range map[string]func(directory, victim string) error{
		"linked directory": func(directory, victim string) error { return os.Symlink(filepath.Dir(victim), directory) },
		"open directory": func(directory, _ string) error {
			return errors.Join(os.Mkdir(directory, 0o700), os.Chmod(directory, 0o777))
		},
		"symbolic link": func(directory, victim string) error {
			return errors.Join(os.Mkdir(directory, 0o700), os.Symlink(victim, directory+"/12"))
		},
		"hard link": func(directory, victim string) error {
			return errors.Join(os.Mkdir(directory, 0o700), os.Link(victim, directory+"/12"))
		},
		"foreign directory": func(directory, _ string) error {
			return errors.Join(os.Mkdir(directory, 0o755), os.Chown(directory, os.Geteuid()+1, -1))
		},
	} {
		t.Run(name, func(t *testing.T) {
			directory, victim := t.TempDir()+"/hsperfdata_test", t.TempDir()+"/12"
			must(t, os.WriteFile(victim, []byte("precious"), 0o600))
			if err := prepare(directory, victim); err != nil {
				t.Skipf("needs privileges: %v", err)
			}
			if _, err := Create(directory, 12, sampleImage(t)); err == nil {
				t.Error("Create succeeded")
			}
			if content, _ := os.ReadFile(victim); string(content) != "precious" {
				t.Errorf("the other file now holds %.20q", content)
			}
		})
	}
}

func TestOnlyStaleFilesAreRemoved(t *testing.T) {
	const dead, elsewhere = 1<<31 - 1, 1<<31 - 2 // beyond any process's number
	directory := t.TempDir() + "/hsperfdata_test"
	own, err := Create(directory, os.Getpid(), sampleImage(t))
	must(t, err)
	locked, err := Create(directory, elsewhere, sampleImage(t))
	must(t, err)
	for _, name := range []any{dead, os.Getppid(), "notes"} {
		must(t, os.WriteFile(fmt.Sprint(directory, "/", name), nil, 0o600))
	}
	own.RemoveStale()
	for name, want := range map[any]bool{dead: false, elsewhere: true, os.Getpid(): true, os.Getppid(): true, "notes": true} {
		if _, err := os.Stat(fmt.Sprint(directory, "/", name)); (err == nil) != want {
			t.Errorf("%v: kept is %v, want %v", name, err == nil, want)
		}
	}
	must(t, errors.Join(own.Remove(), locked.Remove()))
}
