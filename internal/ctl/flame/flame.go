package flame

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"html"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lungo-vm/lungo/internal/ctl/names"
	"github.com/lungo-vm/lungo/internal/diag/wire"
)

// Format gives a value of this kind with its unit.
func (k Kind) Format(value int64) string {
	if k.unit == "bytes" {
		return names.Size(value)
	}
	return time.Duration(value).Round(time.Millisecond).String()
}

// Box is one rectangle of a flame graph. Start and Value are in the unit of the samples.
type Box struct {
	Name  string `json:"name"`
	Depth int    `json:"depth"`
	Start int64  `json:"start"`
	Value int64  `json:"value"`
	// Role is "thread", "program", "library" or "class". It chooses the colour.
	Role string `json:"role"`
}

// Boxes lays out a flame graph. The first box is the whole. Below it are threads, then their calls,
// and last the class of what was allocated. Boxes too narrow to see are left out.
func Boxes(p *wire.Profile, kind Kind) []Box {
	type stack struct {
		boxes []Box
		value int64
	}
	var stacks []stack
	var total int64
	for _, s := range kind.samples(p) {
		boxes := []Box{{Name: "all", Role: "thread"}, {Name: s.Thread, Role: "thread"}}
		for _, at := range slices.Backward(s.Stack) {
			box := Box{Name: p.Locations[at].Class + "." + p.Locations[at].Method, Role: "program"}
			if names.InLibrary(box.Name) {
				box.Role = "library"
			}
			boxes = append(boxes, box)
		}
		if s.Class != "" {
			boxes = append(boxes, Box{Name: names.Class(s.Class), Role: "class"})
		}
		stacks, total = append(stacks, stack{boxes, s.Value}), total+s.Value
	}
	// Once the stacks are sorted, a box is a run of neighbours that agree down to its depth.
	slices.SortFunc(stacks, func(a, b stack) int {
		return slices.CompareFunc(a.boxes, b.boxes, func(a, b Box) int { return strings.Compare(a.Name, b.Name) })
	})
	all, start := []Box{}, int64(0)
	var open []int // the boxes of the last stack
	for _, s := range stacks {
		for depth, box := range s.boxes {
			if depth >= len(open) || all[open[depth]].Name != box.Name {
				box.Depth, box.Start = depth, start
				open, all = append(open[:depth], len(all)), append(all, box)
			}
			all[open[depth]].Value += s.value
		}
		open, start = open[:len(s.boxes)], start+s.value
	}
	return slices.DeleteFunc(all, func(b Box) bool { return b.Value == 0 || b.Value < total/5000 })
}

// Line is the share of one line of source.
type Line struct {
	At    string `json:"at"`
	Value int64  `json:"value"`
}

// Hottest sums up samples by the line of their newest frame, largest first.
func Hottest(p *wire.Profile, kind Kind) (lines []Line, total int64) {
	values := map[string]int64{}
	for _, s := range kind.samples(p) {
		at := "(between samples)"
		if len(s.Stack) > 0 {
			l := p.Locations[s.Stack[0]]
			if at = l.Class + "." + l.Method; l.Line > 0 {
				at += fmt.Sprintf("(%s:%d)", l.File, l.Line)
			}
		}
		values[at] += s.Value
		total += s.Value
	}
	lines = []Line{}
	for _, at := range slices.Sorted(maps.Keys(values)) {
		lines = append(lines, Line{at, values[at]})
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(b.Value, a.Value) })
	return lines, total
}

var hues = map[string]int{"thread": 210, "program": 20, "library": 42, "class": 150}

// WriteSVG draws a flame graph as a file without scripts. Pointing at a box shows its figures.
func WriteSVG(w io.Writer, p *wire.Profile, kind Kind) error {
	const width, row, letter = 1200, 18, 7.3
	boxes, rows := Boxes(p, kind), 1
	var body bytes.Buffer
	text := func(s string) string { return html.EscapeString(names.Printable(s)) }
	for _, b := range boxes {
		scale := width / float64(boxes[0].Value)
		x, y, span := float64(b.Start)*scale, b.Depth*row, float64(b.Value)*scale
		fmt.Fprintf(&body, `<g><title>%s: %s, %.1f%%</title><rect x="%.1f" y="%d" width="%.1f" height="%d" rx="2" fill="hsl(%d,80%%,%d%%)"/>`,
			text(b.Name), kind.Format(b.Value), 100*span/width, x, y, span, row-1, hues[b.Role], 66+crc32.ChecksumIEEE([]byte(b.Name))%12)
		if label, room := []rune(b.Name), int(span/letter)-1; room > 2 {
			if len(label) > room { // the end of a name says the most
				label = append([]rune{'…'}, label[len(label)-room+1:]...)
			}
			fmt.Fprintf(&body, `<text x="%.1f" y="%d">%s</text>`, x+3, y+row-5, text(string(label)))
		}
		body.WriteString("</g>\n")
		rows = max(rows, b.Depth+1)
	}
	if len(boxes) == 0 {
		body.WriteString(`<text y="13" fill="gray">No samples</text>`)
	}
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="monospace" font-size="12">%s</svg>`+"\n",
		width, rows*row, &body)
	return err
}
