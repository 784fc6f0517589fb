// Package flame turns a VM's samples into pprof files and flame graphs.
package flame

import (
	"io"

	"github.com/google/pprof/profile"

	"github.com/lungo-vm/lungo/internal/diag/wire"
)

// Kind is what was sampled.
type Kind struct {
	Name       string
	samples    func(*wire.Profile) []wire.Sample
	what, unit string
}

// The kinds of samples.
var (
	CPU         = Kind{"cpu", func(p *wire.Profile) []wire.Sample { return p.CPU }, "cpu", "nanoseconds"}
	Allocations = Kind{"alloc", func(p *wire.Profile) []wire.Sample { return p.Allocations }, "alloc_space", "bytes"}
)

// WritePprof writes samples in the format of go tool pprof, with threads and classes as labels.
func WritePprof(w io.Writer, p *wire.Profile, kind Kind) error {
	out := &profile.Profile{
		SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}, {Type: kind.what, Unit: kind.unit}},
		PeriodType: &profile.ValueType{Type: kind.what, Unit: kind.unit},
		TimeNanos:  p.Start, DurationNanos: p.Duration,
		// This tells pprof that it need not look for a binary.
		Mapping: []*profile.Mapping{{ID: 1, File: "java", HasFunctions: true, HasFilenames: true, HasLineNumbers: true}},
	}
	if kind.Name == CPU.Name {
		out.Period = p.Interval
	}
	functions := map[string]*profile.Function{}
	for i, l := range p.Locations {
		name := l.Class + "." + l.Method
		f := functions[name+l.Descriptor]
		if f == nil {
			f = &profile.Function{ID: uint64(len(functions) + 1), Name: name, SystemName: name + l.Descriptor, Filename: l.File}
			functions[f.SystemName], out.Function = f, append(out.Function, f)
		}
		lines := []profile.Line{{Function: f, Line: int64(l.Line)}}
		out.Location = append(out.Location, &profile.Location{ID: uint64(i + 1), Mapping: out.Mapping[0], Line: lines})
	}
	for _, s := range kind.samples(p) {
		sample := &profile.Sample{Value: []int64{s.Count, s.Value}, Label: map[string][]string{"thread": {s.Thread}}}
		if s.Class != "" {
			sample.Label["class"] = []string{s.Class}
		}
		for _, at := range s.Stack {
			sample.Location = append(sample.Location, out.Location[at])
		}
		out.Sample = append(out.Sample, sample)
	}
	return out.Write(w)
}
