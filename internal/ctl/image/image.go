// Package image makes a JAVA_HOME whose programs are Lungo.
//
// Its bin holds one copy of lungo under the name of each program, as hard links: the launcher knows
// from its own path which program it is, and which class library it belongs to. Symbolic links would
// lose that name to the scripts that resolve them. The image has nothing of HotSpot.
package image

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/jdk"
)

// Recipe says what an image is made of.
type Recipe struct {
	Lungo string // the executable
	JDK   *jdk.JDK
	// With Modules, the image has copies of those and of what they require. Without, it links to the whole JDK.
	Modules    []string
	ModulePath string
	// Licenses is the text for legal/lungo, in an image with Modules.
	Licenses []byte
}

// hotSpot lists the directories in a JDK's lib that hold a VM.
var hotSpot = []string{"server", "client", "minimal", "zero"}

// Make fills a directory that is empty or does not exist, and returns the names of the programs.
// If it fails, it leaves nothing.
func (r Recipe) Make(ctx context.Context, dir string) (programs []string, err error) {
	// If the JDK is an image itself, the new one must not depend on it.
	modules, err := filepath.EvalSymlinks(r.JDK.ImagePath())
	if err != nil {
		return nil, err
	}
	source := filepath.Join(modules, "../..")
	present, absent := os.ReadDir(dir)
	if len(present) > 0 {
		return nil, fmt.Errorf("%s is not empty; remove it, or name another directory", dir)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	// jlink insists on making its directory, so the image is put together one level down.
	stage := filepath.Join(dir, ".unfinished")
	defer func() {
		if err = errors.Join(err, os.RemoveAll(stage)); err != nil && errors.Is(absent, os.ErrNotExist) {
			err = errors.Join(err, os.Remove(dir))
		}
	}()
	names := source
	if len(r.Modules) == 0 {
		err = errors.Join(linkAll(source, stage, "bin", "lib"), linkAll(source+"/lib", stage+"/lib", hotSpot...))
	} else {
		names, err = stage, r.copyModules(ctx, source, stage)
	}
	if err != nil {
		return nil, err
	}
	if programs, err = r.makeBin(names+"/bin", stage+"/bin"); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(stage)
	for _, entry := range entries {
		err = errors.Join(err, os.Rename(filepath.Join(stage, entry.Name()), filepath.Join(dir, entry.Name())))
	}
	return programs, err
}

// linkAll makes a directory of links, which follow the JDK through its updates.
func linkAll(from, to string, except ...string) error {
	entries, err := os.ReadDir(from)
	if err == nil {
		err = os.Mkdir(to, 0o777)
	}
	for _, entry := range entries {
		if name := entry.Name(); err == nil && !slices.Contains(except, name) {
			err = os.Symlink(filepath.Join(from, name), filepath.Join(to, name))
		}
	}
	return err
}

// copyModules runs the JDK's jlink on Lungo. That also brings each module's licenses.
func (r Recipe) copyModules(ctx context.Context, source, stage string) error {
	jlink := jdk.ProgramNamed("jlink")
	if _, err := os.Stat(source + "/bin/jlink"); err != nil {
		return fmt.Errorf("choosing modules needs a JDK with jlink, and %s has none", source)
	}
	cmd := exec.CommandContext(ctx, r.Lungo, jlink.VMOptions, "-m", jlink.Main, "--no-header-files", "--no-man-pages",
		"--add-modules="+strings.Join(r.Modules, ","), "--output="+stage)
	if r.ModulePath != "" {
		cmd.Args = append(cmd.Args, "--module-path="+r.ModulePath)
	}
	cmd.Env = append(os.Environ(), "JAVA_HOME="+source)
	if out, err := cmd.CombinedOutput(); ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return fmt.Errorf("jlink failed (%w): %s", err, bytes.TrimSpace(out))
	}
	var err error
	for _, vm := range hotSpot {
		err = errors.Join(err, os.RemoveAll(filepath.Join(stage, "lib", vm)))
	}
	if r.Licenses != nil {
		err = errors.Join(err, os.MkdirAll(stage+"/legal/lungo", 0o777), os.WriteFile(stage+"/legal/lungo/"+licensesFile, r.Licenses, 0o666))
	}
	return err
}

// makeBin puts Lungo in the place of each program in a JDK's bin that it knows.
func (r Recipe) makeBin(like, bin string) (programs []string, err error) {
	entries, err := os.ReadDir(like)
	if err != nil {
		return nil, err
	}
	executable, err := os.ReadFile(r.Lungo)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.RemoveAll(bin), os.Mkdir(bin, 0o777), os.WriteFile(bin+"/java", executable, 0o777)); err != nil {
		return nil, err
	}
	programs = []string{"java"}
	for _, entry := range entries {
		if name := entry.Name(); jdk.ProgramNamed(name) != nil && err == nil {
			programs, err = append(programs, name), os.Link(bin+"/java", filepath.Join(bin, name))
		}
	}
	return programs, err
}
