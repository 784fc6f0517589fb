// Virtual threads give up their carriers while they hold monitors, wait for them and wait in them.
// jdk: 25
// flags: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
import java.util.*;
import java.util.concurrent.*;

public class VirtualMonitors {
    static final Object lock = new Object();
    static int counter;
    static final ScopedValue<Integer> NUMBER = ScopedValue.newInstance();

    static synchronized void viaMethod() {
        int seen = counter;
        Thread.yield();
        counter = seen + 1;
    }

    static long viaBlock(long before, double fraction) {
        synchronized (VirtualMonitors.class) {
            synchronized (VirtualMonitors.class) {
                int seen = counter;
                if (seen % 7 == 0) Thread.yield();
                counter = seen + 1;
            }
        }
        return before + (long) (fraction * 2);
    }

    static final class Slot {
        private Integer item;
        synchronized void put(int x) throws InterruptedException { while (item != null) wait(); item = x; notifyAll(); }
        synchronized int take() throws InterruptedException { while (item == null) wait(5); int x = item; item = null; notifyAll(); return x; }
    }

    static void until(Thread t, Thread.State state) { while (t.getState() != state) Thread.onSpinWait(); }

    static List<String> own(StackTraceElement[] trace) {
        return Arrays.stream(trace).map(f -> f.getClassName() + "." + f.getMethodName()).toList();
    }

    public static void main(String[] args) throws Exception {
        List<Future<Long>> results = new ArrayList<>();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 50; i++) {
                int n = i;
                results.add(executor.submit(() -> ScopedValue.where(NUMBER, n).call(() -> {
                    long sum = 0;
                    for (int k = 0; k < 400; k++) {
                        viaMethod();
                        sum = viaBlock(sum, 0.5) + NUMBER.get();
                    }
                    return sum;
                })));
            }
            for (int k = 0; k < 2000; k++) viaBlock(0, 0);
        }
        long total = 0;
        for (var r : results) total += r.get();
        System.out.println(counter + " " + total);

        Slot slot = new Slot();
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Integer>> taken = new ArrayList<>();
            for (int i = 0; i < 100; i++) taken.add(executor.submit(slot::take));
            for (int i = 0; i < 100; i++) { int x = i; executor.submit(() -> { slot.put(x); return 0; }); }
            int sum = 0;
            for (var f : taken) sum += f.get();
            System.out.println(sum);
        }

        Thread waiter = Thread.ofVirtual().start(() -> {
            synchronized (lock) {
                try {
                    lock.wait();
                } catch (InterruptedException e) {
                    System.out.println(own(e.getStackTrace()) + " " + Thread.holdsLock(lock) + " " + Thread.interrupted());
                }
            }
        });
        until(waiter, Thread.State.WAITING);
        System.out.println(own(waiter.getStackTrace()));
        synchronized (lock) {
            waiter.interrupt();
            until(waiter, Thread.State.BLOCKED);
            System.gc();
        }
        waiter.join();

        CountDownLatch running = new CountDownLatch(1);
        Thread spinner = Thread.ofVirtual().start(() -> { running.countDown(); while (!Thread.currentThread().isInterrupted()) { } });
        running.await();
        System.out.println(own(spinner.getStackTrace()).getLast());
        spinner.interrupt();
        spinner.join();
        Thread.ofVirtual().start(() -> System.out.println(StackWalker.getInstance().walk(s -> s.map(f -> f.getMethodName()).toList()).getLast())).join();
    }
}
