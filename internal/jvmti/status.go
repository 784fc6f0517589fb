package jvmti

// status is a jvmtiError.
type status int32

const (
	ok status = 0

	errInvalidThread          status = 10
	errInvalidThreadGroup     status = 11
	errInvalidPriority        status = 12
	errThreadNotSuspended     status = 13
	errThreadSuspended        status = 14
	errThreadNotAlive         status = 15
	errInvalidObject          status = 20
	errInvalidClass           status = 21
	errClassNotPrepared       status = 22
	errInvalidMethod          status = 23
	errInvalidLocation        status = 24
	errInvalidField           status = 25
	errInvalidModule          status = 26
	errNoMoreFrames           status = 31
	errOpaqueFrame            status = 32
	errTypeMismatch           status = 34
	errInvalidSlot            status = 35
	errDuplicate              status = 40
	errNotFound               status = 41
	errInvalidMonitor         status = 50
	errNotMonitorOwner        status = 51
	errInvalidClassFormat     status = 60
	errFailsVerification      status = 62
	errMethodAdded            status = 63
	errSchemaChanged          status = 64
	errHierarchyChanged       status = 66
	errMethodDeleted          status = 67
	errUnsupportedVersion     status = 68
	errNamesDontMatch         status = 69
	errClassModifiersChanged  status = 70
	errMethodModifiersChanged status = 71
	errAttributeChanged       status = 72
	errUnsupportedOperation   status = 73
	errUnmodifiableClass      status = 79
	errNotAvailable           status = 98
	errMustPossessCapability  status = 99
	errNullPointer            status = 100
	errAbsentInformation      status = 101
	errInvalidEventType       status = 102
	errIllegalArgument        status = 103
	errNativeMethod           status = 104
	errLoaderUnsupported      status = 106
	errOutOfMemory            status = 110
	errWrongPhase             status = 112
	errInternal               status = 113
	errUnattachedThread       status = 115
	errInvalidEnvironment     status = 116
)

// statusNames has the name of every jvmtiError, without its prefix.
var statusNames = [...]string{
	ok: "NONE", errInvalidThread: "INVALID_THREAD", errInvalidThreadGroup: "INVALID_THREAD_GROUP", errInvalidPriority: "INVALID_PRIORITY",
	errThreadNotSuspended: "THREAD_NOT_SUSPENDED", errThreadSuspended: "THREAD_SUSPENDED", errThreadNotAlive: "THREAD_NOT_ALIVE",
	errInvalidObject: "INVALID_OBJECT", errInvalidClass: "INVALID_CLASS", errClassNotPrepared: "CLASS_NOT_PREPARED",
	errInvalidMethod: "INVALID_METHODID", errInvalidLocation: "INVALID_LOCATION", errInvalidField: "INVALID_FIELDID",
	errInvalidModule: "INVALID_MODULE", errNoMoreFrames: "NO_MORE_FRAMES", errOpaqueFrame: "OPAQUE_FRAME", errTypeMismatch: "TYPE_MISMATCH", errInvalidSlot: "INVALID_SLOT",
	errDuplicate: "DUPLICATE", errNotFound: "NOT_FOUND", errInvalidMonitor: "INVALID_MONITOR", errNotMonitorOwner: "NOT_MONITOR_OWNER",
	52: "INTERRUPT", errInvalidClassFormat: "INVALID_CLASS_FORMAT", 61: "CIRCULAR_CLASS_DEFINITION",
	errFailsVerification: "FAILS_VERIFICATION", errMethodAdded: "UNSUPPORTED_REDEFINITION_METHOD_ADDED",
	errSchemaChanged: "UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED", 65: "INVALID_TYPESTATE",
	errHierarchyChanged: "UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED",
	errMethodDeleted:    "UNSUPPORTED_REDEFINITION_METHOD_DELETED", errUnsupportedVersion: "UNSUPPORTED_VERSION",
	errNamesDontMatch: "NAMES_DONT_MATCH", errClassModifiersChanged: "UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED",
	errMethodModifiersChanged: "UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED",
	errAttributeChanged:       "UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED", errUnsupportedOperation: "UNSUPPORTED_OPERATION",
	errUnmodifiableClass: "UNMODIFIABLE_CLASS", 80: "UNMODIFIABLE_MODULE", errNotAvailable: "NOT_AVAILABLE",
	errMustPossessCapability: "MUST_POSSESS_CAPABILITY", errNullPointer: "NULL_POINTER",
	errAbsentInformation: "ABSENT_INFORMATION", errInvalidEventType: "INVALID_EVENT_TYPE",
	errIllegalArgument: "ILLEGAL_ARGUMENT", errNativeMethod: "NATIVE_METHOD", errLoaderUnsupported: "CLASS_LOADER_UNSUPPORTED",
	errOutOfMemory: "OUT_OF_MEMORY", 111: "ACCESS_DENIED", errWrongPhase: "WRONG_PHASE", errInternal: "INTERNAL",
	errUnattachedThread: "UNATTACHED_THREAD", errInvalidEnvironment: "INVALID_ENVIRONMENT",
}

func getErrorName(c *call) status {
	if n := uint32(c.int(1)); n < uint32(len(statusNames)) && statusNames[n] != "" {
		return c.giveTexts(2, "JVMTI_ERROR_"+statusNames[n])
	}
	return errIllegalArgument
}
