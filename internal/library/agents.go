package library

// What agents make the VM tell the library.
var (
	// MirrorRedefinitions makes reflection drop what it has cached.
	MirrorRedefinitions = Mirror.field("classRedefinedCount")

	modules = LoadModule.Class
	// ModuleTransformed lets a module read the unnamed modules in which agents keep their classes.
	ModuleTransformed = modules.method("transformedByAgent", "("+aModule+")V")
	ModuleAddReads    = modules.method("addReads", "("+aModule+aModule+")V")
	ModuleAddExports  = modules.method("addExports", "("+aModule+"Ljava/lang/String;"+aModule+")V")
	ModuleAddOpens    = modules.method("addOpens", "("+aModule+"Ljava/lang/String;"+aModule+")V")
	ModuleAddUses     = modules.method("addUses", "("+aModule+"Ljava/lang/Class;)V")
	ModuleAddProvides = modules.method("addProvides", "("+aModule+"Ljava/lang/Class;Ljava/lang/Class;)V")
)

const aModule = "Ljava/lang/Module;"

// InstrumentModule is the module of Java agents.
const InstrumentModule = "java.instrument"
