// Leaving optimized code may need objects that it never made. With a full heap that is an OutOfMemoryError like any other.
// flags: -Xmx16m
// modes: default optimized
import static lib.Check.*;

public class DeoptimizeWhenFull {
    static final class Box { long value; long[] cells = new long[4]; }
    static final Object LOCK = new Object();
    static Object[] hoard;

    static long work(int i, boolean rare) {
        Box box = new Box();
        synchronized (LOCK) {
            synchronized (box) {
                box.value = box.cells[1] = i;
                if (rare) sink = box;
            }
        }
        return box.value + box.cells[1];
    }

    static void fill() {
        for (int size = 1 << 16; size > 0; size /= 4) {
            try { while (true) { Object[] more = new Object[size]; more[0] = hoard; hoard = more; } } catch (OutOfMemoryError full) { /* go on with smaller ones */ }
        }
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (int i = 0; i < 500_000; i++) sum += work(i, false);
        Thread.sleep(100);
        fill();
        long result;
        try { result = work(21, true); } catch (OutOfMemoryError e) { result = 42; }
        hoard = null;
        show("survived", sum, result, Thread.holdsLock(LOCK), work(4, true));
    }
}
