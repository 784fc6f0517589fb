# Redefinition and retransformation: hot and running code, what may not change, and the search paths.
. "$LIB/common.sh"
version() { # NAME NUMBER HEADER MEMBERS
    mkdir "$1"
    cat >"$1/Subject.java" <<END
public ${3:-class Subject} implements Redefiner.Versioned {
    ${4:-void spare() {\}}
    @Deprecated(since = "v$2") public int number() { return $2; }
    public String across(Runnable change) { change.run(); return "frame $2, call " + number(); }
}
END
}
version v1 1
version v2 2
version field 2 "" "void spare() {} int more;"
version method 2 "" "void spare() {} void more() {}"
version fewer 2 "" ";"
version modifier 2 "" "public void spare() {}"
version super 2 "class Subject extends Exception"
version final 2 "final class Subject"
version nest 2 "" "void spare() {} class Inner {}"
echo 'public class Booted {}' >Booted.java
echo 'public class Added {}' >Added.java
cat >Build.java <<'END'
public class Build {
    public static void main(String[] files) {
        for (String file : files) javax.tools.ToolProvider.getSystemJavaCompiler().run(null, null, null, "-nowarn", file);
    }
}
END
"$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -cp "$CLASSES" Build.java */Subject.java Booted.java Added.java 2>/dev/null
mkdir extra && mv Booted.class Added.class extra
tool jar cf boot.jar -C extra Booted.class
tool jar cf system.jar -C extra Added.class
printf 'Premain-Class: Keeper\nCan-Redefine-Classes: true\nCan-Retransform-Classes: true\n' >manifest
tool jar cfm agent.jar manifest
"$JAVA" -javaagent:agent.jar -cp "$CLASSES:v1" Redefiner
