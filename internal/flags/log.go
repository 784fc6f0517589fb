package flags

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lungo-vm/lungo/internal/mem"
)

// Log is one output of -Xlog. Lungo's lines all have the level "info".
type Log struct {
	Output     string   // "stdout", "stderr" or "file=" and a name, in which %p and %t are yet to be replaced
	Decorators []string // by their long names, in the order of printing
	// A file is rotated when it reaches FileSize, through FileCount older ones. 0 in either means never.
	FileCount  int
	FileSize   mem.Size
	selections []selection
}

// selection is a term such as gc+heap*=debug.
type selection struct {
	tags     []string
	wildcard bool
	on       bool
}

// Selects reports whether lines with the given tags go to this output. The last term that matches decides.
func (l *Log) Selects(tags ...string) bool {
	for _, s := range slices.Backward(l.selections) {
		lacking := slices.ContainsFunc(s.tags, func(tag string) bool { return !slices.Contains(tags, tag) })
		if !lacking && (s.wildcard || len(s.tags) == len(tags)) {
			return s.on
		}
	}
	return false
}

// logTags are HotSpot's. Those that Lungo has no lines for are accepted, since command lines carry them.
const logTags = " add age alloc annotation aot arguments array attach barrier biasedlocking blocks bot breakpoint bytecode cause cds" +
	" census class classhisto cleanup codecache compaction compilation condy constantpool constraints container continuations coops" +
	" cpu cset data datacreation dcmd decoder defaultmethods deoptimization dependencies director dump dynamic ergo event exceptions" +
	" exit fastlock finalizer fingerprint free freelist gc handshake hashtables heap heapdump humongous ihop iklass indy init" +
	" inlinecache inlining install interpreter itables jfr jit jmethod jni jvmci jvmti lambda library link liveness load loader" +
	" logging malloc map mark marking membername memops metadata metaspace methodcomparator methodhandles methodtrace mirror mmu" +
	" module monitorinflation monitormismatch monitortable native nestmates nmethod nmt normalize numa objecttagging obsolete" +
	" oldobject oom oopmap oops oopstorage os owner page pagesize parser patch path perf periodic phases placeholders plab preempt" +
	" preorder preview promotion protectiondomain ptrqueue purge record redefine ref refine region reloc remset resolve safepoint" +
	" sampling scavenge sealed setting smr stackbarrier stackmap stacktrace stackwalk start startup startuptime state stats streaming" +
	" stringdedup stringtable stubs subclass survivor suspend sweep symboltable system table task thread throttle time timer tlab" +
	" tracking training trimnative unload unmap unshareable update valuebasedclasses verification verify vmmutex vmoperation" +
	" vmthread vtables vtablestubs workgang "

// decorators holds the long and short names, in the order of printing.
var decorators = [...][2]string{
	{"time", "t"}, {"utctime", "utc"}, {"uptime", "u"}, {"timemillis", "tm"}, {"uptimemillis", "um"}, {"timenanos", "tn"},
	{"uptimenanos", "un"}, {"hostname", "hn"}, {"pid", "p"}, {"tid", "ti"}, {"level", "l"}, {"tags", "tg"},
}

// GCLog returns the output that -verbose:gc makes.
func GCLog() Log {
	l := newLog("stdout")
	l.selections = []selection{{tags: []string{"gc"}, on: true}}
	return l
}

func newLog(output string) Log {
	return Log{Output: output, Decorators: []string{"uptime", "level", "tags"}, FileCount: 5, FileSize: 20 * mem.MiB}
}

func (p *parser) logTo(output string) *Log {
	if output == "" {
		output = "stdout"
	} else if output != "stdout" && output != "stderr" {
		output = "file=" + strings.Trim(strings.TrimPrefix(output, "file="), `"`)
	}
	i := slices.IndexFunc(p.Logs, func(l Log) bool { return l.Output == output })
	if i < 0 {
		i, p.Logs = len(p.Logs), append(p.Logs, newLog(output))
	}
	return &p.Logs[i]
}

