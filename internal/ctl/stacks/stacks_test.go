package stacks

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func entry(name string, id int, lines ...string) string {
	return fmt.Sprintf("\"%s\" #%d prio=5 os_prio=0 cpu=1.00ms elapsed=2.00s tid=0x10 nid=%#x runnable  [0x0]\n   java.lang.Thread.State: BLOCKED\n\t%s\n\n",
		name, id, 100+id, strings.Join(lines, "\n\t"))
}

func TestDeadlockLeavesOutThoseWhoOnlyWaitForIt(t *testing.T) {
	const odd = "say \"hi\"\nand \"bye\" #9"
	d := Parse("Full thread dump:\n\n" +
		entry("bystander", 1, "at A.c(A.java:1)", "- waiting to lock <0xa> (a A)") +
		entry(odd, 2, "at jdk.internal.misc.Unsafe.park(java.base@17/Native Method)", "- parking to wait for  <0xb> (a Sync)",
			"at A.a(app//A.java:2)", "- locked <0xa> (a A)") +
		entry("other", 3, "at A.b(A.java:3)", "- waiting to lock <0xa> (a A)", "\n   Locked ownable synchronizers:", "- <0xb> (a Sync)") +
		entry("sleeper", 4, "at java.lang.Object.wait(Native Method)", "- waiting on <0xa> (a A)", "at A.d(A.java:4)", "- locked <0xa> (a A)") +
		"JNI global refs: 4\n\n\"other\":\n\tat Not.aFrame(A.java:5)\n")
	want := []Deadlock{{{odd, 2, "A.a(A.java:2)", Lock{"0xb", "Sync"}, "other"}, {"other", 3, "A.b(A.java:3)", Lock{"0xa", "A"}, odd}}}
	if !reflect.DeepEqual(d.Deadlocks, want) {
		t.Errorf("got %+v\nwant %+v", d.Deadlocks, want)
	}
	if last := d.Threads[3]; len(last.Holds) != 0 || len(last.Frames) != 2 || last.Nid != 104 {
		t.Errorf("the waiting thread is %+v", last)
	}
}

func TestHeadersOfOtherReleasesAndThreads(t *testing.T) {
	d := Parse("\"main \xed\xa0\xbd\xed\xb8\x80\" #3 [77] daemon prio=5 os_prio=0 cpu=1ms elapsed=1s tid=0x10 nid=77 runnable  [0x0]\n\n" +
		"\"VM Thread\" os_prio=0 cpu=1ms elapsed=1s tid=0x20 nid=0x4e runnable  \n")
	var got []string
	for _, t := range d.Threads {
		got = append(got, fmt.Sprint(t.Name, " ", t.ID, t.Nid, t.Daemon))
	}
	if want := []string{"main 😀 3 77 true", "VM Thread 0 78 false"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
