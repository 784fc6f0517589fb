package library

// What the foreign linker tells the VM about a call between Java and C.
var (
	NativeEntryPoint = class("jdk/internal/foreign/abi/NativeEntryPoint")
	// DowncallEntry holds the class.Entry of the method that makes the call.
	DowncallEntry = NativeEntryPoint.field("downcallStubAddress")

	vmStorage    = class("jdk/internal/foreign/abi/VMStorage")
	StorageType  = vmStorage.field("type")
	StorageIndex = vmStorage.field("indexOrOffset")

	callRegs        = class("jdk/internal/foreign/abi/UpcallLinker$CallRegs")
	UpcallArguments = callRegs.field("argRegs")
	UpcallResults   = callRegs.field("retRegs")

	MethodHandleType = MethodHandle.field("type")
)
