// A class lives as long as its loader, an instance or a running frame does, and no longer.
// modes: compiled serial parallel cms g1
import static lib.Check.*;

import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.function.Consumer;

public class ClassUnloading {
    public static class Plugin implements Consumer<Runnable> {
        static final byte[] STATE = new byte[1 << 20];
        public void accept(Runnable callback) { callback.run(); STATE[0]++; }
    }
    static byte[] bytes;

    static Class<?> load() {
        return new ClassLoader() { Class<?> define() { return defineClass(null, bytes, 0, bytes.length); } }.define();
    }

    @SuppressWarnings("unchecked")
    static Consumer<Runnable> create(Class<?> c) throws Exception { return (Consumer<Runnable>) c.getConstructor().newInstance(); }

    static ClassLoader loaderOf(Object o) { return (o instanceof Class<?> c ? c : o.getClass()).getClassLoader(); }

    static void pinnedBy(String label, Value root) throws Throwable {
        sink = root.get();
        var weak = new WeakReference<>(loaderOf(sink));
        System.gc();
        expect(label + " keeps the loader", !weak.refersTo(null));
        sink = null;
        expect("and lets it go", afterGc(() -> weak.refersTo(null)));
    }

    public static void main(String[] args) throws Throwable {
        bytes = ClassLoader.getSystemResourceAsStream("ClassUnloading$Plugin.class").readAllBytes();
        pinnedBy("the class", () -> load());
        pinnedBy("an instance", () -> create(load()));
        pinnedBy("an empty array", () -> java.lang.reflect.Array.newInstance(load(), 0, 0));
        pinnedBy("a hot instance", () -> { var plugin = create(load()); for (int i = 0; i < 500_000; i++) plugin.accept(() -> {}); return plugin; });
        create(load()).accept(() -> { System.gc(); show("running frame", new Error().getStackTrace()[1].getClassName()); });
        var hidden = new WeakReference<>(MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass());
        expect("a hidden class goes before its loader", afterGc(() -> hidden.refersTo(null)));
        long before = usedHeap();
        for (int i = 0; i < 50; i++) create(load());
        expect("static fields are freed", await(() -> usedHeap() - before < 10 * MB));
        expect("unloading is counted", ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() >= 40);
    }
}
