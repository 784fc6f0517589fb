// What the optimizer leaves out (boxes, nested locks, card marks and polls) is not missed.
// modes: default
// flags: -Xbatch -XX:+UseSerialGC -Xmn2m -XX:-UseTLAB -XX:PretenureSizeThreshold=32
import static lib.Check.*;

public class RemovedWork {
    static String boxes(int x, boolean rare) {
        Integer i = x;
        Long l = (long) x;
        Short s = (short) x;
        Character c = (char) x;
        if (rare) return (i == (Integer) x) + " " + (l == (Long) (long) x) + " " + (s == (Short) (short) x) + " " + (c == (Character) (char) x) + " " + i;
        return i + l + s + c == 1 ? "one" : null;
    }

    int count;

    synchronized void outer(boolean rare) throws InterruptedException {
        inner(rare);
        if (rare) show("held after the inner call", Thread.holdsLock(this));
    }

    synchronized void inner(boolean rare) throws InterruptedException {
        count++;
        if (rare) wait(1);
    }

    // Both are large enough to be born old, and what they refer to is young.
    static final class Large { long a, b, c, d; int[] small; }

    static Object[] fresh(int n) {
        int[] small = {n};
        sink = small;
        Large large = new Large();
        large.small = small;
        Object[] array = new Object[16];
        array[0] = large;
        array[15] = small;
        return array;
    }

    static int spin(int from, int to, int step) {
        int x = 0;
        for (int i = from; i <= to; i += step) x ^= x << 3 ^ i;
        return x;
    }

    public static void main(String[] args) throws Exception {
        RemovedWork locked = new RemovedWork();
        for (int i = 0; i < 300_000; i++) {
            boxes(i % 1000 - 500, false);
            locked.outer(false);
            spin(0, 40, 1);
        }
        show("boxes", boxes(-128, true), boxes(0, true), boxes(127, true), boxes(128, true));
        locked.outer(true);
        show("held at the end", Thread.holdsLock(locked), locked.count);

        Object[][] recent = new Object[1000][];
        int wrong = 0;
        for (int i = 0; i < 1_000_000; i++) {
            Object[] old = recent[i % 1000];
            if (old != null && (((Large) old[0]).small[0] != i - 1000 || ((Large) old[0]).small != old[15])) wrong++;
            recent[i % 1000] = fresh(i);
        }
        show("wrong", wrong);

        Thread endless = new Thread(() -> sink = spin(0, Integer.MAX_VALUE, 1));
        endless.setDaemon(true);
        endless.start();
        Thread.sleep(50);
        System.gc();
        show("collected beside an endless counted loop", endless.isAlive());
    }
}
