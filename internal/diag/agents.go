package diag

import (
	"strings"

	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/jvmti"
)

// loadAgent answers in the words that the JDK's attach API looks for.
func (c *call) loadAgent(a flags.Agent) error {
	status, err := jvmti.Of(c.t).Attach(c.t, a)
	if err == nil {
		c.printf("return code: %d\n", status)
	}
	return err
}

func loadAgentCommand(c *call) error {
	path, options := c.args.text("library path"), c.args.text("agent option")
	if !strings.HasSuffix(path, ".jar") {
		return c.loadAgent(flags.Agent{Library: path, IsPath: true, Options: options})
	}
	if options != "" {
		path += "=" + options
	}
	return c.loadAgent(flags.JavaAgent(path))
}
