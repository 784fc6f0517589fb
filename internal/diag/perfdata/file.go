package perfdata

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Temp is where tools look for the files of a VM, whatever TMPDIR and java.io.tmpdir say.
const Temp = "/tmp"

const directoryPrefix = "hsperfdata_"

// File is the published copy of a Table. It is locked while it is open, which tells a VM that shares
// the directory, but not the processes, that the file is not stale.
type File struct {
	directory, file *os.File
	name            string
}

// Directory returns the name of the current user's directory under Temp. Tools search every name
// with the prefix, so a user whom /etc/passwd does not list can go by number.
func Directory() string {
	uid := strconv.Itoa(os.Geteuid())
	users, _ := os.ReadFile("/etc/passwd")
	for line := range strings.Lines(string(users)) {
		if fields := strings.SplitN(line, ":", 4); len(fields) == 4 && fields[2] == uid && !strings.Contains(fields[0], "/") {
			return filepath.Join(Temp, directoryPrefix+fields[0])
		}
	}
	return filepath.Join(Temp, directoryPrefix+uid)
}

// Create publishes a first image. Anyone may have put anything at these names, so it insists on a
// directory that only this user can change, and works through its descriptor from then on.
func Create(directory string, pid int, image []byte) (*File, error) {
	if err := os.Mkdir(directory, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	d, owner, err := openDirectory(directory)
	if err != nil {
		return nil, err
	}
	f := &File{directory: d, name: strconv.Itoa(pid)}
	if owner != os.Geteuid() {
		err = fmt.Errorf("%s belongs to another user", directory)
	} else {
		f.file, err = f.openLocked(f.name, os.O_RDWR|os.O_CREATE)
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	// Every byte is written, so that a full disk shows now, and not as a fault in a reader.
	whole := make([]byte, Size)
	copy(whole, image)
	if err := errors.Join(f.file.Truncate(int64(Size)), f.Write(whole)); err != nil {
		return nil, errors.Join(err, f.Remove())
	}
	return f, nil
}

func openDirectory(path string) (d *os.File, owner int, err error) {
	if d, err = os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0); err != nil {
		return nil, 0, err
	}
	var info syscall.Stat_t
	if syscall.Fstat(int(d.Fd()), &info) != nil || info.Mode&(syscall.S_IWGRP|syscall.S_IWOTH) != 0 {
		return nil, 0, errors.Join(fmt.Errorf("others can write to %s", path), d.Close())
	}
	return d, int(info.Uid), nil
}

// openIn opens a regular file that has no other name.
func openIn(directory *os.File, name string, flags int) (*os.File, error) {
	path := filepath.Join(directory.Name(), name)
	fd, err := syscall.Openat(int(directory.Fd()), name, flags|syscall.O_NOFOLLOW|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0o600)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	var info syscall.Stat_t
	if syscall.Fstat(fd, &info) != nil || info.Mode&syscall.S_IFMT != syscall.S_IFREG || info.Nlink != 1 {
		return nil, errors.Join(fmt.Errorf("%s is not a plain file", path), syscall.Close(fd))
	}
	return os.NewFile(uintptr(fd), path), nil
}

func (f *File) openLocked(name string, flags int) (*os.File, error) {
	file, err := openIn(f.directory, name, flags)
	if err != nil {
		return nil, err
	}
	if errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		return nil, errors.Join(fmt.Errorf("another process is using %s", file.Name()), file.Close())
	}
	return file, nil
}

// Write publishes an image. The prologue goes last, because it announces the entries.
func (f *File) Write(image []byte) error {
	_, err := f.file.WriteAt(image[prologueSize:], prologueSize)
	if err == nil {
		_, err = f.file.WriteAt(image[:prologueSize], 0)
	}
	return err
}

// Remove deletes and closes the file.
func (f *File) Remove() error {
	return errors.Join(syscall.Unlinkat(int(f.directory.Fd()), f.name), f.file.Close(), f.directory.Close())
}

// RemoveStale deletes the files that this user's VMs have left behind by being killed.
func (f *File) RemoveStale() {
	names, _ := f.directory.Readdirnames(0)
	for _, name := range names {
		if pid, err := strconv.ParseUint(name, 10, 31); err != nil || isAlive(int(pid)) {
			continue
		}
		if stale, err := f.openLocked(name, os.O_RDONLY); err == nil {
			_ = syscall.Unlinkat(int(f.directory.Fd()), name) // another VM may be doing the same
			_ = stale.Close()
		}
	}
}

func isAlive(pid int) bool { return pid > 0 && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

// Open finds the file of a live process, which may be another user's or in a container. It
// fails with fs.ErrNotExist if there is none.
func Open(pid int) (*os.File, error) {
	if !isAlive(pid) {
		return nil, fs.ErrNotExist
	}
	temp, name := Temp, strconv.Itoa(pid)
	if inner := innerPID(name); inner != name {
		temp, name = "/proc/"+name+"/root"+Temp, inner
	}
	var newest string
	var latest time.Time
	paths, _ := filepath.Glob(filepath.Join(temp, directoryPrefix+"*", name))
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil && info.ModTime().After(latest) {
			newest, latest = path, info.ModTime()
		}
	}
	if newest == "" {
		return nil, fs.ErrNotExist
	}
	directory, _, err := openDirectory(filepath.Dir(newest))
	if err != nil {
		return nil, err
	}
	defer directory.Close()
	return openIn(directory, name, os.O_RDONLY)
}

// innerPID returns the number by which a process knows itself.
func innerPID(pid string) string {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	for line := range strings.Lines(string(status)) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] == "NSpid:" {
			return fields[len(fields)-1]
		}
	}
	return pid
}
