// Scoped values across yields and a stack overflow, and shared arenas that are closed while in use.
// jdk: 25
// modes: default compiled
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static lib.Check.*;

import java.lang.foreign.*;
import java.util.*;
import java.util.concurrent.*;

public class Scopes {
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();

    static int rebind(int n) { return ScopedValue.where(DEPTH, n).call(() -> rebind(n + 1)); }

    static long total(MemorySegment s) {
        long sum = 0;
        for (int i = 0; i < s.byteSize() / 8; i += 64) sum += s.getAtIndex(JAVA_LONG, i);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        try (var virtual = Executors.newVirtualThreadPerTaskExecutor(); var platform = Executors.newFixedThreadPool(2)) {
            List<Future<Integer>> results = new ArrayList<>();
            for (int i = 0; i < 200; i++) {
                int own = i;
                results.add(virtual.submit(() -> ScopedValue.where(DEPTH, own).call(() -> {
                    for (int lap = 0; lap < 50 && DEPTH.get() == own; lap++) Thread.yield();
                    return DEPTH.get();
                })));
            }
            int sum = 0;
            for (var r : results) sum += r.get();
            show("bound", sum, DEPTH.isBound());
            ScopedValue.where(DEPTH, -1).run(() -> {
                kind("overflow", () -> rebind(0));
                show("afterwards", DEPTH.get());
            });

            Set<String> endings = new TreeSet<>();
            for (int round = 0; round < 20; round++) {
                Arena arena = Arena.ofShared();
                MemorySegment segment = arena.allocate(33 << 20); // so large that closing unmaps it
                CountDownLatch reading = new CountDownLatch(20);
                Callable<String> reader = () -> {
                    try {
                        while (total(segment) == 0) reading.countDown();
                        return "read freed memory";
                    } catch (IllegalStateException e) {
                        return e.getMessage();
                    }
                };
                var readers = List.of(platform.submit(reader), virtual.submit(reader));
                reading.await();
                arena.close();
                for (var r : readers) endings.add(r.get());
            }
            show("closed", endings);
        }
    }
}
