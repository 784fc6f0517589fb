package machine

import (
	"sync"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/cpu"

	"github.com/lungo-vm/lungo/internal/mem"
)

// ExtensionSet tells of the extensions that golang.org/x/sys/cpu leaves out, or finds only beside AVX-512.
type ExtensionSet struct {
	SHA bool
	// VAES stands for both AES and carry-less multiplication on vectors wider than 16 bytes.
	VAES bool
}

// Extensions asks the processor what it has.
var Extensions = sync.OnceValue(func() ExtensionSet {
	// A C function that returns ECX and EBX of CPUID's leaf 7.
	leaf7 := []byte("\x53" + // push rbx
		"\xb8\x07\x00\x00\x00\x31\xc9\x0f\xa2" + // mov eax, 7; xor ecx, ecx; cpuid
		"\x48\xc1\xe1\x20\x48\x8d\x04\x19" + // shl rcx, 32; lea rax, [rcx+rbx]
		"\x5b\xc3") // pop rbx; ret
	const sha, vaes = 1 << 29, 3 << (32 + 9)
	if !cpu.X86.HasAVX2 { // then there may be no such leaf
		return ExtensionSet{}
	}
	page, err := mem.Map(0, mem.Page, mem.Executable)
	if err != nil {
		return ExtensionSet{}
	}
	defer page.Unmap()
	copy(mem.Bytes(page.Start, page.Size()), leaf7)
	bits, _, _ := purego.SyscallN(uintptr(page.Start))
	return ExtensionSet{SHA: bits&sha != 0, VAES: bits&vaes == vaes}
})
