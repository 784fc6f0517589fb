package cache

import (
	"syscall"

	"github.com/lungo-vm/lungo/internal/mem"
)

// A pack is laid out in words of the machine, for only the build that wrote it reads it:
//
//	entries   for each a checksum of its key and content, and the content, padded to a word
//	index     an open-addressed table of slots, whose number is a power of two
//	footer
//
// Damage to the index can only lead to an entry whose checksum is wrong. So a pack needs no
// checksum as a whole, and the entries that a run does not use are never read.
type (
	slot struct {
		key          Key
		offset, size uint32 // of the content; the offset of an empty slot is 0
	}
	footer struct {
		slots uint64
		seal  Key
	}
)

const (
	word = int(mem.Word)
	// maxPackSize bounds one pack.
	maxPackSize = MaxSize / 4
)

func checksum(key Key, content []byte) Key { return key.With(uint64(Sum(content))) }

// Pack is a mapped file of entries. The nil Pack has none.
type Pack struct {
	mapping []byte
	index   []slot
}

// Read returns the pack of a name, or nil.
func (s *Store) Read(name Key) *Pack {
	if s == nil {
		return nil
	}
	fd, stat, ok := openFile(s.path(name))
	if !ok {
		return nil
	}
	defer syscall.Close(fd)
	footerAt := int(stat.Size) - int(mem.SizeOf[footer]())
	if !isPrivate(&stat) || footerAt < 0 || footerAt > 2*maxPackSize || footerAt%word != 0 || !s.dir.IsUsable() {
		return nil
	}
	mapping, err := syscall.Mmap(fd, 0, int(stat.Size), syscall.PROT_READ, syscall.MAP_SHARED)
	if err != nil {
		return nil
	}
	p, end := &Pack{mapping: mapping}, mem.StartOf(mapping[footerAt:])
	f := mem.At[footer](end)
	// Preparing starts afresh, because a pack with the other seal would be of no use in a copy.
	sealed := f.seal == s.sealOf(name, true) || f.seal == s.sealOf(name, false) && !s.Preparing
	if !sealed || f.slots&(f.slots-1) != 0 || f.slots > uint64(footerAt)/uint64(mem.SizeOf[slot]()) {
		p.Close()
		return nil
	}
	p.index = mem.Slice[slot](end.Minus(mem.Size(f.slots)*mem.SizeOf[slot]()), int(f.slots))
	return p
}

// Find returns the content of an entry, or nil. It starts at a word, and lasts until Close.
func (p *Pack) Find(key Key) []byte {
	if p == nil {
		return nil
	}
	for i := range p.index {
		s := p.index[(int(key)+i)&(len(p.index)-1)]
		start, end := int(s.offset), int(s.offset)+int(s.size)
		if start < word || start%word != 0 || end > len(p.mapping) {
			break
		}
		if content := p.mapping[start:end:end]; s.key == key && *mem.At[Key](mem.StartOf(p.mapping[start-word:])) == checksum(key, content) {
			return content
		}
	}
	return nil
}

// Holds reports whether data lies in the pack.
func (p *Pack) Holds(data []byte) bool {
	return p != nil && mem.StartOf(data).Since(mem.StartOf(p.mapping)) < mem.Size(len(p.mapping))
}

// Close gives back the pack's memory.
func (p *Pack) Close() {
	if p != nil {
		syscall.Munmap(p.mapping) //nolint:errcheck,gosec // It fails only for what was never mapped.
	}
}
