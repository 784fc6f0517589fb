package diag

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lungo-vm/lungo/internal/diag/attach"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/vm"
)

// command is a row of the table of diagnostic commands.
type command struct {
	name, help string
	impact     string // "Low" if it is empty
	parameters []parameter
	run        func(*call) error
	// local keeps it from the MBean, whose clients may be remote.
	local bool
	// since is the first release that has it, unless all do.
	since int
}

// kind is the type of a parameter, in the words of help and of the MBean.
type kind string

const (
	boolean  kind = "BOOLEAN"
	integer  kind = "INT"
	text     kind = "STRING"
	duration kind = "NANOTIME"
)

// parameter is an option, given as name or name=value, unless it is positional.
type parameter struct {
	name                  string
	kind                  kind
	value                 string // its default
	help                  string
	positional, mandatory bool
}

// usageError is a mistake in a command line. To Java code it is an IllegalArgumentException.
type usageError string

func (e usageError) Error() string { return "java.lang.IllegalArgumentException: " + string(e) }

func refuse(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// call is a request in progress.
type call struct {
	t *vm.Thread
	// request is nil if the call comes from Java code.
	request *attach.Request
	args    arguments
	out     bytes.Buffer
}

func (c *call) printf(format string, args ...any) { fmt.Fprintf(&c.out, format, args...) }

// available returns the commands that the caller may use.
func (c *call) available() []command {
	return slices.DeleteFunc(commands(), func(x command) bool { return x.local && c.request == nil || x.since > c.t.JDK.Release })
}

func (c *call) find(name string) (command, bool) {
	all := c.available()
	if i := slices.IndexFunc(all, func(x command) bool { return x.name == name }); i >= 0 {
		return all[i], true
	}
	return command{}, false
}

// execute runs a command for each line, until one fails. The MBean's clients get one line.
func (c *call) execute(lines string) error {
	if c.request == nil && strings.Contains(strings.TrimSpace(lines), "\n") {
		return refuse("Invalid syntax")
	}
	for line := range strings.Lines(lines) {
		line = strings.TrimSpace(line)
		if line == "stop" {
			break
		}
		if line == "" || line[0] == '#' {
			continue
		}
		words, ok := flags.Split(line)
		if !ok || len(words) == 0 {
			return refuse("Format error in diagnostic command arguments")
		}
		if len(words) > 1 && slices.Contains([]string{"-h", "-help", "--help"}, words[1]) {
			words = []string{"help", words[0]}
		}
		found, ok := c.find(words[0])
		if !ok {
			return refuse("Unknown diagnostic command")
		}
		var err error
		if c.args, err = parse(found.parameters, words[1:]); err == nil {
			err = found.run(c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// arguments has a bool, an int64 or a string for each parameter that is given or has a default.
type arguments map[string]any

func (a arguments) on(name string) bool { return a[name] == true }

func (a arguments) number(name string) int64 {
	n, _ := a[name].(int64)
	return n
}

func (a arguments) text(name string) string {
	s, _ := a[name].(string)
	return s
}

func parse(parameters []parameter, words []string) (arguments, error) {
	if len(parameters) == 0 && len(words) > 0 {
		return nil, refuse("The argument list of this diagnostic command should be empty.")
	}
	args := arguments{}
	for _, word := range words {
		name, value, assigned := strings.Cut(word, "=")
		i := slices.IndexFunc(parameters, func(p parameter) bool { return p.name == name && (assigned || !p.positional) })
		if i < 0 {
			value = word
			i = slices.IndexFunc(parameters, func(p parameter) bool { return p.positional && args[p.name] == nil })
		}
		// A mistyped option must not become the name of a file.
		if i < 0 || parameters[i].positional && len(word) > 1 && word[0] == '-' && word[1] > '9' {
			return nil, refuse("Unknown argument '%s' in diagnostic command.", name)
		}
		if args[parameters[i].name] != nil {
			return nil, refuse("Duplicates in diagnostic command arguments")
		}
		if err := args.set(&parameters[i], value); err != nil {
			return nil, err
		}
	}
	for _, p := range parameters {
		if args[p.name] == nil && p.mandatory {
			return nil, refuse("The argument '%s' is mandatory.", p.name)
		}
		if args[p.name] == nil && p.value != "" {
			if err := args.set(&p, p.value); err != nil {
				return nil, err
			}
		}
	}
	return args, nil
}

func (a arguments) set(p *parameter, value string) (err error) {
	var what string
	switch p.kind {
	case boolean:
		what = "Boolean"
		a[p.name], err = strconv.ParseBool(cmp.Or(value, "true"))
	case integer:
		what = "Integer"
		a[p.name], err = strconv.ParseInt(value, 10, 64)
	case duration:
		what = "Duration"
		var d time.Duration
		d, err = time.ParseDuration(value)
		a[p.name] = int64(d)
	default:
		a[p.name] = value
	}
	if err != nil {
		return refuse("%s parsing error in command argument '%s'. Could not parse: %s.", what, p.name, value)
	}
	return nil
}

func help(c *call) error {
	if name := c.args.text("command name"); name != "" {
		if found, ok := c.find(name); ok {
			c.describe(&found)
		} else {
			c.printf("Help unavailable : '%s' : No such command\n", name)
		}
		return nil
	}
	if !c.args.on("-all") {
		c.printf("The following commands are available:\n")
	}
	for _, x := range c.available() {
		if c.printf("%s\n", x.name); c.args.on("-all") {
			c.printf("\t%s\n\n", x.help)
		}
	}
	if !c.args.on("-all") {
		c.printf("\nFor more information about a specific command use 'help <command>'.\n")
	}
	return nil
}

func (c *call) describe(x *command) {
	var syntax, positional, options string
	for _, p := range x.parameters {
		optional, form := "[optional]", " [<%s>]"
		if p.mandatory {
			optional, form = "", " <%s>"
		}
		line := fmt.Sprintf("\t%s : %s %s (%s, %s)\n", p.name, optional, p.help, p.kind, cmp.Or(p.value, "no default value"))
		if p.positional {
			syntax, positional = syntax+fmt.Sprintf(form, p.name), positional+line
		} else {
			options += line
		}
	}
	if options != "" {
		syntax = " [options]" + syntax
	}
	c.printf("%s\n%s\n\nImpact: %s\n\nSyntax : %s%s\n", x.name, x.help, cmp.Or(x.impact, "Low"), x.name, syntax)
	if positional != "" {
		c.printf("\nArguments:\n%s", positional)
	}
	if options != "" {
		c.printf("\nOptions: (options must be specified using the <key> or <key>=<value> syntax)\n%s", options)
	}
}
