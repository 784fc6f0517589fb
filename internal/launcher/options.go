package launcher

import "strings"

// option is one that the launcher acts on, or has to reshape for the VM.
type option struct {
	names      string // its spellings, separated by spaces; one that starts with -- also takes =operand
	operand    string // for help
	needs      string // what to call a missing operand; empty if it takes none
	mayBeEmpty bool
	terminal   bool // it says what to run, so JDK_JAVA_OPTIONS may not hold it
	// apply acts on the option. If it is nil, the VM gets the last spelling with =operand.
	apply func(c *command, name, value string) error
	help  string
}

var options = [...]option{
	{names: "-cp -classpath --class-path", operand: "<path>", needs: "class path specification", mayBeEmpty: true,
		apply: func(c *command, _, path string) error { c.setClassPath(path); return nil },
		help:  "Look for classes in these directories and JAR files, separated by colons; dir/* stands for the JAR files in dir."},
	{names: "-jar", terminal: true,
		apply: func(c *command, name, _ string) error { return c.setMode(launchJar, name) }},
	{names: "-m --module", needs: "module name", terminal: true, apply: (*command).setModule},
	{names: "--source", operand: "<release>", needs: "source version", apply: (*command).setSource,
		help: "Treat the operand as source code of this Java release, whatever its name."},

	{names: "-p --module-path", needs: "module path specification"},
	{names: "--upgrade-module-path", needs: "module path specification"},
	{names: "--add-modules", needs: needsModules},
	{names: "--limit-modules", needs: needsModules},
	{names: "--add-reads", needs: needsModules},
	{names: "--add-exports", needs: needsModules},
	{names: "--add-opens", needs: needsModules},
	{names: "--patch-module", needs: needsModules},
	{names: "--enable-native-access", needs: needsModules},

	{names: "--dry-run", terminal: true, help: "Start the VM and load the main class, but do not run it.",
		apply: func(c *command, _, _ string) error { c.action = dryRun; return nil }},
	{names: "--list-modules", help: "List the observable modules.",
		apply: func(c *command, _, _ string) error { c.action = listModules; return nil }},
	{names: "-d --describe-module", operand: "<module>", needs: "module name", help: "Describe a module.",
		apply: func(c *command, _, module string) error { c.action, c.describe = describeModule, module; return nil }},
	{names: "--validate-modules", help: "Check the module path for conflicts and other errors.",
		apply: func(c *command, _, _ string) error {
			c.action = validateModules
			c.pass("-Djdk.module.validation=true")
			return nil
		}},
	{names: "--show-module-resolution", help: "Trace the resolution of modules at start-up.",
		apply: func(c *command, _, _ string) error { c.pass("-Djdk.module.showModuleResolution=true"); return nil }},
	{names: "--disable-@files", help: "Take later arguments that start with @ literally.",
		apply: func(c *command, _, _ string) error { c.in.noFiles = true; return nil }},
	{names: "-version --version", terminal: true, help: "Print the version: with one dash to standard error, with two to standard output.",
		apply: func(c *command, name, _ string) error { return c.report(printVersion, name) }},
	{names: "-showversion --show-version", help: "Print the version likewise, and carry on.",
		apply: func(c *command, name, _ string) error { c.version = streamOf(name); return nil }},
	{names: "-fullversion --full-version", terminal: true,
		apply: func(c *command, name, _ string) error { return c.report(printFullVersion, name) }},
	{names: "-? -h -help --help", terminal: true, help: "Print the common options.",
		apply: func(c *command, name, _ string) error { return c.report(printHelp, name) }},
	{names: "-X --help-extra", terminal: true, help: "Print the -X options.",
		apply: func(c *command, name, _ string) error { return c.report(printExtraHelp, name) }},
	{names: "-XshowSettings", operand: "[:all|:vm|:properties|:locale|:security|:system]", help: "Print settings, and carry on.",
		apply: func(c *command, name, which string) error { c.settings = name + which; return nil }},
	{names: "-Xdiag", help: "Add a stack trace when the main class cannot be loaded.",
		apply: func(c *command, _, _ string) error { c.pass("-Dsun.java.launcher.diag=true"); return nil }},

	// Old spellings.
	{names: "-verbosegc", apply: func(c *command, _, _ string) error { c.pass("-verbose:gc"); return nil }},
	{names: "-verify -Xfuture", apply: func(c *command, _, _ string) error { c.pass("-Xverify:all"); return nil }},
	{names: "-verifyremote", apply: func(c *command, _, _ string) error { c.pass("-Xverify:remote"); return nil }},
	{names: "-ms -mx -ss", operand: "<size>", apply: func(c *command, name, size string) error { c.pass("-X" + name[1:] + size); return nil }},
}

const needsModules = "modules to be specified"

// findOption returns the row for an argument, with the operand if that is joined to it.
func findOption(arg string) (o *option, name, value string, joined bool) {
	for i := range options {
		o = &options[i]
		for name := range strings.SplitSeq(o.names, " ") {
			value, ok := strings.CutPrefix(arg, name)
			switch {
			case !ok:
			case value == "":
				return o, name, "", false
			case o.needs != "" && value[0] == '=' && strings.HasPrefix(name, "--"):
				return o, name, value[1:], true
			case o.needs == "" && o.operand != "" && strings.IndexByte(":0123456789", value[0]) >= 0:
				return o, name, value, true
			}
		}
	}
	return nil, "", "", false
}

func (o *option) longName() string { return o.names[strings.LastIndexByte(o.names, ' ')+1:] }

func optionNames() (names []string) {
	for i := range options {
		names = append(names, strings.Fields(options[i].names)...)
	}
	return names
}

func streamOf(option string) stream {
	if strings.HasPrefix(option, "--") {
		return toStdout
	}
	return toStderr
}

// report ends the command line at an option that prints something instead of running a program.
func (c *command) report(what action, option string) error {
	c.action, c.output, c.done = what, streamOf(option), true
	return nil
}

func (c *command) setModule(option, operand string) error {
	module, _, _ := strings.Cut(operand, "/")
	c.pass("-Djdk.module.main=" + module)
	c.operand, c.done = operand, true
	return c.setMode(launchModule, option)
}

func (c *command) setSource(option, release string) error {
	c.pass("-Djdk.internal.javac.source=" + release)
	return c.setMode(launchSource, option)
}
