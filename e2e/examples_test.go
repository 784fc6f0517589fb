package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestMemoryExamples runs each example by the command in its comment, and expects the lines that the
// comment promises.
func TestMemoryExamples(t *testing.T) {
	s, paths := newSuite(t), filesIn("../examples/memory", ".java")
	if len(paths) == 0 {
		t.Fatal("there are no examples")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			source, err := os.ReadFile(path)
			must(t, err)
			var args []string
			var want, stderr strings.Builder
			for line := range strings.Lines(string(source)) {
				if command, ok := strings.CutPrefix(line, " * Run with: lungo "); ok {
					args = strings.Fields(command)
				} else if text, ok := strings.CutPrefix(line, " * Prints: "); ok {
					want.WriteString(text)
				}
			}
			ctx, cancel := context.WithTimeout(t.Context(), hangTimeout)
			defer cancel()
			cmd := exec.CommandContext(ctx, s.lungo, args...)
			cmd.Dir, cmd.Env, cmd.Stderr = "..", s.jdk.CleanEnv(), &stderr
			got, err := cmd.Output()
			if problem := difference(string(got), want.String()); err != nil || problem != "" || len(got) == 0 {
				t.Errorf("%v: %s\nstandard error:\n%.4000s", err, problem, stderr.String())
			}
		})
	}
}
