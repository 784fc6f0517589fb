package diag

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/lungo-vm/lungo/internal/diag/wire"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

// commands returns the table, in the order of the names. It is a function so that start-up builds nothing.
func commands() []command {
	const ofHeap, ofThreads = "High: Depends on the size of the heap.", "Medium: Depends on the number of threads."
	option := func(name, help string) parameter {
		return parameter{name: name, kind: boolean, value: "false", help: help}
	}
	needed := func(name, help string) parameter {
		return parameter{name: name, kind: text, help: help, positional: true, mandatory: true}
	}
	all := option("-all", "Do not collect first, and so include what only weak references and finalizers hold.")
	parallel := parameter{name: "-parallel", kind: integer, help: "Has no effect."}
	return []command{
		{name: "Compiler.codecache", run: printCodeCache, help: "Print the use of the code cache."},
		{name: "GC.class_histogram", run: classHistogram, impact: ofHeap, help: "Count the objects of each class.",
			parameters: []parameter{all, parallel}},
		{name: "GC.finalizer_info", run: printFinalizers, impact: "Medium", help: "Count the objects that wait for finalization."},
		{name: "GC.heap_dump", run: heapDump, impact: ofHeap, local: true, help: "Write the heap to a new file in the HPROF format.",
			parameters: []parameter{
				needed("filename", "The file; %p stands for the number of the process."), all, parallel,
				{name: "-gz", kind: integer, help: "Compress with gzip, from 1 (fastest) to 9."},
				option("-overwrite", "Has no effect: an existing file is never overwritten."),
			}},
		{name: "GC.heap_info", run: printHeapInfo, help: "Print the size and use of the generations and of Metaspace."},
		{name: "GC.run", run: collect, impact: ofHeap, help: "Collect the whole heap."},
		{name: "GC.run_finalization", run: runFinalization, impact: "Medium", help: "Call java.lang.System.runFinalization()."},
		{name: "JVMTI.agent_load", run: loadAgentCommand, local: true, help: "Load a JVMTI agent, or a Java agent from a JAR file.",
			parameters: []parameter{
				needed("library path", "The absolute path of the agent."),
				{name: "agent option", kind: text, help: "The agent's options.", positional: true},
			}},
		{name: wire.FramesCommand, run: printFrames, help: "Print a thread's frames, with their instructions, variables and operands, as JSON.",
			parameters: []parameter{
				needed("thread", "The ID or the name of the thread."),
				{name: "depth", kind: integer, value: "256", help: "The most frames to print."},
			}},
		{name: wire.ProfileCommand, run: printProfile, help: "Sample where threads spend processor time and allocate, and print that as JSON.",
			parameters: []parameter{
				{name: "duration", kind: duration, value: "10s", help: "How long to sample."},
				{name: "interval", kind: duration, value: "10ms", help: "The time between two samples of processor time."},
				{name: "alloc", kind: boolean, value: "true", help: "Sample allocations too."},
			}},
		{name: wire.StatusCommand, run: printStatus, help: "Print the memory areas, recent pauses and the string table's statistics, as JSON."},
		{name: "ManagementAgent.start", run: startRemoteAgent, local: true, help: "Start the JMX agent for remote clients.", parameters: agentParameters()},
		{name: "ManagementAgent.start_local", run: agentCommand(library.AgentStartLocal), local: true, help: "Start the JMX agent for this machine."},
		{name: "ManagementAgent.status", run: printAgentStatus, local: true, help: "Print the state of the JMX agent."},
		{name: "ManagementAgent.stop", run: agentCommand(library.AgentStopRemote), local: true, help: "Stop the JMX agent for remote clients."},
		{name: "Thread.dump_to_file", run: dumpThreads, impact: ofThreads, local: true, since: 21, help: "Write the stacks of all threads, virtual ones too, to a file.",
			parameters: []parameter{
				needed("filepath", "The file; %p stands for the number of the process."), option("-overwrite", "Replace an existing file."),
				{name: "-format", kind: text, value: "plain", help: "Either plain or json."},
			}},
		{name: "Thread.print", run: printThreads, impact: ofThreads, help: "Print the stacks of all threads, and any deadlocks.",
			parameters: []parameter{option("-l", "List the java.util.concurrent locks that each holds."), option("-e", "Has no effect.")}},
		{name: "Thread.vthread_pollers", run: printing(library.PrintPollers), since: 25, help: "Print the I/O pollers of virtual threads."},
		{name: "Thread.vthread_scheduler", run: printing(library.PrintScheduler), since: 25, help: "Print the schedulers of virtual threads."},
		{name: "VM.classloader_stats", run: printLoaders, help: "Print the classes and the Metaspace of each class loader."},
		{name: "VM.command_line", run: printCommandLine, help: "Print the command line that started the VM."},
		{name: "VM.dynlibs", run: printMappings, help: "Print the libraries and other mappings of the process."},
		{name: "VM.flags", run: printFlags, help: "Print the flags that do not have their default values.",
			parameters: []parameter{option("-all", "Print every flag.")}},
		{name: "VM.metaspace", run: printMetaspace, help: "Print the use of Metaspace.",
			parameters: []parameter{option("basic", "Has no effect."), option("show-loaders", "Add its use by each class loader.")}},
		{name: "VM.set_flag", run: setFlag, help: "Change a flag that is writeable.",
			parameters: []parameter{needed("flag name", "The flag."), {name: "string value", kind: text, positional: true, help: "Its value."}}},
		{name: "VM.stringtable", run: printStringTable, help: "Print the statistics of the table of interned strings."},
		{name: "VM.system_properties", run: printing(library.SerializeProperties), help: "Print the system properties."},
		{name: "VM.uptime", run: printUptime, help: "Print the time since the VM started.",
			parameters: []parameter{option("-date", "Put the date first.")}},
		{name: "VM.version", run: printVersion, help: "Print the versions of the VM and of the JDK."},
		{name: "help", run: help, help: "List the commands, or describe one.",
			parameters: []parameter{{name: "command name", kind: text, positional: true, help: "The command."}, option("-all", "Say what each does.")}},
	}
}

