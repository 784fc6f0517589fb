package jvmti

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jni"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// function is a row of the table.
type function struct {
	run func(*call) status
	// arguments has a letter for each after the environment, which says how it is checked:
	//
	//	.  not at all          C  a class     M  a method    T  a thread, or NULL for the current one
	//	*  a pointer, not NULL O  an object   F  a field     L  a class loader, or NULL     D  a module
	//	G  a thread group
	arguments string
	phases    phase // 0 for all
	needs     capabilities
}

// functionCount is the number of JDK 25's last function.
const functionCount = 156

// functionTable returns the functions by their number in the specification, which counts from 1.
func functionTable() *[functionCount + 1]function {
	const setUp = onLoad | live
	const suspend, resume, set, unset = suspending(true), suspending(false), setting(true), setting(false)
	return &[...]function{
		2:   {setEventNotificationMode, "..T", setUp, 0},
		3:   {getAllModules, "**", live, 0},
		4:   {getAllThreads, "**", live, 0},
		5:   {suspend.thread, "T", live, canSuspend},
		6:   {resume.thread, "T", live, canSuspend},
		7:   {stopThread, "TO", live, canSignal},
		8:   {interruptThread, "T", live, canSignal},
		9:   {getThreadInfo, "T*", live, 0},
		10:  {getOwnedMonitors, "T**", live, canGetOwnedMonitors},
		11:  {getContendedMonitor, "T*", live, canGetContendedMonitor},
		12:  {runAgentThread, "T*..", live, 0},
		13:  {getTopThreadGroups, "**", live, 0},
		14:  {getThreadGroupInfo, "G*", live, 0},
		15:  {getThreadGroupChildren, "G****", live, 0},
		16:  {getFrameCount, "T*", live, 0},
		17:  {getThreadState, "T*", live, 0},
		18:  {getCurrentThread, "*", started, 0},
		19:  {getFrameLocation, "T.**", live, 0},
		20:  {notifyFramePop, "T.", live, canAwaitFramePop},
		21:  {typed(classfile.Reference).getLocal, "T..*", live, canAccessLocals},
		22:  {typed(classfile.Int).getLocal, "T..*", live, canAccessLocals},
		23:  {typed(classfile.Long).getLocal, "T..*", live, canAccessLocals},
		24:  {typed(classfile.Float).getLocal, "T..*", live, canAccessLocals},
		25:  {typed(classfile.Double).getLocal, "T..*", live, canAccessLocals},
		26:  {typed(classfile.Reference).setLocal, "T..", live, canAccessLocals},
		27:  {typed(classfile.Int).setLocal, "T..", live, canAccessLocals},
		28:  {typed(classfile.Long).setLocal, "T..", live, canAccessLocals},
		29:  {typed(classfile.Float).setLocal, "T..", live, canAccessLocals},
		30:  {typed(classfile.Double).setLocal, "T..", live, canAccessLocals},
		31:  {createRawMonitor, "**", setUp, 0},
		32:  {destroyRawMonitor, ".", setUp, 0},
		33:  {rawMonitorEnter, ".", 0, 0},
		34:  {rawMonitorExit, ".", 0, 0},
		35:  {rawMonitorWait, "..", 0, 0},
		36:  {rawMonitorNotify, ".", 0, 0},
		37:  {rawMonitorNotifyAll, ".", 0, 0},
		38:  {set.breakpoint, "M.", live, canBreak},
		39:  {unset.breakpoint, "M.", live, canBreak},
		40:  {getNamedModule, "L**", live, 0},
		41:  {set.accessWatch, "CF", live, canWatchAccess},
		42:  {unset.accessWatch, "CF", live, canWatchAccess},
		43:  {set.modificationWatch, "CF", live, canWatchModification},
		44:  {unset.modificationWatch, "CF", live, canWatchModification},
		45:  {isModifiableClass, "C*", started, 0},
		46:  {allocate, ".*", 0, 0},
		47:  {deallocate, ".", 0, 0},
		48:  {getClassSignature, "C..", started, 0},
		49:  {getClassStatus, "C*", started, 0},
		50:  {getSourceFileName, "C*", started, canGetSourceFileName},
		51:  {getClassModifiers, "C*", started, 0},
		52:  {getClassMethods, "C**", started, 0},
		53:  {getClassFields, "C**", started, 0},
		54:  {getImplementedInterfaces, "C**", started, 0},
		55:  {isInterface, "C*", started, 0},
		56:  {isArrayClass, "C*", started, 0},
		57:  {getClassLoader, "C*", started, 0},
		58:  {getObjectHashCode, "O*", started, 0},
		59:  {getMonitorUsage, "O*", live, canGetMonitorUsage},
		60:  {getFieldName, "CF...", started, 0},
		61:  {getFieldDeclaringClass, "CF*", started, 0},
		62:  {getFieldModifiers, "CF*", started, 0},
		63:  {isFieldSynthetic, "CF*", started, canGetSynthetic},
		64:  {getMethodName, "M...", started, 0},
		65:  {getMethodDeclaringClass, "M*", started, 0},
		66:  {getMethodModifiers, "M*", started, 0},
		67:  {clearAllFramePops, "T", live, canAwaitFramePop},
		68:  {getMaxLocals, "M*", started, 0},
		69:  {getArgumentsSize, "M*", started, 0},
		70:  {getLineNumberTable, "M**", started, canGetLineNumbers},
		71:  {getMethodLocation, "M**", started, 0},
		72:  {getLocalVariableTable, "M**", live, canAccessLocals},
		73:  {setNativePrefix, ".", 0, canPrefixNatives},
		74:  {setNativePrefixes, "..", 0, canPrefixNatives},
		75:  {getBytecodes, "M**", started, canGetBytecodes},
		76:  {isMethodNative, "M*", started, 0},
		77:  {isMethodSynthetic, "M*", started, canGetSynthetic},
		78:  {getLoadedClasses, "**", live, 0},
		79:  {getClassLoaderClasses, "L**", live, 0},
		80:  {popFrame, "T", live, canPopFrame},
		81:  {typed(classfile.Reference).forceEarlyReturn, "T", live, canReturnEarly},
		82:  {typed(classfile.Int).forceEarlyReturn, "T", live, canReturnEarly},
		83:  {typed(classfile.Long).forceEarlyReturn, "T", live, canReturnEarly},
		84:  {typed(classfile.Float).forceEarlyReturn, "T", live, canReturnEarly},
		85:  {typed(classfile.Double).forceEarlyReturn, "T", live, canReturnEarly},
		86:  {typed(classfile.Void).forceEarlyReturn, "T", live, canReturnEarly},
		87:  {redefineClasses, ".*", live, canRedefine},
		88:  {getVersionNumber, "*", 0, 0},
		89:  {getCapabilities, "*", 0, 0},
		90:  {getSourceDebugExtension, "C*", started, canGetDebugExtension},
		91:  {isMethodObsolete, "M*", started, 0},
		92:  {suspend.list, ".**", live, canSuspend},
		93:  {resume.list, ".**", live, canSuspend},
		94:  {addModuleReads, "DD", live, 0},
		95:  {addModuleExports, "D*D", live, 0},
		96:  {addModuleOpens, "D*D", live, 0},
		97:  {addModuleUses, "DC", live, 0},
		98:  {addModuleProvides, "DCC", live, 0},
		99:  {isModifiableModule, "D*", live, 0},
		100: {getAllStackTraces, ".**", live, 0},
		101: {getThreadListStackTraces, ".*.*", live, 0},
		102: {getThreadStorage, "T*", started, 0},
		103: {setThreadStorage, "T.", started, 0},
		104: {getStackTrace, "T..**", live, 0},
		106: {getTag, "O*", started, canTag},
		107: {setTag, "O.", started, canTag},
		108: {forceGarbageCollection, "", live, 0},
		114: {getObjectsWithTags, ".**..", live, canTag},
		115: {followReferences, "...*.", live, canTag},
		116: {iterateThroughHeap, "..*.", live, canTag},
		118: {suspend.allVirtual, "..", live, canSuspend | canFollowVirtual},
		119: {resume.allVirtual, "..", live, canSuspend | canFollowVirtual},
		122: {setEventCallbacks, "..", setUp, 0},
		124: {getExtensions, "**", setUp, 0}, // GetExtensionFunctions
		125: {getExtensions, "**", setUp, 0}, // GetExtensionEvents
		127: {disposeEnvironment, "", 0, 0},
		128: {getErrorName, ".*", 0, 0},
		129: {getLocationFormat, "*", 0, 0},
		130: {getSystemProperties, "**", setUp, 0},
		131: {getSystemProperty, "**", setUp, 0},
		132: {setSystemProperty, "*.", onLoad, 0},
		133: {getPhase, "*", 0, 0},
		135: {getCurrentThreadCPUTime, "*", started, canTimeCurrentThread},
		137: {getThreadCPUTime, "T*", live, canTimeThreads},
		139: {getTime, "*", 0, 0},
		140: {getPotentialCapabilities, "*", setUp, 0},
		142: {addCapabilities, "*", setUp, 0},
		143: {relinquishCapabilities, "*", setUp, 0},
		145: {getClassVersionNumbers, "C**", started, 0},
		146: {getConstantPool, "C***", started, canGetConstantPool},
		147: {getEnvironmentStorage, "*", 0, 0},
		148: {setEnvironmentStorage, ".", 0, 0},
		149: {addToBootSearch, "*", setUp, 0},
		151: {addToSystemSearch, "*", setUp, 0},
		152: {retransformClasses, ".*", live, canRetransform},
		153: {getOwnedMonitorDepths, "T**", live, canGetMonitorDepths},
		154: {getObjectSize, "O*", started, 0},
		155: {getLocalInstance, "T.*", live, canAccessLocals},

		functionCount: {},
	}
}

