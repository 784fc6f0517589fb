package management

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// The library asks for the beans of the pools and of the managers once, and keeps them in the
// collector's order. A bean finds its own index by its name.

const (
	givesUsage    = "()Ljava/lang/management/MemoryUsage;"
	givesPools    = "()[Ljava/lang/management/MemoryPoolMXBean;"
	givesManagers = "()[Ljava/lang/management/MemoryManagerMXBean;"

	// undefined is the library's value for a size or a threshold that there is not.
	undefined int64 = -1
)

func memoryNatives() []native.Method {
	return []native.Method{
		native.Func0("getMemoryPools0", givesPools, newPools),
		native.Func0("getMemoryManagers0", givesManagers, newManagers),
		native.Func2("getMemoryUsage0", "(Z)Ljava/lang/management/MemoryUsage;", totalUsage),
		native.Proc2("setVerboseGC", "(Z)V", func(t *vm.Thread, _ heap.Ref, on bool) error {
			t.Collector.SetVerbose(on)
			return nil
		}),
	}
}

func newBean(t *vm.Thread, constructor *library.Method, name string, more ...any) (heap.Ref, error) {
	text, err := t.Keep(t.NewString(name))
	if err != nil {
		return 0, err
	}
	bean, err := t.New(constructor, append([]any{text}, more...)...)
	return bean.Ref(), err
}

func newPools(t *vm.Thread) (heap.Ref, error) {
	const inHeap = true
	pools := t.Collector.Pools()
	return t.MakeArray(library.MemoryPoolBean, len(pools), func(i int) (heap.Ref, error) {
		return newBean(t, library.NewMemoryPool, pools[i].Name, inHeap, undefined, undefined)
	})
}

func newManagers(t *vm.Thread) (heap.Ref, error) {
	managers, constructor := t.Collector.Managers(), library.NewCollector
	if extended, err := loader.Of(t).TryLoad(t, t.Boot.Loader, library.CollectorExtImpl.Name); err != nil {
		return 0, err
	} else if extended != nil {
		constructor = library.NewCollectorExt
	}
	return t.MakeArray(library.MemoryManagerBean, len(managers), func(i int) (heap.Ref, error) {
		return newBean(t, constructor, managers[i].Name)
	})
}

func newUsage(t *vm.Thread, initial mem.Size, u heap.Usage) (vm.Handle, error) {
	limit := undefined
	if u.Max != 0 {
		limit = int64(max(u.Max, u.Committed, u.Used))
	}
	// The figures are read while threads allocate, and the constructor insists on their order.
	return t.New(library.NewMemoryUsage, int64(initial), int64(u.Used), int64(max(u.Committed, u.Used)), limit)
}

func totalUsage(t *vm.Thread, _ heap.Ref, inHeap bool) (vm.Handle, error) {
	if !inHeap {
		u := heap.Usage{Committed: t.Metaspace.Lent()}
		for _, d := range t.Loaders() {
			u.Used += d.Arena.Used()
		}
		return newUsage(t, 0, u)
	}
	var initial mem.Size
	for _, p := range t.Collector.Pools() {
		initial += p.Initial
	}
	return newUsage(t, initial, t.Collector.Usage())
}

func poolOf(t *vm.Thread, bean heap.Ref) (int, heap.Pool) {
	pools, name := t.Collector.Pools(), t.GoString(t.GetRef(bean, library.MemoryPoolName))
	i := slices.IndexFunc(pools, func(p heap.Pool) bool { return p.Name == name })
	return i, pools[i]
}

func managerOf(t *vm.Thread, bean heap.Ref) heap.Manager {
	managers, name := t.Collector.Managers(), t.GoString(t.GetRef(bean, library.MemoryManagerName))
	return managers[slices.IndexFunc(managers, func(m heap.Manager) bool { return m.Name == name })]
}

// pick returns some of the beans that the library keeps.
func pick(t *vm.Thread, all *library.Method, kind *library.Class, indexes []int) (heap.Ref, error) {
	beans, err := t.CallObject(all)
	if err != nil {
		return 0, err
	}
	return t.MakeArray(kind, len(indexes), func(i int) (heap.Ref, error) { return beans.Ref().Element(int32(indexes[i])), nil })
}

func poolNatives() []native.Method {
	usage := func(name string, which func(heap.Pool) heap.Usage) native.Method {
		return native.Func1(name, givesUsage, func(t *vm.Thread, bean heap.Ref) (vm.Handle, error) {
			_, pool := poolOf(t, bean)
			return newUsage(t, pool.Initial, which(pool))
		})
	}
	return []native.Method{
		usage("getUsage0", func(p heap.Pool) heap.Usage { return p.Usage }),
		usage("getPeakUsage0", func(p heap.Pool) heap.Usage { return p.Peak }),
		usage("getCollectionUsage0", func(p heap.Pool) heap.Usage { return p.AfterCollection }),
		native.Proc1("resetPeakUsage0", "()V", func(t *vm.Thread, bean heap.Ref) error {
			index, _ := poolOf(t, bean)
			t.Collector.ResetPeak(index)
			return nil
		}),
		native.Func1("getMemoryManagers0", givesManagers, managersOfPool),
	}
}

func managersOfPool(t *vm.Thread, bean heap.Ref) (heap.Ref, error) {
	pool, _ := poolOf(t, bean)
	var indexes []int
	for i, m := range t.Collector.Managers() {
		if slices.Contains(m.Pools, pool) {
			indexes = append(indexes, i)
		}
	}
	return pick(t, library.MemoryManagers, library.MemoryManagerBean, indexes)
}

func managerNatives() []native.Method {
	return []native.Method{
		native.Func1("getMemoryPools0", givesPools, func(t *vm.Thread, bean heap.Ref) (heap.Ref, error) {
			return pick(t, library.MemoryPools, library.MemoryPoolBean, managerOf(t, bean).Pools)
		}),
	}
}

func collectorNatives() []native.Method {
	return []native.Method{
		native.Func1("getCollectionCount", "()J", func(t *vm.Thread, bean heap.Ref) (int64, error) { return managerOf(t, bean).Count, nil }),
		native.Func1("getCollectionTime", "()J", func(t *vm.Thread, bean heap.Ref) (int64, error) {
			return managerOf(t, bean).Time.Milliseconds(), nil
		}),
	}
}
