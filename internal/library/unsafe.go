package library

// What jdk.internal.misc.Unsafe needs from the VM.
var (
	UnsafeConstants = class("jdk/internal/misc/UnsafeConstants")

	UnsafeAddressSize     = UnsafeConstants.field("ADDRESS_SIZE0")
	UnsafePageSize        = UnsafeConstants.field("PAGE_SIZE")
	UnsafeUnalignedAccess = UnsafeConstants.field("UNALIGNED_ACCESS")

	ClassLoaderDefine = ClassLoader.method("defineClass1",
		"(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;")
)
