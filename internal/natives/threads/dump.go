package threads

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/natives/lang"
	"github.com/lungo-vm/lungo/internal/vm"
)

// decimalIDsSince is the release from which the system's number for a thread is printed as top shows it.
const decimalIDsSince = 21

// Dump returns the stacks of all threads and the deadlocks among them, in the format of HotSpot,
// which tools parse. Listing the ownable synchronizers that each thread holds takes a search of the heap.
func Dump(t *vm.Thread, withSynchronizers bool) []byte {
	d := dumper{t: t}
	d.printf("%s\nFull thread dump Lungo 64-Bit VM (%s %s):\n\n", time.Now().Format(time.DateTime), t.JDK.Version, t.Options.Mode)
	t.StopTheWorld(t, func(all []*vm.Thread) {
		all = slices.DeleteFunc(all, func(other *vm.Thread) bool { return other.Carrier == 0 || recordOf(t, other.Carrier) == nil })
		slices.SortFunc(all, func(a, b *vm.Thread) int { return cmp.Compare(recordOf(t, a.Carrier).key, recordOf(t, b.Carrier).key) })
		var held map[heap.Ref][]heap.Ref
		if withSynchronizers {
			var err error
			if held, err = Synchronizers(t.VM); err != nil {
				d.printf("The ownable synchronizers could not be found: %v\n\n", err)
				withSynchronizers = false
			}
		}
		for _, other := range all {
			d.heading(other)
			d.stack(other)
			if d.printf("\n"); withSynchronizers {
				d.synchronizers(held[other.Carrier])
			}
		}
		d.deadlocks(Deadlocks(all))
	})
	return d.out.Bytes()
}

// dumper writes about threads that are stopped.
type dumper struct {
	t   *vm.Thread
	out bytes.Buffer
}

func (d *dumper) printf(format string, args ...any) { fmt.Fprintf(&d.out, format, args...) }

func (d *dumper) synchronizers(held []heap.Ref) {
	if d.printf("   Locked ownable synchronizers:\n"); len(held) == 0 {
		d.printf("\t- None\n")
	}
	for _, r := range held {
		d.printf("\t- <%#016x> (a %s)\n", r.Addr(), r.Class().ExternalName())
	}
	d.printf("\n")
}

// StateOf returns the state of a stopped thread as a dump gives it.
func StateOf(t *vm.Thread) string {
	_, state := statusText(t.Status())
	return state
}

// NameOf returns the name of the current thread, or of a stopped one, which has a Thread.
func NameOf(t *vm.Thread) string { return t.GoString(t.GetRef(t.Carrier, library.ThreadName)) }

// statusText returns what a thread's heading and its state line call a status.
func statusText(s vm.Status) (activity, state string) {
	const onCondition, inWait = "waiting on condition", "in Object.wait()"
	switch s {
	case vm.StatusSleeping:
		return onCondition, "TIMED_WAITING (sleeping)"
	case vm.StatusInWait:
		return inWait, "WAITING (on object monitor)"
	case vm.StatusInTimedWait:
		return inWait, "TIMED_WAITING (on object monitor)"
	case vm.StatusParked:
		return onCondition, "WAITING (parking)"
	case vm.StatusTimedParked:
		return onCondition, "TIMED_WAITING (parking)"
	case vm.StatusBlocked:
		return "waiting for monitor entry", "BLOCKED (on object monitor)"
	default:
		return "runnable", "RUNNABLE"
	}
}

func (d *dumper) heading(t *vm.Thread) {
	r := recordOf(d.t, t.Carrier)
	d.printf(`"%s" #%d `, NameOf(t), t.GetLong(t.Carrier, library.ThreadID))
	nid := fmt.Sprintf("%#x", t.ID)
	if t.JDK.Release >= decimalIDsSince {
		nid = strconv.Itoa(t.ID)
		d.printf("[%s] ", nid)
	}
	if r.daemon {
		d.printf("daemon ")
	}
	activity, state := statusText(t.Status())
	if state = "java.lang.Thread.State: " + state; t.Carries(t.Object) {
		state = fmt.Sprint("Carrying virtual thread #", t.GetLong(t.Object, library.ThreadID))
	}
	d.printf("prio=%d os_prio=0 cpu=%.2fms elapsed=%.2fs tid=%#016x nid=%s %s  [%#016x]\n   %s\n",
		t.GetInt(t.PlatformField(t.Carrier, library.ThreadPriority)), machine.ThreadCPUTime(t.ID).Seconds()*1e3,
		time.Since(r.started).Seconds(), mem.AddrOf(t.Local), nid, activity, mem.AlignDown(t.Top.SP, mem.Page), state)
}