// call is a function in progress. Its arguments count from the environment, which is 0.
type call struct {
	*vm.Thread
	s    *Service
	env  *environment
	args *jni.Arguments
}

func (s *Service) serve(t *vm.Thread, f *function, args *jni.Arguments) status {
	c := &call{Thread: t, s: s, args: args}
	for _, e := range s.all() {
		if e.address == c.addr(0) && !e.disposed.Load() {
			c.env = e
		}
	}
	switch {
	case c.env == nil:
		return errInvalidEnvironment
	case f.run == nil:
		return errNotAvailable
	case f.phases != 0 && f.phases&s.phase.Load() == 0:
		return errWrongPhase
	case !c.env.can(f.needs):
		return errMustPossessCapability
	}
	for n, letter := range f.arguments {
		if problem := c.check(n+1, letter); problem != ok {
			return problem
		}
	}
	return f.run(c)
}

func (c *call) check(n int, letter rune) status {
	null := c.args.Integers[n] == 0
	switch {
	case letter == '*' && null, letter == 'D' && null:
		return errNullPointer
	case letter == 'M' && null:
		return errInvalidMethod
	case letter == 'F' && null:
		return errInvalidField
	case letter == 'O' && c.handle(n).IsNull():
		return errInvalidObject
	case letter == 'C' && !c.IsA(c.ref(n), library.Mirror):
		return errInvalidClass
	case letter == 'D' && !c.IsA(c.ref(n), library.Module):
		return errInvalidModule
	case letter == 'T' && !null && !c.IsA(c.ref(n), library.Thread):
		return errInvalidThread
	case letter == 'G' && !c.IsA(c.ref(n), library.ThreadGroup):
		return errInvalidThreadGroup
	case letter == 'L' && !null && !c.IsA(c.ref(n), library.ClassLoader):
		return errIllegalArgument
	}
	return ok
}

