// Stack sizes, stack traces of other threads, native names, states, and stop, suspend and resume.
// jdk: 17
import static lib.Check.*;

import java.nio.file.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

@SuppressWarnings({"deprecation", "removal"})
public class ThreadControl {
    static volatile long turns;

    static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

    static void withStack(long size, Runnable task) throws Exception {
        Thread thread = new Thread(null, task, "sized", size);
        thread.start();
        thread.join();
    }

    static String nativeName() throws Exception { return Files.readString(Path.of("/proc/thread-self/comm")).trim(); }

    static List<String> ownFrames(Thread thread) {
        return Arrays.stream(thread.getStackTrace()).filter(e -> e.getClassName().equals("ThreadControl")).map(StackTraceElement::getMethodName).toList();
    }

    static void nap() throws Exception { Thread.sleep(Long.MAX_VALUE); }

    static void stopped(String label, Thread.State state, Action action) throws Exception {
        CountDownLatch running = new CountDownLatch(1);
        Object lock = new Object();
        Thread thread = new Thread(() -> {
            synchronized (lock) {
                try {
                    running.countDown();
                    action.run();
                } catch (Throwable e) {
                    show(label, e.getClass().getName(), Thread.holdsLock(lock));
                }
            }
        });
        thread.start();
        running.await();
        await(() -> thread.getState() == state);
        thread.stop();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        withStack(1, () -> show("tiny stack", depth(100)));
        withStack(512L * MB, () -> show("large stack", depth(1_000_000)));
        start("a rather long thread name", () -> {
            String first = nativeName();
            Thread.currentThread().setName("renamed");
            show("native names", first, nativeName());
        }).join();

        Thread sleeper = start("sleeper", () -> { try { nap(); } catch (InterruptedException e) { show("woken", e.getMessage()); } });
        await(() -> sleeper.getState() == Thread.State.TIMED_WAITING);
        show("trace", ownFrames(sleeper).get(0), Thread.getAllStackTraces().containsKey(sleeper));
        sleeper.interrupt();
        sleeper.join();
        show("ended", sleeper.getStackTrace().length, new Thread().getStackTrace().length, Thread.getAllStackTraces().containsKey(sleeper));
        for (int i = 0; i < 200; i++) {
            Thread brief = new Thread(LockSupport::park);
            brief.start();
            brief.getStackTrace();
            for (; brief.isAlive(); Thread.yield()) LockSupport.unpark(brief);
        }

        Object gate = new Object();
        thrown("negative wait", () -> gate.wait(-1));
        thrown("wait without the lock", () -> gate.wait());
        thrown("negative sleep", () -> Thread.sleep(Long.MIN_VALUE));
        LockSupport.parkUntil(Long.MIN_VALUE);
        LockSupport.parkUntil(System.currentTimeMillis() + 2);
        Thread waiter = start("waiter", () -> { synchronized (gate) { gate.wait(Long.MAX_VALUE); } show("notified, then interrupted", Thread.interrupted()); });
        await(() -> waiter.getState() == Thread.State.TIMED_WAITING);
        synchronized (gate) {
            gate.notify();
            show("notified", waiter.getState());
            waiter.interrupt();
        }
        waiter.join();

        if (Runtime.version().feature() > 17) return;
        stopped("stop a loop", Thread.State.RUNNABLE, () -> { while (true) turns++; });
        stopped("stop a sleep", Thread.State.TIMED_WAITING, ThreadControl::nap);
        stopped("stop a wait", Thread.State.WAITING, () -> { synchronized (gate) { gate.wait(); } });
        stopped("stop a park", Thread.State.WAITING, () -> { while (true) LockSupport.park(); });
        Thread counter = start("counter", () -> { while (true) turns++; });
        Thread.class.getMethod("suspend").invoke(counter); // later releases would not compile a call
        long before = turns;
        System.gc();
        Thread.sleep(20);
        expect("suspended", turns == before);
        Thread.class.getMethod("resume").invoke(counter);
        expect("resumed", await(() -> turns != before));
    }
}
