package library

// Threads and their groups.
var (
	ThreadGroup = class("java/lang/ThreadGroup")
	// ThreadHolder has, from release 21 on, the fields that only a platform thread needs.
	ThreadHolder = class("java/lang/Thread$FieldHolder")

	ThreadName        = Thread.field("name")
	ThreadID          = Thread.field("tid")
	ThreadInterrupted = Thread.field("interrupted")
	ThreadParkBlocker = Thread.field("parkBlocker")
	// ThreadPeer is not 0 while the thread is alive; see vm.Peer.
	ThreadPeer        = Thread.field("eetop")
	ThreadFieldHolder = Thread.field("").from(21, "holder")

	ThreadStatus    = platformField("threadStatus")
	ThreadDaemon    = platformField("daemon")
	ThreadPriority  = platformField("priority")
	ThreadStackSize = platformField("stackSize")
	ThreadGroupOf   = platformField("group")
)

// PlatformField is a field of a platform thread: of the Thread itself or, in a release that has
// ThreadFieldHolder, of that.
type PlatformField struct{ InThread, InHolder *Field }

func platformField(name string) PlatformField {
	return PlatformField{Thread.field(name).from(21, ""), ThreadHolder.field("").from(21, name)}
}

// What starts and ends a thread.
var (
	ThreadStillborn = Thread.field("stillborn").from(21, "")

	NewNamedThread   = Thread.method("<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")
	NewUnnamedThread = Thread.method("<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V")
	ThreadRun        = Thread.method("run", "()V")
	ThreadUncaught   = Thread.method("dispatchUncaughtException", "(Ljava/lang/Throwable;)V")
	ThreadExit       = Thread.method("exit", "()V")

	NewSystemThreadGroup = ThreadGroup.method("<init>", "()V")
	NewThreadGroup       = ThreadGroup.method("<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")
	ThreadGroupAdd       = ThreadGroup.method("add", "(Ljava/lang/Thread;)V").from(21, "", "")

	ShutdownRunHooks = class("java/lang/Shutdown").method("shutdown", "()V")
	SignalDispatch   = class("jdk/internal/misc/Signal").method("dispatch", "(I)V")
)

// What thread dumps and scoped values look for on a stack.
var (
	StackTrace          = class("[Ljava/lang/StackTraceElement;")
	OwnableSynchronizer = class("java/util/concurrent/locks/AbstractOwnableSynchronizer")
	SynchronizerOwner   = OwnableSynchronizer.field("exclusiveOwnerThread")
	ScopedValueCarrier  = class("java/lang/ScopedValue$Carrier")
)

// What agents ask about threads and groups.
var (
	ThreadContextLoader = Thread.field("contextClassLoader")
	ThreadConstants     = class("java/lang/Thread$Constants")
	VirtualThreadGroup  = ThreadConstants.field("VTHREAD_GROUP")

	GroupParent      = ThreadGroup.field("parent")
	GroupName        = ThreadGroup.field("name")
	GroupMaxPriority = ThreadGroup.field("maxPriority")
	GroupDaemon      = ThreadGroup.field("daemon")
	// GroupSubgroups has them all, and then nulls, in a release without GroupListSubgroups.
	GroupSubgroups     = ThreadGroup.field("groups")
	GroupListSubgroups = ThreadGroup.method("", "").from(21, "subgroupsAsArray", "()[Ljava/lang/ThreadGroup;")
)

// What a thread dump of release 25 knows of one thread.
var (
	Snapshot            = class("jdk/internal/vm/ThreadSnapshot")
	SnapshotName        = Snapshot.field("name")
	SnapshotStatus      = Snapshot.field("threadStatus")
	SnapshotCarrier     = Snapshot.field("carrierThread")
	SnapshotTrace       = Snapshot.field("stackTrace")
	SnapshotLocks       = Snapshot.field("locks")
	SnapshotBlockerType = Snapshot.field("blockerTypeOrdinal")
	SnapshotBlocker     = Snapshot.field("blockerObject")
	// FormatTrace settles which parts of its elements are printed.
	FormatTrace = StackTraceElement.method("of", "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;")

	SnapshotLock       = class("jdk/internal/vm/ThreadSnapshot$ThreadLock")
	SnapshotLockDepth  = SnapshotLock.field("depth")
	SnapshotLockObject = SnapshotLock.field("obj")
)

// The values of SnapshotBlockerType.
const (
	SnapshotParked = iota
	SnapshotWaitingToLock
	SnapshotWaitingOn
)
