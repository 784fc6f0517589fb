package flame

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/lungo-vm/lungo/internal/diag/wire"
)

var sample = &wire.Profile{
	Locations: []wire.Location{
		{Class: "App", Method: "main", File: "App.java", Line: 3},
		{Class: "App", Method: "main", File: "App.java", Line: 4},
		{Class: "java.util.ArrayList", Method: "<init>"},
	},
	Allocations: []wire.Sample{
		{Thread: "<b>\x00", Stack: []int{2, 0}, Class: "[B", Count: 1, Value: 10},
		{Thread: "<b>\x00", Stack: []int{1}, Class: "App", Count: 3, Value: 30},
		{Thread: "<b>\x00", Stack: []int{2, 1}, Class: "[B", Count: 1, Value: 5},
	},
}

func TestBoxesMergeCallsOfOneMethod(t *testing.T) {
	want := []Box{
		{"all", 0, 0, 45, "thread"}, {"<b>\x00", 1, 0, 45, "thread"}, {"App.main", 2, 0, 45, "program"}, {"App", 3, 0, 30, "class"},
		{"java.util.ArrayList.<init>", 3, 30, 15, "library"}, {"byte[]", 4, 30, 15, "class"},
	}
	if got := Boxes(sample, Allocations); !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
	if lines, total := Hottest(sample, Allocations); total != 45 || lines[0] != (Line{"App.main(App.java:4)", 30}) {
		t.Errorf("got %v of %d", lines, total)
	}
}

func TestSVGKeepsNamesAsText(t *testing.T) {
	var out bytes.Buffer
	var picture struct {
		Titles []string `xml:"g>title"`
	}
	if err := WriteSVG(&out, sample, Allocations); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(out.Bytes(), &picture); err != nil || len(picture.Titles) != 6 || !strings.HasPrefix(picture.Titles[1], `<b>\x00: 45 B`) {
		t.Errorf("got %q, %v", picture.Titles, err)
	}
}

func TestPprofReadsIt(t *testing.T) {
	var out bytes.Buffer
	if err := WritePprof(&out, sample, Allocations); err != nil {
		t.Fatal(err)
	}
	p, err := profile.Parse(&out)
	if err != nil {
		t.Fatal(err)
	}
	s := p.Sample[1]
	if line := s.Location[0].Line[0]; len(p.Function) != 2 || s.Value[1] != 30 || line.Function.Name != "App.main" || line.Line != 4 || s.Label["class"][0] != "App" {
		t.Errorf("got %v", p)
	}
}
