package ctl

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/cache"
	"github.com/lungo-vm/lungo/internal/ctl/hprof/hproftest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect runs a command, and checks its status and that it prints some texts, in order.
func expect(t *testing.T, status int, args []string, texts ...string) string {
	t.Helper()
	var out strings.Builder
	if got := Run(t.Context(), args, &out, &out); got != status {
		t.Fatalf("%q: the status is %d, want %d:\n%s", args, got, status, &out)
	}
	rest := out.String()
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Fatalf("%q does not print %q:\n%.6000s", args, text, &out)
		}
	}
	return out.String()
}

// ask runs a command with --json.
func ask[T any](t *testing.T, args ...string) (answer T) {
	t.Helper()
	must(t, json.Unmarshal([]byte(expect(t, 0, append(args, "--json"))), &answer))
	return answer
}

func TestCommandLine(t *testing.T) {
	t.Chdir(t.TempDir())
	sample := hproftest.Sample()
	must(t, os.WriteFile("good.hprof", sample, 0o600))
	must(t, os.WriteFile("short.hprof", sample[:len(sample)-20], 0o600))
	must(t, os.WriteFile("Bad.class", []byte("\xca\xfe\xba\xbe\x00"), 0o600))
	for _, c := range []struct {
		line   string
		status int
		texts  []string
	}{
		{"", 0, []string{"Usage: lungoctl", "leaks"}},
		{"help top", 0, []string{"--interval"}},
		{"stak 1", misused, []string{`did you mean "stack"`}},
		{"top 0 --interval 0s", misused, []string{"at least 100ms"}},
		{"stack 0", failed, []string{"there is no process 0"}},
		{"stack " + strconv.Itoa(os.Getpid()), failed, []string{"is not a Java VM"}},
		{"leaks good.hprof", 0, []string{"1. Leak.list keeps", "from the VM: class Leak", `"twice"`}},
		{"leaks good.hprof --since good.hprof", 0, []string{"changed by +0 B"}},
		{"leaks good.hprof --object roots", 0, []string{"class Leak"}},
		{"leaks good.hprof --object roots --limit 0", 0, []string{"dominates 6 objects"}},
		{"leaks short.hprof", failed, []string{"short.hprof: bad heap dump at offset", "cut short"}},
		{"leaks absent.hprof", failed, []string{"no such file"}},
		{"leaks .", failed, []string{"is a directory"}},
		{"javap Bad.class", failed, []string{"Bad.class:", "Truncated class file"}},
		{"javap no.Such", failed, []string{"no.Such is neither on the class path"}},
		{"javap java.lang.Boolean", 0, []string{"public final class java.lang.Boolean extends java.lang.Object", "Constant pool:", "Methodref",
			"public static boolean parseBoolean(java.lang.String)", `ldc "true"`, "ireturn"}},
		{"completion bash", 0, []string{"complete -o default"}},
		{"complete co", 0, []string{"console\ncompletion\n"}},
		{"complete cache p", 0, []string{"prune\n"}},
		{"complete leaks x --s", 0, []string{"--since\n"}},
		{"complete --j", 0, []string{"--json\n"}},
	} {
		t.Run(c.line, func(t *testing.T) { expect(t, c.status, strings.Fields(c.line), c.texts...) })
	}
}

func TestCacheCommands(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	t.Setenv("LUNGO_CACHE", dir)
	expect(t, 0, []string{"cache"}, dir, "not in use")
	for _, key := range []string{"a", "b", "c"} {
		w := cache.Open(cache.Default()).Write(cache.KeyOf(key))
		w.End(w.Add(0, make([]byte, 400<<10)))
	}
	notes := filepath.Join(dir, "notes")
	must(t, os.WriteFile(notes, nil, 0o600))
	for _, step := range []struct {
		line    string
		entries int
	}{{"cache show", 3}, {"cache prune --keep 1", 2}, {"cache clear", 0}} {
		if state := ask[cacheState](t, strings.Fields(step.line)...); state.Entries != step.entries || !state.Usable {
			t.Errorf("after %s: %+v", step.line, state)
		}
	}
	_, err := os.Stat(notes)
	must(t, err)
}
