package embed

import (
	"archive/zip"
	"bytes"
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/lungo-vm/lungo/internal/launcher"
)

// ClassPath says where classes are.
type ClassPath struct {
	Paths []string
	FS    fs.FS
}

// files returns the directories and archives of the path.
func (p ClassPath) files() (files []string, err error) {
	for _, path := range p.Paths {
		for file := range strings.SplitSeq(launcher.ExpandWildcards(path), ":") {
			if _, err := os.Stat(file); err != nil {
				return nil, fmt.Errorf("class path: %w", err)
			}
			files = append(files, file)
		}
	}
	if p.FS == nil {
		return files, nil
	}
	archives, err := archivesOf(p.FS)
	if err != nil {
		return nil, fmt.Errorf("class path: %w", err)
	}
	for _, data := range archives {
		file, err := inMemory(data)
		if err != nil {
			return nil, fmt.Errorf("class path: %w", err)
		}
		files = append(files, file)
	}
	return files, nil
}

// archivesOf returns a new archive of the files that are not JAR files, and then those that are.
func archivesOf(fsys fs.FS) ([][]byte, error) {
	var loose bytes.Buffer
	archives, w := [][]byte{nil}, zip.NewWriter(&loose)
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() { // frameworks find packages by these entries
			_, err = w.CreateHeader(&zip.FileHeader{Name: name + "/"})
			return err
		}
		data, err := fs.ReadFile(fsys, name)
		if err != nil {
			return err
		}
		if strings.HasSuffix(name, ".jar") {
			if _, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err != nil {
				return fmt.Errorf("%s: %w", name, err) // the class loader would pass over it in silence
			}
			archives = append(archives, data)
			return nil
		}
		f, err := w.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = f.Write(data)
		}
		return err
	})
	if err == nil {
		err = w.Close()
	}
	archives[0] = loose.Bytes()
	return archives, err
}

// memoryFiles holds a file for each content. None is ever closed, since the library caches archives
// by name and the name would be used again.
var memoryFiles = struct {
	sync.Mutex
	seed      maphash.Seed
	byContent map[uint64]*os.File
}{seed: maphash.MakeSeed(), byContent: map[uint64]*os.File{}}

// inMemory returns the name of a file with the given content that needs no disk and no cleaning up.
func inMemory(data []byte) (string, error) {
	memoryFiles.Lock()
	defer memoryFiles.Unlock()
	key := maphash.Bytes(memoryFiles.seed, data)
	f := memoryFiles.byContent[key]
	if f == nil {
		fd, err := unix.MemfdCreate("lungo.jar", unix.MFD_CLOEXEC)
		if err != nil {
			return "", os.NewSyscallError("memfd_create", err)
		}
		f = os.NewFile(uintptr(fd), fmt.Sprint("/proc/self/fd/", fd))
		if _, err := f.Write(data); err != nil {
			_ = f.Close() // the first error says more
			return "", err
		}
		memoryFiles.byContent[key] = f
	}
	return f.Name(), nil
}
