package ctl

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/lungo-vm/lungo/internal/ctl/process"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (*completionCommand) Help() string {
	return "Load it in the shell's start-up file: source <(lungoctl completion bash)"
}

var completionScripts = map[string]string{
	"bash": `_lungoctl() { COMPREPLY=($("$1" complete "${COMP_WORDS[@]:1:COMP_CWORD}")); }
complete -o default -F _lungoctl lungoctl
`,
	"zsh": `_lungoctl() { compadd -- $($words[1] complete "${(@)words[2,CURRENT]}") || _files }
compdef _lungoctl lungoctl
`,
	"fish": "complete -c lungoctl -a '(lungoctl complete (commandline -cop)[2..] (commandline -ct))'\n",
}

func (c *completionCommand) Run(s *session) error {
	_, err := fmt.Fprint(s.stdout, completionScripts[c.Shell])
	return err
}

// completeCommand is what the scripts call. It prints what the last word may become, going by the
// same model as the parser and the help.
type completeCommand struct {
	Words []string `arg:"" optional:""`
}

func (c *completeCommand) Run(s *session, parsed *kong.Context) error {
	node, last := parsed.Model.Node, ""
	for i, word := range c.Words {
		if last = word; i == len(c.Words)-1 {
			break
		}
		if child := slices.IndexFunc(node.Children, func(n *kong.Node) bool { return n.Name == word }); child >= 0 {
			node = node.Children[child]
		}
	}
	for _, word := range candidates(node, strings.HasPrefix(last, "-")) {
		if strings.HasPrefix(word, last) {
			fmt.Fprintln(s.stdout, word)
		}
	}
	return nil
}

func candidates(node *kong.Node, flags bool) (words []string) {
	if flags {
		for _, flag := range slices.Concat(node.AllFlags(true)...) {
			words = append(words, "--"+flag.Name)
		}
		return words
	}
	for _, child := range node.Children {
		if !child.Hidden {
			words = append(words, child.Name)
		}
	}
	for _, argument := range node.Positional {
		if argument.Enum != "" {
			words = append(words, argument.EnumSlice()...)
		}
		if strings.HasPrefix(argument.Name, "pid") {
			for _, vm := range process.All() {
				words = append(words, strconv.Itoa(vm.PID))
			}
		}
	}
	return words
}
