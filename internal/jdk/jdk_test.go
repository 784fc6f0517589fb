package jdk

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func TestFind(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Chdir(root)
	for home, version := range map[string]string{"jvm/a 25": "25", "jvm/b": "17.0.15", "jvm/c": "11.0.2", "é": "21-ea", "old": "1.8.0_2"} {
		write(t, home+"/release", "JAVA_VERSION_DATE=\"2025\"\r\nJAVA_VERSION=\""+version+"\"\r\n")
		write(t, home+"/lib/modules", "")
		write(t, home+"/bin/java", "")
	}
	write(t, "shims/java", "")
	write(t, "partial/release", `JAVA_VERSION="17"`)
	must(t, os.Mkdir("links", 0o755))
	must(t, os.Symlink("../é/bin/java", "links/java"))

	for _, c := range []struct {
		name, javaHome, path, folder string
		home                         string
		release                      int
		problem                      string
	}{
		{name: "JAVA_HOME first", javaHome: "jvm/a 25/", path: "links", home: "jvm/a 25", release: 25},
		{name: "PATH past a shim", path: "absent:shims:links", folder: "jvm", home: "é", release: 21},
		{name: "folders prefer 17", path: "shims", folder: "jvm", home: "jvm/b", release: 17},
		{name: "folders after an old java", path: "jvm/c/bin", folder: "jvm", home: "jvm/b", release: 17},
		{name: "only an old java", path: "jvm/c/bin", problem: "is JDK 11, which is not supported"},
		{name: "old JAVA_HOME", javaHome: "old", path: "links", problem: "JAVA_HOME: old is JDK 8"},
		{name: "wrong JAVA_HOME", javaHome: "shims", path: "links", problem: "JAVA_HOME: shims is not a JDK"},
		{name: "no image", javaHome: "partial", problem: "lib/modules"},
		{name: "nothing", problem: "no JDK found"},
	} {
		t.Run(c.name, func(t *testing.T) {
			j, err := find(c.javaHome, c.path, []string{c.folder})
			if c.problem != "" {
				if err == nil || !strings.Contains(err.Error(), c.problem) || !strings.Contains(err.Error(), "apt install") {
					t.Fatalf("got %v, want %q and advice", err, c.problem)
				}
				return
			}
			must(t, err)
			if j.Home != filepath.Join(root, c.home) || j.Release != c.release {
				t.Errorf("got %+v, want JDK %d in %s", j, c.release, c.home)
			}
		})
	}
}
