// -Xmx is enforced, OutOfMemoryError is catchable on any thread, and the heap is whole again afterwards.
// modes: serial parallel cms g1
// flags: -Xmx24m -XX:-UseGCOverheadLimit
import static lib.Check.*;

import java.util.*;

public class HeapExhaustion {
    static int fill() {
        List<byte[]> kept = new ArrayList<>(1024);
        try { while (true) kept.add(new byte[64 * 1024]); } catch (OutOfMemoryError e) { return kept.size() / 16; }
    }

    public static void main(String[] args) throws Exception {
        long max = Runtime.getRuntime().maxMemory();
        expect("maxMemory follows -Xmx", max > 20 * MB && max <= 24 * MB);
        thrown("doubling a string", () -> { List<String> all = new ArrayList<>(); for (String s = "ab"; ; s += s) all.add(s); });
        thrown("small objects", () -> { Object[] chain = null; while (true) chain = new Object[] {chain, new long[20]}; });
        thrown("interned strings live in the heap", () -> { List<String> all = new LinkedList<>(); for (int i = 0; ; i++) all.add((i + "x".repeat(200)).intern()); });
        thrown("one array", () -> sink = new byte[25 * MB]);
        thrown("size in bytes overflows an int", () -> sink = new long[1 << 30]);
        thrown("many dimensions", () -> sink = new int[1024][1024][1024]);
        thrown("clone", () -> { byte[] a = new byte[9 * MB]; sink = new Object[] {a, a.clone(), a.clone()}; });
        thrown("VM limit", () -> sink = new byte[Integer.MAX_VALUE]);
        thrown("VM limit, reflectively", () -> java.lang.reflect.Array.newInstance(Object.class, Integer.MAX_VALUE));
        for (int round = 0; round < 6; round++) {
            int megabytes = fill();
            expect("at least half of the heap is usable, and no more than all", megabytes >= 12 && megabytes < 24);
        }
        show("another thread runs out", parallel(1, id -> fill() > 0 ? 1 : 0));
        churn(200);
        long before = usedHeap();
        sink = new byte[10 * MB];
        expect("use rises", usedHeap() - before > 9 * MB);
        sink = null;
        expect("use falls", usedHeap() - before < 2 * MB);
    }
}
