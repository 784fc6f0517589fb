package jni

import (
	"errors"
	"os"
	"strconv"
	"syscall"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/lungo-vm/lungo/internal/mem"
)

// The structures of an ELF file. Those of debug/elf would bring that package's initializers along.
type (
	elfHeader struct {
		ident                                    [16]byte
		kind, machine                            uint16
		version                                  uint32
		_, segments, _                           uint64
		_                                        uint32
		size, segmentSize, segmentCount, _, _, _ uint16
	}
	elfSegment struct {
		kind, flags                                   uint32
		offset, address, _, fileSize, size, alignment uint64
	}
	elfSymbol struct {
		name     uint32
		info, _  uint8
		section  uint16
		value, _ uint64
	}
	// elfVersion is a version definition together with its one name.
	elfVersion struct {
		revision, flags, index, names uint16
		hash, firstName, next         uint32
		name, _                       uint32
	}
	elfDynamic struct{ tag, value uint64 }
)

// Numbers from the ELF specification and its GNU extensions.
const (
	etDyn, emX8664                                            = 3, 62
	ptLoad, ptDynamic, ptGNUStack, pfReadWrite                = 1, 2, 0x6474e551, 6
	dtHash, dtStrtab, dtSymtab, dtStrsz, dtSyment, dtSoname   = 4, 5, 6, 10, 11, 14
	dtVersym, dtVerdef, dtVerdefnum                           = 0x6ffffff0, 0x6ffffffc, 0x6ffffffd
	globalFunction, shnAbs, versionOfFile, firstSymbolVersion = 0x12, 0xfff1, 1, 2
)

// standIn returns a shared object named libjvm.so that holds no code. Its symbols are absolute,
// and have the version that the JDK's libraries ask for.
func standIn(exports []export) []byte {
	const soname, version, buckets = "libjvm.so", "SUNWprivate_1.1", 509
	names := make([]byte, 1, 32*len(exports))
	name := func(s string) uint32 {
		at := len(names)
		names = append(append(names, s...), 0)
		return uint32(at)
	}
	count := 1 + len(exports)
	symbols, versions, hash := make([]elfSymbol, count), make([]uint16, count), make([]uint32, 2+buckets+count)
	hash[0], hash[1] = buckets, uint32(count)
	for n := 1; n < count; n++ {
		e := exports[n-1]
		symbols[n] = elfSymbol{name: name(e.name), info: globalFunction, section: shnAbs, value: uint64(e.address)}
		versions[n] = firstSymbolVersion
		bucket := &hash[2+elfHash(e.name)%buckets]
		hash[2+buckets+n], *bucket = *bucket, uint32(n)
	}
	const nameOffset, versionSize = uint32(unsafe.Offsetof(elfVersion{}.name)), uint32(unsafe.Sizeof(elfVersion{}))
	definitions := []elfVersion{
		{revision: 1, flags: versionOfFile, index: 1, names: 1, hash: elfHash(soname), firstName: nameOffset, next: versionSize, name: name(soname)},
		{revision: 1, index: firstSymbolVersion, names: 1, hash: elfHash(version), firstName: nameOffset, name: name(version)},
	}

	const headerSize, segmentSize, segmentCount = unsafe.Sizeof(elfHeader{}), unsafe.Sizeof(elfSegment{}), 3
	image := make([]byte, headerSize+segmentCount*segmentSize, 20*mem.KiB)
	put := func(part []byte) uint64 {
		image = append(image, make([]byte, -len(image)&7)...)
		image = append(image, part...)
		return uint64(len(image) - len(part))
	}
	dynamic := put(mem.BytesOf([]elfDynamic{
		{dtSoname, uint64(definitions[0].name)}, {dtHash, put(mem.BytesOf(hash))},
		{dtSymtab, put(mem.BytesOf(symbols))}, {dtSyment, uint64(mem.SizeOf[elfSymbol]())},
		{dtStrtab, put(names)}, {dtStrsz, uint64(len(names))},
		{dtVersym, put(mem.BytesOf(versions))}, {dtVerdef, put(mem.BytesOf(definitions))}, {dtVerdefnum, uint64(len(definitions))},
		{},
	}))
	size := uint64(len(image))
	copy(image, mem.BytesOf([]elfHeader{{
		ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, // 64 bits, little-endian, version 1
		kind:  etDyn, machine: emX8664, version: 1,
		segments: uint64(headerSize), size: uint16(headerSize), segmentSize: uint16(segmentSize), segmentCount: segmentCount,
	}}))
	copy(image[headerSize:], mem.BytesOf([]elfSegment{
		{kind: ptLoad, flags: pfReadWrite, fileSize: size, size: size, alignment: uint64(mem.Page)},
		{kind: ptDynamic, flags: pfReadWrite, offset: dynamic, address: dynamic, fileSize: size - dynamic, size: size - dynamic, alignment: 8},
		{kind: ptGNUStack, flags: pfReadWrite}, // or else the stacks would be made executable
	}))
	return image
}

func elfHash(s string) (h uint32) {
	for n := range len(s) {
		h = h<<4 + uint32(s[n])
		h = (h ^ h&0xf0000000>>24) &^ 0xf0000000
	}
	return h
}

// openStandIn loads the stand-in, from a temporary file if the system has no /proc or no memfd.
func openStandIn(exports []export) (uintptr, error) {
	image := standIn(exports)
	if handle, err := openFromMemory(image); err == nil {
		return handle, nil
	}
	file, err := os.CreateTemp("", "libjvm-*.so")
	if err != nil {
		return 0, err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // The library works whether or not its file stays.
	_, err = file.Write(image)
	if err = errors.Join(err, file.Close()); err != nil {
		return 0, err
	}
	return purego.Dlopen(file.Name(), purego.RTLD_LAZY|purego.RTLD_GLOBAL)
}

func openFromMemory(image []byte) (uintptr, error) {
	const memfdCreate, closeOnExec = 319, 1
	name := []byte("libjvm.so\x00")
	fd, _, errno := syscall.RawSyscall(memfdCreate, uintptr(unsafe.Pointer(&name[0])), closeOnExec, 0)
	if errno != 0 {
		return 0, errno
	}
	defer syscall.Close(int(fd))
	if n, err := syscall.Write(int(fd), image); err != nil || n < len(image) {
		return 0, errors.Join(err, syscall.ENOSPC)
	}
	// glibc takes a path that it has seen for the same library, and the number will be used again.
	// The odd spelling keeps it from matching a program's own library in memory.
	return purego.Dlopen("/proc/self/fd/./"+strconv.Itoa(int(fd)), purego.RTLD_LAZY|purego.RTLD_GLOBAL)
}
