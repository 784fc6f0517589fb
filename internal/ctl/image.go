package ctl

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/lungo-vm/lungo/internal/ctl/image"
	"github.com/lungo-vm/lungo/internal/jdk"
)

// findLungo returns the lungo that is beside lungoctl, or else on PATH.
func findLungo() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	for _, name := range []string{filepath.Join(self, "../lungo"), "lungo"} {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.EvalSymlinks(path)
		}
	}
	return "", fmt.Errorf("there is no lungo in %s or on PATH", filepath.Dir(self))
}

type imageCommand struct {
	Dir        string   `arg:"" type:"path" help:"A directory that is empty, or does not exist yet."`
	Modules    []string `placeholder:"MODULE" help:"Copy only these modules and what they require. The image then needs no installed JDK."`
	ModulePath string   `placeholder:"PATH" help:"Where to find modules that are not the JDK's."`
}

func (*imageCommand) Help() string {
	return "The class library is that of the JDK which lungo would use; set JAVA_HOME to choose another. Without --modules, the image links to it."
}

func (c *imageCommand) Validate() error {
	if c.ModulePath != "" && len(c.Modules) == 0 {
		return errors.New("--module-path needs --modules")
	}
	return nil
}

// imageSummary is what the command prints.
type imageSummary struct {
	Home     string   `json:"home"`
	Source   string   `json:"source"`
	Java     string   `json:"java"`
	Programs []string `json:"programs"`
}

func (c *imageCommand) Run(s *session) (err error) {
	recipe := image.Recipe{Modules: c.Modules, ModulePath: c.ModulePath}
	if recipe.Lungo, err = findLungo(); err != nil {
		return err
	}
	if recipe.JDK, err = jdk.Find(); err != nil {
		return err
	}
	if len(c.Modules) > 0 {
		if recipe.Licenses, err = image.Licenses(recipe.Lungo); err != nil {
			fmt.Fprintln(s.stderr, "lungoctl: the image will lack legal/lungo:", err)
		}
		s.progress("Linking the modules", -1)
	}
	programs, err := recipe.Make(s.ctx, c.Dir)
	if err != nil {
		return err
	}
	return s.print(imageSummary{c.Dir, recipe.JDK.Home, recipe.JDK.Version, programs}, func(p *page) {
		p.printf("Made %s from JDK %s in %s.", c.Dir, recipe.JDK.Version, recipe.JDK.Home)
		p.printf("These run on Lungo: %s.", strings.Join(programs, ", "))
		p.printf("To use it, set JAVA_HOME to that directory and put its bin on PATH.")
	})
}

type licensesCommand struct{}

func (*licensesCommand) Run(s *session) error {
	lungo, err := findLungo()
	if err != nil {
		return err
	}
	text, err := image.Licenses(lungo, "/proc/self/exe")
	if err != nil {
		return err
	}
	return s.print(map[string]string{"text": string(text)}, func(p *page) { p.printf("%s", text) })
}