// log reads selections:output:decorators:options, of which any part may be empty or missing.
func (p *parser) log(spec string) error {
	switch spec {
	case "disable":
		p.VerboseClass, p.VerboseGC, p.Logs = false, false, nil
		return nil
	case "async", "help":
		return p.ignore(spec)
	}
	var parts [4]string
	i, quoted := 0, false
	for _, c := range []byte(spec) {
		if quoted = quoted != (c == '"'); c == ':' && !quoted && i < len(parts)-1 {
			i++
		} else {
			parts[i] += string([]byte{c})
		}
	}
	l := p.logTo(parts[1])
	own := Log{}
	for _, fault := range []string{own.readSelections(parts[0]), l.readDecorators(parts[2]), l.readOptions(parts[3])} {
		if fault != "" {
			return refuse("Invalid -Xlog option '%s': %s", p.arg, fault)
		}
	}
	l.selections = append(l.selections, own.selections...)
	classes := own.Selects("class", "load") && l.Output == "stdout"
	p.VerboseClass = p.VerboseClass || classes
	if !classes && !slices.ContainsFunc(own.selections, func(s selection) bool { return !s.on || len(s.tags) == 0 || s.tags[0] == "gc" }) {
		return p.ignore(spec)
	}
	return nil
}

func (l *Log) readSelections(list string) (fault string) {
	for term := range strings.SplitSeq(strings.ToLower(list), ",") {
		tags, level, _ := strings.Cut(term, "=")
		var s selection
		switch level {
		case "", "info", "debug", "trace":
			s.on = true
		case "off", "warning", "error":
		default:
			return "Invalid level '" + level + "' in log selection."
		}
		if tags, s.wildcard = strings.CutSuffix(tags, "*"); tags == "all" || tags == "" {
			s.wildcard = true
		} else {
			s.tags = strings.Split(tags, "+")
		}
		for _, tag := range s.tags {
			if !strings.Contains(logTags, " "+tag+" ") {
				return "Invalid tag '" + tag + "' in log selection."
			}
		}
		l.selections = append(l.selections, s)
	}
	return ""
}

func (l *Log) readDecorators(list string) (fault string) {
	if list == "" {
		return ""
	}
	l.Decorators = nil
	given := strings.Split(strings.ToLower(list), ",")
	for _, names := range decorators {
		n := len(given)
		if given = slices.DeleteFunc(given, func(name string) bool { return name == names[0] || name == names[1] }); len(given) < n {
			l.Decorators = append(l.Decorators, names[0])
		}
	}
	if len(given) > 0 && list != "none" {
		return "Invalid decorator '" + given[0] + "'."
	}
	return ""
}

func (l *Log) readOptions(list string) (fault string) {
	for option := range strings.FieldsFuncSeq(list, func(c rune) bool { return c == ',' }) {
		name, value, _ := strings.Cut(option, "=")
		n, err := parseScaled(value)
		switch {
		case name == "filecount" && err == nil && n >= 0:
			l.FileCount = int(n)
		case name == "filesize" && err == nil && n >= 0:
			l.FileSize = mem.Size(n)
		case name != "foldmultilines":
			return "Invalid option " + strconv.Quote(option) + " for log output."
		}
	}
	return ""
}

// deriveLogs turns the options from before -Xlog into it.
func (p *parser) deriveLogs() {
	if p.VerboseGC || p.PrintGCDetails || p.gcLogFile != "" {
		l := p.logTo(p.gcLogFile)
		l.selections = append(l.selections, selection{tags: []string{"gc"}, wildcard: p.PrintGCDetails, on: true})
		l.readOptions(p.oldLog.options) // which logOption has checked
		if p.oldLog.dated && !slices.Contains(l.Decorators, "time") {
			l.Decorators = slices.Insert(l.Decorators, 0, "time")
		}
	}
}
