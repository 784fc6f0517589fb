package flags

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/lungo-vm/lungo/internal/mem"
)

// The least sizes that HotSpot accepts.
const (
	minMaxHeapSize     = 2 * mem.MiB
	minInitialHeapSize = 1 * mem.MiB
	minThreadStackSize = 136 * mem.KiB
)

// maxMaxHeapSize is what references reach at the largest alignment, less the collectors' room for copying.
const maxMaxHeapSize = 500 * mem.GiB

// ConflictError says that the options are well formed, but that no VM can start with
// them. HotSpot prints these after "Error occurred during initialization of VM".
type ConflictError string

func (e ConflictError) Error() string { return string(e) }

// usageError is a refusal in HotSpot's words, which scripts and people search for.
type usageError string

func (e usageError) Error() string { return string(e) }

func refuse(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

type parser struct {
	*Options
	arg       string   // the argument being read
	noEffect  []string // arguments to warn of
	gcLogFile string   // from -Xloggc
	oldLog    oldLog
	counts    map[string]int // how many of each numbered property there are
}

// Parse reads the VM's arguments, of which later ones override earlier ones. They have
// the form that JNI_CreateJavaVM takes: each is one word, as in --add-opens=a/b=c.
func Parse(args []string) (*Options, error) {
	args, err := expandOptionsFiles(args)
	if err != nil {
		return nil, err
	}
	p := parser{Options: Default(), counts: map[string]int{}}
	const ignore = "IgnoreUnrecognizedVMOptions" // it also covers the arguments before it
	lenient := lastIndex(args, "-XX:+"+ignore) > lastIndex(args, "-XX:-"+ignore)
	for _, p.arg = range args {
		if !isLauncherProperty(p.arg) {
			p.Args = append(p.Args, p.arg)
		}
		if spec, ok := strings.CutPrefix(p.arg, "-XX:"); ok {
			err = p.flag(spec, lenient)
		} else {
			err = p.option(lenient)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := p.check(); err != nil {
		return nil, err
	}
	p.derive()
	return p.Options, nil
}

func lastIndex(args []string, want string) int {
	for i, arg := range slices.Backward(args) {
		if arg == want {
			return i
		}
	}
	return -1
}

func isLauncherProperty(arg string) bool {
	return strings.HasPrefix(arg, "-Djava.class.path") || strings.HasPrefix(arg, "-Dsun.java.command") ||
		strings.HasPrefix(arg, "-Dsun.java.launcher")
}

func expandOptionsFiles(args []string) ([]string, error) {
	const prefix = "-XX:VMOptionsFile="
	expanded := make([]string, 0, len(args))
	for _, arg := range args {
		path, ok := strings.CutPrefix(arg, prefix)
		if !ok {
			expanded = append(expanded, arg)
			continue
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, refuse("Could not open options file '%s'", path)
		}
		words, ok := Split(strings.TrimPrefix(string(content), "\uFEFF"))
		if !ok {
			return nil, refuse("Unmatched quote in %s", path)
		}
		if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, prefix) }) {
			return nil, refuse("A VM options file may not refer to a VM options file: %s", path)
		}
		expanded = append(expanded, words...)
	}
	return expanded, nil
}

// Split divides the text of an options file or environment variable at white space.
// Single or double quotes keep words together; ok is false if one is not closed.
func Split(s string) (words []string, ok bool) {
	const space = " \t\n\v\f\r"
	for s = strings.TrimLeft(s, space); s != ""; s = strings.TrimLeft(s, space) {
		var word []byte
		for s != "" && strings.IndexByte(space, s[0]) < 0 {
			part, rest := s[:1], s[1:]
			if part == `"` || part == "'" {
				if part, rest, ok = strings.Cut(rest, part); !ok {
					return nil, false
				}
			}
			word, s = append(word, part...), rest
		}
		words = append(words, string(word))
	}
	return words, true
}

