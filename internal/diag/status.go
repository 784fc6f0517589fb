package diag

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/lungo-vm/lungo/internal/diag/wire"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

func (c *call) printJSON(value any) error {
	encoder := json.NewEncoder(&c.out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func printStatus(c *call) error {
	t := c.t
	settings := func(names string) (list []wire.Setting) {
		for name := range strings.FieldsSeq(names) {
			if s, ok := t.Options.Setting(name); ok && s.Value != false {
				list = append(list, wire.Setting{Name: name, Value: fmt.Sprint(s.Value), Origin: s.Origin.String()})
			}
		}
		return list
	}
	table, linker := t.StringStatistics(true), loader.Of(t)
	s := wire.Status{
		Uptime: int64(time.Since(t.Started)), Heap: usage(t.Collector.Usage()), Pauses: []wire.Pause{},
		Settings: settings("UseSerialGC UseParallelGC UseConcMarkSweepGC UseG1GC InitialHeapSize MaxHeapSize NewRatio MaxGCPauseMillis " +
			"UseAdaptiveSizePolicy ObjectAlignmentInBytes"),
		Strings: wire.StringTable{
			Slots: int64(table.Slots), Entries: int64(table.Entries), Bytes: int64(table.Bytes), LongestSearch: int64(table.LongestSearch),
		},
		Threads: threads.Count(t).Live, Classes: int64(linker.DefinedCount() - linker.UnloadedCount()),
	}
	area := func(kind, name string, u heap.Usage, flags string) {
		s.Areas = append(s.Areas, wire.Area{Kind: kind, Name: name, Usage: usage(u), Settings: settings(flags)})
	}
	pools := t.Collector.Pools()
	area(wire.Eden, pools[0].Name, pools[0].Usage, "NewSize MaxNewSize")
	area(wire.Survivor, pools[1].Name, pools[1].Usage, "SurvivorRatio TargetSurvivorRatio MaxTenuringThreshold")
	area(wire.Old, pools[2].Name, pools[2].Usage, "PretenureSizeThreshold")
	area(wire.Metaspace, "Metaspace", t.MetaspaceUsage(), "MetaspaceSize MaxMetaspaceSize")
	if t.Compiler != nil {
		code, _ := t.Compiler.Costs()
		area(wire.CodeCache, "CodeCache", code, "ReservedCodeCacheSize")
	}
	area(wire.Direct, "direct", directMemory(t), "MaxDirectMemorySize")
	for _, m := range t.Collector.Managers() {
		s.Collectors = append(s.Collectors, wire.Collector{Name: m.Name, Count: m.Count, Time: int64(m.Time)})
	}
	for _, p := range t.Collector.RecentPauses() {
		s.Pauses = append(s.Pauses, wire.Pause{
			Serial: p.Serial, Kind: p.Kind, Cause: p.Cause, Start: int64(p.Start.Sub(t.Started)), Duration: int64(p.End.Sub(p.Start)),
			Before: int64(p.Before), After: int64(p.After),
		})
	}
	return c.printJSON(s)
}

func usage(u heap.Usage) wire.Usage {
	return wire.Usage{Used: int64(u.Used), Committed: int64(u.Committed), Max: int64(u.Max)}
}

// directMemory reads the library's own account of its direct buffers.
func directMemory(t *vm.Thread) (u heap.Usage) {
	u.Max = mem.Size(t.GetLong(heap.MirrorOf(t.Loaded(library.DirectMemoryLimit.Class)), library.DirectMemoryLimit))
	if bits := t.Loaded(library.DirectMemoryReserved.Class); bits != nil && bits.IsInitialized() {
		u.Used = mem.Size(t.GetLong(t.GetRef(heap.MirrorOf(bits), library.DirectMemoryReserved), library.AtomicLongValue))
	}
	u.Committed = u.Used
	return u
}
