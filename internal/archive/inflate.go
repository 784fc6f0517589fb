package archive

import (
	"bytes"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/lungo-vm/lungo/internal/cache"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Every class loader reads a jar through java.util.zip.Inflater, so that is where inflating is
// spared. A raw stream whose first input is the same as a saved class's gets that class for output,
// and zlib never sees it. Any other is watched for as long as it looks like a class.

const (
	// largestInput bounds the first input that is looked up.
	largestInput = 256 << 10
	classMagic   = "\xca\xfe\xba\xbe"
)

type streamState uint8

const (
	fresh streamState = iota
	watched
	replayed
	ignored // until it is reset
)

// stream is what is known of one of zlib's. Its Inflater's lock guards it.
type stream struct {
	state streamState
	seen  loader.Inflation
	// A watched stream had first bytes in its first input, and has given what digest has summed.
	first, written int
	digest         xxhash.Digest
	rest           []byte // what a replayed one has yet to give
}

// streams holds the raw ones, by their address.
type streams struct {
	mu  sync.Mutex
	all map[uint64]*stream
}

// Natives returns those of Inflater.
func Natives() []native.Class {
	return []native.Class{{Name: "java/util/zip/Inflater", Methods: func() []native.Method {
		s := &streams{all: map[uint64]*stream{}}
		return []native.Method{
			native.Around("init", "(Z)J", s.begin),
			native.Around("end", "(J)V", s.end),
			native.Around("reset", "(J)V", s.set(fresh)),
			native.Around("setDictionary", "(J[BII)V", s.set(ignored)),
			native.Around("setDictionaryBuffer", "(JJI)V", s.set(ignored)),
			native.Around("inflateBytesBytes", "(J[BII[BII)J", s.inflate(true, true)),
			native.Around("inflateBytesBuffer", "(J[BIIJI)J", s.inflate(true, false)),
			native.Around("inflateBufferBytes", "(JJI[BII)J", s.inflate(false, true)),
			native.Around("inflateBufferBuffer", "(JJIJI)J", s.inflate(false, false)),
		}
	}}}
}

func (s *streams) begin(t *vm.Thread, args []uint64, inC vm.NativeFunc) (uint64, error) {
	raw := mem.FromBits[bool](args[0])
	address, err := inC(t, args)
	if raw && err == nil && t.Cache != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.all[address] = new(stream)
	}
	return address, err
}

func (s *streams) end(t *vm.Thread, args []uint64, inC vm.NativeFunc) (uint64, error) {
	s.mu.Lock()
	delete(s.all, args[0])
	s.mu.Unlock()
	return inC(t, args)
}

func (s *streams) at(address uint64) *stream {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.all[address]
}

type wrapper = func(t *vm.Thread, args []uint64, inC vm.NativeFunc) (uint64, error)

// set lets a replayed stream go on unless it is reset: it never refers to a dictionary.
func (s *streams) set(state streamState) wrapper {
	return func(t *vm.Thread, args []uint64, inC vm.NativeFunc) (uint64, error) {
		if z := s.at(args[0]); z != nil && (z.state != replayed || state == fresh) {
			z.state = state
		}
		return inC(t, args)
	}
}

// The slots of the arguments of an inflating method, where a buffer is an array with an offset and
// a length, or an address and a length.
const (
	addressSlot, inputSlot, outputSlot = 1, 3, 6
	lengthSlot                         = 2 // within a buffer
)

// buffer lasts until the next safepoint.
func buffer(slots []uint64, isArray bool) []byte {
	if n := int32(slots[lengthSlot]); !isArray {
		return mem.Bytes(mem.Addr(slots[0]), mem.Size(n))
	}
	return heap.Elements[byte](heap.Ref(slots[0]))[int32(slots[1]):][:int32(slots[lengthSlot])]
}

// The fields of an inflating method's result.
const (
	countMask    = 1<<31 - 1 // at the bottom, of the bytes read
	writtenShift = 31
	finishedBit  = 1 << 62
)

func (s *streams) inflate(fromArray, toArray bool) wrapper {
	return func(t *vm.Thread, args []uint64, inC vm.NativeFunc) (uint64, error) {
		z, saved := s.at(args[addressSlot]), loader.Of(t).Saved
		switch {
		case z == nil:
			return inC(t, args)
		case z.state != replayed && (!fromArray || !toArray):
			z.state = ignored
		case z.state == fresh:
			z.start(saved, buffer(args[inputSlot:], true))
		}
		if z.state == replayed {
			return z.replay(int32(args[inputSlot+lengthSlot]), buffer(args[outputSlot:], toArray)), nil
		}
		result, err := inC(t, args)
		if err != nil {
			z.state = ignored
		} else if z.state == watched {
			z.watch(saved, result, int32(args[inputSlot+lengthSlot]), buffer(args[outputSlot:], true))
		}
		return result, err
	}
}

func (z *stream) start(saved *loader.Saved, input []byte) {
	if len(input) == 0 {
		return
	}
	if z.seen, z.state = (loader.Inflation{}), ignored; len(input) <= largestInput {
		z.seen.Input = cache.Sum(input)
		if z.rest, z.seen.Used = saved.Inflated(z.seen.Input); z.rest != nil {
			z.state = replayed
			return
		}
	}
	if saved.IsAdding() {
		z.state, z.first, z.written = watched, len(input), 0
		z.digest.Reset()
	}
}

// replay takes the input only with the last of the output, so that the stream never seems to need more.
func (z *stream) replay(input int32, output []byte) uint64 {
	n := copy(output, z.rest)
	if z.rest = z.rest[n:]; len(z.rest) > 0 {
		return uint64(n) << writtenShift
	}
	read := min(z.seen.Used, uint32(input))
	z.seen.Used = 0
	return finishedBit | uint64(n)<<writtenShift | uint64(read)
}

func (z *stream) watch(saved *loader.Saved, result uint64, input int32, output []byte) {
	if int(input) != z.first-int(z.seen.Used) { // it is not the rest of the first
		z.seen.Input = 0
	}
	output = output[:result>>writtenShift&countMask]
	if z.written == 0 && len(output) > 0 && !bytes.HasPrefix(output, []byte(classMagic)) {
		z.state = ignored
		return
	}
	z.digest.Write(output) //nolint:errcheck,gosec // It never fails.
	z.written += len(output)
	if z.seen.Used += uint32(result & countMask); result&finishedBit != 0 {
		z.seen.Output, z.state = cache.Key(z.digest.Sum64()), ignored
		saved.NoteInflation(z.seen)
	}
}
