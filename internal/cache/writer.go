package cache

import (
	"encoding/binary"
	"math/bits"
	"os"
	"sync"

	"github.com/lungo-vm/lungo/internal/mem"
)

// chunkSize is how much a Writer gathers before it writes.
const chunkSize = 128 << 10

// Writer makes a pack. It writes in the background as entries come, so that neither they nor the
// end of the run wait for the disk. It is safe for concurrent use. The nil Writer keeps nothing.
type Writer struct {
	store *Store
	name  Key

	mu             sync.Mutex // guards these
	slots          map[Key]slot
	size           int    // of all entries so far
	pending, spare []byte // the end of them, and a buffer to reuse
	flushing       bool
	closed         bool

	flushed sync.WaitGroup
	file    *os.File // belongs to the goroutine that is flushing
}

// Write begins the pack of a name.
func (s *Store) Write(name Key) *Writer {
	if s == nil {
		return nil
	}
	return &Writer{store: s, name: name, slots: map[Key]slot{}}
}

// Add copies an entry that is made of parts, and reports whether it did. It keeps the first of a key.
func (w *Writer) Add(key Key, parts ...[]byte) bool {
	if w == nil {
		return false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	if _, taken := w.slots[key]; taken || w.closed || w.size+size > maxPackSize {
		return false
	}
	var zero [word]byte
	start := len(w.pending)
	w.pending = append(w.pending, zero[:]...)
	for _, part := range parts {
		w.pending = append(w.pending, part...)
	}
	binary.NativeEndian.PutUint64(w.pending[start:], uint64(checksum(key, w.pending[start+word:])))
	w.pending = append(w.pending, zero[:-size&(word-1)]...)
	w.slots[key] = slot{key, uint32(w.size + word), uint32(size)}
	if w.size += len(w.pending) - start; len(w.pending) >= chunkSize && !w.flushing {
		w.flushing = true
		w.flushed.Go(w.flush)
	}
	return true
}

// Size returns the bytes that have been added.
func (w *Writer) Size() int {
	if w == nil {
		return 0
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.size
}

// IsOpen reports whether Add may yet keep anything.
func (w *Writer) IsOpen() bool {
	if w == nil {
		return false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return !w.closed
}

func (w *Writer) flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.pending) >= chunkSize {
		chunk := w.pending
		w.pending = w.spare[:0]
		w.mu.Unlock()
		ok := w.write(chunk)
		w.mu.Lock()
		if w.spare = chunk; !ok {
			w.closed, w.slots, w.pending = true, nil, nil
		}
	}
	w.flushing = false
}

func (w *Writer) write(data []byte) bool {
	var err error
	if dir := w.store.dir; w.file == nil {
		if os.MkdirAll(string(dir), 0o700) != nil || !dir.IsUsable() {
			return false
		}
		if w.file, err = os.CreateTemp(string(dir), "new-*"+suffix); err != nil {
			return false
		}
	}
	_, err = w.file.Write(data)
	return err == nil
}

// End puts the pack in place, or else drops it. Only one call may be made.
func (w *Writer) End(keep bool) {
	if w == nil {
		return
	}
	w.mu.Lock()
	w.closed = true
	w.mu.Unlock()
	w.flushed.Wait()
	keep = keep && len(w.slots) > 0 && w.write(append(w.pending, w.ending()...))
	w.mu.Lock()
	w.slots, w.pending, w.spare = nil, nil, nil
	w.mu.Unlock()
	if w.file == nil {
		return
	}
	if w.file.Close() != nil || !keep || os.Rename(w.file.Name(), w.store.path(w.name)) != nil {
		os.Remove(w.file.Name()) //nolint:errcheck,gosec // If it stays, it goes when it is the oldest.
	}
	w.store.dir.Prune(MaxSize)
}

// ending returns the index and the footer.
func (w *Writer) ending() []byte {
	index := make([]slot, 1<<bits.Len(uint(len(w.slots)*4/3)))
	for key, s := range w.slots {
		i := int(key)
		for index[i&(len(index)-1)].offset != 0 {
			i++
		}
		index[i&(len(index)-1)] = s
	}
	return append(mem.BytesOf(index), mem.BytesOf([]footer{{uint64(len(index)), w.store.sealOf(w.name, w.store.Preparing)}})...)
}
