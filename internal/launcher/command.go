// Package launcher is the java command: it reads the command line and the environment,
// boots a VM, and runs the main class in it.
//
// [Main] is the whole of it. The options that the launcher itself acts on are the rows in
// options.go; it passes all others to package flags. The work inside the VM is in java.go.
package launcher

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/flags"
)

// failure is a refusal in the java command's words, printed as it stands.
type failure string

func (f failure) Error() string { return string(f) }

// misuse is a failure that the usage summary should follow.
type misuse string

func (m misuse) Error() string { return string(m) }

// launchMode says what the operand names. The values are sun.launcher.LauncherHelper's.
type launchMode int32

const (
	launchClass launchMode = iota + 1
	launchJar
	launchModule
	launchSource
)

// action is what the command does in the end.
type action int

const (
	runMain action = iota
	dryRun
	printHelp
	printExtraHelp
	printVersion
	printFullVersion
	listModules
	describeModule
	validateModules
)

// stream is where the launcher's own output goes, if anywhere.
type stream int

const (
	nowhere stream = iota
	toStdout
	toStderr
)

// command is a command line, understood.
type command struct {
	action   action
	output   stream // of the help or the version
	version  stream // of the version, when something else follows it
	settings string // the -XshowSettings option, if given
	describe string // the operand of --describe-module

	mode    launchMode
	operand string   // the main class, JAR file, module or source file
	args    []string // the program's
	vmArgs  []string

	in   words
	done bool // the rest of the command line is not for the launcher
}

const launcherVariable = "JDK_JAVA_OPTIONS"

// parseCommand reads the arguments of java, and reports to notes what the environment adds.
func parseCommand(args []string, notes io.Writer) (*command, error) {
	return parseLine(args, launcherVariable, notes)
}

// parseLine reads arguments, after those in an environment variable if one is named.
func parseLine(args []string, variable string, notes io.Writer) (*command, error) {
	c := new(command)
	if path, ok := os.LookupEnv("CLASSPATH"); ok {
		c.setClassPath(path)
	}
	c.in.pushFront(args, word{})
	if text, ok := os.LookupEnv(variable); ok {
		fmt.Fprintf(notes, "NOTE: Picked up %s: %s\n", variable, text)
		extra, ok := flags.Split(text)
		if !ok {
			return nil, failure("Error: Unmatched quote in environment variable " + variable)
		}
		c.in.pushFront(extra, word{fromEnv: true})
	}
	for !c.done {
		w, ok, err := c.in.next()
		if ok {
			err = c.read(w)
		} else {
			c.done = true
		}
		if err != nil {
			return nil, err
		}
	}
	c.args = c.in.rest()
	return c, c.finish()
}

func (c *command) read(w word) error {
	if !strings.HasPrefix(w.text, "-") {
		if w.fromEnv {
			return failure("Error: Cannot specify main class in environment variable " + launcherVariable)
		}
		c.operand, c.done = w.text, true
		return c.chooseMode()
	}
	o, name, value, joined := findOption(w.text)
	if o == nil {
		c.pass(w.text)
		return nil
	}
	if o.terminal && w.fromEnv {
		where := ""
		if w.file != "" {
			where = " in " + w.file
		}
		return failure("Error: Option " + w.text + where + " is not allowed in environment variable " + launcherVariable)
	}
	if o.needs != "" && !joined {
		next, ok, err := c.in.next()
		if err != nil {
			return err
		}
		if value = next.text; !ok || strings.HasPrefix(value, "-") {
			return misuse("Error: " + name + " requires " + o.needs)
		}
	}
	if o.needs != "" && value == "" && !o.mayBeEmpty {
		return misuse("Error: " + name + " requires " + o.needs)
	}
	if o.apply == nil {
		c.pass(o.longName() + "=" + value)
		return nil
	}
	return o.apply(c, name, value)
}

func (c *command) pass(args ...string) { c.vmArgs = append(c.vmArgs, args...) }

func (c *command) setClassPath(path string) { c.pass("-Djava.class.path=" + ExpandWildcards(path)) }

func (c *command) setMode(mode launchMode, option string) error {
	if c.mode != 0 && c.mode != mode && (c.mode == launchSource || mode == launchSource) {
		if mode == launchSource {
			option = "-jar"
		}
		return failure("Error: Option " + option + " is not allowed with --source")
	}
	c.mode = mode
	return nil
}

func (c *command) chooseMode() error {
	switch c.mode {
	case launchJar:
		c.pass("-Djava.class.path=" + c.operand)
		return checkJar(c.operand)
	case 0:
		c.mode = launchClass
		if strings.HasSuffix(c.operand, ".java") {
			if _, err := os.Stat(c.operand); err == nil {
				c.mode = launchSource
			}
		}
	default:
	}
	return nil
}

func (c *command) finish() error {
	switch {
	case c.action != runMain && c.action != dryRun:
		return nil
	case c.operand == "" && c.mode == launchJar:
		return misuse("Error: -jar requires jar file specification")
	case c.operand == "" && c.mode != launchClass && c.settings == "" && c.version == nowhere:
		return misuse("")
	}
	return nil
}

// bind fits the command to a JDK release. A source file is run by a class of the compiler's.
func (c *command) bind(release int) {
	if c.mode != launchSource || c.operand == "" {
		return
	}
	c.pass("--add-modules=ALL-DEFAULT")
	c.args = slices.Insert(c.args, 0, c.operand)
	c.operand = "jdk.compiler/com.sun.tools.javac.launcher.Main"
	if release >= 22 {
		c.operand = "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher"
		c.pass("-Dsun.java.launcher.mode=source")
	}
}

// options returns the VM's options: those of the command line, between those of two variables.
func (c *command) options(notes io.Writer) (*flags.Options, error) {
	first, err := pickUp("JAVA_TOOL_OPTIONS", notes)
	if err != nil {
		return nil, err
	}
	last, err := pickUp("_JAVA_OPTIONS", notes)
	if err != nil {
		return nil, err
	}
	own := []string{"-Dsun.java.launcher=SUN_STANDARD"}
	if c.operand != "" {
		own = append(own, "-Dsun.java.command="+strings.Join(slices.Concat([]string{c.operand}, c.args), " "))
	}
	o, err := flags.Parse(slices.Concat([]string{"-Djava.class.path="}, first, c.vmArgs, own, last))
	if unknown, ok := errors.AsType[*flags.UnknownOptionError](err); ok {
		return nil, failure(unknown.Explain(optionNames()))
	}
	return o, err
}

func pickUp(variable string, notes io.Writer) ([]string, error) {
	text := os.Getenv(variable)
	if text == "" {
		return nil, nil
	}
	fmt.Fprintf(notes, "Picked up %s: %s\n", variable, text)
	args, ok := flags.Split(text)
	if !ok {
		return nil, failure("Unmatched quote in " + variable)
	}
	return args, nil
}
