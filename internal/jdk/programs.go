package jdk

import (
	"fmt"
	"os"
	"path/filepath"
)

// Program is one of the commands in a JDK's bin, other than java. Each is a main class.
type Program struct {
	Name string
	Main string // module/class
	// VMOptions is what its launcher passes to the VM, separated by spaces.
	VMOptions string
	// Wildcards says that dir/* in its class path stands for the JAR files in dir.
	Wildcards bool
}

const allModules = "--add-modules=ALL-DEFAULT"

var programs = [...]Program{
	{Name: "jar", Main: "jdk.jartool/sun.tools.jar.Main"},
	{Name: "jarsigner", Main: "jdk.jartool/sun.security.tools.jarsigner.Main"},
	{Name: "javac", Main: "jdk.compiler/com.sun.tools.javac.Main", VMOptions: allModules, Wildcards: true},
	{Name: "javadoc", Main: "jdk.javadoc/jdk.javadoc.internal.tool.Main", VMOptions: allModules, Wildcards: true},
	{Name: "javap", Main: "jdk.jdeps/com.sun.tools.javap.Main", Wildcards: true},
	{Name: "jcmd", Main: "jdk.jcmd/sun.tools.jcmd.JCmd"},
	{Name: "jconsole", Main: "jdk.jconsole/sun.tools.jconsole.JConsole",
		VMOptions: allModules + " --add-opens=java.base/java.io=jdk.jconsole -Djconsole.showOutputViewer -Djdk.attach.allowAttachSelf=true"},
	{Name: "jdb", Main: "jdk.jdi/com.sun.tools.example.debug.tty.TTY"},
	{Name: "jdeprscan", Main: "jdk.jdeps/com.sun.tools.jdeprscan.Main", Wildcards: true},
	{Name: "jdeps", Main: "jdk.jdeps/com.sun.tools.jdeps.Main", Wildcards: true},
	{Name: "jfr", Main: "jdk.jfr/jdk.jfr.internal.tool.Main", Wildcards: true},
	{Name: "jimage", Main: "jdk.jlink/jdk.tools.jimage.Main"},
	{Name: "jinfo", Main: "jdk.jcmd/sun.tools.jinfo.JInfo"},
	{Name: "jlink", Main: "jdk.jlink/jdk.tools.jlink.internal.Main", VMOptions: allModules, Wildcards: true},
	{Name: "jmap", Main: "jdk.jcmd/sun.tools.jmap.JMap"},
	{Name: "jmod", Main: "jdk.jlink/jdk.tools.jmod.Main", Wildcards: true},
	{Name: "jnativescan", Main: "jdk.jdeps/com.sun.tools.jnativescan.Main", Wildcards: true},
	{Name: "jpackage", Main: "jdk.jpackage/jdk.jpackage.main.Main"},
	{Name: "jps", Main: "jdk.jcmd/sun.tools.jps.Jps"},
	{Name: "jrunscript", Main: "java.scripting/com.sun.tools.script.shell.Main", VMOptions: allModules},
	{Name: "jshell", Main: "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider", Wildcards: true},
	{Name: "jstack", Main: "jdk.jcmd/sun.tools.jstack.JStack"},
	{Name: "jstat", Main: "jdk.jcmd/sun.tools.jstat.Jstat"},
	{Name: "jstatd", Main: "jdk.jstatd/sun.tools.jstatd.Jstatd"},
	{Name: "jwebserver", Main: "jdk.httpserver/sun.net.httpserver.simpleserver.JWebServer"},
	{Name: "keytool", Main: "java.base/sun.security.tools.keytool.Main"},
	{Name: "rmiregistry", Main: "java.rmi/sun.rmi.registry.RegistryImpl"},
	{Name: "serialver", Main: "jdk.compiler/sun.tools.serialver.SerialVer", Wildcards: true},
}

// ProgramNamed returns nil for java, and for a name that it does not know.
func ProgramNamed(name string) *Program {
	for i := range programs {
		if programs[i].Name == name {
			return &programs[i]
		}
	}
	return nil
}

// FindFor is Find for the executable at a path. One that is a JDK's java, or another of its
// programs, belongs to that JDK whatever the environment says.
func FindFor(executable string) (*JDK, error) {
	if name := filepath.Base(executable); name == "java" || ProgramNamed(name) != nil {
		home := filepath.Join(executable, "../..")
		if _, err := os.Lstat(home + "/release"); err == nil {
			j, err := At(home)
			if err != nil {
				return nil, fmt.Errorf("%w.\nIf the JDK that it was made from has moved, make it again with lungoctl image", err)
			}
			return j, nil
		}
	}
	return Find()
}