// flag reads +Name, -Name or Name=value.
func (p *parser) flag(spec string, lenient bool) error {
	signed := strings.HasPrefix(spec, "+") || strings.HasPrefix(spec, "-")
	shown := spec
	if signed {
		shown = spec[1:]
	}
	name, value, assigned := strings.Cut(shown, "=")
	if first, rest, ok := strings.Cut(shown, ":"); ok && !strings.Contains(first, "=") {
		name, value, assigned = first, rest, true // as in -XX:StartFlightRecording:filename=x
	}
	f := lookUp(name)
	if f == nil {
		if r := lookUpRetired(name); r != nil {
			if signed == assigned || !p.retire(r, name, cmp.Or(value, strconv.FormatBool(spec[0] == '+'))) {
				return refuse("Improperly specified VM option '%s'", shown)
			}
			return nil
		}
	}
	switch {
	case f == nil && lenient:
		return nil
	case f == nil:
		return refuse("Unrecognized VM option '%s'%s", shown, suggestFlag(name))
	case f.kind == boolean && !signed:
		return refuse("Missing +/- setting for VM option '%s'", shown)
	case f.kind != boolean && signed:
		return refuse("Unexpected +/- setting in VM option '%s'", shown)
	case signed:
		value = strconv.FormatBool(spec[0] == '+')
	}
	err := errMalformed
	if signed != assigned {
		err = p.set(name, value)
	}
	if errors.Is(err, errRange) {
		return refuse("%v\nImproperly specified VM option '%s'", err, shown)
	} else if err != nil {
		return refuse("Improperly specified VM option '%s'", shown)
	}
	return nil
}

func (p *parser) set(name, value string) error {
	f := lookUp(name)
	p.given = append(p.given, name)
	if f.field != nil {
		return f.assign(f.field(p.Options), value)
	}
	if value != f.value {
		p.noEffect = append(p.noEffect, p.arg)
	}
	return f.assign(nil, value)
}

func (p *parser) option(lenient bool) error {
	for i := range standard {
		if value, ok := standard[i].match(p.arg); ok {
			return standard[i].apply(p, value)
		}
	}
	if r := lookUpRetired(p.arg); r != nil && strings.HasPrefix(p.arg, "-") {
		p.retire(r, p.arg, "")
		return nil
	}
	if lenient && strings.HasPrefix(p.arg, "-X") {
		return nil
	}
	return &UnknownOptionError{p.arg}
}

func (p *parser) check() error {
	switch {
	case p.Given("MaxHeapSize") && p.MaxHeapSize < minMaxHeapSize:
		return ConflictError("Too small maximum heap")
	case max(p.MaxHeapSize, p.InitialHeapSize) > maxMaxHeapSize:
		return ConflictError(fmt.Sprintf("Too large maximum heap: the heap can be at most %d GiB", maxMaxHeapSize/mem.GiB))
	case p.InitialHeapSize != 0 && p.InitialHeapSize < minInitialHeapSize:
		return ConflictError("Too small initial heap")
	case p.MaxHeapSize != 0 && p.InitialHeapSize > p.MaxHeapSize:
		return ConflictError("Initial heap size set to a larger value than the maximum heap size")
	case p.collectorsChosen() > 1:
		return ConflictError("Multiple garbage collectors selected")
	case p.ThreadStackSize != 0 && p.ThreadStackSize < minThreadStackSize:
		return refuse("The Java thread stack size specified is too small. Specify at least %dk", minThreadStackSize/mem.KiB)
	}
	return nil
}

func (p *parser) collectorsChosen() (n int) {
	for _, chosen := range []bool{p.UseSerialGC, p.UseParallelGC, p.UseConcMarkSweepGC || p.UseParNewGC, p.UseG1GC} {
		if chosen {
			n++
		}
	}
	return n
}

// derive fills in what follows from the arguments as a whole.
func (p *parser) derive() {
	if p.ThreadStackSize == 0 {
		p.ThreadStackSize = Default().ThreadStackSize
	}
	if p.TieredStopAtLevel == 0 {
		p.Mode = Interpreted
	}
	p.deriveLogs()
	if p.Given("MaxDirectMemorySize") {
		p.SetProperty("sun.nio.MaxDirectMemorySize", fmt.Sprint(uint64(p.MaxDirectMemorySize)))
	}
	if len(p.BootClassPathAppend) > 0 {
		p.SetProperty("jdk.boot.class.path.append", strings.Join(p.BootClassPathAppend, ":"))
	}
	if len(p.noEffect) > 0 {
		p.Warnings = append(p.Warnings, "these options have no effect: "+strings.Join(p.noEffect, " "))
	}
	if !p.PrintWarnings {
		p.Warnings = nil
	}
}
