// Compiled frames that are frozen keep their objects, their code and their classes.
// jdk: 21 25
// flags: -Xmx48m -Xmn2m
// modes: default stress serial parallel cms g1
import static lib.Check.*;

import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

public class VirtualSwitching {
    static class Shape { int sides() { return 3; } }
    static class Square extends Shape { int sides() { return 4; } }
    static volatile Shape shape = new Shape();

    static long nest(int depth, long[] outer) {
        long[] own = {outer[0] + depth};
        StringBuilder text = new StringBuilder().append(depth);
        double real = depth / 4.0;
        Thread self = Thread.currentThread();
        long inner = 0;
        if (depth > 0) inner = nest(depth - 1, own);
        else Thread.yield();
        return inner + own[0] - outer[0] + text.length() + (long) (4 * real) + (self == Thread.currentThread() && shape.sides() > 0 ? 0 : 1);
    }

    public static class Guest {
        public static int stay(Semaphore gate) {
            gate.acquireUninterruptibly();
            return 42;
        }
    }

    public static void main(String[] args) throws Throwable {
        Semaphore gate = new Semaphore(0);
        var hidden = MethodHandles.lookup().defineHiddenClass(Guest.class.getResourceAsStream("VirtualSwitching$Guest.class").readAllBytes(), true);
        var guest = new WeakReference<>(hidden.lookupClass());
        Thread waiter = Thread.startVirtualThread(() -> {
            try {
                show("the guest", guest.get().getMethod("stay", Semaphore.class).invoke(null, gate));
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        });
        while (!gate.hasQueuedThreads()) Thread.sleep(1);
        hidden = null;

        AtomicLong sum = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            boolean surprises = i == 0;
            threads.add(Thread.startVirtualThread(() -> {
                for (int lap = 0; lap < 2000; lap++) {
                    sum.addAndGet(nest(lap / 50 % 6, new long[] {lap}));
                    if (surprises && lap == 1500) shape = (Shape) make("Square");
                    if (surprises && lap % 700 == 0) System.gc();
                }
            }));
        }
        for (Thread t : threads) t.join();
        show("sum", sum, guest.get() != null);
        gate.release();
        waiter.join();
    }

    static Object make(String name) {
        try {
            return Class.forName("VirtualSwitching$" + name).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}
