package baseline

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/lungo-vm/lungo/internal/amd64"
	op "github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/jittest"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Whole programs are tested in package e2e. These tests need no JDK.
type fixture struct {
	*jittest.Machine
	*Compiler
}

func setUp(t testing.TB, cacheSize mem.Size) fixture {
	t.Helper()
	m, options := jittest.Get(t), flags.Default()
	options.ReservedCodeCacheSize = cacheSize
	c, err := NewCompiler(&vm.VM{Options: options})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.cache.Close)
	return fixture{m, c}
}

// body makes a static method whose constant 1 is an int.
func (f fixture) body(descriptor string, constant int32, text ...op.Op) *class.Body {
	const locals, stack = 4, 4
	b := mem.New[class.Body](f.Arena)
	b.Method, b.Pool = f.Method("C", "m", descriptor), mem.New[class.Pool](f.Arena)
	b.Pool.Data = mem.Clone(f.Arena, binary.BigEndian.AppendUint32([]byte{0, byte(classfile.TagInteger)}, uint32(constant)))
	b.Pool.Offsets = mem.Clone(f.Arena, []uint32{0, 1})
	b.Pool.Entries = mem.Make[atomic.Uint64](f.Arena, 2)
	b.Bytes = mem.Make[byte](f.Arena, len(text))
	for i, x := range text {
		b.Bytes[i] = byte(x)
	}
	b.MaxLocals, b.MaxStack, b.FrameSize = locals, stack, uint32(vm.SlotsOffset)+8*(locals+stack+1)
	return b
}

func (f fixture) compile(b *class.Body) mem.Addr {
	f.Compile(nil, b)
	return mem.Addr(b.Method.Entry.Load())
}

func TestDivisionByConstants(t *testing.T) {
	f, random := setUp(t, 0), rand.New(rand.NewPCG(1, 2))
	numbers := []int32{math.MinInt32, math.MinInt32 + 1, -7, -1, 1, 2, 3, 7, 641, 1 << 30, 1<<30 + 1, math.MaxInt32}
	for range 100 {
		numbers = append(numbers, int32(random.Uint32())>>random.IntN(30)|2)
	}
	for _, d := range numbers {
		quotient := f.compile(f.body("(I)I", d, op.Iload0, op.Ldc, 1, op.Idiv, op.Ireturn))
		remainder := f.compile(f.body("(I)I", d, op.Iload0, op.Ldc, 1, op.Irem, op.Ireturn))
		for _, n := range append(numbers, 0, d-1, d+1, -d) {
			q, _ := f.Call(quotient, uint64(n))
			r, _ := f.Call(remainder, uint64(n))
			if int32(q) != n/d || int32(r) != n%d {
				t.Fatalf("%d by %d gave %d and %d", n, d, int32(q), int32(r))
			}
		}
	}
}

func TestSlowPathLeavesTheStackInTheFrame(t *testing.T) {
	f := setUp(t, 0)
	body := f.body("(II)I", 0, op.Iconst5, op.Iload0, op.Iinc, 0, 1, op.Iload1, op.Idiv, op.Iadd, op.Ireturn)
	_, request := f.Call(f.compile(body), 7, 0)
	found, bci, depth := f.FrameAt(f.PC)
	frame := vm.Frame{Position: vm.Position{SP: f.SP()}, Body: body, Depth: depth}
	slots := frame.Slots()
	if request != machine.RequestStep || found != body || bci != 6 || slots[0] != 8 || !slices.Equal(slots[body.MaxLocals:], []uint64{5, 7, 0}) {
		t.Errorf("request %d at bci %d with slots %v", request, bci, slots)
	}
}

func TestArgumentsArePermuted(t *testing.T) {
	f, random := setUp(t, 0), rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var from [amd64.X8]amd64.Reg
		var pending registers
		args, want := make([]uint64, masm.ArgRegisters), make([]uint64, masm.ArgRegisters)
		for i := range args {
			source := random.IntN(len(args))
			if args[i], want[i] = uint64(i), uint64(source); source != i {
				from[masm.Arg(i)], pending = masm.Arg(source), pending|only(masm.Arg(i))
			}
		}
		f.method.Reset()
		f.method.permute(&from, pending)
		f.method.Ret()
		f.Call(f.cache.AddStubs(&f.method.Assembler), args...)
		for i := range want {
			if got := f.GPR[masm.Arg(i)]; got != want[i] {
				t.Fatalf("argument %d of %v is %d", i, want, got)
			}
		}
	}
}

func TestFullCacheLeavesMethodsInterpreted(t *testing.T) {
	f := setUp(t, 16*mem.KiB)
	for range 1000 {
		if body := f.body("()V", 0, op.Return); f.compile(body) == 0 {
			if body.Compiled.Load() != 0 || body.Budget <= 0 {
				t.Errorf("a refused body has code %#x and budget %d", body.Compiled.Load(), body.Budget)
			}
			return
		}
	}
	t.Error("the cache never filled")
}

func BenchmarkCompile(b *testing.B) {
	f := setUp(b, 0)
	block := []op.Op{op.Iload0, op.Iload1, op.Iadd, op.Istore2, op.Iload2, op.Ifeq, 0, 6, op.Iinc, 1, 1}
	body := f.body("(II)V", 0, append(slices.Repeat(block, 30), op.Return)...)
	b.SetBytes(int64(len(body.Bytes)))
	b.ReportAllocs()
	for b.Loop() {
		f.method.compile(body, code.Plain)
	}
}
