package library

import "github.com/lungo-vm/lungo/internal/classfile"

// BoxValues holds the field in which each wrapper class keeps its value, by the value's kind.
var BoxValues = [classfile.Reference]*Field{
	classfile.Boolean: class("java/lang/Boolean").field("value"),
	classfile.Byte:    class("java/lang/Byte").field("value"),
	classfile.Char:    class("java/lang/Character").field("value"),
	classfile.Short:   class("java/lang/Short").field("value"),
	classfile.Int:     class("java/lang/Integer").field("value"),
	classfile.Float:   class("java/lang/Float").field("value"),
	classfile.Long:    class("java/lang/Long").field("value"),
	classfile.Double:  class("java/lang/Double").field("value"),
}

// ReflectedMember lists the fields that a Field, a Method and a Constructor each declare for
// themselves. Those that a class lacks are nil.
type ReflectedMember struct {
	Class                                             *Class
	Declarer, Slot, Modifiers, Signature, Annotations *Field
	Name                                              *Field
	Parameters, Exceptions, ParameterAnnotations      *Field
	// Accessor holds what calls an executable. From JDK 21 on that is made of method handles, unless it is
	// a native accessor, whose NativeAccessorTarget holds the executable.
	Accessor, NativeAccessorTarget *Field
}

func reflectedMember(name string, named bool) *ReflectedMember {
	c := class(name)
	m := &ReflectedMember{
		Class: c, Declarer: c.field("clazz"), Slot: c.field("slot"), Modifiers: c.field("modifiers"),
		Signature: c.field("signature"), Annotations: c.field("annotations"),
	}
	if named {
		m.Name = c.field("name")
	}
	return m
}

func (m *ReflectedMember) executable(accessor, nativeAccessor, target string) *ReflectedMember {
	c := m.Class
	m.Parameters, m.Exceptions = c.field("parameterTypes"), c.field("exceptionTypes")
	m.ParameterAnnotations, m.Accessor = c.field("parameterAnnotations"), c.field(accessor)
	m.NativeAccessorTarget = class(nativeAccessor).field("").from(21, target)
	return m
}

// The objects that core reflection hands out.
var (
	ReflectedField  = reflectedMember("java/lang/reflect/Field", true)
	ReflectedMethod = reflectedMember("java/lang/reflect/Method", true).
			executable("methodAccessor", "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", "method")
	ReflectedConstructor = reflectedMember("java/lang/reflect/Constructor", false).
				executable("constructorAccessor", "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", "ctor")

	ReflectedFieldType         = ReflectedField.Class.field("type")
	ReflectedFieldTrustedFinal = ReflectedField.Class.field("trustedFinal")
	ReflectedMethodResult      = ReflectedMethod.Class.field("returnType")
	ReflectedMethodDefault     = ReflectedMethod.Class.field("annotationDefault")

	Parameter    = class("java/lang/reflect/Parameter")
	NewParameter = Parameter.method("<init>", "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V")

	RecordComponent                = class("java/lang/reflect/RecordComponent")
	RecordComponentDeclarer        = RecordComponent.field("clazz")
	RecordComponentName            = RecordComponent.field("name")
	RecordComponentType            = RecordComponent.field("type")
	RecordComponentAccessor        = RecordComponent.field("accessor")
	RecordComponentSignature       = RecordComponent.field("signature")
	RecordComponentAnnotations     = RecordComponent.field("annotations")
	RecordComponentTypeAnnotations = RecordComponent.field("typeAnnotations")

	ConstantPool      = class("jdk/internal/reflect/ConstantPool")
	ConstantPoolOwner = ConstantPool.field("constantPoolOop")

	MirrorName = Mirror.field("name")

	MethodAccessorImpl           = class("jdk/internal/reflect/MethodAccessorImpl")
	NewInvocationTargetException = class("java/lang/reflect/InvocationTargetException").method("<init>", "(Ljava/lang/Throwable;)V")
)

// What the stack inspection of the security manager uses, until release 24.
var (
	ProtectionDomain = class("java/security/ProtectionDomain")

	AccessControlContext           = class("java/security/AccessControlContext")
	AccessControlDomains           = AccessControlContext.field("context")
	AccessControlPrivileged        = AccessControlContext.field("isPrivileged").from(24, "")
	AccessControlAuthorized        = AccessControlContext.field("isAuthorized").from(24, "")
	AccessControlPrivilegedContext = AccessControlContext.field("privilegedContext").from(24, "")

	ThreadInheritedAccessControl = Thread.field("inheritedAccessControlContext").from(24, "")
)
