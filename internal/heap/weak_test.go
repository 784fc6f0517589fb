package heap

import "testing"

func TestWeakTableReusesTheSlotOfCollectedContents(t *testing.T) {
	var table WeakTable
	for object := range Ref(1000) {
		table.Visit(func(slot *Ref) { *slot = 0 })
		if got := table.Intern("again", object+1, func(Ref) bool { return true }); got != object+1 {
			t.Fatalf("interning %d gives %d", object+1, got)
		}
	}
	if _, longest := table.Shape(); longest != 1 {
		t.Errorf("a search reads %d slots, want 1", longest)
	}
	visits := 0
	table.VisitRecent(func(*Ref) bool { visits++; return true })
	if visits != 1 {
		t.Errorf("the one object is visited %d times", visits)
	}
}
