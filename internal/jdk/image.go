package jdk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/lungo-vm/lungo/internal/mem"
)

// Image is a mapped run-time image, in the "jimage" format: a header, a perfect
// hash table of resource names, the resources' attributes, a pool of strings and
// then the contents. It is safe for concurrent use.
//
// The bytes and strings that it returns point into the read-only mapping, unless
// the resource is compressed. They are valid until Close.
type Image struct {
	path      string
	mapping   []byte
	slots     uint32
	redirects []byte // for each first-level hash: a slot (negative) or a second seed (positive)
	offsets   []byte // for each slot: where its attributes start in locations
	locations []byte
	pool      []byte
	contents  []byte
	damage    atomic.Pointer[error]
}

const (
	imageMagic      = 0xCAFEDADA
	imageVersion    = 1 << 16
	imageHeaderSize = 28
	hashPrime       = 0x01000193 // FNV-1's multiplier, which is also the first seed
)

// The attributes of a resource, whose name is /module/parent/base.extension.
const (
	attrEnd = iota
	attrModule
	attrParent
	attrBase
	attrExtension
	attrOffset
	attrCompressedSize
	attrSize
	attrCount
)

type location [attrCount]uint64

// OpenImage maps the image at path. It reads only the header.
func OpenImage(path string) (*Image, error) {
	mapping, err := mapFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the JDK's image %s: %w", path, err)
	}
	im := &Image{path: path, mapping: mapping}
	if err := im.readHeader(); err != nil {
		return nil, errors.Join(im.damaged(err), im.Close())
	}
	return im, nil
}

// mapFile avoids os.File, whose first use starts Go's network poller.
func mapFile(path string) ([]byte, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer syscall.Close(fd)
	var stat syscall.Stat_t
	if err := syscall.Fstat(fd, &stat); err != nil {
		return nil, err
	}
	if stat.Size < imageHeaderSize {
		return nil, errors.New("the file is truncated")
	}
	return syscall.Mmap(fd, 0, int(stat.Size), syscall.PROT_READ, syscall.MAP_SHARED)
}

func (im *Image) readHeader() error {
	if word(im.mapping, 0) != imageMagic {
		return errors.New("wrong magic number")
	}
	if version := word(im.mapping, 1); version != imageVersion {
		return fmt.Errorf("unknown format version %d.%d", version>>16, version&0xFFFF)
	}
	im.slots = word(im.mapping, 4)
	if im.slots == 0 {
		return errors.New("it holds no resources")
	}
	rest := im.mapping[imageHeaderSize:]
	sizes := [...]int{4 * int(im.slots), 4 * int(im.slots), int(word(im.mapping, 5)), int(word(im.mapping, 6))}
	for i, section := range [...]*[]byte{&im.redirects, &im.offsets, &im.locations, &im.pool} {
		if sizes[i] > len(rest) {
			return errors.New("its index is truncated")
		}
		*section, rest = rest[:sizes[i]], rest[sizes[i]:]
	}
	im.contents = rest
	return nil
}

func word(b []byte, index uint32) uint32 { return binary.NativeEndian.Uint32(b[4*int(index):]) }

func (im *Image) damaged(cause error) error {
	return fmt.Errorf("the JDK's image %s is damaged: %w; reinstall the JDK", im.path, cause)
}

// Close unmaps the image.
func (im *Image) Close() error { return syscall.Munmap(im.mapping) }

// Bytes returns the whole mapped file.
func (im *Image) Bytes() []byte { return im.mapping }

// Err returns the first damage that a look-up has met. A damaged resource counts
// as absent, so ask here before reporting that a resource is missing.
func (im *Image) Err() error {
	if err := im.damage.Load(); err != nil {
		return *err
	}
	return nil
}

// Find returns the resource at a path such as "java/lang/Object.class" in a module.
func (im *Image) Find(module, path string) ([]byte, bool) { return im.find(module, path, "") }

// FindClass returns the class file for a name such as "java/lang/String", and its module.
func (im *Image) FindClass(name string) (data []byte, module string, ok bool) {
	module, ok = im.ModuleOf(name[:max(0, strings.LastIndexByte(name, '/'))])
	if !ok {
		return nil, "", false
	}
	if data, ok = im.find(module, name, ".class"); !ok {
		return nil, "", false
	}
	return data, module, true
}

