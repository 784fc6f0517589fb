package library

// The fields of java.lang.invoke that linking reads and writes.
var (
	MemberNameClass = MemberName.field("clazz")
	MemberNameName  = MemberName.field("name")
	MemberNameType  = MemberName.field("type")
	MemberNameFlags = MemberName.field("flags")

	MethodType           = class("java/lang/invoke/MethodType")
	MethodTypeResult     = MethodType.field("rtype")
	MethodTypeParameters = MethodType.field("ptypes")

	CallSiteTarget = class("java/lang/invoke/CallSite").field("target")
)

const (
	anObject      = "Ljava/lang/Object;"
	bootstrapCall = anObject + anObject + anObject + anObject // the method, a name, a type and the static arguments
	memberParts   = "Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;" + anObject
	withAppendix  = "[" + anObject + ")Ljava/lang/invoke/MemberName;"
)

// BootstrapIndexDropped is the release from which LinkCallSite and LinkDynamicConstant no longer
// take the index of the constant as their second argument.
const BootstrapIndexDropped = 19

// The methods through which the library links what is dynamic.
var (
	methodHandleNatives = class("java/lang/invoke/MethodHandleNatives")

	FindMethodType = methodHandleNatives.method("findMethodHandleType",
		"(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;")
	LinkMethodHandle    = methodHandleNatives.method("linkMethodHandleConstant", "("+memberParts+")Ljava/lang/invoke/MethodHandle;")
	LinkPolymorphicCall = methodHandleNatives.method("linkMethod", "("+memberParts+withAppendix)
	LinkCallSite        = methodHandleNatives.method("linkCallSite", "("+anObject+"I"+bootstrapCall+withAppendix).
				from(BootstrapIndexDropped, "linkCallSite", "("+anObject+bootstrapCall+withAppendix)
	LinkDynamicConstant = methodHandleNatives.method("linkDynamicConstant", "("+anObject+"I"+bootstrapCall+")"+anObject).
				from(BootstrapIndexDropped, "linkDynamicConstant", "("+anObject+bootstrapCall+")"+anObject)
)

// LayoutFields names the final instance fields in the library that describe classes and layouts, and hold no data.
var LayoutFields = []string{"coder", "ordinal", "offset", "fieldOffset", "staticOffset", "abase", "ashift", "mode", "type", "flags", "be"}
