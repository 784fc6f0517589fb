// Soft, weak and phantom references, finalizers and cleaners, in the order the specification gives them.
// modes: compiled serial parallel cms g1
// flags: -Xmx32m
import static lib.Check.*;

import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;

public class References {
    static final AtomicInteger FINALIZED = new AtomicInteger();
    static volatile Phoenix risen;

    static class Phoenix {
        final int[] feathers = {7};
        @Override protected void finalize() { FINALIZED.incrementAndGet(); risen = this; throw new IllegalStateException("ignored"); }
    }

    static Object cycle() { Object[] a = new Object[1]; a[0] = new Object[] {a}; return a; }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        sink = cycle();
        var weak = new WeakReference<>(sink, queue);
        System.gc();
        expect("a reachable referent stays", weak.refersTo(sink) && queue.poll() == null);
        sink = null;
        expect("an unreachable cycle is enqueued once", afterGc(() -> queue.poll() == weak) && weak.get() == null && !weak.enqueue());

        var soft = new SoftReference<>(new byte[MB], queue);
        var shadow = new WeakReference<>(soft.get());
        System.gc();
        expect("softly reachable is not weakly reachable", soft.refersTo(null) == shadow.refersTo(null));
        kind("impossible allocation", () -> { List<byte[]> all = new ArrayList<>(); while (true) all.add(new byte[MB]); });
        expect("soft references clear before an OutOfMemoryError", soft.refersTo(null) && queue.remove(20_000) == soft);
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        kind("a soft cache larger than the heap", () -> { for (int i = 0; i < 600; i++) cache.add(new SoftReference<>(new byte[MB / 4])); });
        cache.clear();

        sink = new Phoenix();
        var weakPhoenix = new WeakReference<>(sink);
        var phantom = new PhantomReference<>(sink, queue);
        sink = null;
        expect("finalized", afterGc(() -> risen != null));
        System.gc();
        show("resurrected", risen.feathers, weakPhoenix.get(), phantom.get(), phantom.refersTo(risen), queue.poll());
        risen = null;
        expect("phantom after the second death", afterGc(() -> queue.poll() == phantom) && phantom.refersTo(null));
        show("finalize runs once", FINALIZED.get());

        AtomicInteger cleaned = new AtomicInteger();
        Cleaner cleaner = Cleaner.create();
        Map<Object, Integer> map = new WeakHashMap<>();
        Object[] keys = new Object[1000];
        for (int i = 0; i < keys.length; i++) { map.put(keys[i] = new Object(), i); cleaner.register(keys[i], cleaned::incrementAndGet); }
        Arrays.fill(keys, 10, keys.length, null);
        expect("cleaners and weak maps", afterGc(() -> cleaned.get() == 990 && map.size() == 10));
        show("survivor", map.get(keys[9]));
        Reference.reachabilityFence(keys);
    }
}
