package tiered

import (
	"testing"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/flags"
)

func TestFilter(t *testing.T) {
	m := &class.Method{Class: &class.Class{Name: "java/util/HashMap"}}
	m.Name = "get"
	for _, c := range []struct {
		only, exclude, numbers string
		want                   bool
	}{
		{"", "", "", true},
		{"java.util.HashMap::get", "", "", true},
		{"java.util.HashMap::ge", "", "", false},
		{"Main::*,java.*Map::*", "", "", true},
		{"*get*get", "", "", false},
		{"*", "*::get", "", false},
		{"", "", "7-7", true},
		{"", "", "1-6", false},
		{"", "", "8-9", false},
	} {
		f, err := filterOf(&flags.Options{OptimizeOnly: c.only, OptimizeExclude: c.exclude, OptimizeRange: c.numbers})
		if got := f.accepts(m, 7); err != nil || got != c.want {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for _, numbers := range []string{"7", "9-8", "a-b", "-3"} {
		if _, err := filterOf(&flags.Options{OptimizeRange: numbers}); err == nil {
			t.Errorf("the range %q is accepted", numbers)
		}
	}
	if _, err := passOptions(&flags.Options{DisablePasses: "all,nonesuch"}); err == nil {
		t.Error("an unknown pass is accepted")
	}
}
