package library

// UnpinnedMonitors is the release from which a virtual thread gives up its carrier while it holds
// a monitor or waits for one.
const UnpinnedMonitors = 24

// Continuations, from release 21 on.
var (
	Continuation      = class("jdk/internal/vm/Continuation")
	ContinuationChunk = Continuation.field("tail")
	ContinuationEnter = Continuation.method("enter", "(Ljdk/internal/vm/Continuation;Z)V")

	StackChunk = class("jdk/internal/vm/StackChunk")
	// ChunkUsed counts the words of the frozen stack. The library takes 0 for empty.
	ChunkUsed = StackChunk.field("bottom")
	// ChunkOffsets counts its objects, without those that are locked.
	ChunkOffsets = StackChunk.field("size")
	// ChunkLocks is 0 if machine code may thaw it, and otherwise the complement of its number of locks.
	ChunkLocks = StackChunk.field("sp")
	// ChunkWords is a long[] of frames, and ChunkReferences an Object[] of what they refer to.
	ChunkWords      = StackChunk.inject("vmWords", "[J")
	ChunkReferences = StackChunk.inject("vmReferences", "[Ljava/lang/Object;")

	VirtualThread             = class("java/lang/VirtualThread")
	VirtualThreadCarrier      = VirtualThread.field("carrierThread")
	VirtualThreadContinuation = VirtualThread.field("cont")
	VirtualThreadState        = VirtualThread.field("state")
	VirtualThreadBlockPermit  = VirtualThread.field("blockPermit")
	VirtualThreadListed       = VirtualThread.field("onWaitingList")
	VirtualThreadNotified     = VirtualThread.field("notified")
	VirtualThreadTimeout      = VirtualThread.field("timeout")
)

// The values of VirtualThreadState that the VM deals in. Those for monitors exist from UnpinnedMonitors on.
const (
	VirtualNew          = 0
	VirtualRunning      = 2
	VirtualParked       = 4
	VirtualPinned       = 5
	VirtualTimedParked  = 7
	VirtualTimedPinned  = 8
	VirtualBlocking     = 12
	VirtualBlocked      = 13
	VirtualWaiting      = 15
	VirtualWait         = 16
	VirtualTimedWaiting = 17
	VirtualTimedWait    = 18
	VirtualTerminated   = 99
	// VirtualHeld is added to a state while the library reads the thread's frozen stack.
	VirtualHeld = 1 << 8
)
