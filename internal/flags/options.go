// Package flags turns the VM's arguments into [Options], the plain struct that the rest
// of Lungo reads.
//
// Each -XX flag is one row of the table in table.go, and each other option is one row in
// standard.go. Parsing, help, -XX:+PrintFlagsFinal and docs/flags.md derive from the rows.
// To add a flag, add a field to Options and a row, then run
//
//	go test ./internal/flags -update
package flags

import (
	"slices"
	"strings"
	"sync"

	"github.com/lungo-vm/lungo/internal/mem"
)

// Mode says which execution tiers run.
type Mode int

// The execution modes.
const (
	Mixed       Mode = iota // interpret first, compile what is hot
	Interpreted             // -Xint
	Compiled                // -Xcomp
)

// String returns the mode as the java.vm.info property spells it.
func (m Mode) String() string {
	return [...]string{"mixed mode", "interpreted mode", "compiled mode"}[m]
}

// Property is a system property. Both strings are in the platform's encoding.
type Property struct{ Key, Value string }

// Patch is one --patch-module option.
type Patch struct {
	Module string
	Paths  []string // directories and JAR files, searched before the module itself
}

// Options is the VM's configuration. A field that is named after a flag is described
// by that flag's row.
type Options struct {
	// Args holds the arguments as RuntimeMXBean.getInputArguments reports them.
	Args []string
	// Properties holds those given with -D and those that stand for other options
	// (java.class.path, jdk.module.*, jdk.boot.class.path.append, sun.nio.MaxDirectMemorySize).
	// Keys are unique, and these override the VM's own defaults.
	Properties []Property
	// Warnings is what the launcher should tell the user, such as options without effect.
	Warnings []string

	// Memory. A size of 0 was not given, and the VM chooses.
	InitialHeapSize       mem.Size
	MaxHeapSize           mem.Size
	NewSize               mem.Size
	MaxNewSize            mem.Size
	MaxRAM                mem.Size
	MaxMetaspaceSize      mem.Size
	MaxDirectMemorySize   mem.Size
	ReservedCodeCacheSize mem.Size
	MaxRAMPercentage      float64
	InitialRAMPercentage  float64
	UseContainerSupport   bool
	NewRatio              int
	SurvivorRatio         int
	MaxTenuringThreshold  int
	DisableExplicitGC     bool

	MetaspaceSize              mem.Size
	ClassUnloading             bool
	StringTableSize            int
	PrintStringTableStatistics bool
	ExitOnOutOfMemoryError     bool
	CrashOnOutOfMemoryError    bool
	OnOutOfMemoryError         string

	// Collectors. At most one is chosen.
	UseSerialGC                    bool
	UseParallelGC                  bool
	UseConcMarkSweepGC             bool
	UseParNewGC                    bool
	UseG1GC                        bool
	ParallelGCThreads              int
	ExplicitGCInvokesConcurrent    bool
	UseAdaptiveSizePolicy          bool
	MaxGCPauseMillis               int
	TargetSurvivorRatio            int
	PretenureSizeThreshold         mem.Size
	UseTLAB                        bool
	SoftRefLRUPolicyMSPerMB        int
	UseGCOverheadLimit             bool
	GCTimeLimit                    int
	GCHeapFreeLimit                int
	CMSInitiatingOccupancyFraction int
	InitiatingHeapOccupancyPercent int
	G1HeapRegionSize               mem.Size
	G1MixedGCLiveThresholdPercent  int
	G1MixedGCCountTarget           int
	UseStringDeduplication         bool

	// Threads and exceptions.
	ThreadStackSize                    mem.Size // in bytes, never 0
	ActiveProcessorCount               int      // 0 or less: ask the system
	MaxJavaStackTraceDepth             int      // 0: no limit
	RestrictContended                  bool
	ReduceSignalUsage                  bool
	ShowCodeDetailsInExceptionMessages bool
	OmitStackTraceInFastThrow          bool
	ShowHiddenFrames                   bool

	// Execution.
	Mode              Mode
	TieredStopAtLevel int

	// The optimizing compiler.
	BackgroundCompilation    bool
	Tier3InvocationThreshold int
	Tier4InvocationThreshold int
	Tier4BackEdgeThreshold   int
	OptimizeAll              bool
	OptimizeOnly             string
	OptimizeExclude          string
	OptimizeRange            string
	DeoptimizeALot           int // 0: off
	VerifyOptimizer          bool
	DisablePasses            string
	PrintIR                  string
	CITime                   bool
	PrintAssembly            bool

	// Classes.
	BytecodeVerificationLocal  bool
	BytecodeVerificationRemote bool
	LinkCallSites              bool
	PrepareCache               bool
	PrintCacheUse              bool
	UseCache                   bool
	EnablePreview              bool
	BootClassPathAppend        []string
	PatchModules               []Patch
	Assertions                 Assertions

	// Tools. The three about heap dumps can change while the program runs; see Setting.
	UsePerfData                bool
	PerfDisableSharedMem       bool
	DisableAttachMechanism     bool
	EnableDynamicAgentLoading  bool
	StartAttachListener        bool
	HeapDumpOnOutOfMemoryError bool
	HeapDumpPath               string
	HeapDumpGzipLevel          int
	// ManagementAgent says that a property asks for the JMX agent to start with the VM.
	ManagementAgent bool
	// Agents are loaded in this order.
	Agents []Agent

	// Diagnostics.
	VerboseClass                bool
	VerboseGC                   bool
	PrintGCDetails              bool
	Logs                        []Log // of the collector, with what VerboseGC and PrintGCDetails ask for
	PrintCompilation            bool
	UseSHA, UseVAES             bool
	PerfMap                     bool
	GCALot                      int // 0: off
	VerifyHeap                  bool
	PrintFlagsFinal             bool
	PrintWarnings               bool
	IgnoreUnrecognizedVMOptions bool

	given []string // the names of the -XX flags that were set

	changesLock sync.Mutex
	changes     map[string]change
}

