// Calls and array accesses through reflection: conversions, dispatch, callers and refusals.
import static lib.Check.*;

import java.lang.invoke.*;
import java.lang.reflect.*;
import java.security.*;
import java.util.*;
import java.util.function.*;

public class ReflectiveCalls {
    static final Class<?>[] PRIMITIVES = {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class};
    static final Object[] VALUES = {true, (byte) -3, 'A', (short) -300, 16777217, Long.MAX_VALUE - 1, 1.1f, -0.0, "text"};

    static boolean same(boolean x) { return x; }
    static byte same(byte x) { return x; }
    static char same(char x) { return x; }
    static short same(short x) { return x; }
    static int same(int x) { return x; }
    static long same(long x) { return x; }
    static float same(float x) { return x; }
    static double same(double x) { return x; }
    static String mixed(byte a, long b, String c, double d, char e, float f, int[] g, long h, boolean i) { return "" + a + b + c + d + e + f + g[0] + h + i; }

    interface Named { default String name() { return "default"; } private String secret() { return "secret"; } static String helper() { return "helper"; } }
    abstract static class Base implements Named { abstract String kind(); private String own() { return "base"; } }
    static class Derived extends Base {
        Derived() {}
        Derived(long fail) { throw new IllegalStateException("no " + fail); }
        String kind() { return "derived"; }
        String own() { return "derived"; }
        public String name() { return "named"; }
    }
    static class Broken { static { if (true) throw new IllegalStateException(); } static void run() {} }
    enum Colour { RED }

    static Object outcome(Value value) {
        try { return value.get(); } catch (InvocationTargetException e) { return e.getCause().getMessage(); } catch (Throwable t) { return t.getMessage(); }
    }

    static void calls() throws Exception {
        for (Class<?> to : PRIMITIVES) {
            Method same = ReflectiveCalls.class.getDeclaredMethod("same", to);
            show("as " + to, Arrays.stream(VALUES).map(v -> outcome(() -> same.invoke(null, v))).toArray());
        }
        Method mixed = Arrays.stream(ReflectiveCalls.class.getDeclaredMethods()).filter(m -> m.getName().equals("mixed")).findAny().get();
        Set<Object> results = new HashSet<>();
        for (int i = 0; i < 40; i++) results.add(mixed.invoke(null, (byte) 1, 2, null, 4f, '5', 6L, new int[] {7}, 1L << 40, true));
        show("before and after inflation", results);
        Derived derived = new Derived();
        Method kind = Base.class.getDeclaredMethod("kind"), same = ReflectiveCalls.class.getDeclaredMethod("same", int.class);
        show("dispatch", kind.invoke(derived), Base.class.getDeclaredMethod("own").invoke(derived), Named.class.getMethod("name").invoke(derived),
            Named.class.getMethod("name").invoke(new Named() {}), Named.class.getDeclaredMethod("secret").invoke(derived),
            Named.class.getMethod("helper").invoke("ignored"), Object.class.getMethod("getClass").invoke(new int[0]), Object.class.getMethod("toString").invoke(7));
        kind("null receiver", () -> kind.invoke(null));
        thrown("wrong receiver", () -> kind.invoke("text"));
        thrown("too many", () -> kind.invoke(derived, 1));
        thrown("too few", () -> same.invoke(null, (Object[]) null));
        kind("null for a primitive", () -> same.invoke(null, (Object) null));
        kind("initializer fails", () -> Broken.class.getDeclaredMethod("run").invoke(null));
        kind("and stays failed", () -> Broken.class.getDeclaredConstructor().newInstance());
        kind("constructor throws", () -> Derived.class.getDeclaredConstructor(long.class).newInstance(1));
        thrown("constructor arguments", () -> Derived.class.getDeclaredConstructor(long.class).newInstance("1"));
        thrown("enum", () -> Colour.class.getDeclaredConstructors()[0].newInstance("BLUE", 1));
        for (String name : List.of("invoke", "invokeExact"))
            show(name, outcome(() -> MethodHandle.class.getMethod(name, Object[].class).invoke(MethodHandles.zero(int.class), (Object) new Object[0])));
    }

    static void arrays() {
        for (int i = 0; i < PRIMITIVES.length; i++) {
            Object array = Array.newInstance(PRIMITIVES[i], 2), own = VALUES[i];
            show("set " + PRIMITIVES[i], Arrays.stream(VALUES).map(v -> outcome(() -> { Array.set(array, 1, v); return Array.get(array, 1); })).toArray());
            Array.set(array, 1, own);
            List<Object> read = new ArrayList<>(), written = new ArrayList<>();
            for (int j = 0; j < PRIMITIVES.length; j++) {
                Class<?> type = PRIMITIVES[j];
                Object value = VALUES[j];
                String name = type.getName().substring(0, 1).toUpperCase() + type.getName().substring(1);
                read.add(outcome(() -> Array.class.getMethod("get" + name, Object.class, int.class).invoke(null, array, 1)));
                written.add(outcome(() -> { Array.class.getMethod("set" + name, Object.class, int.class, type).invoke(null, array, 0, value); return Array.get(array, 0); }));
            }
            show("typed", read, written);
        }
        thrown("not an array", () -> Array.get("text", 0));
        thrown("null array", () -> Array.getLength(null));
        thrown("not primitive", () -> Array.getInt(new Integer[] {1}, 0));
        thrown("set in objects", () -> Array.setInt(new Object[1], 0, 1));
        thrown("index", () -> Array.get(new int[1], -1));
        thrown("index and type", () -> Array.set(new int[1], 1, "text"));
        thrown("null element", () -> Array.set(new int[1], 0, null));
        thrown("index and null", () -> Array.set(new int[1], 1, null));
        thrown("element type", () -> Array.set(new String[1], 0, 1));
        thrown("void", () -> Array.newInstance(void.class, 1));
        thrown("negative", () -> Array.newInstance(Base.class, -2));
        thrown("negative inside", () -> Array.newInstance(int.class, 0, -3));
        thrown("no dimensions", () -> Array.newInstance(int.class));
        thrown("256 dimensions", () -> Array.newInstance(int.class, new int[256]));
        thrown("one too many", () -> Array.newInstance(Array.newInstance(int.class, new int[255]).getClass(), 0));
        show("nested", Array.newInstance(long[].class, 2, 1));
    }

    @SuppressWarnings("removal")
    static void callers() throws Throwable {
        Method lookup = MethodHandles.class.getMethod("lookup"), invoke = Method.class.getMethod("invoke", Object.class, Object[].class);
        Set<Object> seen = new HashSet<>();
        for (int i = 0; i < 40; i++) seen.add(((MethodHandles.Lookup) lookup.invoke(null)).lookupClass());
        Supplier<MethodHandles.Lookup> lambda = () -> MethodHandles.lookup();
        show("caller", seen, lambda.get().lookupClass(), ((MethodHandles.Lookup) invoke.invoke(lookup, null, null)).lookupClass().getName().startsWith("ReflectiveCalls"),
            MethodHandles.lookup().findStatic(Class.class, "forName", MethodType.methodType(Class.class, String.class)).invoke("ReflectiveCalls$Base"));
        AccessControlContext nothing = new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, null)});
        PrivilegedAction<Object> exit = () -> outcome(() -> { AccessController.checkPermission(new RuntimePermission("exitVM.0")); return "allowed"; });
        show("privileged", exit.run(), AccessController.doPrivileged(exit), AccessController.doPrivileged(exit, nothing));
        show("class context", new SecurityManager() { Object[] context() { return getClassContext(); } }.context());
    }

    public static void main(String[] args) throws Throwable {
        calls();
        arrays();
        callers();
    }
}
