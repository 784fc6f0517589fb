package rawmem

import (
	"runtime"
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func scopeNatives() []native.Method {
	const access, session = "Ljdk/internal/misc/ScopedMemoryAccess", "Ljdk/internal/foreign/MemorySessionImpl;"
	return []native.Method{
		native.Nothing("registerNatives", "()V"),
		native.Raw("closeScope0", "("+access+"$Scope;"+access+"$Scope$ScopedAccessError;)Z", closeScope), // 17
		native.Raw("closeScope0", "("+session+")Z", closeScope),                                          // 21
		native.Raw("closeScope0", "("+session+access+"$ScopedAccessError;)V", closeScope),                // 25
	}
}

// closeScope returns, with true, once the memory of a shared scope can be freed. The library has
// marked the scope as closed, so a thread that is seen outside an access will start no other.
func closeScope(t *vm.Thread, args []uint64) (uint64, error) {
	scope := vm.SlotHandle(&args[1])
	var inside []*vm.Thread
	look := func(stopped []*vm.Thread) {
		for _, other := range stopped {
			other.LeaveOptimized = true // a loop may have tested the scope once for all its turns
		}
		inside = slices.DeleteFunc(stopped, func(other *vm.Thread) bool { return other == t || !isAccessing(other, scope.Ref()) })
	}
	for t.StopTheWorld(t, look); len(inside) > 0; {
		t.Blocking(runtime.Gosched)
		t.Handshake(t, func(other *vm.Thread) bool { return slices.Contains(inside, other) }, look)
	}
	return 1, nil
}

func isAccessing(t *vm.Thread, scope heap.Ref) bool {
	const deepest = 10 // an access calls no further than this
	depth := 0
	for f := range t.Frames() {
		if f.Method().Flags&class.ScopedAccess != 0 &&
			(f.IsOptimized() || slices.ContainsFunc(f.Slots(), func(slot uint64) bool { return heap.Ref(slot) == scope })) {
			return true
		}
		if depth++; depth == deepest {
			break
		}
	}
	return false
}
