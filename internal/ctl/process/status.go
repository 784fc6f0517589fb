package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lungo-vm/lungo/internal/diag/wire"
)

// Status returns the state of the VM's memory. For another VM than Lungo it is put together from
// counters and flags. It then lacks direct memory, the code cache and the string table, and has only
// each collector's last pause, without the heap's use around it.
func (v *VM) Status(ctx context.Context) (*wire.Status, error) {
	status := new(wire.Status)
	if err := v.query(ctx, wire.StatusCommand, 0, status); !errors.Is(err, ErrNotLungo) {
		return status, err
	}
	c, err := v.Counters()
	if err != nil {
		return nil, err
	}
	flags, err := v.Command(ctx, "VM.flags -all")
	if err != nil {
		return nil, err
	}
	status = c.status()
	addSettings(status, flags)
	return status, nil
}

func (c Counters) status() *wire.Status {
	s := &wire.Status{
		Uptime: c.nanoseconds("sun.os.hrt.ticks"), Threads: c.Numbers["java.threads.live"],
		Classes: c.Numbers["java.cls.loadedClasses"] + c.Numbers["java.cls.sharedLoadedClasses"] - c.Numbers["java.cls.unloadedClasses"],
	}
	area := func(kind, name string, spaces ...string) {
		var u wire.Usage
		for _, space := range spaces {
			u.Used += c.Numbers["sun.gc."+space+".used"]
			u.Committed += c.Numbers["sun.gc."+space+".capacity"]
			u.Max += c.Numbers["sun.gc."+space+".maxCapacity"]
		}
		if kind == wire.Metaspace {
			u.Max = 0 // the counter has what is reserved so far, which is no limit
		} else {
			s.Heap.Used += u.Used
			s.Heap.Committed += u.Committed
		}
		s.Areas = append(s.Areas, wire.Area{Kind: kind, Name: name, Usage: u})
	}
	area(wire.Eden, "Eden", "generation.0.space.0")
	area(wire.Survivor, "Survivors", "generation.0.space.1", "generation.0.space.2")
	area(wire.Old, "Old", "generation.1.space.0")
	area(wire.Metaspace, "Metaspace", "metaspace")
	for i := range 3 {
		prefix := fmt.Sprint("sun.gc.collector.", i, ".")
		name, count := c.Texts[prefix+"name"], c.Numbers[prefix+"invocations"]
		if name != "" {
			s.Collectors = append(s.Collectors, wire.Collector{Name: name, Count: count, Time: c.nanoseconds(prefix + "time")})
		}
		if start, end := c.nanoseconds(prefix+"lastEntryTime"), c.nanoseconds(prefix+"lastExitTime"); count > 0 && end >= start {
			s.Pauses = append(s.Pauses, wire.Pause{Kind: name, Start: start, Duration: end - start})
		}
	}
	slices.SortFunc(s.Pauses, func(a, b wire.Pause) int { return cmp.Compare(a.Start, b.Start) })
	return s
}

// flagAreas has the kind of area that each of HotSpot's flags shapes, or "" for the whole heap.
var flagAreas = map[string]string{
	"InitialHeapSize": "", "MaxHeapSize": "", "MinHeapFreeRatio": "", "MaxHeapFreeRatio": "", "NewRatio": "",
	"G1HeapRegionSize": "", "MaxGCPauseMillis": "", "MaxDirectMemorySize": "", "ReservedCodeCacheSize": "",
	"NewSize": wire.Eden, "MaxNewSize": wire.Eden,
	"SurvivorRatio": wire.Survivor, "MaxTenuringThreshold": wire.Survivor,
	"OldSize": wire.Old, "InitiatingHeapOccupancyPercent": wire.Old,
	"MetaspaceSize": wire.Metaspace, "MaxMetaspaceSize": wire.Metaspace, "CompressedClassSpaceSize": wire.Metaspace,
}

var flagLine = regexp.MustCompile(`(?m)^ *\S+ (\w+) += (\S+) .*\{([^{}]*)\}$`)

func addSettings(s *wire.Status, flags string) {
	for _, m := range flagLine.FindAllStringSubmatch(flags, -1) {
		setting := wire.Setting{Name: m[1], Value: m[2], Origin: m[3]}
		kind, ok := flagAreas[setting.Name]
		if !ok {
			continue
		}
		if setting.Name == "MaxHeapSize" {
			s.Heap.Max = leadingNumber(setting.Value)
		}
		if i := slices.IndexFunc(s.Areas, func(a wire.Area) bool { return a.Kind == kind }); i >= 0 {
			s.Areas[i].Settings = append(s.Areas[i].Settings, setting)
		} else {
			s.Settings = append(s.Settings, setting)
		}
	}
}

// Strings returns the statistics of the table of interned strings.
func (v *VM) Strings(ctx context.Context) (wire.StringTable, error) {
	var status wire.Status
	if err := v.query(ctx, wire.StatusCommand, 0, &status); !errors.Is(err, ErrNotLungo) {
		return status.Strings, err
	}
	text, err := v.Command(ctx, "VM.stringtable")
	var table wire.StringTable
	for line := range strings.Lines(text) {
		switch name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) {
		case "Number of buckets":
			table.Slots = leadingNumber(value)
		case "Number of entries":
			table.Entries = leadingNumber(value)
		case "Number of literals":
			_, size, _ := strings.Cut(value, "=")
			table.Bytes = leadingNumber(size)
		case "Maximum bucket size":
			table.LongestSearch = leadingNumber(value)
		}
	}
	return table, err
}

// Frames returns the variables and operands of the thread with an ID. Only Lungo has them.
func (v *VM) Frames(ctx context.Context, thread int64) (*wire.Frames, error) {
	frames := new(wire.Frames)
	return frames, v.query(ctx, fmt.Sprint(wire.FramesCommand, " ", thread), 0, frames)
}

// Profile samples the VM for a while. Only Lungo can.
func (v *VM) Profile(ctx context.Context, duration, interval time.Duration) (*wire.Profile, error) {
	profile := new(wire.Profile)
	line := fmt.Sprintf("%s duration=%dms interval=%dms", wire.ProfileCommand, duration.Milliseconds(), interval.Milliseconds())
	if err := v.query(ctx, line, duration, profile); err != nil {
		return nil, err
	}
	for _, sample := range slices.Concat(profile.CPU, profile.Allocations) {
		if slices.ContainsFunc(sample.Stack, func(at int) bool { return at < 0 || at >= len(profile.Locations) }) {
			return nil, fmt.Errorf("process %d sent a sample with an unknown location", v.PID)
		}
	}
	return profile, nil
}
