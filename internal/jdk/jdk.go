// Package jdk finds the installed JDK whose class library Lungo runs, and reads
// its run-time image, lib/modules. It never runs any of the JDK's programs.
//
// Start with [Find] and [JDK.OpenImage].
package jdk

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// JDK describes an installed JDK, or a run-time that jlink made from one.
type JDK struct {
	Home    string // absolute, without symbolic links: the value of java.home
	Release int    // the feature release: 17, 21 or 25
	Version string // such as "17.0.15"
	Build   string // such as "17.0.15+6", or Version if the JDK does not say
}

// supported lists the releases whose class library Lungo can boot, best tested first.
var supported = [...]int{17, 21, 25}

const advice = "Lungo runs the class library of JDK 17, 21 or 25. Install one (Debian and Ubuntu: " +
	"sudo apt install openjdk-17-jdk-headless, or openjdk-21-jdk-headless), or set JAVA_HOME to one"

var errNotAJDK = errors.New("is not a JDK")

// Find returns the JDK that JAVA_HOME names, else that of the java command on
// PATH, else one from the usual install folders. Its error says what to install.
func Find() (*JDK, error) {
	user, _ := os.UserHomeDir()
	return find(os.Getenv("JAVA_HOME"), os.Getenv("PATH"), []string{
		"/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt/java", "/opt",
		filepath.Join(user, ".sdkman/candidates/java"), filepath.Join(user, ".jdks"),
	})
}

func find(javaHome, path string, folders []string) (*JDK, error) {
	if javaHome != "" {
		j, err := At(javaHome)
		if err != nil {
			return nil, fmt.Errorf("JAVA_HOME: %w.\n%s", err, advice)
		}
		return j, nil
	}
	j, err := onPath(path)
	if err == nil {
		return j, nil
	}
	if j := installed(folders); j != nil {
		return j, nil
	}
	return nil, fmt.Errorf("%w.\n%s", err, advice)
}

// onPath passes over a java command that lies in no JDK: a version manager's shim, or Lungo itself.
func onPath(path string) (*JDK, error) {
	for _, dir := range filepath.SplitList(path) {
		java := filepath.Join(dir, "java")
		if _, err := os.Lstat(java); err != nil {
			continue // one system call, where following links takes one for each element
		}
		java, err := filepath.EvalSymlinks(java)
		if err != nil {
			continue
		}
		if j, err := At(filepath.Join(java, "../..")); !errors.Is(err, errNotAJDK) {
			return j, err
		}
	}
	return nil, errors.New("no JDK found")
}

func installed(folders []string) *JDK {
	var best *JDK
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			j, err := At(filepath.Join(folder, entry.Name()))
			if err == nil && (best == nil || j.Release < best.Release) {
				best = j
			}
		}
	}
	return best
}

// At returns the JDK installed in the given directory, if Lungo supports it.
func At(home string) (*JDK, error) {
	text, err := os.ReadFile(filepath.Join(home, "release"))
	if err != nil {
		return nil, fmt.Errorf("%s %w (%w)", home, errNotAJDK, err)
	}
	j := &JDK{Version: releaseValue(string(text), "JAVA_VERSION")}
	j.Build = cmp.Or(releaseValue(string(text), "JAVA_RUNTIME_VERSION"), j.Version)
	feature := strings.TrimPrefix(j.Version, "1.") // JDK 8 calls itself 1.8
	feature = strings.TrimSuffix(feature, strings.TrimLeft(feature, "0123456789"))
	if j.Release, err = strconv.Atoi(feature); err != nil {
		return nil, fmt.Errorf("%s %w (its release file has no JAVA_VERSION)", home, errNotAJDK)
	}
	if !slices.Contains(supported[:], j.Release) {
		return nil, fmt.Errorf("%s is JDK %d, which is not supported", home, j.Release)
	}
	if home, err = filepath.Abs(home); err != nil {
		return nil, err
	}
	if j.Home, err = filepath.EvalSymlinks(home); err != nil {
		return nil, err
	}
	if _, err := os.Stat(j.ImagePath()); err != nil {
		return nil, fmt.Errorf("%s %w (%w)", home, errNotAJDK, err)
	}
	return j, nil
}

func releaseValue(text, key string) string {
	for line := range strings.Lines(text) {
		if name, value, _ := strings.Cut(line, "="); name == key {
			return strings.Trim(value, "\" \t\r\n")
		}
	}
	return ""
}

// LibDir returns the directory of the JDK's C libraries: the value of sun.boot.library.path.
func (j *JDK) LibDir() string { return j.Home + "/lib" }

// ImagePath returns the path of the run-time image.
func (j *JDK) ImagePath() string { return j.Home + "/lib/modules" }

// Tool returns the path of one of the JDK's programs, for tests and benchmarks.
func (j *JDK) Tool(name string) string { return j.Home + "/bin/" + name }

// OpenImage maps the JDK's run-time image.
func (j *JDK) OpenImage() (*Image, error) { return OpenImage(j.ImagePath()) }

// CleanEnv returns this process's environment made fit for comparing two VMs: it selects this
// JDK, fixes the locale and time zone, and lacks the variables that would add options.
func (j *JDK) CleanEnv() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"CLASSPATH", "DISPLAY", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}, name)
	})
	return append(env, "JAVA_HOME="+j.Home, "LC_ALL=C.UTF-8", "TZ=UTC")
}
