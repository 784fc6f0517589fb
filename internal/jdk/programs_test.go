package jdk

import (
	"os"
	"strings"
	"testing"
)

func TestProgramsHaveTheirMainClasses(t *testing.T) {
	j, err := Find()
	must(t, err)
	image, err := j.OpenImage()
	must(t, err)
	defer image.Close()
	for _, p := range programs {
		if _, err := os.Stat(j.Tool(p.Name)); err != nil {
			continue // not in this release or package
		}
		module, class, _ := strings.Cut(p.Main, "/")
		if _, ok := image.Find(module, strings.ReplaceAll(class, ".", "/")+".class"); !ok {
			t.Errorf("%s: there is no %s", p.Name, p.Main)
		}
	}
}

func TestAProgramBelongsToItsJDK(t *testing.T) {
	t.Chdir(t.TempDir())
	for home, version := range map[string]string{"own": "21", "named": "17"} {
		write(t, home+"/release", "JAVA_VERSION="+version)
		write(t, home+"/lib/modules", "")
	}
	t.Setenv("JAVA_HOME", "named")
	for executable, release := range map[string]int{"own/bin/java": 21, "own/bin/javac": 21, "own/bin/lungo": 17, "usr/bin/java": 17} {
		if j, err := FindFor(executable); err != nil || j.Release != release {
			t.Errorf("%s: got %+v, %v, want release %d", executable, j, err, release)
		}
	}
	must(t, os.Mkdir("orphan", 0o700))
	must(t, os.Symlink("/no/such/release", "orphan/release"))
	if _, err := FindFor("orphan/bin/java"); err == nil || !strings.Contains(err.Error(), "lungoctl image") {
		t.Errorf("an image whose JDK has gone gives %v", err)
	}
}
