package lungo_test

import (
	"go/build"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/lungo-vm/lungo/"

// layers lists every package, bottom up. A package may import from its own row and from
// those before it. A name that ends in /... includes its subdirectories.
var layers = []string{
	"mem",
	"classfile/... bytecode/... verify flags jdk amd64 library machine cache version",
	"class",
	"heap jit/ir jit/points jit/code",
	"vm",
	"native",
	"interp jit/... loader/... gc/...",
	"natives/... archive jni jvmti diag/...",
	"boot",
	"launcher embed examples/... ctl/... cmd/... e2e",
}

// mayBeUnsafe lists the packages that may import unsafe.
var mayBeUnsafe = []string{"mem", "machine", "jni"}

// slowToStart lists packages whose initializers every run of lungo would pay for.
var slowToStart = []string{"net", "net/http", "crypto/tls", "text/template", "testing"}

func shortName(path string) string {
	return strings.TrimPrefix(strings.TrimPrefix(path, module), "internal/")
}

func layerOf(name string) int {
	return slices.IndexFunc(layers, func(row string) bool {
		return slices.ContainsFunc(strings.Fields(row), func(entry string) bool {
			tree, isTree := strings.CutSuffix(entry, "/...")
			return name == tree || isTree && strings.HasPrefix(name, tree+"/")
		})
	})
}

func TestImportsPointDown(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == "." {
			return err
		}
		_, notAModule := os.Stat(filepath.Join(dir, "go.mod"))
		if entry.Name() == "testdata" || entry.Name()[0] == '.' || notAModule == nil {
			return filepath.SkipDir
		}
		// A directory without Go files is no package, and the compiler reports any other problem.
		if pkg, _ := build.ImportDir(dir, 0); len(pkg.GoFiles)+len(pkg.CgoFiles) > 0 {
			checked++
			checkImports(t, shortName(dir), pkg.Imports)
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d packages: %v", checked, err)
	}
}

func checkImports(t *testing.T, name string, imports []string) {
	t.Helper()
	own := layerOf(name)
	if own < 0 {
		t.Errorf("package %s is in no layer; add it to layers_test.go", name)
		return
	}
	for _, path := range imports {
		switch {
		case path == "C", path == "unsafe" && !slices.Contains(mayBeUnsafe, name):
			t.Errorf("%s may not import %s", name, path)
		case strings.HasPrefix(path, module) && layerOf(shortName(path)) > own:
			t.Errorf("%s imports %s, which is in a higher layer", name, shortName(path))
		}
	}
}

func TestLungoLinksNothingSlowToStart(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "./cmd/lungo").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(out)) {
		if slices.Contains(slowToStart, path) {
			t.Errorf("lungo links %s", path)
		}
	}
}
