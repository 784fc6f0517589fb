import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;

/**
 * A class takes Metaspace until its loader is collected.
 *
 * Run with: lungo examples/memory/Unloading.java
 * Prints: at least 500 classes were unloaded: true
 */
public class Unloading {
    public static void main(String[] args) {
        for (int i = 0; i < 500; i++) {
            Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> null);
        }
        System.gc();
        System.out.println("at least 500 classes were unloaded: " + (ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() >= 500));
    }
}
