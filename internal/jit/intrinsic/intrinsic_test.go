package intrinsic

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/jittest"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// generate returns the machine, the class of byte arrays, and the intrinsic of a method.
func generate(t *testing.T, className, name, descriptor string) (*jittest.Machine, *class.Class, mem.Addr) {
	t.Helper()
	m, e := jittest.Get(t), new(masm.Emitter)
	cache, err := code.NewCache(mem.MiB)
	if err != nil || !e.AddStubs(cache) {
		t.Fatal("no stubs: ", err)
	}
	t.Cleanup(cache.Close)
	method, array := m.Method(className, name, descriptor), m.Class("[B", 0, nil)
	method.Access |= classfile.Native
	array.Shape = class.PrimitiveArray
	if e.Reset(); !Emit(e, nil, method) {
		t.Fatal("no intrinsic")
	}
	e.LeaveToInterpreter(method)
	return m, array, cache.AddStubs(&e.Assembler)
}

func TestArraycopyMovesOrDeclines(t *testing.T) {
	m, c, entry := generate(t, "java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V")
	random, want := rand.New(rand.NewPCG(1, 2)), make([]byte, 200)
	array := m.Bytes(c, want)
	for range 20000 {
		for i := range want {
			want[i] = byte(i)
		}
		copy(heap.Elements[byte](array), want)
		from, to, n := random.IntN(110)-2, random.IntN(110)-2, random.IntN(130)-2
		wantRequest := machine.RequestInvoke
		if min(from, to, n) >= 0 && max(from, to)+n <= len(want) {
			wantRequest = machine.RequestReturn
			copy(want[to:], want[from:from+n])
		}
		const junk = 0xbad << 32 // the high half of an int is undefined
		_, request := m.Call(entry, uint64(array), uint64(from)^junk, uint64(array), uint64(to)^junk, uint64(n)^junk)
		if request != wantRequest || !bytes.Equal(heap.Elements[byte](array), want) {
			t.Fatalf("%d bytes from %d to %d: request %d, %v", n, from, to, request, heap.Elements[byte](array))
		}
	}
}

func TestSearchSeesOnlyItsRange(t *testing.T) {
	m, c, entry := generate(t, "java/lang/StringLatin1", "indexOfChar", "([BIII)I")
	const length = 50
	for at := range length {
		data := bytes.Repeat([]byte{'a'}, length)
		data[at] = 0 // as some bytes of the header are
		array := m.Bytes(c, data)
		for start := range length + 1 {
			for end := start; end <= length; end++ {
				want := int32(-1)
				if start <= at && at < end {
					want = int32(at)
				}
				if got, _ := m.Call(entry, uint64(array), 0, uint64(start), uint64(end)); int32(got) != want {
					t.Fatalf("from %d to %d: got %d, want %d", start, end, int32(got), want)
				}
			}
		}
	}
}
