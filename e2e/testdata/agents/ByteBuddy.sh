# Byte Buddy (Debian's libbyte-buddy-java) attaches to its own VM and redefines a hot class.
# modes: default
# jdk: 17
. "$LIB/common.sh"
jars=$(printf '/usr/share/java/%s.jar:' byte-buddy byte-buddy-agent asm asm-commons)
cat >Mock.java <<'END'
import net.bytebuddy.*;

public class Mock {
    static final class Service { String name() { return "real"; } }
    static String hot(Service s) { String name = null; for (int i = 0; i < 300_000; i++) name = s.name(); return name; }
    public static void main(String[] args) throws Exception {
        Service service = new Service();
        System.out.println(hot(service));
        net.bytebuddy.agent.ByteBuddyAgent.install();
        var reloading = net.bytebuddy.dynamic.loading.ClassReloadingStrategy.fromInstalledAgent();
        new ByteBuddy().redefine(Service.class).method(net.bytebuddy.matcher.ElementMatchers.named("name"))
            .intercept(net.bytebuddy.implementation.FixedValue.value("mock")).make().load(Mock.class.getClassLoader(), reloading);
        System.out.println(hot(service));
        reloading.reset(Service.class);
        System.out.println(hot(service));
    }
}
END
tool javac -cp "$jars" Mock.java
"$JAVA" -cp "$jars." Mock
