// Optimized code and profiles do not keep alive the classes and constants that they have met.
import static lib.Check.*;

import java.lang.ref.WeakReference;
import java.util.*;
import java.util.function.IntUnaryOperator;

public class InlinedUnloading {
    public abstract static class Shape { public abstract int sides(); }

    public static class Plugin extends Shape implements IntUnaryOperator {
        static final int[] TABLE = {3, 1, 4, 1};
        static final Plugin ONLY = new Plugin();
        @Override public int applyAsInt(int x) { return TABLE[x & 3] + ONLY.sides(); }
        @Override public int sides() { return 4; }
        @Override public int hashCode() { return TABLE[2]; }
    }

    static class PluginLoader extends ClassLoader {
        Object create() throws Exception {
            byte[] data = InlinedUnloading.class.getResourceAsStream("InlinedUnloading$Plugin.class").readAllBytes();
            return defineClass(null, data, 0, data.length).getConstructor().newInstance();
        }
    }

    static int use(Object plugin, int i) { return ((IntUnaryOperator) plugin).applyAsInt(i) + ((Shape) plugin).sides() + Objects.hashCode(plugin); }

    static long exercise(Object plugin) {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) sum += use(plugin, i);
        return sum;
    }

    static WeakReference<Object> round() throws Exception {
        PluginLoader loader = new PluginLoader();
        show("sum", exercise(loader.create()));
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 5; i++) {
            WeakReference<Object> loader = round();
            expect("unloaded", afterGc(() -> loader.get() == null));
        }
    }
}
