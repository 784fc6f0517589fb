package library

// What a Go program that embeds the VM relies on.
var (
	ThrowableGetText   = Throwable.method("getMessage", "()Ljava/lang/String;")
	ThrowableGetCause  = Throwable.method("getCause", "()Ljava/lang/Throwable;")
	ThreadInterrupt    = Thread.method("interrupt", "()V")
	ThreadTakeFlag     = Thread.method("interrupted", "()Z")
	ThreadContext      = Thread.field("contextClassLoader")
	ThreadGroupParent  = ThreadGroup.field("parent")
	ThreadLocals       = Thread.field("threadLocals")
	ThreadLocalEntries = class("java/lang/ThreadLocal$ThreadLocalMap").field("table")
	ThreadLocalValue   = class("java/lang/ThreadLocal$ThreadLocalMap$Entry").field("value")
)