func collect(c *call) error {
	c.t.Collect("Diagnostic Command")
	return nil
}

func runFinalization(c *call) error {
	_, err := c.t.Call(library.SystemRunFinalization)
	return err
}

func printThreads(c *call) error {
	c.out.Write(threads.Dump(c.t, c.args.on("-l")))
	return nil
}

func printVersion(c *call) error {
	c.printf("%s version %s\nJDK %s\n", vm.Name, c.t.Build(), c.t.JDK.Version)
	return nil
}

func printUptime(c *call) error {
	if c.args.on("-date") {
		c.printf("%s: ", time.Now().Format("2006-01-02T15:04:05.000-0700"))
	}
	c.printf("%.3f s\n", time.Since(c.t.Started).Seconds())
	return nil
}

func printCommandLine(c *call) error {
	o := c.t.Options
	if c.printf("VM Arguments:\n"); len(o.Args) > 0 {
		c.printf("jvm_args: %s \n", strings.Join(o.Args, " "))
	}
	command, _ := o.Property("sun.java.command")
	classPath, _ := o.Property("java.class.path")
	launcher, _ := o.Property("sun.java.launcher")
	c.printf("java_command: %s\njava_class_path (initial): %s\nLauncher Type: %s\n",
		cmp.Or(command, "<unknown>"), cmp.Or(classPath, "<not set>"), cmp.Or(launcher, "generic"))
	return nil
}

func printMappings(c *call) error {
	list, err := os.ReadFile("/proc/self/maps")
	c.out.Write(list)
	return err
}

func dumpThreads(c *call) error {
	dump := map[string]*library.Method{"plain": library.DumpThreads, "json": library.DumpThreadsToJSON}[c.args.text("-format")]
	if dump == nil {
		return fmt.Errorf("the format is plain or json, not %q", c.args.text("-format"))
	}
	file, err := c.t.Keep(c.t.NewString(withPID(c.args.text("filepath"))))
	if err != nil {
		return err
	}
	return c.printResult(dump, file, c.args.on("-overwrite"))
}

