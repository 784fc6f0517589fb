package launcher

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/jdk"
)

// parseProgram reads the command line of javac, jar or the like. An argument that starts with -J is
// for the VM. All others are the program's, @files too, and JDK_JAVA_OPTIONS does not apply.
func parseProgram(p *jdk.Program, args []string) (*command, error) {
	line := strings.Fields(p.VMOptions)
	if path, ok := os.LookupEnv("CLASSPATH"); ok {
		line = append(line, "-Denv.class.path="+ExpandWildcards(path))
	}
	var own []string
	for i, arg := range args {
		option, forVM := strings.CutPrefix(arg, "-J")
		switch path, joined := strings.CutPrefix(arg, "--class-path="); {
		case forVM && option == "":
			return nil, failure("Error: -J must be followed by an option for the VM, with no space between")
		case forVM:
			line = append(line, option)
		case p.Wildcards && joined:
			own = append(own, "--class-path="+ExpandWildcards(path))
		case p.Wildcards && i > 0 && slices.Contains([]string{"-cp", "-classpath", "--class-path"}, args[i-1]):
			own = append(own, ExpandWildcards(arg))
		default:
			own = append(own, arg)
		}
	}
	c, err := parseLine(slices.Concat(line, []string{"-m", p.Main}, own), "", io.Discard)
	if err == nil && c.action == runMain && c.operand != p.Main {
		return nil, failure("Error: -J" + c.operand + " is not an option for the VM")
	}
	return c, err
}
