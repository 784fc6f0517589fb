package management

import (
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func (m *memory) history(t *vm.Thread, collector heap.Ref) heap.Manager {
	return t.Collector.Managers()[m.managerOf(collector).index]
}

func (m *memory) collectorNatives() []native.Method {
	return []native.Method{
		native.Func1("getCollectionCount", "()J", func(t *vm.Thread, collector heap.Ref) (int64, error) {
			return m.history(t, collector).Count, nil
		}),
		native.Func1("getCollectionTime", "()J", func(t *vm.Thread, collector heap.Ref) (int64, error) {
			return m.history(t, collector).Time.Milliseconds(), nil
		}),
	}
}

// A GcInfo has one attribute beyond the standard ones, as in HotSpot.
func (m *memory) infoNatives() []native.Method {
	const collector, usages = "Ljava/lang/management/GarbageCollectorMXBean;", "[Ljava/lang/management/MemoryUsage;"
	return []native.Method{
		native.Constant("getNumGcExtAttributes", "("+collector+")I", 1),
		native.Proc6("fillGcAttributeInfo", "("+collector+"I[Ljava/lang/String;[C[Ljava/lang/String;)V", describeThreadCount),
		native.Func7("getLastGcInfo0", "("+collector+"I[Ljava/lang/Object;[C"+usages+usages+")Lcom/sun/management/GcInfo;",
			func(t *vm.Thread, builder vm.Handle, collector heap.Ref, _ int32, _, _, _, _ heap.Ref) (vm.Handle, error) {
				if history := m.history(t, collector); history.Count > 0 {
					return m.newInfo(t, builder, &history.Last)
				}
				return 0, nil
			}),
	}
}

func describeThreadCount(t *vm.Thread, _, _ heap.Ref, _ int32, names, types, descriptions vm.Handle) error {
	heap.Elements[uint16](types.Ref())[0] = 'I'
	for array, text := range map[vm.Handle]string{names: "GcThreadCount", descriptions: "Number of GC threads"} {
		s, err := t.Intern(text)
		if err != nil {
			return err
		}
		array.Ref().SetElement(0, s)
	}
	return nil
}

// newInfo makes a GcInfo. The collector keeps no record of the pools outside the heap, so for those
// it gives the present usage.
func (m *memory) newInfo(t *vm.Thread, builder vm.Handle, c *heap.Collection) (vm.Handle, error) {
	usages := func(inHeap []heap.Usage) (vm.Handle, error) {
		return t.Keep(t.MakeArray(library.NewMemoryUsage.Class, len(m.pools), func(i int) (heap.Ref, error) {
			var u heap.Usage
			if p := m.pools[i]; p.inHeap() {
				u = inHeap[i]
			} else {
				u = p.sample()
			}
			object, err := newUsage(t, m.pools[i].initial, u)
			return object.Ref(), err
		}))
	}
	before, err := usages(c.Before[:])
	if err != nil {
		return 0, err
	}
	after, err := usages(c.After[:])
	if err != nil {
		return 0, err
	}
	extras, err := t.Keep(t.MakeArray(library.Object, 1, func(int) (heap.Ref, error) { return t.Box(classfile.Int, uint64(c.Threads)) }))
	if err != nil {
		return 0, err
	}
	return t.New(library.NewGcInfo, builder, c.ID, c.Start.Sub(t.Started).Milliseconds(), c.End.Sub(t.Started).Milliseconds(), before, after, extras)
}

// announce sends the notification for a collection.
func (m *memory) announce(t *vm.Thread, c *heap.Collection) error {
	g := m.managers[c.Manager]
	builder, err := t.CallObject(library.CollectorInfoBuilder, g.handle())
	if err != nil {
		return err
	}
	info, err := m.newInfo(t, builder, c)
	if err != nil {
		return err
	}
	args := []any{g.handle(), c.End.UnixMilli()}
	for _, text := range []string{g.name, g.action, c.Cause} {
		s, err := t.Keep(t.NewString(text))
		if err != nil {
			return err
		}
		args = append(args, s)
	}
	_, err = t.Call(library.CollectorNotify, append(args, info)...)
	return err
}
