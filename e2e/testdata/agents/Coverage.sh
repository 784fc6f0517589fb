# JaCoCo's agent (Debian's libjacoco-java) records the probes that it does on HotSpot.
# modes: default
# jdk: 17
. "$LIB/common.sh"
jars=$(printf '/usr/share/java/%s.jar:' org.jacoco.agent.rt org.jacoco.core asm asm-commons asm-tree asm-analysis)
cat >Covered.java <<'END'
public class Covered {
    interface Shape { default int sides() { return 0; } }
    static int steps(long n) { return n == 1 ? 0 : 1 + steps(n % 2 == 0 ? n / 2 : 3 * n + 1); }
    static void never() { System.out.println("never"); }
    public static void main(String[] args) {
        int most = new Shape() {}.sides();
        for (int i = 1; i < 3000; i++) most = Math.max(most, steps(i));
        try { System.out.println(most / args.length); never(); } catch (ArithmeticException e) { System.out.println(most); }
    }
}
END
cat >Report.java <<'END'
public class Report {
    public static void main(String[] args) throws Exception {
        var loader = new org.jacoco.core.tools.ExecFileLoader();
        loader.load(new java.io.File("jacoco.exec"));
        loader.getExecutionDataStore().getContents().stream().map(d -> d.getName() + java.util.Arrays.toString(d.getProbes())).sorted().forEach(System.out::println);
    }
}
END
tool javac --release 11 -cp "$jars" Covered.java Report.java
echo 'Premain-Class: org.jacoco.agent.rt.internal.PreMain' >manifest
tool jar cfm agent.jar manifest
run covered "$JAVA" '-javaagent:agent.jar=includes=Covered*' -cp "$jars." Covered
"$JAVA_HOME/bin/java" -cp "$jars." Report
