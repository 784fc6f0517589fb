package ctl

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/lungo-vm/lungo/internal/ctl/process"
	"github.com/lungo-vm/lungo/internal/ctl/stacks"
)

// target is the argument of the commands that need a running VM.
type target struct {
	PID int `arg:"" name:"pid" help:"The VM's process ID, as ps shows it."`
}

type psCommand struct {
	PIDs []int `arg:"" optional:"" name:"pid" help:"Only these processes."`
}

func (c *psCommand) Run(s *session) error {
	var vms []*process.VM
	for _, pid := range c.PIDs {
		vm, err := process.Find(pid)
		if err != nil {
			return err
		}
		vms = append(vms, vm)
	}
	if vms == nil {
		vms = process.All()
	}
	summaries := process.Summaries(vms)
	return s.print(summaries, func(p *page) {
		p.printf("PID\tVM\tJAVA\tUP\tRESIDENT\tHEAP\tTHREADS\tCOMMAND")
		for _, v := range summaries {
			if v.VM == "" {
				p.printf("%d\t-\t-\t-\t%v\t-\t-\t%.100s", v.PID, size(v.Resident), v.Command)
				continue
			}
			p.printf("%d\t%s\t%s\t%v\t%v\t%v\t%d\t%.100s", v.PID, strings.TrimSuffix(v.VM, " 64-Bit Server VM"), v.Java,
				v.Uptime.Round(time.Second), size(v.Resident), size(v.HeapUsed), v.Threads, v.Command)
		}
	})
}

type stackCommand struct{ target }

func (c *stackCommand) Run(s *session) error {
	vm, err := process.Find(c.PID)
	if err != nil {
		return err
	}
	dump, err := stacks.Take(s.ctx, vm, true)
	if err != nil {
		return err
	}
	return s.print(dump, func(p *page) {
		if len(dump.Deadlocks) == 0 {
			p.printf("No deadlock.\n")
		}
		for _, cycle := range dump.Deadlocks {
			p.printf("Deadlock:")
			for _, link := range cycle {
				p.printf(`  "%s" at %s`, link.Thread, link.At)
				p.printf(`    waits for %s %s, which "%s" holds`, link.Lock.Class, link.Lock.Address, link.Owner)
			}
			p.printf("")
		}
		for _, t := range dump.Threads {
			if len(t.Frames) == 0 {
				continue
			}
			p.printf(`"%s" #%d nid=%d %s`, t.Name, t.ID, t.Nid, t.State)
			for _, frame := range t.Frames {
				p.printf("    at %s", frame.Text)
				for _, note := range frame.Notes {
					p.printf("      - %s", note)
				}
			}
			for _, lock := range t.Holds {
				p.printf("    holds %s %s", lock.Class, lock.Address)
			}
			p.printf("")
		}
	})
}

type topCommand struct {
	target
	Interval time.Duration `short:"i" default:"1s" help:"The time between two readings."`
	Count    uint          `short:"n" help:"Stop after this many. By default, go on at a terminal and otherwise print one."`
	Limit    uint          `default:"20" help:"The most threads to show."`
}

func (c *topCommand) Validate() error {
	if c.Interval < 100*time.Millisecond {
		return errors.New("--interval must be at least 100ms")
	}
	return nil
}

func (c *topCommand) Run(s *session) error {
	vm, err := process.Find(c.PID)
	if err != nil {
		return err
	}
	live := terminal(s.stdout) != nil && !s.json && c.Count == 0
	meter := stacks.Meter{VM: vm}
	if _, err := meter.Read(new(stacks.Dump)); err != nil {
		return err
	}
	for done := uint(0); live || done < max(c.Count, 1); done++ {
		select {
		case <-s.ctx.Done():
			return s.ctx.Err()
		case <-time.After(c.Interval):
		}
		dump, err := stacks.Take(s.ctx, vm, false)
		if err != nil {
			return err
		}
		loads, err := meter.Read(dump)
		if err != nil {
			return err
		}
		if err := c.show(s, loads, live); err != nil {
			return err
		}
	}
	return nil
}

func (c *topCommand) show(s *session, loads []stacks.Load, live bool) error {
	total, count, limit := 0.0, len(loads), c.Limit
	for _, load := range loads {
		total += load.Percent
	}
	if window := terminal(s.stdout); live && window != nil && window.Row > 3 {
		limit = min(limit, uint(window.Row)-3)
	}
	loads = loads[:min(uint(count), limit)]
	// The screen is cleared and filled in one write, so that it does not flicker.
	var screen bytes.Buffer
	if live {
		screen.WriteString("\x1b[H\x1b[2J")
	}
	err := (&session{stdout: &screen, json: s.json}).print(loads, func(p *page) {
		p.printf("Process %d: %d threads use %.0f%% of a processor.", c.PID, count, total)
		p.printf(" CPU\tTOTAL\tNID\tTHREAD\tSTATE\tAT")
		for _, l := range loads {
			state, _, _ := strings.Cut(l.State, " ")
			p.printf("%3.0f%%\t%.2fs\t%d\t%.40s\t%s\t%s", l.Percent, l.Total.Seconds(), l.Nid, l.Name, cmp.Or(state, "-"), cmp.Or(l.At, "-"))
		}
	})
	if err == nil {
		_, err = fmt.Fprint(s.stdout, &screen)
	}
	return err
}
