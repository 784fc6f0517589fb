// Identity hashes, locks, fields and locals survive objects being moved; fresh memory is always zero.
// modes: compiled serial parallel cms g1
// flags: -Xmx64m
import static lib.Check.*;

import java.util.*;

public class ObjectIdentity {
    static class Narrow { byte b; Object first; }
    static class Mixed extends Narrow { long j; char c; Object second; boolean z; double d; }

    /** Leaves references and look-alike numbers in every frame while the collector runs. */
    static long frames(int n) {
        long[] local = {n};
        long lookalike = 0x7F00_0000_1000L + 8L * n;
        if (n == 0) { churn(100); System.gc(); return 0; }
        return mix(frames(n - 1), local[0] + lookalike);
    }

    public static void main(String[] args) throws Exception {
        Mixed[] objects = new Mixed[20_000];
        Map<Object, Integer> hashes = new IdentityHashMap<>();
        for (int i = 0; i < objects.length; i++) {
            sink = new byte[i % 300];
            Mixed m = objects[i] = new Mixed();
            m.b = (byte) i; m.j = -i; m.c = (char) i; m.z = i % 2 == 0; m.d = i; m.first = objects[i / 2]; m.second = new short[i % 9];
            if (i % 3 == 0) hashes.put(m, m.hashCode());
            if (i % 3 == 1) synchronized (m) { hashes.put(m, m.hashCode()); }
        }
        synchronized (objects[0]) { synchronized (objects[2]) {
            objects[0].wait(1);
            show("frames", frames(1000));
            show("locks", Thread.holdsLock(objects[0]), Thread.holdsLock(objects[1]), Thread.holdsLock(objects[2]));
        } }
        long sum = 0;
        for (Mixed m : objects) sum = mix(sum, m.b + m.j * 3 + m.c + (m.z ? 1 : 0) + (long) m.d + ((Mixed) m.first).j + ((short[]) m.second).length);
        show("fields", sum);
        expect("hashes are stable", hashes.keySet().stream().allMatch(o -> Objects.equals(hashes.get(o), System.identityHashCode(o))));
        expect("hashes are spread", new HashSet<>(hashes.values()).size() > hashes.size() * 0.95);
        long dirt = 0;
        for (int i = 0; i < 20_000; i++) {
            long[] fresh = new long[i % 1500];
            for (long value : fresh) dirt |= value;
            Arrays.fill(fresh, -1);
            sink = fresh;
        }
        show("dirt in fresh arrays", dirt);
        Object[] chain = null;
        for (int i = 0; i < 600_000; i++) chain = new Object[] {chain};
        System.gc();
        int length = 0;
        for (; chain != null; chain = (Object[]) chain[0]) length++;
        show("a very long chain is traced", length);
    }
}
