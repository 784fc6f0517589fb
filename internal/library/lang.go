package library

// Classes at the root of the language.
var (
	Object       = class("java/lang/Object")
	String       = class("java/lang/String")
	Mirror       = class("java/lang/Class")
	ClassLoader  = class("java/lang/ClassLoader")
	System       = class("java/lang/System")
	Cloneable    = class("java/lang/Cloneable")
	Serializable = class("java/io/Serializable")
	Throwable    = class("java/lang/Throwable")
	Thread       = class("java/lang/Thread")
)

// Fields of strings, mirrors and throwables.
var (
	StringValue = String.field("value")
	StringCoder = String.field("coder")

	// MirrorDescribed must be laid out first, at heap.DescribedOffset.
	MirrorDescribed = Mirror.inject("vmClass", "I")

	ThrowableBacktrace  = Throwable.field("backtrace")
	ThrowableDepth      = Throwable.field("depth")
	ThrowableMessage    = Throwable.field("detailMessage")
	ThrowableStackTrace = Throwable.field("stackTrace")
	ThrowableCause      = Throwable.field("cause")
)

// References and finalization.
var (
	Reference     = class("java/lang/ref/Reference")
	SoftReference = class("java/lang/ref/SoftReference")
	Finalizer     = class("java/lang/ref/Finalizer")

	ReferenceReferent      = Reference.field("referent")
	ReferenceNext          = Reference.field("next")
	ReferenceDiscovered    = Reference.field("discovered")
	SoftReferenceTimestamp = SoftReference.field("timestamp")
	SoftReferenceClock     = SoftReference.field("clock")

	FinalizerRegister = Finalizer.method("register", "(Ljava/lang/Object;)V")
)

// What a call through a method handle reads.
var (
	MethodHandle = class("java/lang/invoke/MethodHandle")
	LambdaForm   = class("java/lang/invoke/LambdaForm")
	MemberName   = class("java/lang/invoke/MemberName")

	MethodHandleForm = MethodHandle.field("form")
	LambdaFormEntry  = LambdaForm.field("vmentry")
	// MemberNameEntry holds the class.Entry of the resolved method or field.
	MemberNameEntry = MemberName.inject("vmEntry", "J")
)
