package library

// What the java command calls.
var (
	LauncherHelper = class("sun/launcher/LauncherHelper")
	VersionProps   = class("java/lang/VersionProps")

	LauncherCheckAndLoadMain   = LauncherHelper.method("checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;")
	LauncherMakePlatformString = LauncherHelper.method("makePlatformString", "(Z[B)Ljava/lang/String;")
	LauncherShowSettings       = LauncherHelper.method("showSettings", "(ZLjava/lang/String;JJJ)V")
	LauncherListModules        = LauncherHelper.method("listModules", "()V")
	LauncherDescribeModule     = LauncherHelper.method("describeModule", "(Ljava/lang/String;)V")
	VersionPropsPrint          = VersionProps.method("print", "(Z)V")
)
