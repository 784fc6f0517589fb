package loader

import (
	"bytes"
	"encoding/binary"
	"sync"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/cache"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Saved is what earlier runs have left in the cache about classes, and what this one adds:
//
//   - Classes of the image, by name, with their outlines. They lie side by side in the order of use,
//     where they take half the pages that they do in the image.
//   - Classes that were inflated from an archive, by content, with their outlines and proofs. No other
//     is kept, because a class that a program generates may hold its data.
//   - Which of those classes a piece of compressed input stands for.
type Saved struct {
	store            *cache.Store
	startUp, program *cache.Shelf // the first is shared by all programs
	adding           atomic.Pointer[cache.Shelf]

	mu       sync.Mutex
	inflated map[cache.Key]Inflation // by output, until they are defined
}

// Inflation says that some input has been inflated to what looks like a class file.
type Inflation struct {
	Input  cache.Key // of the first piece, or 0 if that was not all of it
	Used   uint32    // bytes of that piece
	Output cache.Key
}

// The kinds of entry.
const (
	imageEntry uint64 = iota
	classEntry
	inflationEntry
	proofEntry
)

func newSaved(store *cache.Store) *Saved {
	s := &Saved{store: store, startUp: store.Shelf(cache.KeyOf("start-up classes")), program: store.Shelf(store.NameFor("classes"))}
	s.adding.Store(s.startUp)
	return s
}

// Without leaves out the classes that f loads, for later runs will not call it.
func (s *Saved) Without(f func() error) error {
	defer s.adding.Store(s.adding.Swap(new(cache.Shelf)))
	return f()
}

// EndStartUp says that the classes from now on are the program's.
func (s *Saved) EndStartUp() {
	if s.adding.Store(s.program); s.startUp.Size() > 0 {
		go s.startUp.Save()
	}
}

// Save writes what this run has added, and stops adding.
func (s *Saved) Save() {
	s.startUp.Save()
	s.program.Save()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inflated = nil
}

func (s *Saved) holds(data []byte) bool { return s.startUp.Holds(data) || s.program.Holds(data) }

func imageKey(module, name string) cache.Key { return cache.KeyOf(module, name).With(imageEntry) }

// imageClass returns what is known of a class of the image.
func (s *Saved) imageClass(module, name string) (_ classfile.Outline, data []byte) {
	key := imageKey(module, name)
	for _, shelf := range [...]*cache.Shelf{s.startUp, s.program} {
		if entry := shelf.Find(key); entry != nil {
			s.store.Count(cache.ImageClass)
			return classfile.SplitOutline(entry)
		}
	}
	return nil, nil
}

// add keeps the file that a parser has just read, and reports whether it did.
func add(shelf *cache.Shelf, key cache.Key, parser *classfile.Parser, data []byte) bool {
	var buffer [512]uint32
	return shelf.IsOpen() && shelf.Add(key, mem.BytesOf(parser.Outline(buffer[:0])), data)
}

func classKey(content cache.Key, rules classfile.Options) cache.Key {
	return content.With(classEntry | mem.ToBits(rules.Preview)<<8 | mem.ToBits(rules.LenientNames)<<9)
}

// class returns a saved file that is equal to data, and has passed the same checks but for its name.
func (s *Saved) class(content cache.Key, data []byte, rules classfile.Options) (_ classfile.Outline, equal []byte) {
	if entry := s.program.Find(classKey(content, rules)); entry != nil {
		if outline, equal := classfile.SplitOutline(entry); bytes.Equal(equal, data) {
			s.store.Count(cache.ArchiveClass)
			return outline, equal
		}
	}
	return nil, nil
}

// addClass keeps a file that has just passed the checks if it has been inflated, and reports whether it did.
func (s *Saved) addClass(content cache.Key, parser *classfile.Parser, data []byte, rules classfile.Options) bool {
	key := classKey(content, rules)
	return s.claim(content, key) && add(s.program, key, parser, data)
}

// claim reports whether a class has been inflated. If so, its input leads to key from now on.
func (s *Saved) claim(content, key cache.Key) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	seen, ok := s.inflated[content]
	if delete(s.inflated, content); seen.Input != 0 {
		s.program.Add(seen.Input.With(inflationEntry), binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(nil, uint64(key)), seen.Used))
	}
	return ok
}

// IsAdding reports whether NoteInflation can still be of use.
func (s *Saved) IsAdding() bool { return s.program.IsOpen() }

// NoteInflation has a class kept if it is defined.
func (s *Saved) NoteInflation(seen Inflation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	const most = 1 << 16
	if len(s.inflated) < most {
		put(&s.inflated, seen.Output, seen)
	}
}

// Inflated returns the class file that a piece of input holds, or nil, and how much of the input it takes.
func (s *Saved) Inflated(input cache.Key) (data []byte, used uint32) {
	if entry := s.program.Find(input.With(inflationEntry)); entry != nil {
		if class := s.program.Find(cache.Key(binary.LittleEndian.Uint64(entry))); class != nil {
			s.store.Count(cache.Inflation)
			_, data = classfile.SplitOutline(class)
			return data, binary.LittleEndian.Uint32(entry[8:])
		}
	}
	return nil, 0
}
