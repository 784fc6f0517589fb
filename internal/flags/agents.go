package flags

import (
	"path/filepath"
	"strings"
)

// Agent is a C library that uses the tool interface. A Java agent is an option of the JDK's
// library "instrument".
type Agent struct {
	// Library is a path if IsPath, and otherwise a name without "lib" and ".so".
	Library string
	IsPath  bool
	Options string
}

// JavaAgent returns the agent for a JAR file, which "=" and its options may follow.
func JavaAgent(jar string) Agent { return Agent{Library: "instrument", Options: jar} }

// IsJava reports whether a is a JavaAgent.
func (a Agent) IsJava() bool { return a.file() == "libinstrument.so" }

func (a Agent) file() string {
	if a.IsPath {
		return filepath.Base(a.Library)
	}
	return "lib" + a.Library + ".so"
}

func (p *parser) agent(a Agent) error {
	if a.Library == "" {
		return refuse("%s names no library", p.arg)
	}
	if p.Agents = append(p.Agents, a); a.IsJava() {
		return p.numbered("jdk.module.addmods.", "java.instrument")
	}
	return nil
}

func (p *parser) nativeAgent(value, separator string, isPath bool) error {
	library, options, _ := strings.Cut(value, separator)
	return p.agent(Agent{library, isPath, options})
}
