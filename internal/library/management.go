package library

// The beans of java.lang.management that the VM makes.
var (
	MemoryPoolBean    = class("java/lang/management/MemoryPoolMXBean")
	MemoryManagerBean = class("java/lang/management/MemoryManagerMXBean")
	MemoryImpl        = class("sun/management/MemoryImpl")
	MemoryPoolImpl    = class("sun/management/MemoryPoolImpl")
	// CollectorExtImpl is absent unless the module jdk.management is there.
	CollectorExtImpl = class("com/sun/management/internal/GarbageCollectorExtImpl")

	MemoryPoolName    = MemoryPoolImpl.field("name")
	MemoryManagerName = class("sun/management/MemoryManagerImpl").field("name")

	MemoryPools     = MemoryImpl.method("getMemoryPools", "()[Ljava/lang/management/MemoryPoolMXBean;")
	MemoryManagers  = MemoryImpl.method("getMemoryManagers", "()[Ljava/lang/management/MemoryManagerMXBean;")
	NewMemoryUsage  = class("java/lang/management/MemoryUsage").method("<init>", "(JJJJ)V")
	NewMemoryPool   = MemoryPoolImpl.method("<init>", "(Ljava/lang/String;ZJJ)V")
	NewCollector    = class("sun/management/GarbageCollectorImpl").method("<init>", "(Ljava/lang/String;)V")
	NewCollectorExt = CollectorExtImpl.method("<init>", "(Ljava/lang/String;)V")
)