// Default returns the options of an empty command line.
func Default() *Options {
	o := new(Options)
	for i := range table {
		if f := &table[i]; f.field != nil && f.value != "" {
			if err := f.assign(f.field(o), f.value); err != nil {
				panic("default of " + f.name + ": " + err.Error())
			}
		}
	}
	return o
}

// Given reports whether the named -XX flag was set, directly or by an option such as -Xmx.
func (o *Options) Given(name string) bool { return slices.Contains(o.given, name) }

// Property returns the value of one of the Properties.
func (o *Options) Property(key string) (string, bool) {
	if i := o.propertyIndex(key); i >= 0 {
		return o.Properties[i].Value, true
	}
	return "", false
}

// SetProperty adds to Properties, or replaces a value in place.
func (o *Options) SetProperty(key, value string) {
	if i := o.propertyIndex(key); i >= 0 {
		o.Properties[i].Value = value
		return
	}
	o.Properties = append(o.Properties, Property{key, value})
}

func (o *Options) propertyIndex(key string) int {
	return slices.IndexFunc(o.Properties, func(p Property) bool { return p.Key == key })
}

// Assertions holds the -ea, -da, -esa and -dsa options.
type Assertions struct {
	User     bool // the default for classes of any loader but the boot loader
	System   bool // the default for classes of the boot loader
	Classes  []Directive
	Packages []Directive // each covers its subpackages; the unnamed package is ""
}

// Directive switches assertions for one class or package. Later ones override earlier ones.
type Directive struct {
	Name    string // with dots, as java.lang.AssertionStatusDirectives wants it
	Enabled bool
}

// Enabled reports whether a class asserts; its name may have dots or slashes. The
// most specific directive decides (see ClassLoader.desiredAssertionStatus).
func (a *Assertions) Enabled(class string, system bool) bool {
	if len(a.Classes)+len(a.Packages) > 0 {
		name := strings.ReplaceAll(class, "/", ".")
		if enabled, found := lastDirective(a.Classes, name); found {
			return enabled
		}
		for more := true; more; more = strings.Contains(name, ".") {
			name = name[:max(0, strings.LastIndexByte(name, '.'))]
			if enabled, found := lastDirective(a.Packages, name); found {
				return enabled
			}
		}
	}
	if system {
		return a.System
	}
	return a.User
}

func lastDirective(list []Directive, name string) (enabled, found bool) {
	for _, d := range slices.Backward(list) {
		if d.Name == name {
			return d.Enabled, true
		}
	}
	return false, false
}

func (a *Assertions) add(target string, enabled bool) {
	target = strings.ReplaceAll(target, "/", ".")
	switch pkg, isPackage := strings.CutSuffix(target, "..."); {
	case target == "":
		a.User = enabled
	case isPackage:
		a.Packages = append(a.Packages, Directive{pkg, enabled})
	default:
		a.Classes = append(a.Classes, Directive{target, enabled})
	}
}
