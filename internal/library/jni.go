package library

// Loading C libraries and finding native methods in them.
var (
	NativeLibraries  = class("jdk/internal/loader/NativeLibraries")
	NativeLibrary    = class("jdk/internal/loader/NativeLibraries$NativeLibraryImpl")
	RawNativeLibrary = class("jdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl")

	NativeLibrariesFromClass = NativeLibraries.method("getFromClass", "()Ljava/lang/Class;")
	NativeLibraryHandle      = NativeLibrary.field("handle")
	NativeLibraryVersion     = NativeLibrary.field("jniVersion")
	RawNativeLibraryHandle   = RawNativeLibrary.field("handle")

	FindNative        = ClassLoader.method("findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J").from(24, "", "")
	FindNativeChecked = ClassLoader.method("", "").
				from(24, "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J")
)

// LongBufferCapacity is the release from which NewDirectByteBuffer takes its capacity as a long.
const LongBufferCapacity = 21

// Buffers over memory outside the heap.
var (
	DirectBuffer     = class("sun/nio/ch/DirectBuffer")
	DirectByteBuffer = class("java/nio/DirectByteBuffer")

	BufferCapacity = Buffer.field("capacity")

	NewDirectByteBuffer = DirectByteBuffer.method("<init>", "(JI)V").from(LongBufferCapacity, "<init>", "(JJ)V")
)

// What other JNI functions need.
var (
	BaseVirtualThread = class("java/lang/BaseVirtualThread")
	SystemClassLoader = ClassLoader.field("scl")
)
