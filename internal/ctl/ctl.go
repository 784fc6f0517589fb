// Package ctl is the command line of lungoctl. Each command gets a value from one of the packages
// below this one, and prints it as text or as JSON. Start with the type commands.
package ctl

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/alecthomas/kong"
	"golang.org/x/sys/unix"

	"github.com/lungo-vm/lungo/internal/ctl/hprof"
	"github.com/lungo-vm/lungo/internal/ctl/names"
	"github.com/lungo-vm/lungo/internal/version"
)

type commands struct {
	JSON    bool             `help:"Print JSON, with sizes in bytes and times in nanoseconds."`
	Version kong.VersionFlag `help:"Print the version."`

	Ps         psCommand         `cmd:"" help:"List the running Java VMs."`
	Top        topCommand        `cmd:"" help:"Show which threads use the processors, and the line each is on."`
	Stack      stackCommand      `cmd:"" help:"Show deadlocks, and then every thread's stack."`
	Heap       heapCommand       `cmd:"" help:"Show the settings and use of each memory area, and the collector's work."`
	Leaks      leaksCommand      `cmd:"" help:"Show what fills the heap, and the fields that keep it alive."`
	Profile    profileCommand    `cmd:"" help:"Sample processor time and allocation, for pprof and as flame graphs (Lungo only)."`
	Console    consoleCommand    `cmd:"" help:"Serve a web page with all of the above, to this machine only."`
	Javap      javapCommand      `cmd:"" help:"Show a class's version, constant pool, members and bytecode."`
	Cache      cacheCommand      `cmd:"" help:"Show or shrink the cache that makes Lungo start sooner."`
	Prepare    prepareCommand    `cmd:"" help:"Run a program once to fill the cache for a container image."`
	Image      imageCommand      `cmd:"" help:"Make a JAVA_HOME whose java, javac and other programs run on Lungo."`
	Licenses   licensesCommand   `cmd:"" help:"Print the licenses of the code from others in lungo and lungoctl."`
	Completion completionCommand `cmd:"" help:"Print a script that completes lungoctl's words in a shell."`
	Complete   completeCommand   `cmd:"" hidden:"" passthrough:""`
}

// The exit statuses other than 0.
const (
	failed      = 1
	misused     = 2
	interrupted = 130
)

// Run performs a command line, without the program's name, and returns the exit status.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var line commands
	helped := false
	parser := kong.Must(&line, kong.Name("lungoctl"), kong.Writers(stdout, stderr), kong.Exit(func(int) { helped = true }),
		kong.Description("Says what a Java VM is doing. It works on Lungo and on HotSpot, and needs no JDK."),
		kong.Vars{"version": version.String()}, kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	if len(args) == 0 {
		args = []string{"--help"}
	} else if args[0] == "help" {
		args = append(args[1:len(args):len(args)], "--help")
	}
	parsed, err := parser.Parse(args)
	if helped {
		return 0
	}
	if err != nil {
		fmt.Fprintf(stderr, "lungoctl: %v\nTry lungoctl --help.\n", err)
		return misused
	}
	s := &session{ctx: ctx, stdout: stdout, stderr: stderr, json: line.JSON}
	err = parsed.Run(s)
	s.endProgress()
	switch {
	case errors.Is(err, context.Canceled):
		return interrupted
	case err != nil:
		fmt.Fprintln(stderr, "lungoctl:", names.Printable(strings.ReplaceAll(err.Error(), "\n", " ")))
		return failed
	}
	return 0
}

// session is the surroundings of a command.
type session struct {
	ctx            context.Context
	stdout, stderr io.Writer
	json           bool
	step           string // what the progress line shows
}

// terminal returns the size of the terminal that w writes to, or nil.
func terminal(w io.Writer) *unix.Winsize {
	if file, ok := w.(*os.File); ok {
		if size, err := unix.IoctlGetWinsize(int(file.Fd()), unix.TIOCGWINSZ); err == nil {
			return size
		}
	}
	return nil
}

// progress shows how far a step has come, if a person is watching. A negative fraction is unknown.
func (s *session) progress(step string, fraction float64) {
	if step = hprof.FormatProgress(step, fraction); step != s.step && terminal(s.stderr) != nil {
		s.step = step
		fmt.Fprint(s.stderr, "\r\x1b[K", step)
	}
}

func (s *session) endProgress() { s.progress("", -1) }

// print writes a value as JSON, or else has text write it.
func (s *session) print(value any, text func(p *page)) error {
	s.endProgress()
	if s.json {
		encoder := json.NewEncoder(s.stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	p := &page{tabwriter.NewWriter(s.stdout, 0, 0, 2, ' ', 0)}
	text(p)
	return p.out.Flush()
}

// page is text in which tabs make columns.
type page struct{ out *tabwriter.Writer }

// printf writes a line. Strings come from other programs, so it makes them printable.
func (p *page) printf(format string, args ...any) {
	for i, arg := range args {
		if s, ok := arg.(string); ok {
			args[i] = names.Printable(s)
		}
	}
	fmt.Fprintf(p.out, format+"\n", args...)
}

// size is a number of bytes that prints with a unit.
type size int64

func (n size) String() string { return names.Size(int64(n)) }

func percent(part, whole int64) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
