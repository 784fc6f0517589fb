// What looks at a stack sees each method that is inlined into an optimized frame, with its locks and its arguments.
// jdk: 17 21
import static lib.Check.*;

import java.lang.management.*;
import java.security.*;
import java.util.*;

@SuppressWarnings("removal")
public class OptimizedFrames {
    static final class Outer {}
    static final class Inner {}
    static final Object OUTER = new Outer(), INNER = new Inner();
    static final int TURNS = 300_000;

    /** Several classes behind one call keep it a real call, so its callers do not deoptimize for a new one. */
    static final Runnable[] IDLE = {() -> {}, () -> {}, () -> {}, () -> {}, () -> {}};

    static void leaf(Runnable r) { synchronized (INNER) { synchronized (IDLE) { r.run(); } } }
    static synchronized void middle(Runnable r) { leaf(r); }
    static void bare(Runnable r) { middle(r); }
    static void top(Runnable r) { synchronized (OUTER) { bare(r); } }
    static void deep(int n, Runnable r) { if (n == 0) top(r); else hop(n - 1, r); }
    static void hop(int n, Runnable r) { deep(n, r); }

    static void monitors() {
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {Thread.currentThread().getId()}, true, false)[0];
        for (MonitorInfo m : info.getLockedMonitors()) show("locked", m.getLockedStackFrame().getMethodName(), m.getClassName());
    }

    static void walk() {
        List<String> names = StackWalker.getInstance().walk(s -> s.map(StackWalker.StackFrame::getMethodName).toList());
        show("walked in batches", names.size(), names.subList(0, 9), names.hashCode());
    }

    static AccessControlContext privileged(AccessControlContext granted) {
        return AccessController.doPrivileged((PrivilegedAction<AccessControlContext>) AccessController::getContext, granted);
    }

    static int attempt(int i) {
        synchronized (INNER) { if (i % 97 == 0) throw new IllegalStateException(); }
        return i;
    }

    static long catching(int turns) {
        long sum = 0;
        for (int i = 0; i < turns; i++) {
            synchronized (OUTER) {
                try { sum += attempt(i); } catch (IllegalStateException e) { sum = mix(sum, Thread.holdsLock(OUTER) && !Thread.holdsLock(INNER) ? 1 : 0); }
            }
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < TURNS; i++) deep(i % 3, IDLE[i % IDLE.length]);
        Thread.sleep(100);
        top(OptimizedFrames::monitors);
        deep(200, OptimizedFrames::walk);
        show("released", Thread.holdsLock(OUTER), Thread.holdsLock(INNER), Thread.holdsLock(OptimizedFrames.class));

        DomainCombiner combiner = (current, assigned) -> assigned;
        AccessControlContext granted = new AccessControlContext(new AccessControlContext(new ProtectionDomain[0]), combiner);
        int found = 0;
        for (int i = 0; i < TURNS / 10; i++) if (privileged(granted).getDomainCombiner() == combiner) found++;
        show("privileged context found", found);
        show("caught in a loop", catching(3 * TURNS));
    }
}
