// Exceptions that are common enough for optimized code to throw, pass on and catch them itself.
// modes: default
// flags: -Xbatch -Xmn2m
import static lib.Check.*;

import java.lang.invoke.*;

public class CompiledThrows {
    static final int TURNS = 30_000;

    static class Signal extends RuntimeException {
        final int code;
        Signal(int code) { super(null, null, false, false); this.code = code; }
    }

    static class Other extends Signal { Other(int code) { super(code); } }

    interface Step { long run(int i) throws Throwable; }

    static void repeat(String label, Step step) throws Throwable {
        long hash = 0;
        for (int i = 0; i < TURNS; i++) hash = mix(hash, step.run(i));
        show(label, hash);
    }

    static int closed;

    // Frames that return each type, hold monitors, and catch only some of what passes.
    static double real(int depth, int i) { return depth == 0 ? fail(i) : text(depth - 1, i).length() + 0.5; }

    static synchronized String text(int depth, int i) {
        try {
            return "x" + (long) whole(depth, i);
        } catch (Other e) {
            return "other" + e.code;
        } finally {
            closed++;
        }
    }

    static long whole(int depth, int i) {
        int[] kept = {i, depth};
        synchronized (kept) {
            return (long) real(depth, i) + kept[1];
        }
    }

    static int fail(int i) {
        if (i % 3 == 0) throw new Signal(i);
        if (i % 7 == 0) throw new Other(i);
        if (i == TURNS - 5) throw new IllegalStateException("rare");
        return i;
    }

    static long nested(int i) {
        long before = i * 31L;
        try {
            before++;
            return (long) real(i % 6, i) + before;
        } catch (Signal e) {
            return e.code + before + (Thread.holdsLock(CompiledThrows.class) ? 1000 : 0);
        } catch (IllegalStateException e) {
            show("rare", e.getMessage(), e.getStackTrace()[0].getMethodName(), e.getStackTrace()[1].getMethodName());
            return before;
        }
    }

    static long retry(int i) {
        for (int tries = 0; ; tries++) {
            try {
                return fail(i++ % 1000 * 3 + tries / 2) + tries;
            } catch (Signal e) {
                closed += e.code;
            }
        }
    }

    static final Object[] VALUES = {"a", 2, null, "four"};

    static long checks(int i) {
        Object[] store = i % 5 == 0 ? new Integer[2] : new Object[2];
        try {
            store[i % 2] = VALUES[i % 7];
            return ((String) store[i % 2]).length() / (i % 3) + "text".charAt(i % 11);
        } catch (RuntimeException e) {
            return e.getClass().getName().hashCode();
        }
    }

    static class Base { int value(int i) { return fail(i); } }

    static class Late extends Base { int value(int i) { return -i; } }

    static Base base = new Base();

    // Loading Late discards the code of the caller, which is about to get an exception.
    static int replace(int depth, int i) throws Exception {
        if (depth > 0) return replace(depth - 1, i) + 1;
        if (i == TURNS - 99) base = (Base) Class.forName("CompiledThrows$Late").getDeclaredConstructor().newInstance();
        return fail(i);
    }

    static long discarded(int i) throws Exception {
        try {
            return replace(5, i) + base.value(i + 1);
        } catch (Signal e) {
            return e.code + (i > TURNS - 100 ? base.value(1) : 0);
        }
    }

    public static void main(String[] args) throws Throwable {
        repeat("nested", CompiledThrows::nested);
        repeat("retry", CompiledThrows::retry);
        repeat("checks", CompiledThrows::checks);
        repeat("discarded", CompiledThrows::discarded);
        MethodHandle handle = MethodHandles.lookup().findStatic(CompiledThrows.class, "fail", MethodType.methodType(int.class, int.class));
        MethodHandle guarded = MethodHandles.catchException(handle, Signal.class,
            MethodHandles.dropArguments(MethodHandles.identity(int.class), 0, Signal.class));
        repeat("handle", i -> (int) guarded.invokeExact(i % 1000));
        repeat("native", i -> {
            try {
                System.arraycopy(VALUES, i % 6, new Object[4], 0, 1);
                return 0;
            } catch (IndexOutOfBoundsException e) {
                return e.getClass().getName().length();
            }
        });
        show("closed", closed);
    }
}
