package launcher

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/jdk"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Runner boots a VM, calls main on its main thread, and shuts it down. It is boot.Run.
type Runner func(j *jdk.JDK, o *flags.Options, main func(t *vm.Thread) int) (status int, err error)

// Main runs the java command with the given arguments, and returns its exit status. If the
// executable has the name of another of the JDK's programs, it runs that.
func Main(args []string, run Runner) int {
	self, _ := os.Executable() // without /proc, it is plain lungo
	var c *command
	var err error
	if program := jdk.ProgramNamed(filepath.Base(self)); program != nil {
		c, err = parseProgram(program, args)
	} else {
		c, err = parseCommand(args, os.Stderr)
	}
	if err != nil {
		toStderr.print(explain(err))
		return 1
	}
	if c.action == printHelp || c.action == printExtraHelp {
		c.output.print(helpText(c.action == printExtraHelp))
		return 0
	}
	j, err := jdk.FindFor(self)
	if err != nil {
		toStderr.print("Error: " + err.Error() + ".\n")
		return 1
	}
	if c.action == printFullVersion {
		c.output.print(fullVersion(j, c.output))
		return 0
	}
	c.bind(j.Release)
	return c.start(j, run)
}

// start boots a VM. It words its failures as HotSpot does, and sends them to the same streams.
func (c *command) start(j *jdk.JDK, run Runner) int {
	const initializationFailed = "Error occurred during initialization of VM\n"
	o, err := c.options(os.Stderr)
	if conflict, ok := errors.AsType[flags.ConflictError](err); ok {
		toStdout.print(initializationFailed + conflict.Error() + "\n")
		return 1
	} else if err != nil {
		toStderr.print(err.Error() + "\nError: Could not create the Java Virtual Machine.\nError: A fatal exception has occurred. Program will exit.\n")
		return 1
	}
	for _, warning := range o.Warnings {
		toStderr.print("Lungo warning: " + warning + "\n")
	}
	status, err := run(j, o, c.run)
	if err != nil {
		toStdout.print(initializationFailed + err.Error() + "\n")
		return 1
	}
	return status
}

func explain(err error) string {
	switch problem, ok := errors.AsType[misuse](err); {
	case !ok:
		return err.Error() + "\n"
	case problem == "":
		return helpText(false)
	default:
		return problem.Error() + "\n" + usage + "\nRun lungo --help for the options.\n"
	}
}

func fullVersion(j *jdk.JDK, to stream) string {
	if to == toStdout {
		return "openjdk " + j.Build + "\n"
	}
	return `openjdk full version "` + j.Build + "\"\n"
}

func (s stream) print(text string) {
	if s == toStdout {
		fmt.Fprint(os.Stdout, text)
	} else {
		fmt.Fprint(os.Stderr, text)
	}
}
