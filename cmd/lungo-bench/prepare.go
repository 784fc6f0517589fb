package main

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/lungo-vm/lungo/internal/gc/host"
	"github.com/lungo-vm/lungo/internal/mem"
)

// skipped is the error that says what a workload needs and this machine lacks.
type skipped string

func (s skipped) Error() string { return "skipped: " + string(s) }

// prepare builds a workload and its input, and returns the VM's arguments.
func (b *bench) prepare(w workload) ([]string, error) {
	if w.memory > host.Memory() {
		return nil, skipped(fmt.Sprintf("it needs %d GiB of memory", w.memory/mem.GiB))
	}
	if w.release > b.jdk.Release {
		return nil, skipped(fmt.Sprintf("it needs JDK %d", w.release))
	}
	var classPath []string
	for pattern := range strings.FieldsSeq(w.jars) {
		jars, _ := filepath.Glob(filepath.Join("/usr/share/java", pattern))
		if len(jars) == 0 {
			return nil, skipped("apt install " + w.packages)
		}
		classPath = append(classPath, jars...)
	}
	built := b.scratch + "/built"
	if err := emptyDir(built); err != nil {
		return nil, err
	}
	jar, input := built+"/main.jar", built+"/input"
	if w.main != "" {
		if err := b.compile(w.main, strings.Join(classPath, ":"), built+"/classes", jar); err != nil {
			return nil, err
		}
		classPath = append([]string{jar}, classPath...)
	}
	if w.input != "" {
		if err := generate(b.sources+"/inputs/"+w.input+".tmpl", input); err != nil {
			return nil, err
		}
	}
	if w.native != "" {
		if err := b.compileC(w.native, input); err != nil {
			return nil, err
		}
	}
	args := strings.Fields(cmp.Or(w.args, "-cp {cp} "+w.main))
	if w.lastArg != "" {
		args = append(args, w.lastArg)
	}
	names := strings.NewReplacer("{cp}", strings.Join(classPath, ":"), "{jar}", jar, "{input}", input, "{data}", b.sources+"/data")
	for i, arg := range args {
		args[i] = names.Replace(arg)
	}
	return args, nil
}

func (b *bench) compile(main, classPath, classes, jar string) error {
	src := b.sources + "/src/"
	return runAll(
		exec.Command(b.jdk.Tool("javac"), "-proc:none", "-encoding", "UTF-8", "-d", classes, "-cp", classPath,
			"-sourcepath", src, src+strings.ReplaceAll(main, ".", "/")+".java"),
		exec.Command(b.jdk.Tool("jar"), "cfe", jar, main, "-C", classes, "."),
	)
}

func (b *bench) compileC(source, dir string) error {
	if _, err := exec.LookPath("gcc"); err != nil {
		return skipped("apt install gcc libc6-dev")
	}
	if err := emptyDir(dir); err != nil {
		return err
	}
	include := "-I" + b.jdk.Home + "/include"
	return runAll(exec.Command("gcc", "-O2", "-shared", "-fPIC", include, include+"/linux",
		"-o", dir+"/lib"+strings.TrimSuffix(source, ".c")+".so", b.sources+"/testdata/"+source))
}

func runAll(commands ...*exec.Cmd) error {
	for _, cmd := range commands {
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", cmd.Path, err, out)
		}
	}
	return nil
}

// generate expands a template, with seeded random numbers, into files. A line "-- NAME --" starts each.
func generate(source, dir string) error {
	random := rand.New(rand.NewPCG(1, 1))
	t, err := template.New(filepath.Base(source)).Funcs(template.FuncMap{
		"between": func(least, limit int) int { return least + random.IntN(limit-least) },
		"sample":  func(limit, n int) []int { return random.Perm(limit)[:min(limit, n)] },
		"mod":     func(a, b int) int { return a % b },
	}).ParseFiles(source)
	if err != nil {
		return err
	}
	var text strings.Builder
	if err := t.Execute(&text, nil); err != nil {
		return err
	}
	for _, file := range strings.Split("\n"+text.String(), "\n-- ")[1:] {
		name, content, _ := strings.Cut(file, " --\n")
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			return err
		}
	}
	return nil
}
