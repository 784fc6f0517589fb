import java.lang.invoke.*;
import java.nio.ByteOrder;
import java.util.*;

/** What the random programs share. Its arguments name programs, and it prints a checksum for each. */
public abstract class Support {
    static final int TICKS = 200, LENGTH = 75;

    /** The phase is 0 while the code warms up, and then 1 and 2. The limit grows with it, at last beyond the arrays. */
    static int tick, phase, limit;
    static long hash;

    static int gi;
    static long gl;
    static float gf;
    static double gd;
    static byte gb;
    static boolean gz;
    static volatile int gv;
    static Object escaped;

    static int[] ai, aj, ga;
    static long[] al;
    static float[] af;
    static double[] ad;
    static byte[] ab;
    static char[] ac;
    static short[] as;
    static Object[] ao;
    static int[][] grid;
    static final int[] TABLE = new int[LENGTH];
    static final Object LOCK = new Object();

    static final int[] INTS = {0, 1, -1, 2, 31, 32, 33, 64, 127, 128, -128, 255, 32767, 32768, 65535, 65536,
        Integer.MAX_VALUE, Integer.MAX_VALUE - 1, Integer.MIN_VALUE, Integer.MIN_VALUE + 1};
    static final long[] LONGS = {0, 1, -1, 63, 64, 1L << 31, -(1L << 31), 1L << 32, (1L << 53) + 1, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] DOUBLES = {0.0, -0.0, 1, -1, 0.5, -0.5, 2.5, 0x1p31, -0x1p31, 0x1p63, 1e300, Double.MIN_VALUE, Float.MIN_VALUE,
        Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
    static long random;

    static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);
    static final VarHandle PACKED = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final String[] TEXTS = {"a random program", "", "another", "\u03b1 wide r\u00e4ndom program"};
    static final List<Integer> list = new ArrayList<>();

    record Pair(int first, long second) {
        Pair plus(int x) { return x == 0 ? this : new Pair(first + x, second ^ first); }
    }

    static int descend(int depth, int x, int[] a) { return depth <= 0 ? a[x & 7] : descend(depth - 1, x * 3 + depth, a) - x; }

    interface Action { int apply(int x, long y); }

    static class Failure extends RuntimeException {
        final int code;
        Failure(int code) { super(null, null, false, false); this.code = code; }
    }

    abstract void step();

    static int mix(long value) { hash = hash * 31 + value + (hash >>> 29); return (int) value; }
    static int mix(double value) { return mix(Double.doubleToLongBits(value)); }
    static int caught(Throwable t) { return mix(t instanceof Failure f ? f.code : t.getClass().getName().length()); }

    static int next(int bound) {
        random = random * 6364136223846793005L + 1442695040888963407L;
        return (int) (random >>> 33) % bound;
    }

    static boolean wild() { return next(4) < phase; }
    static int nextInt() { return wild() ? INTS[next(INTS.length)] : phase == 0 ? 1 + next(40) : next(200) - 100; }
    static long nextLong() { return wild() ? LONGS[next(LONGS.length)] : phase == 0 ? 1 + next(1000) : random; }
    static double nextDouble() { return wild() ? DOUBLES[next(DOUBLES.length)] : (next(4000) - 1000 * phase) / 16.0; }

    static void refresh(int i) {
        ai[i] = gi = nextInt();
        al[i] = gl = nextLong();
        ad[i] = gd = nextDouble();
        af[i] = gf = (float) nextDouble();
        ab[i] = gb = (byte) random;
        aj[i] = TABLE[i] = (int) (random >> 20);
        ac[i] = (char) (random >> 30);
        as[i] = (short) (random >> 40);
    }

    static void reset() {
        random = hash = phase = gv = 0;
        escaped = null;
        gz = false;
        list.clear();
        for (int i = 0; i < 4; i++) list.add(i * 100);
        ai = new int[LENGTH];
        ga = aj = new int[LENGTH];
        al = new long[LENGTH];
        af = new float[LENGTH];
        ad = new double[LENGTH];
        ab = new byte[LENGTH];
        ac = new char[LENGTH];
        as = new short[LENGTH];
        ao = new Object[8];
        grid = new int[8][8];
        for (int i = 0; i < LENGTH; i++) refresh(i);
    }

    static void sum() {
        for (int[] ints : new int[][] {ai, aj, TABLE}) mix(Arrays.hashCode(ints));
        mix(Arrays.hashCode(al) + Arrays.hashCode(af) + Arrays.hashCode(ad) + Arrays.deepHashCode(grid));
        mix(Arrays.hashCode(ab) + Arrays.hashCode(ac) + Arrays.hashCode(as));
    }

    long run() {
        reset();
        for (tick = 0; tick < TICKS; tick++) {
            phase = tick < TICKS / 2 ? 0 : tick < TICKS * 3 / 4 ? 1 : 2;
            limit = phase == 0 ? 20 + next(40) : phase == 1 ? next(70) : next(85) - 5;
            refresh(next(LENGTH));
            try {
                step();
            } catch (RuntimeException e) {
                caught(e);
            }
            mix(gi + gl + gb + gv + (escaped == null ? 0 : escaped.hashCode()) + (Thread.holdsLock(LOCK) ? 1 : 0));
            mix(gf);
            mix(gd);
            if (tick % 25 == 24) sum();
        }
        return hash;
    }

    public static void main(String[] names) throws Exception {
        for (String name : names) System.out.println(((Support) Class.forName(name).getConstructor().newInstance()).run());
    }
}
