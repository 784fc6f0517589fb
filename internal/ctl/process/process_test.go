package process

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/diag/perfdata"
)

func TestCountersSurviveDamage(t *testing.T) {
	var table perfdata.Table
	number, err1 := table.Add("a.number", perfdata.None, perfdata.Variable, 0)
	text, err2 := table.Add("a.text", perfdata.String, perfdata.Constant, 20)
	if err1 != nil || err2 != nil {
		t.Fatal(err1, err2)
	}
	number.Set(-42)
	text.SetText("hello")
	image := table.AppendTo(nil)
	if c, err := parseCounters(image); err != nil || c.Numbers["a.number"] != -42 || c.Texts["a.text"] != "hello" {
		t.Fatalf("got %v, %v", c, err)
	}
	for i := range image {
		if _, err := parseCounters(image[:i]); err == nil {
			t.Errorf("%d of %d bytes were accepted", i, len(image))
		}
		flipped := bytes.Clone(image)
		flipped[i] ^= 0xff
		if c, _ := parseCounters(flipped); len(c.Numbers)+len(c.Texts) > 2 {
			t.Errorf("a change at %d gave %v", i, c)
		}
	}
}

func TestAnotherProgramIsNotSignalled(t *testing.T) {
	cat := exec.CommandContext(t.Context(), "cat")
	input, err := cat.StdinPipe()
	if err != nil || cat.Start() != nil {
		t.Fatal("cannot start cat", err)
	}
	// This is what would happen if the program had taken over the ID of a VM.
	vm := &VM{PID: cat.Process.Pid, inner: "none"}
	if _, err := vm.Command(t.Context(), "VM.version"); err == nil || !strings.Contains(err.Error(), "(cat) is not a Java VM") {
		t.Errorf("got %v", err)
	}
	if err := input.Close(); err != nil || cat.Wait() != nil {
		t.Errorf("cat ended with %v", cat.ProcessState)
	}
}
