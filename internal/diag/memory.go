package diag

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/diag/heapdump"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

const metaspaceReserved = mem.Size(mem.HeapStart - mem.MetaspaceStart)

func heapSummary(t *vm.Thread) string {
	u := t.MetaspaceUsage()
	return fmt.Sprintf("%s\n Metaspace       used %dK, committed %dK, reserved %dK\n",
		strings.Join(t.Collector.Describe()[1:], "\n"), u.Used/mem.KiB, u.Committed/mem.KiB, metaspaceReserved/mem.KiB)
}

func printHeapInfo(c *call) error {
	c.out.WriteString(heapSummary(c.t))
	return nil
}

func classHistogram(c *call) error { return c.histogram(!c.args.on("-all")) }

func (c *call) histogram(collect bool) (err error) {
	type row struct {
		name         string
		count, bytes mem.Size
	}
	if collect {
		c.t.Collect("Heap Inspection Initiated GC")
	}
	rows := map[*class.Class]*row{}
	c.t.StopTheWorld(c.t, func([]*vm.Thread) {
		err = heapdump.VisitObjects(c.t.VM, func(object heap.Ref) {
			r := rows[object.Class()]
			if r == nil {
				r = &row{name: nameWithModule(object.Class())}
				rows[object.Class()] = r
			}
			r.count, r.bytes = r.count+1, r.bytes+object.Size()
		})
	})
	if err != nil {
		return err
	}
	c.printf(" num     #instances         #bytes  class name (module)\n%s\n", strings.Repeat("-", 55))
	var total row
	for i, r := range slices.SortedFunc(maps.Values(rows), func(a, b *row) int {
		return cmp.Or(cmp.Compare(b.bytes, a.bytes), cmp.Compare(a.name, b.name))
	}) {
		c.printf("%4d: %13d %14d  %s\n", i+1, r.count, r.bytes, r.name)
		total.count, total.bytes = total.count+r.count, total.bytes+r.bytes
	}
	c.printf("Total %13d %14d\n", total.count, total.bytes)
	return nil
}

// nameWithModule, like externalName, returns a string that outlives the class.
func nameWithModule(c *class.Class) string {
	switch m := c.Package.Module; {
	case m.Version != "":
		return fmt.Sprintf("%s (%s@%s)", c.ExternalName(), m.Name, m.Version)
	case m.IsNamed():
		return fmt.Sprintf("%s (%s)", c.ExternalName(), m.Name)
	default:
		return externalName(c)
	}
}

func externalName(c *class.Class) string { return strings.Clone(c.ExternalName()) }

func heapDump(c *call) error {
	level := c.args.number("-gz")
	if c.args["-gz"] != nil && level == 0 {
		c.printf("Compression level out of range (1-9): 0\n")
		return nil
	}
	c.reportDump(withPID(c.args.text("filename")), !c.args.on("-all"), level)
	return nil
}

func withPID(path string) string { return strings.ReplaceAll(path, "%p", strconv.Itoa(os.Getpid())) }

// reportDump dumps the heap. As in HotSpot, a failure is part of the report.
func (c *call) reportDump(path string, collect bool, level int64) {
	if level < 0 || level > 9 {
		c.printf("Compression level out of range (1-9): %d\n", level)
		return
	}
	c.printf("Dumping heap to %s ...\n%s\n", path, dumpAndTell(c.t, path, collect, int(level)))
}

func dumpAndTell(t *vm.Thread, path string, collect bool, level int) string {
	start := time.Now()
	size, err := dumpHeap(t, path, collect, level)
	if err != nil {
		return fmt.Sprintf("Unable to create %s: %s", path, reasonOf(err))
	}
	return fmt.Sprintf("Heap dump file created [%d bytes in %.3f secs]", size, time.Since(start).Seconds())
}

func dumpHeap(t *vm.Thread, path string, collect bool, level int) (int64, error) {
	if collect {
		t.Collect("Heap Dump Initiated GC")
	}
	return heapdump.Write(t, path, level)
}

// reasonOf words an error about a file as the C library does.
func reasonOf(err error) string {
	if ofFile, ok := errors.AsType[*fs.PathError](err); ok {
		err = ofFile.Err
	}
	return strings.ToUpper(err.Error()[:1]) + err.Error()[1:]
}

