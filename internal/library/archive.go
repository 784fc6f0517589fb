package library

// The holders through which the library accepts a boot layer from an earlier run.
var (
	SystemBootLayer     = System.field("bootLayer")
	SystemClearProperty = System.method("clearProperty", "(Ljava/lang/String;)Ljava/lang/String;")

	ArchivedBootLayer        = class("jdk/internal/module/ArchivedBootLayer")
	ArchivedBootLayerHolder  = ArchivedBootLayer.field("archivedBootLayer")
	ArchivedBootLayerContent = ArchivedBootLayer.field("bootLayer")

	ArchivedClassLoaders       = class("jdk/internal/loader/ArchivedClassLoaders")
	ArchivedClassLoadersHolder = ArchivedClassLoaders.field("archivedClassLoaders")

	BuiltinClassLoader = class("jdk/internal/loader/BuiltinClassLoader")

	// FilledFromArchive are the classes whose constants come from those holders, if they are set.
	FilledFromArchive = []*Class{class("jdk/internal/loader/ClassLoaders"), BuiltinClassLoader, class("jdk/internal/loader/BootLoader")}
	// SetInEachRun are the fields of the archived objects that the library fills in again.
	SetInEachRun = []*Field{BuiltinClassLoader.field("ucp"), ClassLoader.field("classLoaderValueMap")}
)