func (c *call) int(n int) int32            { return int32(c.args.Integers[n]) }
func (c *call) addr(n int) mem.Addr        { return mem.Addr(c.args.Integers[n]) }
func (c *call) text(n int) string          { return mem.CString(c.addr(n)) }
func (c *call) handle(n int) vm.Handle     { return vm.Handle(c.args.Integers[n]) }
func (c *call) ref(n int) heap.Ref         { return c.handle(n).Ref() }
func (c *call) class(n int) *class.Class   { return c.ref(n).Described() }
func (c *call) method(n int) *class.Method { return mem.At[class.Method](c.addr(n)) }
func (c *call) field(n int) *class.Field   { return mem.At[class.Field](c.addr(n)) }

func (c *call) thread(n int) heap.Ref {
	if c.args.Integers[n] == 0 {
		return c.Object
	}
	return c.ref(n)
}

func (c *call) mirror(k *class.Class) vm.Handle { return c.Handle(heap.MirrorOf(k)) }

func (c *call) handles(objects []heap.Ref) []vm.Handle {
	list := make([]vm.Handle, len(objects))
	for i, r := range objects {
		list[i] = c.Handle(r)
	}
	return list
}

// give stores a result where argument n points.
func give[T any](c *call, n int, value T) status {
	*mem.At[T](c.addr(n)) = value
	return ok
}

func (c *call) giveMemory(n int, a mem.Addr) status {
	if a == 0 {
		return errOutOfMemory
	}
	return give(c, n, a)
}

// giveList stores a count at argument n, and the elements at the next.
func giveList[T any](c *call, n int, elements []T) status {
	give(c, n, int32(len(elements)))
	return c.giveMemory(n+1, cArray(c.s, elements))
}

// giveTexts stores strings at the arguments from n on that are not NULL. An empty one is NULL.
func (c *call) giveTexts(n int, texts ...string) status {
	for i, text := range texts {
		switch {
		case c.addr(n+i) == 0:
		case text == "":
			give(c, n+i, mem.Addr(0))
		case c.giveMemory(n+i, c.s.cString(text)) != ok:
			return errOutOfMemory
		}
	}
	return ok
}

// outcome takes any exception off the thread, and returns the status that stands for it.
func (c *call) outcome(err error, otherwise status) status {
	switch {
	case err == nil:
		return ok
	case c.IsA(c.Catch().Ref(), library.OutOfMemoryError):
		return errOutOfMemory
	}
	return otherwise
}