func (d *dumper) stack(t *vm.Thread) {
	if d.frames(t, false); t.CarriesVirtualThread() {
		d.printf("   Mounted virtual thread #%d\n", t.GetLong(t.Object, library.ThreadID))
		d.frames(t, true)
	}
}

func (d *dumper) frames(t *vm.Thread, virtual bool) {
	for depth, f := range t.Stack(virtual).Frames {
		d.frame(vm.SiteOf(&f.Frame))
		if depth == 0 && virtual == t.CarriesVirtualThread() {
			d.blocker(t, f.Method().IsNative())
		}
		for _, object := range f.Monitors {
			d.monitor("locked", object)
		}
		if depth+1 == t.Options.MaxJavaStackTraceDepth {
			break
		}
	}
}

func (d *dumper) frame(site vm.Site) {
	m := site.Body().Method
	d.printf("\tat %s.%s(", m.Class.ExternalName(), m.Name)
	if module := m.Class.Package.Module; module.Version != "" {
		d.printf("%s@%s/", module.Name, module.Version)
	} else if module.Name != "" {
		d.printf("%s/", module.Name)
	}
	file, known := m.Class.Attributes.SourceFile(&m.Class.Pool.Pool)
	switch line := lang.LineNumber(site); {
	case m.IsNative():
		d.printf("Native Method)\n")
	case !known:
		d.printf("Unknown Source)\n")
	case line < 0:
		d.printf("%s)\n", file)
	default:
		d.printf("%s:%d)\n", file, line)
	}
}

func (d *dumper) blocker(t *vm.Thread, inNative bool) {
	switch object, waiting := t.BlockedOn(); {
	case waiting:
		d.monitor("waiting on", object)
	case object != 0 && inNative && slices.ContainsFunc(t.Locks(), func(e vm.LockEntry) bool { return e.Object == object }):
		d.monitor("waiting to re-lock in wait()", object)
	case object != 0:
		d.monitor("waiting to lock", object)
	case parkedFor(t) != 0:
		d.monitor("parking to wait for ", parkedFor(t))
	}
}

func (d *dumper) monitor(relation string, object heap.Ref) {
	name := object.Class().ExternalName()
	if d.t.IsA(object, library.Mirror) {
		name += " for " + object.Described().ExternalName()
	}
	d.printf("\t- %s <%#016x> (a %s)\n", relation, object.Addr(), name)
}

func (d *dumper) deadlocks(cycles [][]*vm.Thread) {
	for _, cycle := range cycles {
		d.printf("\nFound one Java-level deadlock:\n=============================\n")
		for i, t := range cycle {
			d.printf("\"%s\":\n", NameOf(t))
			if object, _ := t.BlockedOn(); object != 0 {
				d.printf("  waiting to lock monitor %#016x (object %#016[1]x, a %s),\n", object.Addr(), object.Class().ExternalName())
			} else {
				d.printf("  waiting for ownable synchronizer %#016x, (a %s),\n", parkedFor(t).Addr(), parkedFor(t).Class().ExternalName())
			}
			d.printf("  which is held by \"%s\"\n\n", NameOf(cycle[(i+1)%len(cycle)]))
		}
		d.printf("Java stack information for the threads listed above:\n===================================================\n")
		for _, t := range cycle {
			d.printf("\"%s\":\n", NameOf(t))
			d.stack(t)
		}
	}
	if len(cycles) == 1 {
		d.printf("\nFound 1 deadlock.\n\n")
	} else if len(cycles) > 1 {
		d.printf("\nFound %d deadlocks.\n\n", len(cycles))
	}
}
