package retain

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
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

// BenchmarkAgainstVisualVM has HotSpot dump two large heaps for lungoctl leaks, and gives the second to the
// library of Debian's visualvm too. It takes minutes, and 3 GB in the temporary directory.
func BenchmarkAgainstVisualVM(b *testing.B) {
	home, err := jdk.Find()
	if _, missing := os.Stat(visualVM); err != nil || missing != nil {
		b.Skip("needs a JDK and the package visualvm")
	}
	programs := b.TempDir()
	run(b, "go", "build", "-o", programs, "../../../cmd/lungoctl")
	run(b, home.Tool("javac"), "-cp", visualVM, "-d", programs, "testdata/BigHeap.java", "testdata/Retained.java")
	measure := func(b *testing.B, shape, objects string) (dump string, report Report) {
		dump = filepath.Join(b.TempDir(), "big.hprof")
		run(b, home.Tool("java"), "-Xmx2g", "-Xmn1g", "-XX:+UseSerialGC", "-cp", programs, "BigHeap", shape, objects, dump)
		var out []byte
		var state *os.ProcessState
		for b.Loop() {
			out, state = run(b, programs+"/lungoctl", "leaks", "--json", dump)
		}
		b.ReportMetric((state.UserTime() + state.SystemTime()).Seconds(), "cpu-s")
		b.ReportMetric(float64(state.SysUsage().(*syscall.Rusage).Maxrss>>10), "peak-MiB")
		if err := json.Unmarshal(out, &report); err != nil {
			b.Fatal(err)
		}
		return dump, report
	}
	// The list comes first, because a child's peak starts from its parent's. It is too long for VisualVM.
	b.Run("list", func(b *testing.B) {
		const listSize, nodeSize = 32, 24
		if _, report := measure(b, "list", "10000000"); report.Suspects[0].Retained != listSize+10_000_000*nodeSize {
			b.Errorf("the first suspect is %+v", report.Suspects[0].Object)
		}
	})
	b.Run("shop", func(b *testing.B) {
		dump, _ := measure(b, "shop", "20000000")
		theirs, _ := run(b, home.Tool("java"), "-Xmx4g", "-XX:+UseSerialGC", "-cp", programs+":"+visualVM, "Retained", dump)
		b.ReportMetric(float64(binary.BigEndian.Uint64(theirs))/1e9, "visualvm-cpu-s")
		compareSizes(b, dump, theirs[8:])
	})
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
