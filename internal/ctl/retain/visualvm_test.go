package retain

import (
	"bytes"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/lungo-vm/lungo/internal/ctl/hprof"
	"github.com/lungo-vm/lungo/internal/jdk"
)

const visualVM = "/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar"

func run(b *testing.B, line ...string) ([]byte, *os.ProcessState) {
	b.Helper()
	var complaint bytes.Buffer
	cmd := exec.CommandContext(b.Context(), line[0], line[1:]...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		b.Fatalf("%q: %v\n%s", line, err, &complaint)
	}
	return out, cmd.ProcessState
}

// BenchmarkAgainstVisualVM has HotSpot dump two large heaps, and gives them to lungoctl leaks and to the
// library of Debian's visualvm. It takes minutes, and 10 GB in the temporary directory.
func BenchmarkAgainstVisualVM(b *testing.B) {
	home, err := jdk.Find()
	if _, missing := os.Stat(visualVM); err != nil || missing != nil {
		b.Skip("needs a JDK and the package visualvm")
	}
	programs := b.TempDir()
	run(b, "go", "build", "-o", programs, "../../../cmd/lungoctl")
	run(b, home.Tool("javac"), "-cp", visualVM, "-d", programs, "testdata/BigHeap.java", "testdata/Retained.java")
	for _, heap := range [][2]string{{"shop", "20000000"}, {"list", "10000000"}} {
		b.Run(heap[0], func(b *testing.B) {
			dump := filepath.Join(b.TempDir(), "big.hprof")
			run(b, home.Tool("java"), "-Xmx2g", "-Xmn1g", "-XX:+UseSerialGC", "-cp", programs, "BigHeap", heap[0], heap[1], dump)
			var ours *os.ProcessState
			for b.Loop() {
				_, ours = run(b, programs+"/lungoctl", "leaks", dump)
			}
			b.ReportMetric((ours.UserTime() + ours.SystemTime()).Seconds(), "cpu-s")
			b.ReportMetric(float64(ours.SysUsage().(*syscall.Rusage).Maxrss>>10), "peak-MiB")
			theirs, _ := run(b, home.Tool("java"), "-Xmx4g", "-XX:+UseSerialGC", "-cp", programs+":"+visualVM, "Retained", dump)
			b.ReportMetric(float64(binary.BigEndian.Uint64(theirs))/1e9, "visualvm-cpu-s")
			compareSizes(b, dump, theirs[8:])
		})
	}
}

// compareSizes demands the same size for each of the program's objects. Some of the JDK's own differ, as
// VisualVM has other rules for what keeps a class alive.
func compareSizes(b *testing.B, dump string, pairs []byte) {
	b.Helper()
	h, err := Load(b.Context(), dump, func(string, float64) {})
	if err != nil {
		b.Fatal(err)
	}
	defer h.Close()
	isProgram := make([]bool, len(h.idom))
	for _, class := range h.dump.Classes {
		if class.Name == "BigHeap" {
			h.dump.References(h.object(h.rankOf(class.ID)), func(id uint64, slot hprof.Slot) {
				if slot.Field == "root" {
					isProgram[h.rankOf(id)] = true
				}
			})
		}
	}
	for v, dominator := range h.idom {
		isProgram[v] = isProgram[v] || isProgram[dominator]
	}
	var same, different float64
	for ; len(pairs) > 0; pairs = pairs[16:] {
		switch id, size := binary.BigEndian.Uint64(pairs), int64(binary.BigEndian.Uint64(pairs[8:])); {
		case h.Retained(id) == size:
			same++
		case isProgram[h.rankOf(id)]:
			b.Fatalf("VisualVM says %d for %+v", size, h.describe(h.rankOf(id)))
		default:
			different++
		}
	}
	b.ReportMetric(same, "same")
	b.ReportMetric(different, "different")
	b.ReportMetric(float64(len(h.Bytes())>>20), "dump-MiB")
}
