// Package cache keeps files that make a later run faster.
//
// It is only ever a cache. An entry that is absent, damaged or cannot be written is simply not
// there, so nothing here returns an error. Entries are named by a hash of their key, checksummed,
// and put in place by renaming. A directory that another user could write to is not used.
package cache

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// MaxSize bounds the entries of a directory together. The oldest make way.
const MaxSize = 64 << 20

// suffix marks the files that belong to the cache, finished or not. No other file is ever removed.
const suffix = ".lungo"

// Dir is a directory of entries. The empty Dir holds nothing.
type Dir string

// Default returns $LUNGO_CACHE, or else lungo in the user's cache directory.
func Default() Dir {
	if dir := os.Getenv("LUNGO_CACHE"); dir != "" {
		return Dir(dir)
	}
	base, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return Dir(filepath.Join(base, "lungo"))
}

func (d Dir) path(key string) string {
	hash := fnv.New128a()
	hash.Write([]byte(key))
	return filepath.Join(string(d), hex.EncodeToString(hash.Sum(nil))+suffix)
}

// isPrivate reports whether only this user can change a file.
func isPrivate(info fs.FileInfo, err error) bool {
	if err != nil {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid() && info.Mode().Perm()&0o022 == 0
}

// trailer follows the content in a file. It has the whole key, so the name's hash need not be strong.
// The checksum is the standard library's, because the faster hashes probe the processor at start-up,
// which takes a millisecond under a hypervisor.
func trailer(key string, content []byte) []byte {
	return binary.LittleEndian.AppendUint32([]byte(key), crc32.ChecksumIEEE(content))
}

// Get returns what was put under a key, or nil.
func (d Dir) Get(key string) []byte {
	if !d.IsUsable() {
		return nil
	}
	// Opening without blocking keeps a pipe of that name from hanging the VM.
	fd, err := syscall.Open(d.path(key), syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(fd) //nolint:errcheck // Nothing was written.
	var stat syscall.Stat_t
	trailerSize := len(key) + crc32.Size
	if syscall.Fstat(fd, &stat) != nil || int(stat.Uid) != os.Geteuid() || stat.Mode&0o022 != 0 || stat.Size < int64(trailerSize) || stat.Size > MaxSize {
		return nil
	}
	// A file is never changed in place, so it can be mapped.
	data, err := syscall.Mmap(fd, 0, int(stat.Size), syscall.PROT_READ, syscall.MAP_PRIVATE|syscall.MAP_POPULATE)
	if err != nil {
		return nil
	}
	content := data[:len(data)-trailerSize]
	if !bytes.Equal(data[len(content):], trailer(key, content)) {
		Release(content)
		return nil
	}
	return content
}

// Release gives back the memory of what Get returned.
func Release(content []byte) {
	syscall.Munmap(content[:cap(content)]) //nolint:errcheck // It fails only for what was never mapped.
}

// Put stores content under a key, if it can.
func (d Dir) Put(key string, content []byte) {
	if d == "" || os.MkdirAll(string(d), 0o700) != nil || !d.IsUsable() {
		return
	}
	file, err := os.CreateTemp(string(d), "new-*"+suffix)
	if err != nil {
		return
	}
	_, err = file.Write(append(slices.Clip(content), trailer(key, content)...))
	if file.Close() != nil || err != nil || os.Rename(file.Name(), d.path(key)) != nil {
		os.Remove(file.Name()) //nolint:errcheck // If it stays, it goes when it is the oldest.
	}
	d.Prune(MaxSize)
}

// Files returns the files of the entries, newest first.
func (d Dir) Files() []fs.FileInfo {
	entries, _ := os.ReadDir(string(d))
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && strings.HasSuffix(info.Name(), suffix) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files
}

// Prune removes the oldest files until the rest take at most limit bytes. A negative limit removes
// empty files too.
func (d Dir) Prune(limit int64) {
	for _, info := range d.Files() {
		if limit -= info.Size(); limit < 0 {
			os.Remove(filepath.Join(string(d), info.Name())) //nolint:errcheck // Another VM may have been quicker.
		}
	}
}

// IsUsable reports whether the directory is there, and only this user can change it.
func (d Dir) IsUsable() bool { return isPrivate(os.Stat(string(d))) }

// Identity returns a string that changes whenever the file at path does, or "" if there is none.
// Unlike the time of modification, the time of the last change cannot be set.
func Identity(path string) string {
	var s syscall.Stat_t
	if syscall.Stat(path, &s) != nil {
		return ""
	}
	var identity []byte
	for _, n := range [...]uint64{s.Dev, s.Ino, uint64(s.Size), uint64(s.Ctim.Sec), uint64(s.Ctim.Nsec)} {
		identity = binary.LittleEndian.AppendUint64(identity, n)
	}
	return string(identity)
}
