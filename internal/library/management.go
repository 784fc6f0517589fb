package library

// The objects behind java.lang.management.
var (
	MemoryPoolBean    = class("java/lang/management/MemoryPoolMXBean")
	MemoryManagerBean = class("java/lang/management/MemoryManagerMXBean")
	VMManagement      = class("sun/management/VMManagementImpl")

	managementFactory = class("sun/management/ManagementFactoryHelper")
	collectorBean     = class("com/sun/management/internal/GarbageCollectorExtImpl")
	sensor            = class("sun/management/Sensor")

	CreateMemoryPool    = managementFactory.method("createMemoryPool", "(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;")
	CreateMemoryManager = managementFactory.method("createMemoryManager", "(Ljava/lang/String;)Ljava/lang/management/MemoryManagerMXBean;")
	// NewPlainCollectorBean serves where the module jdk.management is absent.
	NewPlainCollectorBean = class("sun/management/GarbageCollectorImpl").method("<init>", "(Ljava/lang/String;)V")
	NewCollectorBean      = collectorBean.method("<init>", "(Ljava/lang/String;)V")
	CollectorInfoBuilder  = collectorBean.method("getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;")
	CollectorNotify       = collectorBean.method("createGCNotification",
		"(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V")
	NewGcInfo = class("com/sun/management/GcInfo").method("<init>",
		"(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V")
	NewMemoryUsage = class("java/lang/management/MemoryUsage").method("<init>", "(JJJJ)V")
	SensorTrigger  = sensor.method("trigger", "(ILjava/lang/management/MemoryUsage;)V")
	SensorClear    = sensor.method("clear", "()V")

	NewThreadInfo = class("java/lang/management/ThreadInfo").method("<init>",
		"(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V")

	OptionOrigin = class("com/sun/management/VMOption$Origin")
	NewFlag      = class("com/sun/management/internal/Flag").method("<init>",
		"(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V")

	// OptionOrigins has the constants for the values of flags.Origin.
	OptionOrigins = [...]*Field{
		OptionOrigin.field("DEFAULT"), OptionOrigin.field("VM_CREATION"), OptionOrigin.field("ERGONOMIC"), OptionOrigin.field("MANAGEMENT"),
	}

	// SupportedMonitoring lists the static fields by which the VM says what it can measure.
	SupportedMonitoring = [...]*Field{
		VMManagement.field("compTimeMonitoringSupport"), VMManagement.field("threadContentionMonitoringSupport"),
		VMManagement.field("currentThreadCpuTimeSupport"), VMManagement.field("otherThreadCpuTimeSupport"),
		VMManagement.field("objectMonitorUsageSupport"), VMManagement.field("synchronizerUsageSupport"),
		VMManagement.field("threadAllocatedMemorySupport"), VMManagement.field("gcNotificationSupport"),
		VMManagement.field("remoteDiagnosticCommandsSupport"),
	}
)