// OutOfMemory implements vm.Diagnostics.
func (s *Service) OutOfMemory(t *vm.Thread, message string) {
	setting := func(name string) any {
		found, _ := t.Options.Setting(name)
		return found.Value
	}
	if setting("HeapDumpOnOutOfMemoryError") != true {
		return
	}
	path, level := withPID(setting("HeapDumpPath").(string)), setting("HeapDumpGzipLevel").(int64)
	if info, err := os.Stat(path); path == "" || err == nil && info.IsDir() {
		if path = filepath.Join(path, withPID("java_pid%p.hprof")); level != 0 {
			path += ".gz"
		}
	}
	fmt.Printf("java.lang.OutOfMemoryError: %s\nDumping heap to %s ...\n", message, path)
	fmt.Println(dumpAndTell(t, path, false, int(level)))
}

func printFinalizers(c *call) error {
	result, err := c.t.Call(library.FinalizerHistogram)
	if err != nil {
		return err
	}
	entries := heap.Elements[heap.Ref](result.Ref())
	if len(entries) == 0 {
		c.printf("No instances waiting for finalization found\n")
		return nil
	}
	c.printf("Unreachable instances waiting for finalization\n#instances  class name\n-----------------------\n")
	for _, e := range entries {
		c.printf("%10d  %s\n", c.t.GetInt(e, library.FinalizerEntryCount), c.t.GoString(c.t.GetRef(e, library.FinalizerEntryClass)))
	}
	return nil
}

func printStringTable(c *call) error {
	c.printf("%v", c.t.StringStatistics(true))
	return nil
}

func printCodeCache(c *call) error {
	if c.t.Compiler == nil {
		c.printf("There is no code cache.\n compilation: disabled (interpreter mode)\n")
		return nil
	}
	u, spent := c.t.Compiler.Costs()
	c.printf("CodeCache: size=%dKb used=%dKb free=%dKb\n bounds [%#016x, %#016x, %#016x]\n compilation: enabled, %.3f s so far\n",
		u.Max/mem.KiB, u.Used/mem.KiB, (u.Max-u.Used)/mem.KiB, mem.CodeStart, mem.CodeStart.Plus(u.Committed), mem.CodeStart.Plus(u.Max), spent.Seconds())
	return nil
}

func printMetaspace(c *call) error {
	megabytes := func(size mem.Size) string { return fmt.Sprintf("%.2f MB", float64(size)/float64(mem.MiB)) }
	u, limit, linker := c.t.MetaspaceUsage(), "unlimited", loader.Of(c.t)
	if u.Max != 0 {
		limit = megabytes(u.Max)
	}
	c.printf("Total Usage - %d loaders, %d classes:\n  %s used, %s committed, %s reserved\n\nMaxMetaspaceSize: %s\nInitial GC threshold: %s\n",
		len(c.t.Loaders()), linker.DefinedCount()-linker.UnloadedCount(), megabytes(u.Used), megabytes(u.Committed), megabytes(metaspaceReserved),
		limit, megabytes(c.t.Options.MetaspaceSize))
	if !c.args.on("show-loaders") {
		return nil
	}
	c.printf("\n")
	return printLoaders(c)
}

// printLoaders counts a hidden class that has an arena of its own with the loader that defined it.
// It reaches no safepoint, so that no loader goes meanwhile.
func printLoaders(c *call) error {
	type row struct {
		id      uint32
		classes int
		bytes   mem.Size
	}
	var order []heap.Ref
	rows := map[heap.Ref]*row{}
	for _, d := range c.t.Loaders() {
		object := *heap.Root(d.Object)
		if rows[object] == nil {
			rows[object], order = &row{id: d.ID}, append(order, object)
		}
		rows[object].bytes += d.Arena.Used()
	}
	for k := range loader.Of(c.t).Classes() {
		if r := rows[*heap.Root(k.Loader.Object)]; r != nil && !k.IsPrimitive() {
			r.classes++
		}
	}
	c.printf("ClassLoader         Parent                  ID  Classes   BlockSz  Type\n")
	var total row
	for _, object := range order {
		r, parent, name := rows[object], heap.Ref(0), "<boot class loader>"
		if object != 0 {
			parent, name = c.t.GetRef(object, library.ClassLoaderParent), object.Class().ExternalName()
		}
		c.printf("%#016x  %#016x  %6d  %7d  %8d  %s\n", object.Addr(), parent.Addr(), r.id, r.classes, r.bytes, name)
		total.classes, total.bytes = total.classes+r.classes, total.bytes+r.bytes
	}
	c.printf("Total = %-38d  %7d  %8d\nBlockSz: The bytes of Metaspace that the loader uses\n", len(order), total.classes, total.bytes)
	return nil
}
