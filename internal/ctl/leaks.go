package ctl

import (
	"fmt"
	"runtime/debug"
	"strconv"

	"github.com/lungo-vm/lungo/internal/ctl/retain"
)

type leaksCommand struct {
	Source string `arg:"" name:"pid|file" help:"A running VM, or an HPROF file, which may be compressed with gzip."`
	Since  string `xor:"view" placeholder:"FILE" help:"Show what has grown since an older dump."`
	Object string `xor:"view" placeholder:"ID" help:"Show the dominator tree below one object of a file, or below \"roots\"."`
	Limit  uint16 `default:"10" help:"The most entries in each list."`
}

func (*leaksCommand) Help() string {
	return "A running VM is stopped while it collects its garbage and writes a dump to its /tmp. The dump is removed afterwards."
}

func (c *leaksCommand) Run(s *session) error {
	// The analysis makes a few huge arrays and frees them itself. Garbage must not pile up beside them.
	defer debug.SetGCPercent(debug.SetGCPercent(5))
	if c.Object != "" {
		return c.browse(s)
	}
	var older *retain.Report
	if c.Since != "" {
		var err error
		if older, err = reportOn(s, c.Since); err != nil {
			return err
		}
	}
	report, err := reportOn(s, c.Source)
	if err != nil {
		return err
	}
	if older != nil {
		growth := report.Since(older, int(c.Limit))
		return s.print(growth, func(p *page) { printGrowth(p, growth) })
	}
	report.Cut(int(c.Limit))
	return s.print(report, func(p *page) { printReport(p, report) })
}

func reportOn(s *session, source string) (*retain.Report, error) {
	heap, err := retain.Load(s.ctx, source, s.progress)
	if err != nil {
		return nil, err
	}
	defer heap.Close()
	return heap.Report(), nil
}

func (c *leaksCommand) browse(s *session) error {
	heap, err := retain.Load(s.ctx, c.Source, s.progress)
	if err != nil {
		return err
	}
	defer heap.Close()
	if c.Object == "roots" {
		c.Object = ""
	}
	node, err := heap.Browse(c.Object, int(c.Limit))
	if err != nil {
		return err
	}
	return s.print(node, func(p *page) {
		printPath(p, node.Path)
		p.printf("\nIt dominates %d objects directly.\nRETAINED\tID\tOBJECT\tVIA", node.Count)
		for _, child := range node.Children {
			p.printf("%v\t%s\t%s\t%s", size(child.Object.Retained), child.Object.ID, child.Object.Label, child.Via)
		}
	})
}

func printReport(p *page, r *retain.Report) {
	p.printf("%d objects are reachable and take %v. %d more (%v) are garbage or weakly held.",
		r.Reachable.Count, size(r.Reachable.Bytes), r.Unreachable.Count, size(r.Unreachable.Bytes))
	for i, s := range r.Suspects {
		p.printf("\n%d. %s keeps %v (%.0f%%)", i+1, s.Culprit, size(s.Own), percent(s.Own, r.Reachable.Bytes))
		if s.Holds > 0 {
			p.printf("   in %s %s, which holds %d objects; the largest is a %s", s.Label, s.ID, s.Holds, s.Largest)
		}
		printPath(p, s.Path)
	}
	p.printf("\nSIZE\tOBJECTS\tCLASS")
	for _, c := range r.Classes {
		p.printf("%v\t%d\t%s", size(c.Bytes), c.Count, c.Name)
	}
	if len(r.Duplicates) > 0 {
		p.printf("\nDuplicate strings waste %v.\nWASTED\tCOPIES\tTEXT", size(r.Wasted))
	}
	for _, d := range r.Duplicates {
		p.printf("%v\t%d\t%s", size(d.Wasted), d.Count, strconv.Quote(d.Text))
	}
}

func printPath(p *page, path []retain.Step) {
	for i, step := range path {
		if step.Skipped > 0 {
			p.printf("     \t... %d more references", step.Skipped)
		}
		via := "-> " + step.Via
		if i == 0 {
			via = "from " + step.Via
		}
		p.printf("     %v\t%s: %s", size(step.Object.Retained), via, step.Object.Label)
	}
}

func printGrowth(p *page, g *retain.Growth) {
	signed := func(n int64) string {
		if n < 0 {
			return size(n).String()
		}
		return fmt.Sprint("+", size(n))
	}
	p.printf("The reachable heap changed by %s and %+d objects.", signed(g.Reachable.Bytes), g.Reachable.Count)
	for i, f := range g.Fields {
		before := "under 1% of the heap"
		if f.Before > 0 {
			before = size(f.Before).String()
		}
		p.printf("\n%d. %s grew from %s to %v", i+1, f.Culprit, before, size(f.After))
		printPath(p, f.Path)
	}
	p.printf("\nSIZE\tOBJECTS\tCLASS")
	for _, c := range g.Classes {
		p.printf("%s\t%+d\t%s", signed(c.Bytes), c.Count, c.Name)
	}
}
