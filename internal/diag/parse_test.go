package diag

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/diag/attach"
	"github.com/lungo-vm/lungo/internal/jdk"
	"github.com/lungo-vm/lungo/internal/vm"
)

func TestArguments(t *testing.T) {
	for line, want := range map[string]string{
		"GC.heap_dump -gz=3 a=b.hprof -all": "map[-all:true -gz:3 -overwrite:false filename:a=b.hprof]",
		"GC.heap_dump filename=x":           "map[-all:false -overwrite:false filename:x]",
		"VM.set_flag Name -1":               "map[flag name:Name string value:-1]",
		"Lungo.profile duration=2ms":        "map[alloc:true duration:2000000 interval:10000000]",
		"GC.heap_dump":                      "The argument 'filename' is mandatory.",
		"GC.heap_dump -al x":                "Unknown argument '-al' in diagnostic command.",
		"GC.heap_dump x y":                  "Unknown argument 'y' in diagnostic command.",
		"Thread.print -l=foo":               "Boolean parsing error in command argument '-l'. Could not parse: foo.",
		"Thread.print -l -l":                "Duplicates in diagnostic command arguments",
		"GC.run x":                          "The argument list of this diagnostic command should be empty.",
	} {
		words := strings.Fields(line)
		found, _ := (&call{t: onRelease(17), request: new(attach.Request)}).find(words[0])
		args, err := parse(found.parameters, words[1:])
		got := fmt.Sprint(args)
		if err != nil {
			got = strings.TrimPrefix(err.Error(), "java.lang.IllegalArgumentException: ")
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestTableIsSortedAndItsDefaultsParse(t *testing.T) {
	all := commands()
	if !slices.IsSortedFunc(all, func(a, b command) int { return strings.Compare(a.name, b.name) }) {
		t.Error("the commands are out of order")
	}
	for _, x := range all {
		for _, p := range x.parameters {
			if err := (arguments{}).set(&p, p.value); p.value != "" && err != nil {
				t.Errorf("%s: %v", x.name, err)
			}
		}
	}
}

func TestBeanCannotWriteFilesOrStartAgents(t *testing.T) {
	for _, line := range []string{"GC.heap_dump x", "ManagementAgent.start_local", "help\nGC.heap_dump x"} {
		if err := (&call{t: onRelease(17)}).execute(line); err == nil {
			t.Errorf("%q was accepted", line)
		}
	}
}

func onRelease(n int) *vm.Thread { return &vm.Thread{VM: &vm.VM{JDK: &jdk.JDK{Release: n}}} }

func TestCommandsFollowTheRelease(t *testing.T) {
	for release, want := range map[int]bool{17: false, 21: true} {
		if _, found := (&call{t: onRelease(release), request: new(attach.Request)}).find("Thread.dump_to_file"); found != want {
			t.Errorf("on %d, found is %t", release, found)
		}
	}
}
