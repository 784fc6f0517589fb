// ThreadMXBean says what each thread waits for, what it holds, and how much it has waited and used.
import static lib.Check.*;

import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.*;

public class ThreadBeans {
    static final com.sun.management.ThreadMXBean THREADS = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static final Object OUTER = new int[0], INNER = new long[0];

    static ThreadInfo info(Thread thread) { return THREADS.getThreadInfo(new long[] {thread.getId()}, true, true)[0]; }

    static void describe(Thread thread, Thread.State state) throws Exception {
        await(() -> thread.getState() == state && info(thread).getLockInfo() != null);
        ThreadInfo info = info(thread);
        show(info.getThreadName(), info.getThreadState(), info.getLockInfo().getClassName(), info.getLockOwnerName(), info.isDaemon(),
            Arrays.stream(info.getLockedMonitors()).map(m -> m.getClassName() + " in " + m.getLockedStackFrame().getMethodName()).toList(),
            Arrays.stream(info.getLockedSynchronizers()).map(LockInfo::getClassName).toList());
    }

    static void outer(boolean[] done) throws InterruptedException { synchronized (OUTER) { inner(done); } }

    static void inner(boolean[] done) throws InterruptedException { synchronized (INNER) { while (!done[0]) INNER.wait(); } }

    public static void main(String[] args) throws Exception {
        Thread self = Thread.currentThread();
        show("untimed", info(self).getBlockedTime(), info(self).getWaitedTime());
        THREADS.setThreadContentionMonitoringEnabled(true);
        boolean[] done = {false};
        ReentrantLock lock = new ReentrantLock();
        Thread waiter = start("waiter", () -> { lock.lock(); try { outer(done); } finally { lock.unlock(); } });
        describe(waiter, Thread.State.WAITING);
        Thread blocked = start("blocked", () -> { synchronized (OUTER) { sink = OUTER; } });
        describe(blocked, Thread.State.BLOCKED);
        Thread parked = start("parked", () -> { lock.lock(); lock.unlock(); });
        describe(parked, Thread.State.WAITING);
        expect("blocking is counted and timed", await(() -> info(blocked).getBlockedCount() > 0 && info(blocked).getBlockedTime() > 20));
        expect("waiting is counted and timed", await(() -> info(waiter).getWaitedCount() > 0 && info(parked).getWaitedTime() > 20));
        show("depths", THREADS.getThreadInfo(waiter.getId()).getStackTrace().length, THREADS.getThreadInfo(waiter.getId(), 2).getStackTrace().length);
        show("no deadlock", THREADS.findDeadlockedThreads());
        expect("dump", Arrays.stream(THREADS.dumpAllThreads(true, true)).map(ThreadInfo::getThreadName).toList().containsAll(List.of("main", "waiter", "parked")));
        expect("others' use", THREADS.getThreadCpuTime(waiter.getId()) > 0 && THREADS.getThreadAllocatedBytes(parked.getId()) > 0
            && THREADS.getThreadUserTime(self.getId()) >= 0);
        synchronized (INNER) {
            done[0] = true;
            INNER.notify();
            describe(waiter, Thread.State.BLOCKED);
        }
        for (Thread thread : List.of(waiter, blocked, parked)) thread.join();
        expect("ended", await(() -> info(waiter) == null && THREADS.getThreadCpuTime(waiter.getId()) == -1));
        show("unknown", THREADS.getThreadInfo(1L << 40), THREADS.getThreadAllocatedBytes(new long[] {1L << 40})[0]);
        kind("bad id", () -> THREADS.getThreadInfo(0));

        CountDownLatch end = new CountDownLatch(1);
        boolean seen = true;
        for (int i = 0; i < 20; i++) seen &= THREADS.getThreadInfo(start("fresh", end::await).getId(), 1) != null;
        expect("a thread is seen as soon as it is started", seen && THREADS.getPeakThreadCount() > 20);
        end.countDown();
    }
}
