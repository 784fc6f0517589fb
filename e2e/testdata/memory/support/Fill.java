import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.function.Supplier;

/** Fills the named areas one after another, keeping all, and prints the peak of resident memory in MiB. */
public class Fill {
    static Object[] kept;
    static byte[] ballast = new byte[2 << 20];

    static Object newClass() {
        return Proxy.newProxyInstance(new ClassLoader(null) {}, new Class<?>[] {List.class}, (proxy, method, args) -> null);
    }

    public static void main(String[] args) throws Exception {
        Map<String, Supplier<Object>> areas = Map.of("heap", () -> new byte[1000], "direct", () -> ByteBuffer.allocateDirect(1 << 20), "classes", Fill::newClass);
        if (args[0].equals("churn")) {
            for (int i = 0; i < 1000; i++) newClass();
            return;
        }
        peak();
        for (String area : args) {
            try {
                for (Supplier<Object> more = areas.get(area); ; ) kept = new Object[] {kept, more.get()};
            } catch (OutOfMemoryError e) {
                if (area.equals("heap")) ballast = null;
                System.out.println(e.getMessage());
            }
        }
        kept = null;
        System.out.println(peak());
    }

    static long peak() throws Exception {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream().filter(l -> l.startsWith("VmHWM")).findAny().get();
        return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
    }
}
