import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.util.*;

/** Asks for beans and packages in ways that need a particular command line. */
public class Pools {
    public static void main(String[] args) {
        System.out.println(ManagementFactory.getGarbageCollectorMXBeans().stream().map(bean -> bean.getName()).toList());
        System.out.println(ManagementFactory.getCompilationMXBean() != null);
        Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> null);
        System.out.println(Arrays.stream(Package.getPackages()).allMatch(Objects::nonNull));
    }
}