func printing(m *library.Method) func(*call) error {
	return func(c *call) error { return c.printResult(m) }
}

// printResult prints the bytes that a library method returns.
func (c *call) printResult(m *library.Method, args ...any) error {
	array, err := c.t.Call(m, args...)
	if err == nil {
		c.out.Write(heap.Elements[byte](array.Ref()))
	}
	return err
}

func printFlags(c *call) error {
	if c.args.on("-all") {
		c.out.WriteString(c.t.Options.Listing())
		return nil
	}
	for _, s := range c.t.Options.Settings() {
		if s.Origin != flags.ByDefault && (s.Origin != flags.ByErgonomics || s.Value != false) {
			c.printf("%s ", flagText(s))
		}
	}
	c.printf("\n")
	return nil
}

func flagText(s flags.Setting) string {
	switch s.Value {
	case true:
		return "-XX:+" + s.Name
	case false:
		return "-XX:-" + s.Name
	default:
		return fmt.Sprintf("-XX:%s=%v", s.Name, s.Value)
	}
}

// setFlag prints a refusal and succeeds all the same, as in HotSpot.
func setFlag(c *call) error {
	if err := c.setFlag(c.args.text("flag name"), c.args.text("string value")); err != nil {
		c.printf("%v\n", err)
	}
	return nil
}

func (c *call) setFlag(name, value string) error {
	s, ok := c.t.Options.Setting(name)
	if !ok {
		return fmt.Errorf("flag %s does not exist", name)
	}
	if !s.Writeable {
		return errors.New("only 'writeable' flags can be set")
	}
	if _, isBoolean := s.Value.(bool); isBoolean {
		switch value = strings.ToLower(value); value {
		case "1", "true":
			value = "true"
		case "0", "false":
			value = "false"
		default:
			return errors.New("flag value must be a boolean (1/0 or true/false)")
		}
	}
	effective, err := c.t.Options.Set(name, value)
	if err == nil && !effective {
		c.printf("%s has no effect in this VM\n", name)
	}
	return err
}

// The agent's options, without their prefix com.sun.management.
const agentOptions = "config.file jmxremote.host jmxremote.port jmxremote.local.port jmxremote.rmi.port jmxremote.ssl " +
	"jmxremote.registry.ssl jmxremote.authenticate jmxremote.password.file jmxremote.login.config jmxremote.access.file " +
	"jmxremote.ssl.enabled.cipher.suites jmxremote.ssl.enabled.protocols jmxremote.ssl.need.client.auth jmxremote.ssl.config.file " +
	"jmxremote.autodiscovery jdp.port jdp.address jdp.source_addr jdp.ttl jdp.pause jdp.name"

func agentParameters() (list []parameter) {
	for name := range strings.FieldsSeq(agentOptions) {
		list = append(list, parameter{name: name, kind: text, help: "Sets com.sun.management." + name + "."})
	}
	return list
}

func callAgent(t *vm.Thread, method *library.Method, args ...any) (vm.Value, error) {
	name, err := t.Keep(t.NewString(library.ManagementAgentModule))
	if err != nil {
		return 0, err
	}
	if _, err := t.Call(library.LoadModule, name); err != nil {
		return 0, err
	}
	return t.Call(method, args...)
}

func agentCommand(method *library.Method) func(*call) error {
	return func(c *call) error {
		_, err := callAgent(c.t, method)
		return err
	}
}

func startRemoteAgent(c *call) error {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(c.args)) {
		settings = append(settings, "com.sun.management."+name+"="+c.args.text(name))
	}
	list, err := c.t.Keep(c.t.NewString(strings.Join(settings, ",")))
	if err == nil {
		_, err = callAgent(c.t, library.AgentStartRemote, list)
	}
	return err
}

func printAgentStatus(c *call) error {
	status, err := callAgent(c.t, library.AgentStatus)
	if err == nil {
		c.printf("%s\n", c.t.GoString(status.Ref()))
	}
	return err
}
