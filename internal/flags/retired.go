package flags

import (
	"slices"
	"strconv"
	"strings"
)

// retiredFlag is an option of Java 6 to 8 that later releases refuse. Lungo accepts it with a warning.
type retiredFlag struct {
	names     string // separated by spaces; those that are not -XX flags are given whole
	successor string
	// carry gives the old option the effect of its successor, and reports whether the value is good.
	carry func(p *parser, value string) bool
}

var retired = [...]retiredFlag{
	{names: "PermSize", successor: "-XX:MetaspaceSize"},
	{names: "MaxPermSize", successor: "-XX:MaxMetaspaceSize"},
	{names: "CMSPermGenSweepingEnabled CMSInitiatingPermOccupancyFraction CMSClassUnloadingEnabled", successor: "-XX:+ClassUnloading, which is the default"},
	{names: "UseBiasedLocking BiasedLockingStartupDelay UseSpinning PreBlockSpin", successor: "lightweight locking, which needs no flag"},
	{names: "UseParallelOldGC", successor: "-XX:+UseParallelGC", carry: func(p *parser, value string) bool {
		return value != "true" || p.set("UseParallelGC", value) == nil
	}},
	{names: "-Xincgc -Xconcgc CMSIncrementalMode CMSIncrementalPacing", successor: "-XX:+UseConcMarkSweepGC"},
	{names: "UseCMSCompactAtFullCollection CMSFullGCsBeforeCompaction", successor: "compaction at every full collection"},
	{
		names: "CMSScavengeBeforeRemark CMSParallelInitialMarkEnabled CMSEdenChunksRecordAlways CMSConcurrentMTEnabled CMSWaitDuration " +
			"CMSMaxAbortablePrecleanTime ParallelCMSThreads ParGCCardsPerStrideChunk",
		successor: "the collector's own pacing",
	},
	{names: "ExplicitGCInvokesConcurrentAndUnloadsClasses", successor: "-XX:+ExplicitGCInvokesConcurrent", carry: func(p *parser, value string) bool {
		return p.set("ExplicitGCInvokesConcurrent", value) == nil
	}},
	{names: "MaxRAMFraction DefaultMaxRAMFraction", successor: "-XX:MaxRAMPercentage", carry: fractionAs("MaxRAMPercentage")},
	{names: "InitialRAMFraction", successor: "-XX:InitialRAMPercentage", carry: fractionAs("InitialRAMPercentage")},
	{names: "MinRAMFraction", successor: "-XX:MaxRAMPercentage"},
	{names: "UseCGroupMemoryLimitForHeap", successor: "-XX:+UseContainerSupport, which is the default"},

	{names: "PrintGCTimeStamps", successor: "the uptime decorator of -Xlog:gc, which is the default"},
	{names: "PrintGCDateStamps", successor: "the time decorator of -Xlog:gc", carry: func(p *parser, value string) bool {
		p.oldLog.dated = value == "true"
		return true
	}},
	{names: "UseGCLogFileRotation", successor: "the filecount option of -Xlog:gc, which rotates by default"},
	{names: "NumberOfGCLogFiles", successor: "the filecount option of -Xlog:gc", carry: logOption("filecount")},
	{names: "GCLogFileSize", successor: "the filesize option of -Xlog:gc", carry: logOption("filesize")},
	{
		names: "PrintHeapAtGC PrintTenuringDistribution PrintGCCause PrintGCID PrintAdaptiveSizePolicy PrintReferenceGC PrintTLAB " +
			"PrintPromotionFailure PrintFLSStatistics PrintCMSStatistics PrintGCApplicationStoppedTime PrintGCApplicationConcurrentTime " +
			"PrintSafepointStatistics PrintSafepointStatisticsCount",
		successor: "-Xlog:gc*",
	},
	{names: "TraceClassLoading", successor: "-Xlog:class+load", carry: func(p *parser, value string) bool {
		p.VerboseClass = value == "true"
		return true
	}},
	{names: "TraceClassUnloading", successor: "ClassLoadingMXBean.getUnloadedClassCount"},

	{names: "UseCompressedStrings UseStringCache", successor: "compact strings, which are always on"},
	{names: "UseSplitVerifier FailOverToOldVerifier -Xfuture", successor: "-Xverify"},
	{names: "AggressiveOpts UseFastAccessorMethods UseFastEmptyMethods -Xoptimize", successor: "the compilers' defaults"},
	{names: "UnlockCommercialFeatures UseVMInterruptibleIO HandlePromotionFailure -d64 -Xsqnopause -Xusealtsigs", successor: "the VM's defaults"},
}

// oldLog is what retired flags have asked of the log of -Xloggc, -verbose:gc and -XX:+PrintGCDetails.
type oldLog struct {
	dated   bool
	options string // in the syntax of -Xlog
}

func fractionAs(percentage string) func(*parser, string) bool {
	return func(p *parser, value string) bool {
		n, err := parseScaled(value)
		return err == nil && n > 0 && p.set(percentage, strconv.FormatFloat(100/float64(n), 'f', -1, 64)) == nil
	}
}

func logOption(name string) func(*parser, string) bool {
	return func(p *parser, value string) bool {
		p.oldLog.options += "," + name + "=" + value
		return new(Log).readOptions(p.oldLog.options) == ""
	}
}

func lookUpRetired(name string) *retiredFlag {
	for i := range retired {
		if slices.Contains(strings.Fields(retired[i].names), name) {
			return &retired[i]
		}
	}
	return nil
}

// retire warns of an option, once however often it is given, and reports whether its value is good.
func (p *parser) retire(r *retiredFlag, name, value string) bool {
	warning := name + " has no effect; it was replaced by " + r.successor
	if r.carry != nil {
		warning = name + " still works, but was replaced by " + r.successor
	}
	if !slices.Contains(p.Warnings, warning) {
		p.Warnings = append(p.Warnings, warning)
	}
	return r.carry == nil || r.carry(p, value)
}
