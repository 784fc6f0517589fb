package launcher

import (
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/jdk"
)

func TestProgramLines(t *testing.T) {
	sandbox(t, map[string]string{"lib/a.jar": "", "files": "A.java"})
	t.Setenv("JDK_JAVA_OPTIONS", "-Dfor=java")
	for _, c := range []struct{ program, line, vm, own, problem string }{
		{program: "javac", line: "-cp|lib/*|-J-Xmx1g|@files|-version", vm: "--add-modules=ALL-DEFAULT|-Xmx1g|-Djdk.module.main=jdk.compiler", own: "-cp|lib/a.jar|@files|-version"},
		{program: "javap", line: "--class-path=lib/*|lib/*", vm: "-Djdk.module.main=jdk.jdeps", own: "--class-path=lib/a.jar|lib/*"},
		{program: "jar", line: "-J--add-opens|-Ja/b=c|-cp|lib/*", vm: "--add-opens=a/b=c|-Djdk.module.main=jdk.jartool", own: "-cp|lib/*"},
		{program: "jar", line: "-J|-Xmx1g", problem: "with no space"},
		{program: "jar", line: "-JMain", problem: "-JMain is not an option"},
	} {
		got, err := parseProgram(jdk.ProgramNamed(c.program), strings.Split(c.line, "|"))
		if err != nil || c.problem != "" {
			if err == nil || c.problem == "" || !strings.Contains(err.Error(), c.problem) {
				t.Errorf("%s %s: got %v, want %q", c.program, c.line, err, c.problem)
			}
		} else if vm, own := strings.Join(got.vmArgs, "|"), strings.Join(got.args, "|"); vm != c.vm || own != c.own {
			t.Errorf("%s %s: the VM gets %s, and the program %s", c.program, c.line, vm, own)
		}
	}
}
