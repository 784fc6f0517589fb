// Package cache keeps files that make a later run faster.
//
// It is only ever a cache. What is absent, damaged or cannot be written is simply not there, so
// nothing here returns an error. A file is a pack of entries, each with its own checksum. It is put
// in place by renaming and never changed, so it can be mapped. A directory or a file that another
// user could write to is not used.
//
// Start reading at Open, then pack.go and shelf.go.
package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// MaxSize bounds the files of a directory together. The oldest make way.
const MaxSize = 512 << 20

// suffix marks the files that belong to the cache, finished or not. No other file is ever removed.
const suffix = ".lungo"

// Dir is a directory of packs. The empty Dir holds nothing.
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

// isPrivate reports whether only this user can change a file.
func isPrivate(s *syscall.Stat_t) bool { return int(s.Uid) == os.Geteuid() && s.Mode&0o022 == 0 }

// IsUsable reports whether the directory is there, and only this user can change it.
func (d Dir) IsUsable() bool {
	var s syscall.Stat_t
	return syscall.Stat(string(d), &s) == nil && isPrivate(&s)
}

// Files returns the files of the cache, newest first.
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
