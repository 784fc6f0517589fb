package ctl

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// inImage runs a program of an image, and checks that it prints some texts. JAVA_HOME must not matter to it.
func inImage(t *testing.T, home string, line []string, texts ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), filepath.Join(home, "bin", line[0]), line[1:]...)
	cmd.Env = append(os.Environ(), "JAVA_HOME=/no/such/jdk")
	out, err := cmd.CombinedOutput()
	for _, text := range texts {
		if !strings.Contains(string(out), text) {
			t.Errorf("%q does not print %q:\n%s", line, text, out)
		}
	}
	if err != nil {
		t.Fatalf("%q: %v\n%s", line, err, out)
	}
}

func (m machine) testImage(t *testing.T) {
	source, err := filepath.Abs("testdata/Family.java")
	must(t, err)
	t.Setenv("PATH", filepath.Dir(m.command)+":"+os.Getenv("PATH"))
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Chdir(dir)

	must(t, os.Mkdir("lib", 0o700))
	whole := filepath.Join(dir, "a jdk é")
	expect(t, 0, []string{"image", whole}, "java, jar,", "javac")
	expect(t, failed, []string{"image", whole}, "is not empty")
	inImage(t, whole, []string{"java", "-version"}, "Lungo", "-lungo-")
	inImage(t, whole, []string{"javac", "-J-showversion", "-d", "classes", source}, "Lungo")
	inImage(t, whole, []string{"jar", "--create", "--file", "lib/family.jar", "--main-class", "Family", "-C", "classes", "."})
	inImage(t, whole, []string{"javap", "-cp", "lib/*", "Family"}, "public class Family")
	inImage(t, whole, []string{"java", "-jar", "lib/family.jar"}, "child: Lungo in "+whole, "parent: Lungo in "+whole)

	// This one is made from the first, and must outlive it.
	t.Setenv("JAVA_HOME", whole)
	expect(t, failed, []string{"image", "wrong", "--modules", "no.such"}, "no.such not found")
	expect(t, 0, []string{"image", "small", "--modules", "java.logging"}, "java, keytool.")
	must(t, os.RemoveAll(whole))
	moved := filepath.Join(dir, "moved")
	must(t, os.Rename("small", moved))
	inImage(t, moved, []string{"java", "-jar", "lib/family.jar"}, "child: Lungo in "+moved+" with [java.base, java.logging]")
	checkPreparedCopy(t, moved)
	for path, wanted := range map[string]bool{
		"moved/legal/java.base/ASSEMBLY_EXCEPTION": true, "moved/legal/lungo/THIRD-PARTY-LICENSES": true, "moved/lib/server": false, "wrong": false,
	} {
		if _, err := os.Stat(path); (err == nil) != wanted {
			t.Errorf("%s: is it wanted? %v. Looking for it: %v", path, wanted, err)
		}
	}
	must(t, filepath.WalkDir(moved, func(path string, _ os.DirEntry, err error) error {
		if target, _ := filepath.EvalSymlinks(path); !strings.HasPrefix(target, moved) {
			t.Errorf("%s leads to %q", path, target)
		}
		return err
	}))
}

// checkPreparedCopy copies an image as a container engine does, and sees that the cache still serves it.
func checkPreparedCopy(t *testing.T, home string) {
	t.Helper()
	prepare := []string{"prepare", "--image", home, "--", "-jar", "lib/family.jar", "alone"}
	t.Setenv("LUNGO_CACHE", "lib/family.jar")
	expect(t, failed, prepare, "nothing was kept")
	t.Setenv("LUNGO_CACHE", "cache")
	expect(t, failed, []string{"prepare", "--image", home, "--", "Absent"}, "Could not find or load main class", "the program failed")
	expect(t, 0, prepare, "alone: Lungo", "Entries:")
	must(t, exec.CommandContext(t.Context(), "cp", "-a", home, "copy").Run())
	inImage(t, "copy", []string{"java", "-XX:+PrintCacheUse", "-jar", "lib/family.jar", "alone"}, " 1 classes from archives")
}
