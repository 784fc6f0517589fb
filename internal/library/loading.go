package library

// The fields of a mirror that are set when its class is defined. A field is injected only in the
// releases that do not declare it.
var (
	MirrorClassLoader      = Mirror.field("classLoader")
	MirrorModule           = Mirror.field("module")
	MirrorComponentType    = Mirror.field("componentType")
	MirrorClassData        = Mirror.field("classData")
	MirrorProtectionDomain = Mirror.inject("protectionDomain", "Ljava/lang/Object;")
	MirrorSigners          = Mirror.inject("signers", "[Ljava/lang/Object;")
	MirrorModifiers        = Mirror.field("").from(25, "modifiers")
	MirrorPrimitive        = Mirror.field("").from(25, "primitive")
)

// Class loaders.
var (
	// ClassLoaderData holds the address of the loader's class.Loader, or 0 before its first use.
	ClassLoaderData            = ClassLoader.inject("vmLoader", "I")
	ClassLoaderParent          = ClassLoader.field("parent")
	ClassLoaderNameAndID       = ClassLoader.field("nameAndId")
	ClassLoaderUnnamedModule   = ClassLoader.field("unnamedModule")
	ClassLoaderParallelLockMap = ClassLoader.field("parallelLockMap")

	ClassLoaderLoadClass = ClassLoader.method("loadClass", "(Ljava/lang/String;)Ljava/lang/Class;")
	ClassLoaderAddClass  = ClassLoader.method("addClass", "(Ljava/lang/Class;)V")
)

// Modules.
var (
	Module = class("java/lang/Module")

	// ModuleData holds the address of a named module's class.Module.
	ModuleData   = Module.inject("vmModule", "I")
	ModuleName   = Module.field("name")
	ModuleLoader = Module.field("loader")
)

// What class loading and initialization use besides.
var (
	AssertionDirectives = class("java/lang/AssertionStatusDirectives")

	AssertionClasses        = AssertionDirectives.field("classes")
	AssertionClassEnabled   = AssertionDirectives.field("classEnabled")
	AssertionPackages       = AssertionDirectives.field("packages")
	AssertionPackageEnabled = AssertionDirectives.field("packageEnabled")
	AssertionDefault        = AssertionDirectives.field("deflt")

	NewInitializerError = ExceptionInInitializerError.method("<init>", "(Ljava/lang/Throwable;)V")

	Buffer        = class("java/nio/Buffer")
	BufferAddress = Buffer.field("address")
)
