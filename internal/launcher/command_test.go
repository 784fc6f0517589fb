package launcher

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// sandbox gives a test an empty directory with these files, and an environment without options.
func sandbox(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, name := range []string{"CLASSPATH", "JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"} {
		t.Setenv(name, "")
		must(t, os.Unsetenv(name))
	}
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(t, os.WriteFile(name, []byte(content), 0o644))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func jar(t *testing.T, comment string, names ...string) string {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range names {
		_, err := w.Create(name)
		must(t, err)
	}
	must(t, w.SetComment(comment))
	must(t, w.Close())
	return out.String()
}

func TestCommandLines(t *testing.T) {
	app := jar(t, "", "A.class", "META-INF/MANIFEST.MF")
	sandbox(t, map[string]string{
		"app.jar": app, "lib/a.jar": "", "lib/a.zip": "", "A.java": "",
		"options": "\uFEFF-ea\r\n-cp\r\n", "main": "Main @options a",
	})
	for _, c := range []struct {
		line             string
		mode             launchMode
		vm, operand, app string
	}{
		{"-ea|Main|-version|@x", launchClass, "-ea", "Main", "-version|@x"},
		{"-cp||Main", launchClass, "-Djava.class.path=", "Main", ""},
		{"--class-path=lib/*::none/*|Main", launchClass, "-Djava.class.path=lib/a.jar::none/*", "Main", ""},
		{"-cp|x|-jar|-mx8m|app.jar|-jar", launchJar, "-Djava.class.path=x|-Xmx8m|-Djava.class.path=app.jar", "app.jar", "-jar"},
		{"-p|mods|--add-opens|a/b=c|--module=m/C|-x", launchModule, "--module-path=mods|--add-opens=a/b=c|-Djdk.module.main=m", "m/C", "-x"},
		{"A.java|a", launchSource, "", "A.java", "a"},
		{"B.java", launchClass, "", "B.java", ""},
		{"--source 17 -Da='b c'|script", launchSource, "-Djdk.internal.javac.source=17|-Da=b c", "script", ""},
		{"@options|@@x|@main|@options", launchClass, "-ea|-Djava.class.path=@x", "Main", "@options|a|@options"},
		{"--disable-@files|@options", launchClass, "", "@options", ""},
	} {
		got, err := parseCommand(strings.Split(c.line, "|"), io.Discard)
		if err != nil {
			t.Errorf("%s: %v", c.line, err)
		} else if got.mode != c.mode || strings.Join(got.vmArgs, "|") != c.vm || got.operand != c.operand || strings.Join(got.args, "|") != c.app {
			t.Errorf("%s: got mode %d, %q, %q, %q", c.line, got.mode, got.vmArgs, got.operand, got.args)
		}
	}
}

func TestRefusedCommandLines(t *testing.T) {
	sandbox(t, map[string]string{"version": "-version", "wide": "\xFF\xFE-\x00e\x00a\x00"})
	for _, c := range []struct{ env, line, want string }{
		{"", "-cp", "Error: -cp requires class path specification"},
		{"", "-p -ea", "Error: -p requires module path specification"},
		{"", "--add-modules=", "Error: --add-modules requires modules to be specified"},
		{"", "-jar", "Error: -jar requires jar file specification"},
		{"", "-jar absent", "Error: Unable to access jarfile absent"},
		{"", "-jar .", "Error: Invalid or corrupt jarfile ."},
		{"", "--source 17 -m a", "Error: Option -m is not allowed with --source"},
		{"", "@absent", "Error: could not open `absent'"},
		{"", "@.", "Error: Failed to read .: is a directory"},
		{"", "@wide", "Error: Argument file wide holds NUL bytes; save it as UTF-8 text, not UTF-16"},
		{"", "--classpath=x Main", "Unrecognized option: --classpath=x\nDid you mean '-classpath'?"},
		{"Main", "", "Error: Cannot specify main class in environment variable JDK_JAVA_OPTIONS"},
		{"'", "Main", "Error: Unmatched quote in environment variable JDK_JAVA_OPTIONS"},
		{"@version", "", "Error: Option -version in @version is not allowed in environment variable JDK_JAVA_OPTIONS"},
	} {
		t.Setenv("JDK_JAVA_OPTIONS", c.env)
		got, err := parseCommand(strings.Fields(c.line), io.Discard)
		if err == nil {
			_, err = got.options(io.Discard)
		}
		if err == nil || err.Error() != c.want {
			t.Errorf("%s: got %q, want %q", c.line, err, c.want)
		}
	}
}

func TestEnvironmentPrecedence(t *testing.T) {
	sandbox(t, nil)
	t.Setenv("CLASSPATH", "classes")
	t.Setenv("JAVA_TOOL_OPTIONS", "-Da=tool -Db=tool")
	t.Setenv("JDK_JAVA_OPTIONS", "-Db=jdk -Dc=jdk")
	t.Setenv("_JAVA_OPTIONS", "-Dd='x y'")
	var notes strings.Builder
	c, err := parseCommand([]string{"-Dc=line", "-Dd=line", "Main", "arg"}, &notes)
	must(t, err)
	o, err := c.options(&notes)
	must(t, err)
	for key, want := range map[string]string{"a": "tool", "b": "jdk", "c": "line", "d": "x y", "java.class.path": "classes", "sun.java.command": "Main arg"} {
		if got, _ := o.Property(key); got != want {
			t.Errorf("%s = %q, want %q", key, got, want)
		}
	}
	const want = "NOTE: Picked up JDK_JAVA_OPTIONS: -Db=jdk -Dc=jdk\nPicked up JAVA_TOOL_OPTIONS: -Da=tool -Db=tool\nPicked up _JAVA_OPTIONS: -Dd='x y'\n"
	if notes.String() != want {
		t.Errorf("got %q, want %q", notes.String(), want)
	}
}

func TestArgFileSyntax(t *testing.T) {
	for text, want := range map[string][]string{
		"a\tb\fc\r\n\r\n d":          {"a", "b", "c", "d"},
		"# comment\na # more\rb#c d": {"a"},
		"'a'#b\nc":                   {"a", "c"},
		`a"b c"'d "e' "#" '' x`:      {`ab cd "e`, "#", "", "x"},
		`c:\dir "c:\\dir\t\q\""`:     {`c:\dir`, "c:\\dir\tq\""},
		"\"con\\\r\n   tinued\"":     {"continued"},
		"\"a\\\n  \\ b\"":            {"a b"},
		"\"open quote\nnext":         {"open quote", "next"},
	} {
		if got := splitArgFile(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestJarCheck(t *testing.T) {
	good := jar(t, "", "A.class", "META-INF/MANIFEST.MF")
	for name, c := range map[string]struct {
		content string
		want    bool
	}{
		"plain":       {good, true},
		"script":      {"#!/bin/sh\n" + good, true},
		"comment":     {jar(t, strings.Repeat("x", 60000), "META-INF/MANIFEST.MF"), true},
		"no manifest": {jar(t, "", "META-INF/MANIFEST.MF.old"), false},
	} {
		if got := listsManifest(strings.NewReader(c.content), int64(len(c.content))); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
	for size := range len(good) {
		if listsManifest(strings.NewReader(good[:size]), int64(size)) {
			t.Errorf("accepted the first %d of %d bytes", size, len(good))
		}
	}
}
