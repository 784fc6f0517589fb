package image

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const licensesFile = "THIRD-PARTY-LICENSES"

// Licenses returns the licenses of the Go code from others in some executables. A package of Lungo
// comes with them. Whoever built it instead has them in Go's module cache.
func Licenses(executables ...string) ([]byte, error) {
	if text, err := os.ReadFile(filepath.Join(executables[0], "../../share/doc/lungo", licensesFile)); err == nil {
		return text, nil
	}
	root, err := goCommand("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	query := []string{"list", "-m", "-f", "{{.Path}} {{.Version}}\t{{.Dir}}"}
	for _, executable := range executables {
		info, err := buildinfo.ReadFile(executable)
		if err != nil {
			return nil, err
		}
		for _, module := range info.Deps {
			query = append(query, module.Path+"@"+module.Version)
		}
	}
	modules, err := goCommand(query...)
	if err != nil {
		return nil, err
	}
	var all bytes.Buffer
	seen := map[string]bool{}
	for line := range strings.Lines("Go\t" + root + modules) {
		if seen[line] {
			continue
		}
		seen[line] = true
		name, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		entries, _ := os.ReadDir(dir)
		start := all.Len()
		for _, entry := range entries {
			if file := entry.Name(); strings.HasPrefix(file, "LICENSE") || strings.HasPrefix(file, "COPYING") || strings.HasPrefix(file, "NOTICE") {
				text, err := os.ReadFile(filepath.Join(dir, file))
				if err != nil {
					return nil, err
				}
				fmt.Fprintf(&all, "==== %s: %s ====\n\n%s\n", name, file, text)
			}
		}
		if all.Len() == start {
			return nil, fmt.Errorf("the license of %s is not on this machine", name)
		}
	}
	return all.Bytes(), nil
}

// goCommand runs outside any module, and without the network.
func goCommand(args ...string) (string, error) {
	var complaint bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = "/", append(os.Environ(), "GOPROXY=off", "GOSUMDB=off"), &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("the go command cannot find the licenses: %w %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	return string(out), nil
}
