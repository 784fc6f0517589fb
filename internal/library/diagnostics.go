package library

// What diagnostic commands call and read.
var (
	vmSupport = class("jdk/internal/vm/VMSupport")

	SerializeProperties      = vmSupport.method("serializePropertiesToByteArray", "()[B")
	SerializeAgentProperties = vmSupport.method("serializeAgentPropertiesToByteArray", "()[B")
	SystemRunFinalization    = System.method("runFinalization", "()V")
	LoadModule               = class("jdk/internal/module/Modules").method("loadModule", "(Ljava/lang/String;)Ljava/lang/Module;")

	threadDumper      = class("jdk/internal/vm/ThreadDumper")
	DumpThreads       = threadDumper.method("dumpThreads", "(Ljava/lang/String;Z)[B")
	DumpThreadsToJSON = threadDumper.method("dumpThreadsToJson", "(Ljava/lang/String;Z)[B")
	virtualCommands   = class("jdk/internal/vm/JcmdVThreadCommands")
	PrintScheduler    = virtualCommands.method("printScheduler", "()[B")
	PrintPollers      = virtualCommands.method("printPollers", "()[B")

	finalizerEntry      = class("java/lang/ref/FinalizerHistogram$Entry")
	FinalizerHistogram  = class("java/lang/ref/FinalizerHistogram").method("getFinalizerHistogram", "()[Ljava/lang/ref/FinalizerHistogram$Entry;")
	FinalizerEntryCount = finalizerEntry.field("instanceCount")
	FinalizerEntryClass = finalizerEntry.field("className")

	DirectMemoryReserved = class("java/nio/Bits").field("RESERVED_MEMORY")
	DirectMemoryLimit    = class("jdk/internal/misc/VM").field("directMemory")
	AtomicLongValue      = class("java/util/concurrent/atomic/AtomicLong").field("value")
)

// The JMX agent, which is in the module ManagementAgentModule.
var (
	managementAgent = class("jdk/internal/agent/Agent")

	AgentStart       = managementAgent.method("startAgent", "()V")
	AgentStartLocal  = managementAgent.method("startLocalManagementAgent", "()V")
	AgentStartRemote = managementAgent.method("startRemoteManagementAgent", "(Ljava/lang/String;)V")
	AgentStopRemote  = managementAgent.method("stopRemoteManagementAgent", "()V")
	AgentStatus      = managementAgent.method("getManagementAgentStatus", "()Ljava/lang/String;")
)

// ManagementAgentModule is the module of the JMX agent.
const ManagementAgentModule = "jdk.management.agent"

// How the DiagnosticCommand MBean learns of the commands.
var (
	commandInfo = class("com/sun/management/internal/DiagnosticCommandInfo")

	NewCommandInfo = commandInfo.method("", "").from(25, "<init>", "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZLjava/util/List;)V")
	// NewGuardedCommandInfo also takes the class, name and action of a permission.
	NewGuardedCommandInfo = commandInfo.method("<init>",
		"(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZLjava/util/List;)V").from(25, "", "")
	NewArgumentInfo = class("com/sun/management/internal/DiagnosticCommandArgumentInfo").method("<init>",
		"(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZZZI)V")
	ArraysAsList = class("java/util/Arrays").method("asList", "([Ljava/lang/Object;)Ljava/util/List;")
)
