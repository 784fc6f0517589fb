package library

const (
	aString        = "Ljava/lang/String;"
	aMethodType    = "Ljava/lang/invoke/MethodType;"
	lookupAndName  = "(Ljava/lang/invoke/MethodHandles$Lookup;" + aString
	givesCallSite  = ")Ljava/lang/invoke/CallSite;"
	takesAnyValues = lookupAndName + aMethodType + "[" + anObject + givesCallSite
)

// The bootstrap methods whose work the VM can do itself.
var (
	lambdaMetafactory = class("java/lang/invoke/LambdaMetafactory")
	concatFactory     = class("java/lang/invoke/StringConcatFactory")
	switchBootstraps  = class("java/lang/runtime/SwitchBootstraps")

	Metafactory = lambdaMetafactory.method("metafactory",
		lookupAndName+aMethodType+aMethodType+"Ljava/lang/invoke/MethodHandle;"+aMethodType+givesCallSite)
	AltMetafactory          = lambdaMetafactory.method("altMetafactory", takesAnyValues)
	MakeConcat              = concatFactory.method("makeConcat", lookupAndName+aMethodType+givesCallSite)
	MakeConcatWithConstants = concatFactory.method("makeConcatWithConstants", lookupAndName+aMethodType+aString+"["+anObject+givesCallSite)
	ObjectMethods           = class("java/lang/runtime/ObjectMethods").method("bootstrap",
		lookupAndName+"Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;"+aString+"[Ljava/lang/invoke/MethodHandle;)"+anObject)
	TypeSwitch = switchBootstraps.method("", "").from(21, "typeSwitch", takesAnyValues) // a preview with other rules before
	EnumSwitch = switchBootstraps.method("", "").from(21, "enumSwitch", takesAnyValues)
)

// BootstrapProperties are the system properties that change what those methods do, in any release.
var BootstrapProperties = [...]string{
	"jdk.internal.lambda.disableEagerInitialization",
	"jdk.internal.lambda.dumpProxyClasses",
	"jdk.invoke.LambdaMetafactory.dumpProxyClassFiles",
	"java.lang.invoke.StringConcatFactory.dump",
	"java.lang.invoke.StringConcat.highArityThreshold",
	"java.lang.invoke.StringConcat.cacheThreshold",
	"java.lang.invoke.StringConcat.inlineThreshold",
}

// The first supported releases in which the bootstrap methods do something in a new way.
const (
	UnnumberedLambdas    = 21 // the name of a lambda's class has no number before its address
	RecordsConcatenate   = 21 // a record's toString concatenates, instead of formatting
	FlaggedLambdaBridges = 25 // a lambda's bridge methods have ACC_BRIDGE
	SwitchOnAnyType      = 25 // the selector of typeSwitch need not be declared as Object
	ConcatNeedsPrefix    = 25 // ConcatPrepend takes an empty prefix, and no null
)

// The steps of a concatenation. A long holds an index or length, and above it the string's coder.
var (
	concatHelper = class("java/lang/StringConcatHelper")

	ConcatStringOf           = concatHelper.method("stringOf", "("+anObject+")"+aString)
	ConcatCopyOf             = concatHelper.method("newStringOf", "("+anObject+")"+aString)
	ConcatTwo                = concatHelper.method("simpleConcat", "("+anObject+anObject+")"+aString)
	ConcatNewArray           = concatHelper.method("newArray", "(J)[B")
	ConcatNewArrayWithSuffix = concatHelper.method("newArrayWithSuffix", "("+aString+"J)[B")
	ConcatNewString          = concatHelper.method("newString", "([BJ)"+aString)

	// These are indexed by the first letter of the value's descriptor.
	ConcatMix = ['Z' + 1]*Method{
		'Z': concatHelper.method("mix", "(JZ)J"),
		'C': concatHelper.method("mix", "(JC)J"),
		'I': concatHelper.method("mix", "(JI)J"),
		'J': concatHelper.method("mix", "(JJ)J"),
		'L': concatHelper.method("mix", "(J"+aString+")J"),
	}
	ConcatPrepend = ['Z' + 1]*Method{
		'Z': concatHelper.method("prepend", "(J[BZ"+aString+")J"),
		'C': concatHelper.method("prepend", "(J[BC"+aString+")J"),
		'I': concatHelper.method("prepend", "(J[BI"+aString+")J"),
		'J': concatHelper.method("prepend", "(J[BJ"+aString+")J"),
		'L': concatHelper.method("prepend", "(J[B"+aString+aString+")J"),
	}
)

// What else the VM's classes for call sites use, and what it consults to write them.
var (
	Number  = class("java/lang/Number")
	Record  = class("java/lang/Record")
	objects = class("java/util/Objects")

	ObjectsEquals     = objects.method("equals", "("+anObject+anObject+")Z")
	ObjectsHashCode   = objects.method("hashCode", "("+anObject+")I")
	ObjectsToString   = objects.method("toString", "("+anObject+")"+aString)
	ObjectsCheckIndex = objects.method("checkIndex", "(II)I")
	StringEquals      = String.method("equals", "("+anObject+")Z")
	EnumName          = class("java/lang/Enum").method("name", "()"+aString)
	MirrorSimpleName  = Mirror.method("getSimpleName", "()"+aString)

	NewNotSerializable  = class("java/io/NotSerializableException").method("<init>", "("+aString+")V")
	NewSerializedLambda = class("java/lang/invoke/SerializedLambda").method("<init>",
		"(Ljava/lang/Class;"+aString+aString+aString+"I"+aString+aString+aString+aString+"["+anObject+")V")

	SystemProperties      = System.field("props")
	SystemSecurityManager = System.field("security").from(24, "")
	PropertiesGet         = PropertiesPut.Class.method("getProperty", "("+aString+")"+aString)
)
