// Stack overflow is catchable wherever it strikes, releases locks, and scales with the stack size.
// modes: compiled serial parallel cms g1
// flags: -Xss512k
import static lib.Check.*;

import java.lang.invoke.*;
import java.util.*;

public class StackOverflow {
    static final Object LOCK = new Object();
    static int depth, entered, left;

    static void plain() { depth++; plain(); }
    static long fat(long a, long b, long c, long d, double e, double f, Object g) { return fat(b, c, d, a + 1, f, e, g) + a + b + c + d; }
    static void locked() { synchronized (LOCK) { entered++; try { locked(); } finally { left++; } } }
    static void handle() throws Throwable { MethodHandles.lookup().findStatic(StackOverflow.class, "plain", MethodType.methodType(void.class)).invokeExact(); }
    static int retry() { try { return retry(); } catch (StackOverflowError e) { return Integer.toString(12345).length(); } }
    static class InInitializer { static { plain(); } }

    static int depthOn(long stackSize) throws InterruptedException {
        depth = 0;
        Thread thread = new Thread(null, () -> { try { plain(); } catch (StackOverflowError expected) {} }, "deep", stackSize);
        thread.start();
        thread.join();
        return depth;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 3; i++) {
            try { plain(); } catch (StackOverflowError e) { show("caught", e.getMessage(), e.getStackTrace().length, e.getStackTrace()[5]); }
        }
        kind("large frames", () -> fat(1, 2, 3, 4, 5, 6, LOCK));
        kind("holding a lock", () -> locked());
        show("unwound", Thread.holdsLock(LOCK), entered == left);
        kind("through a method handle", () -> handle());
        List<Object> department = new ArrayList<>();
        department.add(Map.of("member of", department));
        kind("cyclic toString", () -> department.toString());
        kind("cyclic hashCode", () -> department.hashCode());
        kind("initializer", () -> new InInitializer());
        thrown("initializer again", () -> new InInitializer());
        show("calls from the handler", retry());
        expect("a 32 MB thread stack goes much deeper", depthOn(32 * MB) > 8 * depthOn(0));
        show("on many threads", parallel(8, id -> { try { return fat(id, 0, 0, 0, 0, 0, null); } catch (StackOverflowError e) { return 1; } }));
    }
}
