package cache

import (
	"encoding/binary"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"

	"github.com/cespare/xxhash/v2"
)

// Key names a pack, or an entry within one. Being a hash, it gives away nothing of what it was made from.
type Key uint64

// KeyOf returns the key for a series of strings.
func KeyOf(parts ...string) (k Key) {
	for _, part := range parts {
		k = k.With(xxhash.Sum64String(part))
	}
	return k
}

// Sum returns the key for some content.
func Sum(content []byte) Key { return Key(xxhash.Sum64(content)) }

// With returns the key for what k stands for followed by n.
func (k Key) With(n uint64) Key {
	var both [16]byte
	binary.LittleEndian.PutUint64(both[:], uint64(k))
	binary.LittleEndian.PutUint64(both[8:], n)
	return Sum(both[:])
}

// Store is the part of a directory that belongs to certain files: one build of the VM and one JDK.
// The nil Store holds nothing, and keeps nothing.
type Store struct {
	dir Dir
	// scope stands for the files as they would be in any copy of a container image, and is part of
	// each pack's name. seal also has what changes at any write to one, and cannot be set.
	scope, seal Key
	// Program stands for what is being run. It only decides which runs share packs, and need not be exact.
	Program Key
	// Preparing says that what is written is meant for such copies, and that time does not matter.
	Preparing bool

	savers []func()
	uses   [useCount]atomic.Int64
}

// Open returns the store for the given files, or nil if it cannot have one.
func Open(d Dir, files ...string) *Store {
	s := &Store{dir: d}
	for _, path := range files {
		if d == "" || !s.identify(path) {
			return nil
		}
	}
	return s
}

// identify reads only the start of a file, where a program has its build ID and an image its index.
func (s *Store) identify(path string) bool {
	fd, stat, ok := openFile(path)
	if !ok {
		return false
	}
	defer syscall.Close(fd)
	var start [4096]byte
	n, err := syscall.Read(fd, start[:])
	s.scope = s.scope.With(uint64(Sum(start[:max(n, 0)]))).With(uint64(stat.Size)).With(uint64(stat.Mtim.Sec))
	s.seal = s.seal.With(stat.Dev).With(stat.Ino).With(uint64(stat.Ctim.Nano()))
	return err == nil
}

// openFile does not block, so that a pipe cannot hang the VM. It avoids os.File, whose first use
// starts Go's network poller.
func openFile(path string) (fd int, stat syscall.Stat_t, ok bool) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err == nil {
		if err = syscall.Fstat(fd, &stat); err != nil {
			syscall.Close(fd) //nolint:errcheck,gosec // Nothing was written.
		}
	}
	return fd, stat, err == nil
}

// OnSave adds to what Save does. It is for start-up.
func (s *Store) OnSave(f func()) { s.savers = append(s.savers, f) }

// Save has each part of the VM write what it has gathered.
func (s *Store) Save() {
	for _, f := range s.savers {
		f()
	}
}

// NameFor returns the name of what the program keeps of one kind.
func (s *Store) NameFor(kind string) Key {
	if s == nil {
		return 0
	}
	return KeyOf(kind).With(uint64(s.Program))
}

func (s *Store) path(name Key) string {
	return filepath.Join(string(s.dir), strconv.FormatUint(uint64(s.scope.With(uint64(name))), 16)+suffix)
}

// sealOf returns the last word of a pack: of one that has been prepared, or of any other.
func (s *Store) sealOf(name Key, prepared bool) Key {
	if prepared {
		return s.scope.With(uint64(name))
	}
	return s.seal.With(uint64(name))
}
