// Threads rewire long-lived graphs, through every kind of store, while collections run. A missed barrier changes the checksum.
// modes: default compiled
// flags: -Xmx48m -XX:+UseSerialGC
// flags: -Xmx48m -XX:+UseParallelGC
// flags: -Xmx48m -XX:+UseG1GC
// flags: -Xmx48m -XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent -XX:MaxTenuringThreshold=1 -XX:InitiatingHeapOccupancyPercent=5
import static lib.Check.*;

import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.atomic.AtomicReferenceArray;

public class GraphMutation {
    static final class Node implements Cloneable {
        final long id;
        final long[] seal;
        Node child;
        Node(long id) { this.id = id; seal = new long[1 + (int) (id & 15)]; Arrays.fill(seal, ~id); }
        Node copy() throws CloneNotSupportedException { return (Node) clone(); }
        long check() { if (seal[seal.length - 1] != ~id) throw new AssertionError("corrupt node"); return id; }
    }

    static long mutate(int thread, AtomicReferenceArray<Node> shared) throws Exception {
        SplittableRandom random = new SplittableRandom(thread);
        Node[] roots = new Node[8192];
        Arrays.setAll(roots, Node::new);
        long sum = 0;
        for (int step = 0; step < 400_000; step++) {
            int i = random.nextInt(roots.length - 8), j = random.nextInt(roots.length - 8);
            Node fresh = new Node(random.nextLong());
            switch (random.nextInt(7)) {
                case 0 -> roots[i] = fresh;
                case 1 -> roots[i].child = fresh;
                case 2 -> { Node moved = roots[i].child; roots[i].child = null; roots[j].child = moved; }
                case 3 -> { roots[i] = fresh; System.arraycopy(roots, i, roots, j, 3); }
                case 4 -> roots[j] = roots[i].copy();
                case 5 -> { Node old = shared.getAndSet(i, fresh); if (old != null) old.check(); }
                default -> { var weak = new WeakReference<>(roots[i]); roots[j] = weak.get(); }
            }
            sum = mix(sum, roots[j].check() + (roots[j].child == null ? 0 : roots[j].child.check()));
            if (step % 50_000 == 0) roots = roots.clone();
            if (step % 150_000 == 0 && thread == 0) System.gc();
        }
        return sum;
    }

    static long checksum() throws InterruptedException {
        var shared = new AtomicReferenceArray<Node>(8192);
        return parallel(4, thread -> mutate(thread, shared));
    }

    public static void main(String[] args) throws Exception { show("checksum", checksum()); }
}
