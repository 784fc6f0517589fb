# The ways to load a Java agent.
# modes: default
. "$LIB/common.sh"
printf 'Premain-Class: Keeper\nAgent-Class: Keeper\nLauncher-Agent-Class: Keeper\nMain-Class: Keeper\n' >manifest
tool jar cfm "an agent.jar" manifest -C "$CLASSES" Keeper.class
run "twice" "$JAVA" "-javaagent:an agent.jar=a=1,b" "-javaagent:an agent.jar" Keeper
run "by the launcher" "$JAVA" -jar "an agent.jar"
"$JAVA" -javaagent:absent.jar -version >out 2>&1; echo "no such JAR file: exit $?"
"$JAVA" -agentlib:absent -version >out 2>&1; echo "no such library: exit $?"
has out 'Could not find agent library absent'
cat >Attach.java <<'END'
public class Attach {
    public static void main(String[] args) throws Exception {
        var vm = com.sun.tools.attach.VirtualMachine.attach(args[0]);
        for (String jar : new String[] {args[1], "absent.jar"})
            try { vm.loadAgent(jar, "late"); } catch (Exception e) { System.out.println(e.getClass()); }
    }
}
END
tool javac Attach.java
launch -cp "$CLASSES" Keeper wait
"$JAVA_HOME/bin/java" -cp . Attach $pid "$PWD/an agent.jar"
await '^agentmain late$'
finish
launch -XX:-EnableDynamicAgentLoading -cp "$CLASSES" Keeper wait
"$JAVA_HOME/bin/java" -cp . Attach $pid "$PWD/an agent.jar"
finish
cat vm.out
