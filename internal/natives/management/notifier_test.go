package management

import (
	"slices"
	"testing"

	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

func TestSensorEvents(t *testing.T) {
	usages := []mem.Size{5, 10, 20, 9, 3, 11}
	for name, c := range map[string]struct {
		threshold mem.Size
		each      bool
		want      []mem.Size
	}{
		"a usage threshold reports crossings":            {10, false, []mem.Size{10, 9, 11}},
		"a collection threshold reports each time above": {10, true, []mem.Size{10, 20, 9, 11}},
		"a threshold of 0 is off":                        {0, true, nil},
	} {
		s := sensor{threshold: c.threshold}
		got := slices.DeleteFunc(slices.Clone(usages), func(used mem.Size) bool { return !s.observe(used, c.each) })
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: events at %v, want %v", name, got, c.want)
		}
	}
}

func TestQueueKeepsTheNewestEvents(t *testing.T) {
	var n notifier
	var ran []int
	for i := range longestQueue + 3 {
		n.post(func(*vm.Thread) error {
			ran = append(ran, i)
			return nil
		})
	}
	for _, event := range n.queue {
		if err := event(nil); err != nil {
			t.Fatal(err)
		}
	}
	if len(ran) != longestQueue || ran[0] != 3 || !slices.IsSorted(ran) {
		t.Errorf("%d events ran, from number %d", len(ran), ran[0])
	}
}
