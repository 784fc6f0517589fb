package flags

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lungo-vm/lungo/internal/mem"
)

// option is a VM option outside the -XX family.
type option struct {
	names   string // its spellings, separated by spaces
	operand string // what follows the name, for help; if empty, nothing may; if in brackets, ":value" may
	apply   func(p *parser, value string) error
	help    string // empty for those that have no effect or are refused
}

func (o *option) match(arg string) (value string, ok bool) {
	for name := range strings.SplitSeq(o.names, " ") {
		value, ok = strings.CutPrefix(arg, name)
		if ok && value != "" && strings.HasPrefix(o.operand, "[") {
			value, ok = strings.CutPrefix(value, ":")
		}
		if ok && (value == "" || o.operand != "") {
			return value, true
		}
	}
	return "", false
}

// standard holds those options. The first row that matches an argument applies.
var standard = [...]option{
	{"-D", "<name>=<value>", (*parser).define, "Set a system property."},
	{"-ea -enableassertions", "[:<class>|:<package>...]",
		func(p *parser, v string) error { p.Assertions.add(v, true); return nil }, "Enable assertions."},
	{"-da -disableassertions", "[:<class>|:<package>...]",
		func(p *parser, v string) error { p.Assertions.add(v, false); return nil }, "Disable assertions."},
	{"-esa -enablesystemassertions", "",
		func(p *parser, _ string) error { p.Assertions.System = true; return nil }, "Enable assertions in the boot loader's classes."},
	{"-dsa -disablesystemassertions", "",
		func(p *parser, _ string) error { p.Assertions.System = false; return nil }, "Disable assertions in the boot loader's classes."},
	{"-verbose", "[:class|:gc]", (*parser).verbose, "Print a line for each class loaded, or for each collection."},
	{"--enable-preview", "",
		func(p *parser, _ string) error { p.EnablePreview = true; return nil }, "Allow classes that use this release's preview features."},

	{"--module-path=", "<path>",
		func(p *parser, v string) error { return p.property("jdk.module.path", v) }, "Look for modules in these directories and JAR files (also -p)."},
	{"--upgrade-module-path=", "<path>",
		func(p *parser, v string) error { return p.property("jdk.module.upgrade.path", v) }, "Replace upgradeable modules of the JDK with these."},
	{"--add-modules=", "<module>,...",
		func(p *parser, v string) error { return p.numbered("jdk.module.addmods.", v) }, "Resolve these modules too; also ALL-DEFAULT, ALL-SYSTEM and ALL-MODULE-PATH."},
	{"--limit-modules=", "<module>,...",
		func(p *parser, v string) error { return p.property("jdk.module.limitmods", v) }, "Observe only these modules and those that they require."},
	{"--add-reads=", "<module>=<target>,...",
		func(p *parser, v string) error { return p.numbered("jdk.module.addreads.", v) }, "Let a module read others; ALL-UNNAMED is the class path."},
	{"--add-exports=", "<module>/<package>=<target>,...",
		func(p *parser, v string) error { return p.numbered("jdk.module.addexports.", v) }, "Export a package to other modules."},
	{"--add-opens=", "<module>/<package>=<target>,...",
		func(p *parser, v string) error { return p.numbered("jdk.module.addopens.", v) }, "Open a package to reflection by other modules."},
	{"--patch-module=", "<module>=<path>", (*parser).patchModule, "Override or add to a module's classes and resources."},
	{"--enable-native-access=", "<module>,...",
		func(p *parser, v string) error { return p.numbered("jdk.module.enable.native.access.", v) }, "Let these modules call restricted methods."},
	{"--illegal-native-access=", "allow|warn|deny",
		func(p *parser, v string) error { return p.property("jdk.module.illegal.native.access", v) }, "Say what other modules' restricted calls do (JDK 25)."},
	{"--sun-misc-unsafe-memory-access=", "allow|warn|debug|deny", (*parser).unsafeAccess, "Say what sun.misc.Unsafe's memory methods do (JDK 25)."},

	{"-Xmx", "<size>",
		func(p *parser, v string) error { return p.sizes(v, "maximum heap", "MaxHeapSize") }, "Set the largest size of the heap. A size may end in k, m, g or t."},
	{"-Xms", "<size>",
		func(p *parser, v string) error { return p.sizes(v, "initial heap", "InitialHeapSize") }, "Set the size at which the heap starts."},
	{"-Xmn", "<size>", func(p *parser, v string) error {
		return p.sizes(v, "initial young generation", "NewSize", "MaxNewSize")
	}, "Set the size of the young generation."},
	{"-Xss", "<size>", (*parser).stackSize, "Set the size of a thread's stack."},
	{"-Xmixed", "", func(p *parser, _ string) error { p.Mode = Mixed; return nil }, "Interpret at first, and compile what is hot (the default)."},
	{"-Xint", "", func(p *parser, _ string) error { p.Mode = Interpreted; return nil }, "Only interpret."},
	{"-Xcomp", "", func(p *parser, _ string) error { p.Mode = Compiled; return nil }, "Compile each method before its first call."},
	{"-Xbatch", "", func(p *parser, _ string) error { return p.set("BackgroundCompilation", "false") }, "Wait for each method that is being optimized."},
	{"-Xnoclassgc", "", func(p *parser, _ string) error { return p.set("ClassUnloading", "false") }, "Never unload classes."},
	{"-Xrs", "", func(p *parser, _ string) error { return p.set("ReduceSignalUsage", "true") }, "Leave termination signals alone."},
	{"-Xbootclasspath/a:", "<path>", func(p *parser, v string) error {
		p.BootClassPathAppend = append(p.BootClassPathAppend, filepath.SplitList(v)...)
		return nil
	}, "Add directories and JAR files to what the boot loader searches."},
	{"-javaagent:", "<jar>[=<options>]", func(p *parser, v string) error { return p.agent(JavaAgent(v)) }, "Load a Java agent; see java.lang.instrument."},
	{"-agentlib:", "<name>[=<options>]", func(p *parser, v string) error { return p.nativeAgent(v, "=", false) }, "Load a JVMTI agent by the name of its library. That for debuggers is jdwp."},
	{"-agentpath:", "<file>[=<options>]", func(p *parser, v string) error { return p.nativeAgent(v, "=", true) }, "Load a JVMTI agent from a file."},
	{"-Xverify", "[:all|:remote|:none]", (*parser).verify, "Verify all classes, all but the boot loader's (the default), or none."},
	{"-noverify", "", func(p *parser, _ string) error { return p.verify("none") }, "Verify no classes."},
	{"-Xlog", "[:<tags>:<output>:<decorators>:<options>]", (*parser).log, "Log collections (gc, gc*) in HotSpot's formats, or loaded classes (class+load)."},
	{"-Xloggc:", "<file>", func(p *parser, v string) error { p.gcLogFile = v; return nil }, "Log collections to a file."},

	{"-Xshare:off", "", func(p *parser, _ string) error { p.UseCache = false; return nil }, "The same as -XX:-UseCache."},

	// These ask for what Lungo does anyway.
	{"-server -Xshare:auto --finalization=enabled", "", func(*parser, string) error { return nil }, ""},
	{"-client -Xcheck:jni -Xdebug -Xnoagent -Xshare:on --finalization=disabled", "", (*parser).ignore, ""},
	{"-splash: --illegal-access=", "<value>", (*parser).ignore, ""},
	{"-Xrun", "<library>[:<options>]", func(p *parser, v string) error { return p.nativeAgent(v, ":", false) }, ""},
	{"-Xbootclasspath: -Xbootclasspath/p:", "<path>", func(p *parser, _ string) error {
		name, _, _ := strings.Cut(p.arg, ":")
		return refuse("%s is no longer a supported option.", name)
	}, ""},
}

