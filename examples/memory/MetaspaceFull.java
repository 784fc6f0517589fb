import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/**
 * Class loaders that stay reachable fill Metaspace, as in a server that leaks its redeployed applications.
 *
 * Run with: lungo -XX:MaxMetaspaceSize=40m examples/memory/MetaspaceFull.java
 * Prints: java.lang.OutOfMemoryError: Metaspace
 */
public class MetaspaceFull {
    public static void main(String[] args) {
        List<Object> kept = new ArrayList<>();
        try {
            while (true) {
                kept.add(Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {List.class}, (proxy, method, arguments) -> null));
            }
        } catch (OutOfMemoryError e) {
            kept.clear();
            System.out.println(e);
        }
    }
}
