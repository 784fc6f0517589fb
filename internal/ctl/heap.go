package ctl

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/lungo-vm/lungo/internal/ctl/process"
	"github.com/lungo-vm/lungo/internal/diag/wire"
)

type heapCommand struct{ target }

func (c *heapCommand) Run(s *session) error {
	vm, err := process.Find(c.PID)
	if err != nil {
		return err
	}
	status, err := vm.Status(s.ctx)
	if err == nil && status.Strings.Slots == 0 {
		status.Strings, err = vm.Strings(s.ctx)
	}
	if err != nil {
		return err
	}
	return s.print(status, func(p *page) {
		areas := append([]wire.Area{{Name: "Heap", Usage: status.Heap, Settings: status.Settings}}, status.Areas...)
		printAreas(p, areas)
		printCollectors(p, status)
		p.printf("\n%d threads, %d classes, %d interned strings (%v) in %d slots.",
			status.Threads, status.Classes, status.Strings.Entries, size(status.Strings.Bytes), status.Strings.Slots)
		p.printf("\nAREA\tSETTING\tVALUE\tORIGIN")
		for _, area := range areas {
			for _, setting := range area.Settings {
				p.printf("%s\t%s\t%s\t%s", area.Name, setting.Name, settingValue(setting), setting.Origin)
			}
		}
	})
}

func printAreas(p *page, areas []wire.Area) {
	p.printf("AREA\tUSED\tCOMMITTED\tLIMIT\tUSED OF COMMITTED")
	for _, a := range areas {
		limit, share := "none", percent(a.Used, a.Committed)
		if a.Max > 0 {
			limit = size(a.Max).String()
		}
		const width = 20
		full := min(max(int(share*width/100+0.5), 0), width)
		p.printf("%s\t%v\t%v\t%s\t%s %3.0f%%", a.Name, size(a.Used), size(a.Committed), limit, strings.Repeat("#", full)+strings.Repeat(".", width-full), share)
	}
}

func printCollectors(p *page, status *wire.Status) {
	rounded := func(ns int64) time.Duration { return time.Duration(ns).Round(10 * time.Microsecond) }
	p.printf("\nCOLLECTOR\tRUNS\tTIME\tOF UPTIME")
	for _, c := range status.Collectors {
		p.printf("%s\t%d\t%v\t%.2f%%", c.Name, c.Count, rounded(c.Time), percent(c.Time, status.Uptime))
	}
	if len(status.Pauses) > 0 {
		p.printf("\nRECENT PAUSE\tAGO\tTOOK\tHEAP\tCAUSE")
	}
	for _, pause := range status.Pauses[max(len(status.Pauses)-5, 0):] {
		use := "-"
		if pause.Before > 0 {
			use = size(pause.Before).String() + " -> " + size(pause.After).String()
		}
		ago := time.Duration(max(status.Uptime-pause.Start, 0)).Round(100 * time.Millisecond)
		p.printf("%s\t%v\t%v\t%s\t%s", pause.Kind, ago, rounded(pause.Duration), use, cmp.Or(pause.Cause, "-"))
	}
}

// settingValue gives a size its unit.
func settingValue(s wire.Setting) string {
	n, err := strconv.ParseUint(s.Value, 10, 64)
	switch {
	case err == nil && n >= 1<<62:
		return "no limit"
	case err == nil && n == 0 && strings.HasSuffix(s.Name, "Size"):
		return "not set"
	case err == nil && strings.HasSuffix(s.Name, "Size"):
		return size(n).String()
	}
	return s.Value
}
