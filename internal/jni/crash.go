package jni

import (
	"fmt"
	"path/filepath"
	"syscall"

	x86 "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

var crashSignals = [...]struct {
	number     syscall.Signal
	name       string
	hasAddress bool
}{
	{syscall.SIGSEGV, "SIGSEGV", true}, {syscall.SIGBUS, "SIGBUS", true},
	{syscall.SIGILL, "SIGILL", false}, {syscall.SIGFPE, "SIGFPE", false}, {syscall.SIGABRT, "SIGABRT", false},
}

// Offsets in the kernel's siginfo_t and ucontext_t.
const (
	infoAddress = 16
	contextR10  = 56
	contextR11  = 64
	contextRSP  = 160
	contextRIP  = 168
)

// crashHandler is a signal handler that makes a crash in C code look like a yield with
// requestCrash. The C stack may be full, so the yield takes its return address from Local.Args[0].
// The signal's number goes in Local.Args[1].
func (g *generator) crashHandler() {
	const signal, info, context, local = x86.RDI, x86.RSI, x86.RDX, x86.RAX
	g.Mov(x86.L, signal, signal)
	g.CallLabel(g.findLocal)
	inC := g.Skip(x86.NotZero)
	g.MovImm(x86.RAX, int64(mem.AddrOf(&g.data.nextHandler)))
	g.Jmp(x86.Indexed(x86.RAX, signal, 8, 0))

	g.Bind(inC)
	move := func(to, from x86.Operand) {
		g.Mov(x86.Q, x86.RCX, from)
		g.Mov(x86.Q, to, x86.RCX)
	}
	args := x86.At(local, g.local.args)
	move(x86.At(local, g.local.faultAddress), x86.At(info, infoAddress))
	move(args, x86.At(context, contextRIP))
	g.Mov(x86.Q, args.Plus(8), signal)
	g.Lea(x86.Q, x86.RCX, args)
	g.Mov(x86.Q, x86.At(context, contextRSP), x86.RCX)
	g.Mov(x86.Q, x86.At(context, contextR11), local)
	g.Mov(x86.Q, x86.At(context, contextR10), x86.Imm(int32(requestCrash)))
	g.MovImm(x86.RCX, int64(machine.Stubs.Yield))
	g.Mov(x86.Q, x86.At(context, contextRIP), x86.RCX)
	g.Ret()
}

// abandonOrCrash lets the program outlive a mapped file that has shrunk under zlib, which holds no lock
// and so can be left half way. Any other crash in C ends the process.
func (c *call) abandonOrCrash() {
	if c.Args[1] != uint64(syscall.SIGBUS) || c.target == nil || classfile.PackageOf(c.target.Class.Name) != "java/util/zip" {
		c.reportCrash()
	}
	c.Critical = 0
	c.LeaveSafe()
	c.NativeFrame = 0
	c.ThrowFault() //nolint:errcheck // It stays pending for finish.
}

func (c *call) reportCrash() {
	cause := ""
	for _, s := range crashSignals {
		if uint64(s.number) == c.Args[1] {
			cause = s.name + " in native code at " + c.describeCode(c.PC)
			if s.hasAddress {
				cause += fmt.Sprintf(", for the address %#x", c.FaultAddress)
			}
		}
	}
	c.Fatal(cause)
}

// describeCode names the library and function that an instruction is in, as far as C knows them.
func (c *call) describeCode(pc mem.Addr) string {
	type dlInfo struct{ file, base, name, start mem.Addr }
	info := mem.At[dlInfo](mem.AddrOf(&c.Args))
	if int32(c.jni.libc.dladdr.call(uintptr(pc), uintptr(mem.AddrOf(info)))) == 0 {
		return fmt.Sprintf("%#x", pc)
	}
	text := fmt.Sprintf("[%s+%#x]", filepath.Base(textAt(info.file)), pc-info.base)
	if info.name != 0 {
		text += fmt.Sprintf(" %s+%#x", textAt(info.name), pc-info.start)
	}
	return text
}
