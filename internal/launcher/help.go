package launcher

import (
	"strings"

	"github.com/lungo-vm/lungo/internal/flags"
)

const usage = `Usage: lungo [options] <main class> [args...]
       lungo [options] -jar <file.jar> [args...]
       lungo [options] -m <module>[/<main class>] [args...]
       lungo [options] <file.java> [args...]
`

// optionHelp describes the launcher's options and the VM's: those that start with -X, or the rest.
func optionHelp(extra bool) []flags.Help {
	var list []flags.Help
	for i := range options {
		o := &options[i]
		if o.help == "" || (strings.HasPrefix(o.names, "-X") && !o.terminal) != extra {
			continue
		}
		spelling := strings.ReplaceAll(o.names, " ", ", ")
		if o.needs != "" {
			spelling += " "
		}
		list = append(list, flags.Help{Usage: spelling + o.operand, Text: o.help})
	}
	if !extra {
		list = append(list, flags.Help{Usage: "@<file>", Text: "Read more arguments from a file."})
	}
	return append(list, flags.OptionHelp(extra)...)
}

func helpText(extra bool) string {
	var out strings.Builder
	if !extra {
		out.WriteString(usage + "\nOptions:\n")
	}
	for _, h := range optionHelp(extra) {
		out.WriteString("  " + h.Usage + "\n        " + h.Text + "\n")
	}
	if extra {
		out.WriteString("  -XX:+<flag>, -XX:-<flag>, -XX:<flag>=<value>\n        Set a flag; -XX:+PrintFlagsFinal -version lists them.\n")
	}
	return out.String()
}
