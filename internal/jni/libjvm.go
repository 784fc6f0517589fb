package jni

import (
	"strings"

	x86 "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

// export is a symbol of the stand-in for libjvm.so.
type export struct {
	name    string
	address mem.Addr
}

// exports writes the functions of libjvm.so. Those with a body are plain machine code, so that
// any thread may call them.
func (g *generator) exports() []export {
	// The capacity keeps the addresses in place until they are filled in.
	exports := make([]export, 0, strings.Count(unimplemented, "JVM_")+32)
	add := func(name string) *mem.Addr {
		exports = exports[:len(exports)+1]
		e := &exports[len(exports)-1]
		e.name = name
		return &e.address
	}
	begin := func(name string) { g.entry(add(name)) }

	*add("JVM_FindLibraryEntry") = mem.Addr(g.libc.dlsym)
	*add("JVM_RawMonitorDestroy") = mem.Addr(g.libc.free)
	*add("JVM_RawMonitorEnter") = mem.Addr(g.libc.mutexLock)
	*add("JVM_RawMonitorExit") = mem.Addr(g.libc.mutexUnlock)
	*add("jio_vfprintf") = mem.Addr(g.libc.vfprintf)
	*add("jio_fprintf") = mem.Addr(g.libc.fprintf)
	*add("jio_printf") = mem.Addr(g.libc.printf)

	begin("JVM_RawMonitorCreate")
	const mutexSize = 64 // enough for a pthread_mutex_t, which is ready when it is zero
	g.MovImm(x86.RDI, 1)
	g.MovImm(x86.RSI, mutexSize)
	g.jumpFar(g.libc.calloc)

	begin("JVM_NativePath")
	g.Mov(x86.Q, x86.RAX, x86.RDI)
	g.Ret()

	begin("JVM_NanoTime")
	g.nanoTime()
	begin("jio_vsnprintf")
	vsnprintf := g.Here()
	g.vsnprintf()
	begin("jio_snprintf")
	g.snprintf(vsnprintf)
	begin("JNI_GetCreatedJavaVMs")
	g.getCreatedJavaVMs()
	begin("JNI_CreateJavaVM")
	g.returnConstant(errExists)
	begin("JNI_GetDefaultJavaVMInitArgs")
	g.returnConstant(0)
	begin("JVM_IsStaticallyLinked")
	g.returnConstant(0)
	begin("JVM_PrintWarningAtDynamicAgentLoad")
	g.MovImm(x86.RAX, int64(mem.AddrOf(&g.data.warnOfAgents)))
	g.Movzx(x86.B, x86.RAX, x86.At(x86.RAX, 0))
	g.Ret()
	begin("JVM_GetManagement")
	g.getManagement()

	for name := range strings.FieldsSeq(unimplemented) {
		g.function(add(name), function{run: refuse, unimplemented: name}, g.byThread)
	}
	return exports
}

func notImplemented(name string) string {
	return "the JDK's C code has called " + name + ", which Lungo does not implement"
}

func refuse(c *call) (uint64, error) {
	return 0, c.Throw(library.UnsatisfiedLinkError, notImplemented(c.jni.services[c.Request-firstService].unimplemented))
}

// getManagement gives libmanagement.so the table that it needs in order to load, of whatever version
// it asks for. The table's functions refuse, since the natives that Lungo supports are in Go.
func (g *generator) getManagement() {
	const getVersion = 2
	table := &g.data.management
	g.MovImm(x86.RAX, int64(mem.AddrOf(table)))
	version := x86.At(x86.RAX, offset(table, &g.data.managementVersion))
	g.Mov(x86.L, version, x86.RDI)
	g.Ret()

	g.entry(&table[getVersion])
	g.MovImm(x86.RAX, int64(mem.AddrOf(table)))
	g.Mov(x86.L, x86.RAX, version)
	g.Ret()

	for n := range table {
		if n != getVersion {
			g.entry(&table[n])
		}
	}
	g.function(new(mem.Addr), function{run: refuse, unimplemented: "a part of HotSpot's management interface"}, g.byEnv)
}

func (g *generator) nanoTime() {
	const clockMonotonic, frame = 1, 24
	g.Sub(x86.Q, x86.RSP, x86.Imm(frame))
	g.MovImm(x86.RDI, clockMonotonic)
	g.Mov(x86.Q, x86.RSI, x86.RSP)
	g.callFar(g.libc.clockGettime)
	g.ImulImm(x86.Q, x86.RAX, x86.At(x86.RSP, 0), 1e9)
	g.Add(x86.Q, x86.RAX, x86.At(x86.RSP, 8))
	g.Add(x86.Q, x86.RSP, x86.Imm(frame))
	g.Ret()
}

// vsnprintf differs from C's in that it returns -1 when the text does not fit.
func (g *generator) vsnprintf() {
	g.preserving(func() { g.callFar(g.libc.vsnprintf) }, x86.RSI)
	g.Movsx(x86.Q, x86.L, x86.RAX, x86.RAX)
	g.Cmp(x86.Q, x86.RAX, x86.RSI)
	fits := g.Skip(x86.Below)
	g.MovImm(x86.RAX, -1)
	g.Bind(fits)
	g.Ret()
}

// snprintf gathers the arguments after the third in a va_list.
func (g *generator) snprintf(vsnprintf x86.Label) {
	const fixed = 3
	list := new(cVaList)
	saved := x86.At(x86.RSP, int32(mem.SizeOf[cVaList]()))
	frame := saved.Value() + int32(savedSize)
	g.Sub(x86.Q, x86.RSP, x86.Imm(frame))
	for n := fixed; n < len(integerArguments); n++ {
		g.Mov(x86.Q, saved.Plus(int32(8*n)), x86.Reg(integerArguments[n]))
	}
	for n := range int32(8) {
		g.Mov(x86.Q, saved.Plus(int32(savedFloats)+savedFloatSize*n), x86.X0+x86.Reg(n))
	}
	g.Mov(x86.L, x86.At(x86.RSP, offset(list, &list.integerOffset)), x86.Imm(8*fixed))
	g.Mov(x86.L, x86.At(x86.RSP, offset(list, &list.floatOffset)), x86.Imm(int32(savedFloats)))
	g.Lea(x86.Q, x86.RAX, x86.At(x86.RSP, frame+8))
	g.Mov(x86.Q, x86.At(x86.RSP, offset(list, &list.rest)), x86.RAX)
	g.Lea(x86.Q, x86.RAX, saved)
	g.Mov(x86.Q, x86.At(x86.RSP, offset(list, &list.registers)), x86.RAX)
	g.Mov(x86.Q, x86.RCX, x86.RSP)
	g.CallLabel(vsnprintf)
	g.Add(x86.Q, x86.RSP, x86.Imm(frame))
	g.Ret()
}

func (g *generator) getCreatedJavaVMs() {
	const buffer, length, count = x86.RDI, x86.RSI, x86.RDX
	g.Test(x86.L, length, length)
	noRoom := g.Skip(x86.LessEqual)
	g.MovImm(x86.RAX, int64(mem.AddrOf(&g.data.javaVM)))
	g.Mov(x86.Q, x86.At(buffer, 0), x86.RAX)
	g.Bind(noRoom)
	g.Test(x86.Q, count, count)
	notAsked := g.Skip(x86.Zero)
	g.Mov(x86.L, x86.At(count, 0), x86.Imm(1))
	g.Bind(notAsked)
	g.returnConstant(0)
}
