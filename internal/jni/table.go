package jni

import (
	"github.com/lungo-vm/lungo/internal/classfile"
)

// function is a row of a table of functions that C can call.
type function struct {
	// run serves the function in Go. When it throws, C gets 0.
	run    func(*call) (uint64, error)
	traits traits
	// calls is set for a function that calls Java, with arguments in the given form.
	calls choice
	form  form
	// emit, if set, writes machine code for the function. Code that falls off its end goes on to run.
	emit func(*generator)
	// unimplemented is the name of a function of libjvm.so that only reports so.
	unimplemented string
}

type traits uint8

const (
	object      traits = 1 << iota // the result is a heap.Ref, for which C gets a local reference
	status                         // C gets JNI_ERR when the function throws
	seesPending                    // the function runs with any pending exception in place

	// What the function does on a thread that is not attached.
	attaches
	asDaemon
	detaches
)

// The results of the functions that give a status.
const (
	errGeneral  = -1
	errDetached = -2
	errVersion  = -3
	errMemory   = -4
	errExists   = -5
)

func code(status int64) uint64 { return uint64(status) }

// functionCount is the length of JDK 25's table.
const functionCount = 236

// kindOrder is the order of the members of a family of functions, such as Get<Type>Field.
var kindOrder = [...]classfile.Kind{
	classfile.Reference, classfile.Boolean, classfile.Byte, classfile.Char, classfile.Short,
	classfile.Int, classfile.Long, classfile.Float, classfile.Double, classfile.Void,
}

// functionTable returns the functions of a JNIEnv, by their index in the JNI specification.
func functionTable() *[functionCount]function {
	table := &[functionCount]function{
		4:  {run: getVersion},
		5:  {run: defineClass, traits: object},
		6:  {run: findClass, traits: object},
		7:  {run: fromReflectedMethod},
		8:  {run: fromReflectedField},
		9:  {run: toReflectedMethod, traits: object},
		10: {run: getSuperclass, traits: object},
		11: {run: isAssignableFrom},
		12: {run: toReflectedField, traits: object},
		13: {run: throw, traits: status},
		14: {run: throwNew, traits: status},
		15: {run: exceptionOccurred, traits: object | seesPending, emit: (*generator).quickIfNoException},
		16: {run: exceptionDescribe, traits: seesPending},
		17: {run: exceptionClear, traits: seesPending},
		18: {run: fatalError, traits: seesPending},
		19: {run: pushLocalFrame, traits: seesPending},
		20: {run: popLocalFrame, traits: object | seesPending},
		21: {run: newGlobalRef},
		22: {run: deleteGlobalRef},
		23: {run: deleteLocalRef, traits: seesPending, emit: (*generator).quickDeleteLocalRef},
		24: {run: isSameObject, emit: (*generator).quickIsSameObject},
		25: {run: newLocalRef, traits: object, emit: (*generator).quickNewLocalRef},
		26: {run: ensureLocalCapacity, emit: (*generator).quickEnsureLocalCapacity},
		27: {run: allocObject, traits: object},
		28: {run: variadic.newObject, traits: object, calls: constructor, form: variadic},
		29: {run: vaList.newObject, traits: object, calls: constructor, form: vaList},
		30: {run: valueArray.newObject, traits: object, calls: constructor, form: valueArray},
		31: {run: getObjectClass, traits: object, emit: (*generator).quickObjectClass},
		32: {run: isInstanceOf},
		33: {run: instanceMember.getMethodID},
		94: {run: instanceMember.getFieldID},

		113: {run: staticMember.getMethodID},
		144: {run: staticMember.getFieldID},
		163: {run: newString, traits: object},
		164: {run: getStringLength, emit: (*generator).quickStringLength},
		165: {run: getStringChars},
		166: {emit: (*generator).freeCopy}, // ReleaseStringChars
		167: {run: newStringUTF, traits: object, emit: (*generator).quickNewStringUTF},
		168: {run: getStringUTFLength},
		169: {run: getStringUTFChars, emit: (*generator).quickStringUTFChars},
		170: {emit: (*generator).freeCopy}, // ReleaseStringUTFChars
		171: {run: getArrayLength, emit: (*generator).quickArrayLength},
		172: {run: newObjectArray, traits: object},
		173: {run: getObjectArrayElement, traits: object, emit: (*generator).quickGetElement},
		174: {run: setObjectArrayElement, emit: (*generator).quickSetElement},
		215: {run: registerNatives, traits: status},
		216: {run: unregisterNatives},
		217: {run: monitorEnter, traits: status},
		218: {run: monitorExit, traits: status},
		219: {run: getJavaVM},
		220: {run: getStringRegion},
		221: {run: getStringUTFRegion},
		222: {run: getPrimitiveArrayCritical, emit: (*generator).quickGetCritical},
		223: {emit: (*generator).releaseCritical},
		224: {run: getStringChars},         // GetStringCritical
		225: {emit: (*generator).freeCopy}, // ReleaseStringCritical
		226: {run: newWeakGlobalRef},
		227: {run: deleteWeakGlobalRef},
		228: {run: exceptionCheck, traits: seesPending, emit: (*generator).quickIfNoException},
		229: {run: newDirectByteBuffer, traits: object, calls: bufferConstructor},
		230: {run: getDirectBufferAddress},
		231: {run: getDirectBufferCapacity},
		232: {run: getObjectRefType, traits: seesPending},
		233: {run: getModule, traits: object},
		234: {run: isVirtualThread},
		235: {run: getStringUTFLengthAsLong},
	}
	for n, kind := range kindOrder {
		var result traits
		if kind == classfile.Reference {
			result = object
		}
		for f := range formCount {
			at := n*int(formCount) + int(f)
			table[34+at] = function{run: f.callVirtual, traits: result, calls: byReceiver, form: f}
			table[64+at] = function{run: f.callNonvirtual, traits: result, calls: nonvirtual, form: f}
			table[114+at] = function{run: f.callStatic, traits: result, calls: static, form: f}
		}
		if kind == classfile.Void {
			continue
		}
		k := typed(kind)
		table[95+n] = function{run: k.getField, traits: result, emit: k.quickGetField}
		table[104+n] = function{run: k.setField}
		table[145+n] = function{run: k.getField, traits: result} // GetStatic<Type>Field
		table[154+n] = function{run: k.setField}                 // SetStatic<Type>Field
		if kind == classfile.Reference {
			table[104+n].emit = (*generator).quickSetObjectField
			continue
		}
		table[104+n].emit = k.quickSetField
		table[174+n] = function{run: k.newArray, traits: object, emit: k.quickNewArray}
		table[182+n] = function{run: getArrayElements}
		table[190+n] = function{run: releaseArrayElements}
		table[198+n] = function{run: getArrayRegion, emit: k.quickGetRegion}
		table[206+n] = function{run: setArrayRegion, emit: k.quickSetRegion}
	}
	return table
}

// typed is the <Type> in the name of a function.
type typed classfile.Kind
