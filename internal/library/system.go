package library

// Start-up and the standard streams.
var (
	SystemInitPhase1 = System.method("initPhase1", "()V")
	SystemInitPhase2 = System.method("initPhase2", "(ZZ)I")
	SystemInitPhase3 = System.method("initPhase3", "()V")

	SystemIn  = System.field("in")
	SystemOut = System.field("out")
	SystemErr = System.field("err")

	ThrowablePrintStackTrace = Throwable.method("printStackTrace", "()V")

	// InitializedEarly are initialized, in order, before System.initPhase1, which relies on it.
	InitializedEarly = []*Class{class("java/lang/Module"), class("java/lang/reflect/Method"), Finalizer}
	// InitializedLater follow it. From release 21 on, reflection refuses to work until they have.
	InitializedLater = []*Class{methodHandleNatives}
)

// Stack traces.
var (
	StackTraceElement = class("java/lang/StackTraceElement")

	ClassLoaderName = ClassLoader.field("name")

	ElementClass         = StackTraceElement.field("declaringClassObject")
	ElementClassName     = StackTraceElement.field("declaringClass")
	ElementLoaderName    = StackTraceElement.field("classLoaderName")
	ElementModuleName    = StackTraceElement.field("moduleName")
	ElementModuleVersion = StackTraceElement.field("moduleVersion")
	ElementMethodName    = StackTraceElement.field("methodName")
	ElementFileName      = StackTraceElement.field("fileName")
	ElementLineNumber    = StackTraceElement.field("lineNumber")
)

// PropertiesPut adds to a java.util.Properties.
var PropertiesPut = class("java/util/Properties").method("put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;")