// ModuleOf returns the module that holds the classes of a package such as "java/lang".
func (im *Image) ModuleOf(pkg string) (string, bool) {
	var buffer [128]byte
	dotted := append(buffer[:0], pkg...)
	for i, c := range dotted {
		if c == '/' {
			dotted[i] = '.'
		}
	}
	// The entry lists every module that has the package as a directory, each as
	// two words: whether that directory has no classes, and the module's name.
	entry, _ := im.find("packages", mem.String(dotted), "")
	for ; len(entry) >= 8; entry = entry[8:] {
		if word(entry, 0) == 0 {
			return im.string(uint64(word(entry, 1))), true
		}
	}
	return "", false
}

func (im *Image) find(module, path, suffix string) ([]byte, bool) {
	slot := int32(word(im.redirects, hashName(hashPrime, module, path, suffix)%im.slots))
	if slot > 0 {
		slot = int32(hashName(uint32(slot), module, path, suffix) % im.slots)
	} else {
		slot = -1 - slot
	}
	if uint32(slot) >= im.slots {
		return nil, false
	}
	// Any name hashes to some slot, so the name there has to be compared.
	at := im.location(uint32(slot))
	var buffer [256]byte
	found := mem.String(im.appendPath(buffer[:0], &at))
	if im.string(at[attrModule]) != module || len(found) != len(path)+len(suffix) ||
		found[:len(path)] != path || found[len(path):] != suffix {
		return nil, false
	}
	return im.content(&at)
}

func hashName(h uint32, module, path, suffix string) uint32 {
	for _, part := range [...]string{"/", module, "/", path, suffix} {
		for i := range len(part) {
			h = h*hashPrime ^ uint32(part[i])
		}
	}
	return h & 0x7FFFFFFF
}

// location decodes attributes: each is a byte of kind and length, then a big-endian value.
func (im *Image) location(slot uint32) (at location) {
	b := im.locations[min(int(word(im.offsets, slot)), len(im.locations)):]
	for len(b) > 0 {
		kind, end := b[0]>>3, int(b[0]&7)+2
		if kind == attrEnd || kind >= attrCount || end > len(b) {
			break
		}
		for _, c := range b[1:end] {
			at[kind] = at[kind]<<8 | uint64(c)
		}
		b = b[end:]
	}
	return at
}

func (im *Image) string(offset uint64) string {
	b := im.pool[min(offset, uint64(len(im.pool))):]
	return mem.String(b[:max(0, bytes.IndexByte(b, 0))])
}

func (im *Image) appendPath(path []byte, at *location) []byte {
	if parent := im.string(at[attrParent]); parent != "" {
		path = append(append(path, parent...), '/')
	}
	path = append(path, im.string(at[attrBase])...)
	if extension := im.string(at[attrExtension]); extension != "" {
		path = append(append(path, '.'), extension...)
	}
	return path
}

func (im *Image) content(at *location) ([]byte, bool) {
	data, err := im.read(at)
	if err != nil {
		err := im.damaged(fmt.Errorf("/%s/%s: %w", im.string(at[attrModule]), im.appendPath(nil, at), err))
		im.damage.CompareAndSwap(nil, &err)
		return nil, false
	}
	return data, true
}

func (im *Image) read(at *location) ([]byte, error) {
	start, size, compressed := at[attrOffset], at[attrSize], at[attrCompressedSize] != 0
	if compressed {
		size = at[attrCompressedSize]
	}
	if limit := uint64(len(im.contents)); start > limit || size > limit-start {
		return nil, errors.New("it lies beyond the end of the file")
	}
	data := im.contents[start : start+size : start+size]
	if compressed {
		return im.decompress(data, at[attrSize])
	}
	return data, nil
}

// Resource is one file of a module.
type Resource struct {
	Module string
	Path   string // such as "java/lang/Object.class"
	Data   []byte
}

// Resources yields the files of all modules, in no particular order.
func (im *Image) Resources() iter.Seq[Resource] {
	return func(yield func(Resource) bool) {
		for slot := range im.slots {
			at := im.location(slot)
			module := im.string(at[attrModule])
			if module == "" || module == "modules" || module == "packages" {
				continue // the directories of the jrt file system
			}
			if data, ok := im.content(&at); ok && !yield(Resource{module, string(im.appendPath(nil, &at)), data}) {
				return
			}
		}
	}
}
