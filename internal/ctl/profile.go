package ctl

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/lungo-vm/lungo/internal/ctl/flame"
	"github.com/lungo-vm/lungo/internal/ctl/process"
	"github.com/lungo-vm/lungo/internal/diag/wire"
)

type profileCommand struct {
	target
	Duration time.Duration `short:"d" default:"10s" help:"How long to sample."`
	Interval time.Duration `short:"i" default:"10ms" help:"The time between two samples of processor time."`
	Output   string        `short:"o" placeholder:"PREFIX" help:"The start of the files' names. The default has the process ID and the time."`
	Limit    uint16        `default:"10" help:"The most lines to show of each kind."`
}

func (*profileCommand) Help() string {
	return "It writes PREFIX-cpu.pprof, PREFIX-cpu.svg, PREFIX-alloc.pprof and PREFIX-alloc.svg, and never replaces a file."
}

func (c *profileCommand) Validate() error {
	if c.Interval < time.Millisecond || c.Duration < c.Interval {
		return errors.New("--interval must be at least 1ms, and --duration no shorter")
	}
	return nil
}

// profileSummary is what the command prints about one kind of samples.
type profileSummary struct {
	Total int64        `json:"total"`
	Lines []flame.Line `json:"lines"`
	Files []string     `json:"files"`
}

var (
	profileKinds   = []flame.Kind{flame.CPU, flame.Allocations}
	profileFormats = []struct {
		suffix string
		write  func(io.Writer, *wire.Profile, flame.Kind) error
	}{{".pprof", flame.WritePprof}, {".svg", flame.WriteSVG}}
)

func (c *profileCommand) Run(s *session) (err error) {
	vm, err := process.Find(c.PID)
	if err != nil {
		return err
	}
	// The files come first, so that a bad name does not waste the samples.
	prefix := cmp.Or(c.Output, fmt.Sprint("profile-", c.PID, time.Now().Format("-150405")))
	files := map[string]*os.File{}
	defer func() {
		for _, file := range files {
			if err = errors.Join(err, file.Close()); err != nil {
				_ = os.Remove(file.Name())
			}
		}
	}()
	for _, kind := range profileKinds {
		for _, format := range profileFormats {
			file, err := os.OpenFile(prefix+"-"+kind.Name+format.suffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
			if err != nil {
				return err
			}
			files[kind.Name+format.suffix] = file
		}
	}
	s.progress(fmt.Sprint("Sampling for ", c.Duration), -1)
	profile, err := vm.Profile(s.ctx, c.Duration, c.Interval)
	if err != nil {
		return err
	}
	summaries := map[string]profileSummary{}
	for _, kind := range profileKinds {
		lines, total := flame.Hottest(profile, kind)
		summary := profileSummary{Total: total, Lines: lines[:min(len(lines), int(c.Limit))]}
		for _, format := range profileFormats {
			file := files[kind.Name+format.suffix]
			if err := format.write(file, profile, kind); err != nil {
				return err
			}
			summary.Files = append(summary.Files, file.Name())
		}
		summaries[kind.Name] = summary
	}
	return s.print(summaries, func(p *page) {
		for i, heading := range [...]string{"Processor time", "\nAllocation"} {
			kind := profileKinds[i]
			summary := summaries[kind.Name]
			p.printf(heading+": %s, written to %s and %s", kind.Format(summary.Total), summary.Files[0], summary.Files[1])
			for _, line := range summary.Lines {
				p.printf("%5.1f%%\t%s\t%s", percent(line.Value, summary.Total), kind.Format(line.Value), line.At)
			}
		}
	})
}
