// Calls between compiled code and C, which stay in machine code until something needs the VM: a
// collection, an exception, a stack trace or a contended monitor.
// native: hot_calls.c
// flags: -Xmx32m
import static lib.Check.*;

import java.nio.ByteBuffer;
import java.util.*;
import java.util.function.IntUnaryOperator;

public class HotCalls {
    static class Box {
        final int value;
        Object held;
        Box(int value) { if ((this.value = value) < 0) throw new IllegalArgumentException("negative"); }
        private byte secret() { return (byte) value; }
        String name() { return "box"; }
    }
    static class Crate extends Box {
        Crate() { super(200); }
        byte secret() { return 1; }
        @Override String name() { return "crate"; }
    }

    static native void prepare();
    static native double passAll(int form, int i, Object o);
    static native long dispatch(IntUnaryOperator f, Box b, int i);
    static native Box construct(int value);
    static native Object[] around(int first, int second, int depth);
    static native Object straight(int what, int depth);
    static native String echo(String text);
    static native ByteBuffer buffer(int length);
    static native void store(Box b, Object[] array, int index, int length);
    static native int visit();
    static synchronized native long countStatic();
    synchronized native double countOwn();
    synchronized native Object locked(int what);

    static final HotCalls SHARED = new HotCalls();
    static final int PLAIN = 0, COLLECT = 1, THROW = 2, TRACE = 3, NULL = 4, OWNS = 5, WAIT = 6, OVERFLOW = 7, ROUNDS = 3000;

    static void nothing() {}

    static double wide(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, int[][] none, String[] noText,
            float f1, float f2, float f3, float f4, float f5, float f6, float f7, double d8, long j9) {
        return (z ? 1 : 0) + b + 2 * c + 3 * s + 5L * i + j + f * d + o.hashCode() + (none == null && noText == null ? 7 : 0)
            + f1 + 2 * f2 + 3 * f3 + 4 * f4 + 5 * f5 + 6 * f6 + 7 * f7 + d8 * j9;
    }

    static Object act(int what, int depth) throws InterruptedException {
        if (depth > 0 || what == OVERFLOW) return straight(what, depth - 1);
        switch (what) {
            case COLLECT: System.gc(); return "collected";
            case THROW: throw new IllegalStateException("thrown");
            case TRACE: return Arrays.stream(new Throwable().getStackTrace()).map(StackTraceElement::getMethodName).toList();
            case NULL: return null;
            case OWNS: return Thread.holdsLock(SHARED);
            case WAIT: SHARED.wait(1); return "waited";
            default: return "plain";
        }
    }

    static Object outcome(int first, int second, int depth) {
        try {
            return second < 0 ? straight(first, depth) : Arrays.asList(around(first, second, depth));
        } catch (IllegalStateException e) {
            return e.getMessage() + " " + e.getStackTrace().length;
        }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("hot_calls");
        prepare();
        Box[] boxes = {new Box(3), new Crate()};
        IntUnaryOperator[] operators = {x -> x + 1, x -> -x, IntUnaryOperator.identity()};
        String[] texts = {"", "plain", "caf\u00e9", "nul\0", "\u4e16\u754c", "x".repeat(256), "y".repeat(257)};
        Object[][] arrays = {new Object[50], new long[50][], new Cloneable[50]};
        double[] sums = new double[3];
        long hash = 0;
        for (int i = 0; i < ROUNDS; i++) {
            for (int form = 0; form < 3; form++) sums[form] += passAll(form, i, "o");
            hash = mix(hash, dispatch(operators[i % 3], boxes[i % 2], i) + construct(i).value + buffer(i % 11).remaining());
            hash = mix(hash, echo(texts[i % 7]).equals(texts[i % 7]) ? 1 : 0);
            hash = mix(hash, outcome(PLAIN, i % 2 - 1, i % 3).hashCode() + SHARED.locked(OWNS).hashCode());
            store(boxes[0], arrays[i % 3], i % 50, i);
            hash = mix(hash, ((long[]) boxes[0].held).length + (arrays[i % 3][(i + 47) % 50] instanceof long[] old ? old.length : 0));
        }
        show("every form", sums[0], sums[1], sums[2], hash, buffer(10).get(9));
        thrown("constructor", () -> construct(-1));
        thrown("negative length", () -> store(boxes[0], arrays[0], 0, -1));
        kind("index", () -> store(boxes[0], arrays[0], 50, 1));
        kind("element type", () -> store(boxes[0], new String[1], 0, 1));
        for (int depth = 0; depth < 3; depth++)
            for (int what = COLLECT; what <= NULL; what++)
                show("depth " + depth, outcome(what, -1, depth), outcome(what, PLAIN, depth), outcome(PLAIN, what, depth));
        kind("overflow", () -> straight(OVERFLOW, 0));
        thrown("while locked", () -> SHARED.locked(THROW));
        show("lock", SHARED.locked(WAIT), SHARED.locked(COLLECT), Thread.holdsLock(SHARED));
        synchronized (SHARED) { show("locked twice", SHARED.locked(PLAIN), Thread.holdsLock(SHARED)); }
        show("a thread of C's", visit());

        show("while others collect", parallel(3, id -> {
            long sum = 0;
            for (int i = 0; i < ROUNDS; i++) {
                countStatic();
                SHARED.countOwn();
                sum += outcome(id == 0 && i % 300 == 0 ? COLLECT : PLAIN, -1, i % 2).hashCode() + construct(i).value + echo("text").length();
                sink = new byte[2000];
            }
            return sum;
        }), countStatic(), SHARED.countOwn());
    }
}
