package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/lungo-vm/lungo/internal/flags"
)

// testCase is one program or script, with its directives.
type testCase struct {
	path, name  string
	exit        int
	stderr      bool
	lungoOnly   bool
	variants    [][]string // one for each flags directive
	variant     string     // ".2" for the second of several
	flags, args []string
	modes       []string
	releases    []string
	native      []string
	classPath   []string
}

var directive = regexp.MustCompile(`^(?://|#) ([a-z]+): *(.*)`)

func readCase(path string) (*testCase, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c := &testCase{path: path, name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))}
	lists := map[string]*[]string{
		"args": &c.args, "modes": &c.modes, "jdk": &c.releases, "native": &c.native, "classpath": &c.classPath,
	}
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "#") {
			break
		}
		found := directive.FindStringSubmatch(strings.TrimSpace(line))
		if found == nil {
			continue
		}
		switch key, value := found[1], found[2]; {
		case key == "exit":
			c.exit, err = strconv.Atoi(value)
		case key == "stderr" && value == "same":
			c.stderr = true
		case key == "reference" && value == "none":
			c.lungoOnly = true
		case key == "flags":
			if c.flags, _ = flags.Split(value); c.flags == nil {
				err = errors.New("no value, or an unmatched quote")
			}
			c.variants = append(c.variants, c.flags)
		case lists[key] != nil && *lists[key] == nil:
			if *lists[key], _ = flags.Split(value); *lists[key] == nil {
				err = errors.New("no value, or an unmatched quote")
			}
		default:
			err = errors.New("unknown or repeated directive")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", path, found[0], err)
		}
	}
	for _, name := range c.modes {
		if !slices.ContainsFunc(modes, func(m mode) bool { return m.name == name }) {
			return nil, fmt.Errorf("%s: unknown mode %s", path, name)
		}
	}
	return c, nil
}

// runs returns the case once for each of its flags directives.
func (c *testCase) runs() []*testCase {
	if len(c.variants) < 2 {
		return []*testCase{c}
	}
	runs := make([]*testCase, len(c.variants))
	for i, options := range c.variants {
		run := *c
		run.flags, run.variant, runs[i] = options, "."+strconv.Itoa(i+1), &run
	}
	return runs
}

func (c *testCase) isScript() bool { return strings.HasSuffix(c.path, ".sh") }

// recorded returns the name of the file that holds one of the case's streams.
func (c *testCase) recorded(extension string) string {
	return filepath.Join(filepath.Dir(c.path), c.name+c.variant+extension)
}

// lacks names what the case needs and the machine does not have.
func (c *testCase) lacks() string {
	if _, err := exec.LookPath("gcc"); err != nil && c.native != nil {
		return "gcc"
	}
	for _, jar := range c.classPath {
		if _, err := os.Stat(jar); err != nil {
			return jar
		}
	}
	return ""
}

// group is a directory of cases, which are compiled together when the first one runs.
type group struct {
	dir     string
	classes string
	cases   []*testCase
	build   func() error
}

func (s *suite) readGroup(t *testing.T, dir string) *group {
	g := &group{dir: dir, classes: filepath.Join(s.scratch, filepath.Base(dir))}
	g.build = sync.OnceValue(func() error { return s.compile(g) })
	for _, path := range slices.Concat(filesIn(dir, ".java"), filesIn(dir, ".sh")) {
		c, err := readCase(path)
		if err != nil {
			t.Fatal(err)
		}
		if c.releases == nil || slices.Contains(c.releases, strconv.Itoa(s.jdk.Release)) {
			g.cases = append(g.cases, c)
		}
	}
	return g
}

func filesIn(dir, extension string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == extension {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func (s *suite) compile(g *group) error {
	if err := os.Mkdir(g.classes, 0o755); err != nil {
		return err
	}
	sources, classPath := filesIn(g.dir+"/support", ".java"), []string{g.classes}
	for _, c := range g.cases {
		if c.isScript() || c.lacks() != "" {
			continue
		}
		sources, classPath = append(sources, c.path), append(classPath, c.classPath...)
		for _, source := range c.native {
			library := g.classes + "/lib" + strings.TrimSuffix(source, ".c") + ".so"
			if err := s.tool("gcc", "-O1", "-shared", "-fPIC", "-pthread", "-I"+s.jdk.Home+"/include",
				"-I"+s.jdk.Home+"/include/linux", "-o", library, filepath.Join(g.dir, source)); err != nil {
				return err
			}
		}
	}
	if len(sources) == 0 {
		return nil
	}
	return s.tool(s.jdk.Tool("javac"), append([]string{"-J-XX:TieredStopAtLevel=1", "-g", "-parameters", "-nowarn", "-encoding", "UTF-8",
		"-sourcepath", s.testdata, "-cp", strings.Join(classPath, ":"), "-d", g.classes}, sources...)...)
}

func (s *suite) tool(name string, args ...string) error {
	cmd := exec.Command(name, args...)
	cmd.Env = s.jdk.CleanEnv()
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, out)
	}
	return nil
}
