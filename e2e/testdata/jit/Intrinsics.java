import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.*;

/** The library methods that have machine code of their own, at every length and on their unusual paths. */
public class Intrinsics {
    static long sum;

    static void mix(Object x) { sum = sum * 31 + (x instanceof Class<?> c ? c.getName() : x == null ? "null" : x).hashCode(); }

    static void attempt(Callable<?> action) {
        try {
            mix(action.call());
        } catch (Exception e) {
            mix(e.getClass());
        }
    }

    static void report(String what) {
        System.out.println(what + " " + sum);
        sum = 0;
    }

    static byte[] bytes(int n) {
        byte[] a = new byte[n];
        for (int i = 0; i < n; i++) a[i] = (byte) ('a' + i % 61 - 40);
        return a;
    }

    static void copies() {
        for (int n = 0; n <= 100; n++) {
            for (int shift : new int[] {-33, -8, -1, 0, 1, 8, 33}) {
                byte[] b = bytes(170);
                long[] l = new long[170];
                Arrays.setAll(l, i -> i);
                System.arraycopy(b, 35, b, 35 + shift, n);
                System.arraycopy(l, 35, l, 35 + shift, n);
                mix(Arrays.hashCode(b) + Arrays.hashCode(l));
            }
            mix(Arrays.hashCode(bytes(n).clone()) + Arrays.hashCode(new String(bytes(n)).toCharArray().clone()));
        }
        Object[] kinds = {new int[4], new float[4], new String[] {"a", "b", null, "d"}, new Object[] {"w", null, 1, "z"},
            new Comparable<?>[4], "no array", null};
        for (Object from : kinds) {
            for (Object to : kinds) {
                for (int[] r : new int[][] {{0, 0, 4}, {1, 0, 1}, {4, 4, 0}, {5, 0, 0}, {-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {2, 1, Integer.MAX_VALUE}}) {
                    Object copy = to instanceof Object[] a ? a.clone() : to;
                    attempt(() -> { System.arraycopy(from, r[0], copy, r[1], r[2]); return 0; });
                    if (copy instanceof Object[] a) mix(Arrays.toString(a));
                }
            }
        }
        report("copies");
    }

    static void strings() {
        for (int n = 0; n <= 50; n++) {
            String plain = new String(bytes(n), StandardCharsets.ISO_8859_1);
            mix(plain.equals(new String(plain.toCharArray())) + " " + plain.indexOf('\n') + plain.compareTo(plain + "x"));
            for (int at = 0; at < n; at++) {
                for (char odd : new char[] {'\n', 0xe9, 0x100}) {
                    char[] chars = plain.toCharArray();
                    chars[at] = odd;
                    String other = new String(chars);
                    byte[] encoded = other.getBytes(StandardCharsets.UTF_8);
                    mix(other + plain.equals(other) + plain.compareTo(other) + other.indexOf(odd) + other.indexOf(odd, at + 1));
                    mix(new String(encoded, StandardCharsets.UTF_8) + new String(encoded, at / 2, n - at, StandardCharsets.US_ASCII));
                    mix(Arrays.mismatch(chars, plain.toCharArray()) + " " + Arrays.mismatch(encoded, bytes(n)));
                    mix(StandardCharsets.US_ASCII.encode(CharBuffer.wrap(chars)));
                }
            }
        }
        report("strings");
    }

    static class Copyable implements Cloneable {
        long a = 1, b = 2, c = 3, d = 4;
        String s = "s";

        Object copy() throws CloneNotSupportedException { return clone(); }

        @Override public String toString() { return a + s + b + c + d; }
    }

    static class Unique {
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static void objects() {
        Class<?>[] classes = {int.class, void.class, Object.class, String.class, Runnable.class, Comparable.class, int[].class,
            Object[].class, String[][].class, Comparable[].class, Cloneable.class, null};
        Object[] objects = {null, "s", new int[2], new String[3][], new String[1]};
        for (int turn = 0; turn < 12; turn++) {
            for (Class<?> c : classes) {
                attempt(() -> "" + c.isArray() + c.isPrimitive() + c.isInterface() + c.isHidden() + c.getSuperclass());
                attempt(() -> Array.newInstance(c, 3).getClass());
                attempt(() -> Array.newInstance(c, -1));
                for (Class<?> other : classes) attempt(() -> c.isAssignableFrom(other));
                for (Object o : objects) attempt(() -> c.isInstance(o));
            }
            for (Object o : objects) attempt(() -> Array.getLength(o));
            attempt(() -> new Copyable().copy().toString());
            attempt(() -> new Unique().copy());
            Object lock = new Object();
            attempt(() -> lock.hashCode() == System.identityHashCode(lock) && System.identityHashCode(null) == 0);
            attempt(() -> { lock.notify(); return 0; });
            attempt(() -> { synchronized (lock) { lock.notifyAll(); return Thread.holdsLock(lock); } });
            attempt(() -> Thread.holdsLock(lock) + " " + new WeakReference<>(lock).refersTo(lock) + new WeakReference<>(lock).refersTo(null));
            attempt(() -> Thread.holdsLock(null));
        }
        report("objects");
    }

    static void memory() {
        VarHandle booleans = MethodHandles.arrayElementVarHandle(boolean[].class), longs = MethodHandles.arrayElementVarHandle(long[].class);
        ByteBuffer direct = ByteBuffer.allocateDirect(64).order(ByteOrder.nativeOrder());
        AtomicInteger i = new AtomicInteger();
        AtomicReference<String> r = new AtomicReference<>("a");
        boolean[] flags = new boolean[2];
        long[] cells = new long[2];
        for (int turn = 0; turn < 40; turn++) {
            mix(i.getAndAdd(-turn) + " " + i.compareAndSet(-3, 5) + i.compareAndExchange(turn, 1) + i.getAndSet(turn * 3));
            mix(r.compareAndSet("a", "b") + r.compareAndExchange("b", "a") + r.getAndSet(turn % 3 == 0 ? "a" : null));
            booleans.setVolatile(flags, 1, turn % 2 == 0);
            mix((boolean) booleans.getAcquire(flags, 1) + " " + (boolean) booleans.compareAndSet(flags, 0, false, true));
            mix((long) longs.getAndAdd(cells, 1, 1L << 33) + " " + (boolean) longs.compareAndSet(cells, 1, 1L << 34, -1L));
            direct.put(0, bytes(64)).putShort(turn, (short) -turn).putDouble(turn + 3, turn);
            mix(direct.getShort(turn) + " " + (int) direct.getChar(turn) + direct.get(turn) + direct.getLong(turn) + direct.mismatch(ByteBuffer.wrap(bytes(64))));
        }
        report("memory");
    }

    public static void main(String[] args) {
        copies();
        strings();
        objects();
        memory();
    }
}
