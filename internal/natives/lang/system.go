package lang

import (
	"time"

	"github.com/lungo-vm/lungo/internal/gc/host"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func systemNatives() []native.Method {
	setter := func(stream *library.Field) func(*vm.Thread, heap.Ref) error {
		return func(t *vm.Thread, r heap.Ref) error {
			t.SetRef(heap.MirrorOf(t.Loaded(library.System)), stream, r)
			return nil
		}
	}
	return []native.Method{
		native.Nothing("registerNatives", "()V"),
		native.Proc1("setIn0", "(Ljava/io/InputStream;)V", setter(library.SystemIn)),
		native.Proc1("setOut0", "(Ljava/io/PrintStream;)V", setter(library.SystemOut)),
		native.Proc1("setErr0", "(Ljava/io/PrintStream;)V", setter(library.SystemErr)),
		native.Func0("currentTimeMillis", "()J", func(*vm.Thread) (int64, error) { return time.Now().UnixMilli(), nil }),
		native.Func0("nanoTime", "()J", nanoTime),
		native.Func1("identityHashCode", "(Ljava/lang/Object;)I", identityHash),
		native.Raw("arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", func(t *vm.Thread, args []uint64) (uint64, error) {
			return 0, arraycopy(t, heap.Ref(args[0]), int32(args[1]), heap.Ref(args[2]), int32(args[3]), int32(args[4]))
		}),
	}
}

func nanoTime(*vm.Thread) (int64, error) { return machine.MonotonicNanos(), nil }

func runtimeNatives() []native.Method {
	memory := func(name string, pick func(heap.Usage) int64) native.Method {
		return native.Func1(name, "()J", func(t *vm.Thread, _ heap.Ref) (int64, error) { return pick(t.Collector.Usage()), nil })
	}
	return []native.Method{
		native.Func1("availableProcessors", "()I", func(t *vm.Thread, _ heap.Ref) (int32, error) {
			return int32(host.Processors(t.Options.ActiveProcessorCount)), nil
		}),
		memory("freeMemory", func(u heap.Usage) int64 { return int64(u.Committed - u.Used) }),
		memory("totalMemory", func(u heap.Usage) int64 { return int64(u.Committed) }),
		memory("maxMemory", func(u heap.Usage) int64 { return int64(u.Max) }),
		native.Proc1("gc", "()V", func(t *vm.Thread, _ heap.Ref) error {
			if !t.Options.DisableExplicitGC {
				t.Collect("System.gc()")
			}
			return nil
		}),
	}
}