func (p *parser) ignore(string) error {
	p.noEffect = append(p.noEffect, p.arg)
	return nil
}

func (p *parser) property(key, value string) error {
	p.SetProperty(key, value)
	return nil
}

// numbered passes a repeatable option to the library, which reads prefix0, prefix1 and so on.
func (p *parser) numbered(prefix, value string) error {
	p.Properties = append(p.Properties, Property{prefix + strconv.Itoa(p.counts[prefix]), value})
	p.counts[prefix]++
	return nil
}

func (p *parser) define(definition string) error {
	key, value, _ := strings.Cut(definition, "=")
	switch {
	case (key == "java.ext.dirs" || key == "java.endorsed.dirs") && value != "":
		return refuse("%s is not supported.  Use -classpath instead.", p.arg)
	case isReserved(key):
		p.Warnings = append(p.Warnings, "ignoring "+p.arg+", whose name is reserved for internal use")
		return nil
	case strings.HasPrefix(key, "com.sun.management") && !p.ManagementAgent:
		p.ManagementAgent = true
		if err := p.numbered("jdk.module.addmods.", "jdk.management.agent"); err != nil {
			return err
		}
	}
	return p.property(key, value)
}

// isReserved reports whether a property is one by which the VM passes options to the library.
func isReserved(key string) bool {
	rest, ok := strings.CutPrefix(key, "jdk.module.")
	return ok && slices.Contains([]string{"addexports", "addmods", "addopens", "addreads", "enable.native.access",
		"illegal.native.access", "limitmods", "patch", "path", "upgrade.path"}, strings.TrimRight(rest, ".0123456789"))
}

func (p *parser) patchModule(value string) error {
	module, path, ok := strings.Cut(value, "=")
	if !ok {
		return refuse("Missing '=' in --patch-module specification")
	}
	if slices.ContainsFunc(p.PatchModules, func(patch Patch) bool { return patch.Module == module }) {
		return ConflictError("Cannot specify " + module + " more than once to --patch-module")
	}
	p.PatchModules = append(p.PatchModules, Patch{module, filepath.SplitList(path)})
	return p.numbered("jdk.module.patch.", value)
}

func (p *parser) unsafeAccess(value string) error {
	if !slices.Contains([]string{"allow", "warn", "debug", "deny"}, value) {
		return refuse("Value specified to --sun-misc-unsafe-memory-access not recognized: '%s'", value)
	}
	return p.property("sun.misc.unsafe.memory.access", value)
}

func (p *parser) sizes(value, what string, names ...string) error {
	for _, name := range names {
		if p.set(name, value) != nil {
			return refuse("Invalid %s size: %s", what, p.arg)
		}
	}
	return nil
}

func (p *parser) stackSize(value string) error {
	if bytes, err := parseScaled(value); err == nil && bytes >= 0 {
		value = fmt.Sprint(uint64(mem.AlignUp(mem.Size(bytes), mem.KiB) / mem.KiB))
	}
	return p.sizes(value, "thread stack", "ThreadStackSize")
}

func (p *parser) verify(which string) error {
	if !slices.Contains([]string{"", "all", "remote", "none"}, which) {
		return refuse("Unrecognized verification option: %s", p.arg)
	}
	p.BytecodeVerificationLocal, p.BytecodeVerificationRemote = which == "" || which == "all", which != "none"
	return nil
}

func (p *parser) verbose(what string) error {
	switch what {
	case "", "class":
		p.VerboseClass = true
	case "gc":
		p.VerboseGC = true
	default:
		return p.ignore(what)
	}
	return nil
}
