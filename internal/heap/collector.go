package heap

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/mem"
)

// maxAlignment bounds the heap at a little under 512 GiB.
const maxAlignment = 128

// Reserve maps the addresses of a heap of the given size and its card table, and chooses the
// smallest Alignment at which a Ref reaches all of it. The heap begins at mem.HeapStart, unless
// something of a host's is in the way. A process calls it once.
func Reserve(size mem.Size) (heap mem.Region, err error) {
	if mem.Size(mem.HeapStart)+size >= maxAlignment<<32 {
		return heap, fmt.Errorf("the heap and the room for copying its young generation can be at most %d GiB", (maxAlignment<<32-mem.Size(mem.HeapStart))/mem.GiB)
	}
	_, cardsInUse := mem.Map(mem.CardsStart, 1<<(32-CardShift), mem.ReadWrite)
	for start := mem.HeapStart; mem.Size(start)+size < maxAlignment<<32; start = start.Plus(mem.GiB) {
		for alignment, alignmentShift = 8, 3; mem.Size(start)+size >= alignment<<32; {
			alignment, alignmentShift = 2*alignment, alignmentShift+1
		}
		if heap, err = mem.Map(start, size, mem.ReadWrite); errors.Is(err, syscall.EEXIST) {
			continue
		} else if err != nil || cardsInUse == nil {
			return heap, err
		}
		// The break of a large program can lie among the cards. Those of this heap may yet be free.
		first, end := mem.AddrOf(CardOf(RefAt(heap.Start))), mem.AddrOf(CardOf(RefAt(heap.End)))
		if _, err = mem.Map(first, end.Since(first)+1, mem.ReadWrite); err == nil {
			return heap, nil
		}
		heap.Unmap()
	}
	return mem.Region{}, err
}

// Buffer is a thread's allocation buffer: zeroed memory from Top to End.
type Buffer struct {
	Top, End mem.Addr
	// Taken is the bytes that the thread has been given so far, the unused part of this buffer included.
	Taken mem.Size
	// Next is the collector's note of how large the next buffer should be.
	Next mem.Size
}

// Take returns size bytes from the buffer, or 0 if they do not fit.
func (b *Buffer) Take(size mem.Size) mem.Addr {
	a := b.Top
	if a.Plus(size) > b.End {
		return 0
	}
	b.Top = a.Plus(size)
	return a
}

// Usage is the size of a part of the heap, in bytes.
type Usage struct{ Used, Committed, Max mem.Size }

// A Collector owns the heap's memory.
type Collector interface {
	// Allocate returns zeroed memory for an object that b has no room for, and may refill b.
	// It never collects: it returns 0 if a collection is due.
	Allocate(b *Buffer, size mem.Size) mem.Addr
	// CollectFor collects until size bytes can be allocated, and allocates them. It returns 0 if
	// they cannot. The mutators are stopped.
	CollectFor(b *Buffer, size mem.Size) mem.Addr
	// Collect collects the whole heap. The mutators are stopped.
	Collect(cause string)
	// Cede lowers the heap's limit for good, unless that would leave the old generation short of room.
	// The next collection gives the memory back. The mutators are stopped.
	Cede(size mem.Size) bool
	// Retire takes back what is left of the buffer of a thread that ends.
	Retire(b *Buffer)
	// Usage reports on the whole heap.
	Usage() Usage
	// AwaitCycle returns when the concurrent work that Collect may have started is over.
	// The caller is at a safepoint.
	AwaitCycle()
	// Thrashing reports whether CollectFor last failed because collecting takes nearly all the time.
	Thrashing() bool
	// Describe returns the lines of HotSpot's summary of the heap.
	Describe() []string
	Monitor
}

// Mutators is the VM as a collector sees it. Its methods, but for the first three, are called while
// the mutators are stopped.
type Mutators interface {
	// Pause stops the mutators and runs f, for a caller that is not one of them.
	Pause(f func())
	// AtExit has f run when the VM ends.
	AtExit(f func())
	// LibraryRelease returns the release of the JDK, such as 17.
	LibraryRelease() int
	// VisitBuffers visits every thread's allocation buffer.
	VisitBuffers(visit func(*Buffer))
	// VisitRoots visits each slot outside the heap that keeps an object alive, once. It skips nulls.
	VisitRoots(visit func(*Ref))
	// VisitWeakRoots visits each slot that refers to an object without keeping it alive, once.
	// It skips nulls. The collector updates the slot, or clears it.
	VisitWeakRoots(visit func(*Ref))
	// VisitRecentWeakRoots may leave out the slots of which visit has once said that their objects are not young.
	VisitRecentWeakRoots(visit func(*Ref) (young bool))
	// ReferenceLayout says where the fields of java.lang.ref.Reference are.
	ReferenceLayout() ReferenceLayout
	// PendingReferences returns the root that heads the list, linked through Reference.discovered,
	// of the references that wait for the library's Reference Handler thread.
	PendingReferences() *Ref
	Loaders
}

// Loaders is how a marking finds the class loaders that can go. An Unloadable loader's roots count
// only once its object, a mirror or an instance of one of its classes, or a frame is found.
type Loaders interface {
	// VisitRootsAndLoaders is VisitRoots without the roots of Unloadable loaders. It reports those
	// that threads are using.
	VisitRootsAndLoaders(visit func(*Ref), inUse func(*class.Loader))
	// VisitUnloadable visits the Unloadable loaders.
	VisitUnloadable(visit func(*class.Loader))
	// VisitLoaderRoots visits the roots of one. Any thread may call it at any time.
	VisitLoaderRoots(l *class.Loader, visit func(*Ref))
	// Unload frees the Unloadable loaders that are not Reached by the given marking.
	Unload(marking uint32)
}

// The causes for which the VM calls Collect. The first two may start a concurrent cycle instead.
const (
	ExplicitCause = "System.gc()"
	// MetadataCause says that many classes have been defined that may have died.
	MetadataCause = "Metadata GC Threshold"
	// MetadataFullCause says that Metaspace is full. It clears soft references.
	MetadataFullCause = "Metadata GC Clear Soft References"
)

// ReferenceLayout holds the offsets of the fields that reference processing uses.
type ReferenceLayout struct {
	Referent, Next, Discovered mem.Size
	Timestamp                  mem.Size // of a SoftReference
	Clock                      mem.Addr // the static field SoftReference.clock, until objects move; or 0

	// String is java.lang.String, or nil, and StringValue is where it holds its contents.
	String      *class.Class
	StringValue mem.Size
	// LoaderData is where a java.lang.ClassLoader holds the address of its class.Loader, if it has one.
	LoaderData mem.Size
}
