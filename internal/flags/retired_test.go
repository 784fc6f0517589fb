package flags

import (
	"slices"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/mem"
)

func TestRetiredFlagsWarnOnceAndNameTheirSuccessors(t *testing.T) {
	o := parse(t, "-XX:MaxPermSize=64m -XX:+UseBiasedLocking -XX:MaxPermSize=256m -Xincgc")
	want := []string{
		"MaxPermSize has no effect; it was replaced by -XX:MaxMetaspaceSize",
		"UseBiasedLocking has no effect; it was replaced by lightweight locking, which needs no flag",
		"-Xincgc has no effect; it was replaced by -XX:+UseConcMarkSweepGC",
	}
	if !slices.Equal(o.Warnings, want) || o.MaxMetaspaceSize != 0 {
		t.Errorf("warnings %q, MaxMetaspaceSize %d", o.Warnings, o.MaxMetaspaceSize)
	}
}

func TestRetiredFlagsThatStillWork(t *testing.T) {
	o := parse(t, "-XX:+PrintGCDateStamps -XX:NumberOfGCLogFiles=3 -XX:GCLogFileSize=1m -Xloggc:gc.log -XX:MaxRAMFraction=2 -XX:+UseParallelOldGC")
	if l := o.Logs[0]; l.FileCount != 3 || l.FileSize != mem.MiB || l.Decorators[0] != "time" || o.MaxRAMPercentage != 50 || !o.UseParallelGC {
		t.Errorf("log %+v, MaxRAMPercentage %v, UseParallelGC %v", l, o.MaxRAMPercentage, o.UseParallelGC)
	}
	for _, arg := range []string{"-XX:MaxRAMFraction=0", "-XX:GCLogFileSize=big", "-XX:PermSize"} {
		if _, err := Parse([]string{arg}); err == nil || !strings.HasPrefix(err.Error(), "Improperly specified") {
			t.Errorf("%s: %v", arg, err)
		}
	}
}

func TestNoFlagIsBothLiveAndRetired(t *testing.T) {
	for i := range table {
		if lookUpRetired(table[i].name) != nil {
			t.Error(table[i].name)
		}
	}
}

func TestSettings(t *testing.T) {
	o := parse(t, "-Xss2m")
	o.Chosen("MaxHeapSize", 4096)
	if effective, err := o.Set("ShowCodeDetailsInExceptionMessages", "false"); !effective || err != nil || o.ShowCodeDetailsInExceptionMessages {
		t.Errorf("setting a writeable flag: %v, %v", effective, err)
	}
	if _, err := o.Set("MaxHeapSize", "1"); err == nil {
		t.Error("MaxHeapSize could be set")
	}
	for _, want := range []Setting{
		{"ThreadStackSize", int64(2048), ByCommandLine, false},
		{"MaxHeapSize", int64(4096), ByErgonomics, false},
		{"MaxRAMPercentage", 25.0, ByDefault, false},
		{"UseCompressedOops", true, ByDefault, false},
		{"ShowCodeDetailsInExceptionMessages", false, ByManagement, true},
	} {
		if !slices.Contains(o.Settings(), want) {
			t.Errorf("no %+v", want)
		}
	}
}
