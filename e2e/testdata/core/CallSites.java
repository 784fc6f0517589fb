// Lambdas, concatenation and record methods look the same whether the VM or the library links them.
// flags: -XX:+IgnoreUnrecognizedVMOptions -XX:+LinkCallSites
// flags: -XX:+IgnoreUnrecognizedVMOptions -XX:-LinkCallSites
import static lib.Check.*;

import java.io.*;
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

public class CallSites extends ArrayList<String> {
    interface Marker {}
    interface Source { Object get(); }
    interface TextSource { String get(); }
    interface Both extends Source, TextSource {}
    interface Accidental extends Serializable { void run(); }
    interface Eager { Object MARK = note("initialized"); void run(); default void other() {} }
    interface Broken { int X = 1 / "".length(); void run(); default void other() {} }
    interface Hidden { private String secret() { return "secret"; } default Supplier<String> reveal() { return this::secret; } }
    static class Parent { static String inherited() { return "inherited"; } }
    static class Child extends Parent { static { note("child"); } }

    static final List<String> notes = new ArrayList<>();
    static Object note(String text) { notes.add(text); return text; }
    static List<String> taken() { var all = List.copyOf(notes); notes.clear(); return all; }

    record Noisy(String text) {
        @Override public String toString() { note("toString " + text); return text; }
        @Override public int hashCode() { note("hashCode " + text); return 7; }
        @Override public boolean equals(Object o) { note("equals " + text); return true; }
    }
    static class Failing {
        @Override public String toString() { throw new IllegalStateException(); }
        @Override public int hashCode() { throw new IllegalStateException(); }
        @Override public boolean equals(Object o) { throw new IllegalStateException(); }
    }
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t, int[] a) {}
    record Pair(Object left, Object right) {}
    record Empty() {}

    static void describe(String label, Object lambda) {
        Class<?> c = lambda.getClass();
        show(label, c.getName().replaceAll("\\$\\d+", "\\$N").replaceAll("0x\\p{XDigit}{16}$", "ADDRESS"), c.isHidden(), c.isSynthetic(),
            Modifier.toString(c.getModifiers()), c.getNestHost(), c.getInterfaces(), c.getClassLoader() == c.getNestHost().getClassLoader(),
            c.getProtectionDomain() == c.getNestHost().getProtectionDomain(), c.getEnclosingClass(), c.getCanonicalName());
        show("  members", Stream.of(c.getDeclaredFields(), c.getDeclaredConstructors(), c.getDeclaredMethods()).flatMap(Stream::of)
            .map(m -> m.toString().replace(c.getName(), "L") + " " + ((Member) m).getModifiers()).sorted().toArray());
    }

    /** Prints what was thrown, with the frames above the caller's lambda. */
    static void trace(String label, Action action) {
        try { action.run(); } catch (Throwable t) {
            show(label, t.toString(), Stream.of(t.getStackTrace()).takeWhile(e -> !e.getMethodName().equals("trace"))
                .map(e -> e.getClassName() + "." + e.getMethodName().replaceAll("\\d", "")).toArray());
        }
    }

    static Object copy(Object o) throws Exception {
        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(o);
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static void serialized(Object lambda) throws Exception {
        Method m = lambda.getClass().getDeclaredMethod("writeReplace");
        m.setAccessible(true);
        var s = (SerializedLambda) m.invoke(lambda);
        show("serialized", s, IntStream.range(0, s.getCapturedArgCount()).mapToObj(s::getCapturedArg).toArray());
    }

    static Runnable constant() { return () -> {}; }
    static Runnable capturing(int i) { return () -> note("" + i); }

    @SuppressWarnings({"unchecked", "rawtypes"})
    void lambdas(long j, double d, char c, String[] array) throws Exception {
        describe("constant", constant());
        describe("capturing", (Supplier<String>) () -> j + " " + d + c + array.length + size());
        describe("markers", (Runnable & Marker & Serializable) () -> {});
        describe("bridges", (Both) () -> "both");
        describe("accidental", (Accidental & Marker) () -> {});
        describe("library", Function.identity());
        show("instances", constant() == constant(), capturing(1) == capturing(1), capturing(1).getClass() == capturing(2).getClass());
        show("bridge", ((Source) (Both) () -> "both").get());
        show("private in an interface", new Hidden() {}.reveal().get());
        show("constructors", ((Function<String, StringBuilder>) StringBuilder::new).apply("x"), ((IntFunction<int[]>) int[]::new).apply(2));
        show("through an interface", ((Function<List<?>, String>) List::toString).apply(List.of(1)), ((Function<Marker, Boolean>) m -> m == null).apply(null));
        Supplier<String> inherited = Child::inherited;
        show("inherited", inherited.get(), taken());
        Eager eager = () -> {};
        show("interface with defaults", taken());
        kind("failing interface", () -> { Broken b = () -> {}; });
        add("a");
        ((BiConsumer<Integer, Integer>) this::removeRange).accept(0, 1);
        show("protected", size(), ((Supplier<Object>) super::clone).get());
        show("caller sensitive", ((Supplier<MethodHandles.Lookup>) MethodHandles::lookup).get().lookupClass().getNestHost());

        trace("null receiver", () -> ((Function<String, Integer>) String::length).apply(null));
        trace("null unboxed", () -> ((Function<Integer, Long>) Long::valueOf).apply(null));
        trace("null result", () -> ((ToIntFunction<Map<String, Integer>>) m -> m.get("")).applyAsInt(new HashMap<>()));
        trace("cast", () -> ((Function) (Function<String, String>) String::trim).apply(1));
        show("walk", ((Supplier<Object>) () -> StackWalker.getInstance().walk(Stream::count)).get());

        var add = (LongUnaryOperator & Serializable) x -> x + j + (long) d + c;
        serialized(add);
        serialized((Function<List<?>, Integer> & Serializable) List::size);
        serialized((Function<String, Integer> & Serializable) String::length);
        serialized((Supplier<Object> & Serializable) Object::new);
        serialized((Function<Stack<?>, Integer> & Serializable) Stack::size);
        show("copies", ((LongUnaryOperator) copy(add)).applyAsLong(1), ((Comparator<String>) copy(String.CASE_INSENSITIVE_ORDER.thenComparing(Comparator.reverseOrder()))).compare("a", "A"));
        kind("not serializable", () -> copy(constant()));
    }

    static void concatenation(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t, Object o) {
        show("all", "<" + z + b + c + s + "|" + i + j + f + "," + d + t + o + ">", z + "" + i, c + "\u00e9", "\u4e16" + j, i + "\ud83d\ude00",
            ("\1" + i + "\2\0").hashCode());
        show("alone", "" + z, "" + b, "" + c, "" + s, "" + i, "" + j, "" + f, "" + d, "" + t, "" + o, t + o, "x" + o, o + "x");
        show("identity", ("" + z) == String.valueOf(z), ("" + t) == t, (t + "".repeat(2)) == t);
    }

    static void records() {
        int[] array = null;
        All all = new All(true, (byte) -1, '\u4e16', (short) -2, -3, 1L << 40, Float.NaN, -0.0, null, array);
        show("record", all, all.hashCode(), all.equals(all), all.equals(null), all.equals(""), new Empty(), new Empty().hashCode(), new Empty().equals(new Empty()));
        for (int n = 0; n <= 10; n++)
            notes.add("" + all.equals(new All(n != 0, (byte) (n == 1 ? 1 : -1), n == 2 ? 'a' : all.c, (short) (n == 3 ? 2 : -2), n == 4 ? 3 : -3,
                n == 5 ? 0 : all.j, n == 6 ? 0 : Float.NaN, n == 7 ? 0.0 : -0.0, n == 8 ? "" : null, n == 9 ? new int[0] : null)));
        show("one field differs", taken());
        Pair pair = new Pair(new Noisy("a"), new Noisy(null));
        show("order", pair.toString(), pair.hashCode(), pair.equals(new Pair(new Noisy("c"), new Noisy("d"))), taken());
        record Local(int x) {}
        show("local", new Local(1));
        Pair failing = new Pair(new Failing(), null);
        trace("toString", failing::toString);
        trace("hashCode", failing::hashCode);
        trace("equals", () -> failing.equals(new Pair(1, null)));
    }

    public static class Guest implements Supplier<String> {
        final long value = "five".length();
        @Override public String get() { IntFunction<Long> f = x -> x + value; return "guest " + f.apply(1) + value; }
    }

    static WeakReference<Object> visit(List<String> asked) throws Exception {
        byte[] bytes = CallSites.class.getResourceAsStream("CallSites$Guest.class").readAllBytes();
        var loader = new ClassLoader(null) {
            Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
            @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
                asked.add(name);
                return name.equals("CallSites") ? CallSites.class : super.loadClass(name);
            }
        };
        show("guest", ((Supplier<?>) loader.define().getConstructor().newInstance()).get());
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        System.setOut(new PrintStream(System.out, true, "UTF-8"));
        new CallSites().lambdas(1L << 33, 2.5, 'c', args);
        concatenation(true, (byte) -128, 'c', (short) -32768, Integer.MIN_VALUE, Long.MIN_VALUE, 1e10f, 1e-5, "t", 1);
        concatenation(false, (byte) 0, '\u4e16', (short) 9, 0, 10, -0f, Double.NaN, null, null);
        String piece = new StringBuilder("not ").append("interned").toString();
        show("piece", "not interned" + args.length, piece.intern() == piece);
        records();

        List<String> asked = new ArrayList<>();
        WeakReference<Object> loader = visit(asked);
        expect("asks for nothing of the VM's", asked.stream().noneMatch(name -> name.contains("Helper") || name.contains("$$")));
        expect("unloaded", afterGc(() -> loader.get() == null));
    }
}
