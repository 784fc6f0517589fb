// Optimized code keeps each kind of ordering. Two threads race through fresh cells, and forbidden outcomes are counted.
// An argument gives the rounds of each test, and then plain accesses show how often a race would have been seen.
// modes: default
import static lib.Check.*;

import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.*;

public class Litmus {
    static final class Frozen { final int[] values; final long wide; Frozen(int n) { values = new int[] {n}; wide = -n; } }
    static final class Cell { int a, b, first, second; volatile int x, y; final int[] array = new int[2]; Frozen frozen; }

    static final VarHandle A, B, INTS = MethodHandles.arrayElementVarHandle(int[].class);
    static {
        try {
            A = MethodHandles.lookup().findVarHandle(Cell.class, "a", int.class);
            B = MethodHandles.lookup().findVarHandle(Cell.class, "b", int.class);
        } catch (ReflectiveOperationException e) { throw new AssertionError(e); }
    }
    static int rounds = 50_000;

    /** Brings the threads back in step, without insisting on two processors. */
    static void meet(AtomicInteger arrived, int both) {
        arrived.incrementAndGet();
        for (int spin = 0; spin < 50 && arrived.get() < both; spin++) Thread.onSpinWait();
    }

    static long race(Consumer<Cell> left, Consumer<Cell> right, Predicate<Cell> forbidden) throws InterruptedException {
        long count = 0;
        for (int done = 0; done < rounds; done += 50_000) {
            Cell[] cells = new Cell[50_000];
            Arrays.setAll(cells, i -> new Cell());
            AtomicInteger arrived = new AtomicInteger();
            parallel(2, id -> {
                Consumer<Cell> side = id == 0 ? left : right;
                for (int i = 0; i < cells.length; i++) {
                    if (i % 16 == 0) meet(arrived, i / 8 + 2);
                    side.accept(cells[i]);
                }
                return 0;
            });
            count += Arrays.stream(cells).filter(forbidden).count();
        }
        return count;
    }

    /** Each side stores and then loads what the other stores. One of them must see it. */
    static long buffered(Consumer<Cell> left, Consumer<Cell> right) throws InterruptedException {
        return race(left, right, c -> c.first == 0 && c.second == 0);
    }

    /** A reader that has seen the flag, in first, must see the data, in second, though it has read that before. */
    static long stale(Consumer<Cell> writer, Consumer<Cell> reader) throws InterruptedException {
        return race(writer, reader, c -> c.first > c.second);
    }

    /** A loop that waits for a store must end, however long it has been optimized for. */
    static boolean ends(Consumer<Cell> waiter, Consumer<Cell> setter) throws InterruptedException {
        Cell cell = new Cell();
        Thread thread = start("waiter", () -> waiter.accept(cell));
        Thread.sleep(Math.min(rounds / 2000, 1000));
        setter.accept(cell);
        thread.join(20_000);
        return !thread.isAlive();
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            rounds = Integer.parseInt(args[0]);
            show("plain, which may be reordered", buffered(c -> { c.a = 1; c.first = c.b; }, c -> { c.b = 1; c.second = c.a; }));
        }
        show("store buffering",
            buffered(c -> { c.x = 1; c.first = c.y; }, c -> { c.y = 1; c.second = c.x; }),
            buffered(c -> { c.x = 2; c.x = 1; c.a = 1; c.first = c.y; }, c -> { int seen = c.x; c.y = 1; c.second = seen | c.x; }),
            buffered(c -> { INTS.setVolatile(c.array, 0, 1); c.first = (int) INTS.getVolatile(c.array, 1); },
                c -> { INTS.setVolatile(c.array, 1, 1); c.second = (int) INTS.getVolatile(c.array, 0); }),
            buffered(c -> { c.first = c.b; c.a = 1; VarHandle.fullFence(); c.first = c.b; }, c -> { c.second = c.a; c.b = 1; VarHandle.fullFence(); c.second = c.a; }),
            buffered(c -> { A.getAndAdd(c, 1); c.first = (int) B.getVolatile(c); }, c -> { B.compareAndSet(c, 0, 1); c.second = (int) A.getVolatile(c); }),
            buffered(c -> { synchronized (c) { c.a = 1; } synchronized (c) { c.first = c.b; } }, c -> { synchronized (c) { c.b = 1; } synchronized (c) { c.second = c.a; } }));
        show("stale messages",
            stale(c -> { c.a = 1; c.x = 1; }, c -> { c.second = c.a; c.first = c.x; c.second |= c.a; }),
            stale(c -> { c.array[0] = 1; B.setRelease(c, 1); c.array[0] = 2; }, c -> { c.second = c.array[0]; c.first = (int) B.getAcquire(c); c.second |= c.array[0]; }),
            stale(c -> { c.a = 1; VarHandle.storeStoreFence(); c.b = 1; c.a = 2; }, c -> { c.second = c.a; c.first = c.b; VarHandle.loadLoadFence(); c.second |= c.a; }),
            stale(c -> { c.a = 1; synchronized (c) { c.b = 1; } }, c -> { c.second = c.a; synchronized (c) { c.first = c.b; } c.second |= c.a; }),
            stale(c -> A.setOpaque(c, 1), c -> { c.first = (int) A.getOpaque(c); c.second = (int) A.getOpaque(c); }));
        show("unfrozen finals", race(c -> c.frozen = new Frozen(1), c -> { Frozen f = c.frozen; if (f != null) c.first = f.values[0] == 1 && f.wide == -1 ? 0 : 1; }, c -> c.first != 0));
        show("lost updates",
            race(c -> A.getAndAdd(c, 1), c -> A.getAndBitwiseOr(c, 2), c -> c.a != 3),
            race(c -> { synchronized (c) { c.a++; } }, c -> { synchronized (c) { c.a++; } }, c -> c.a != 2));
        show("waiting loops end",
            ends(c -> { while (c.x == 0) c.first++; }, c -> c.x = 1),
            ends(c -> { while ((int) A.getOpaque(c) == 0) c.first++; }, c -> A.setOpaque(c, 1)),
            ends(c -> { while (c.a == 0) VarHandle.acquireFence(); }, c -> c.a = 1),
            ends(c -> { while (true) synchronized (c) { if (c.a != 0) break; } }, c -> { synchronized (c) { c.a = 1; } }));
    }
}
