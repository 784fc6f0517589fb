// Stack overflow, a full heap and interrupts strike all through loading, linking, compiling and deoptimizing.
// What they strike works at the next try. An argument multiplies the strikes.
// flags: -Xmx8m -Xss256k -XX:-UseGCOverheadLimit
// flags: -Xmx8m -Xss256k -XX:-UseGCOverheadLimit -Xcomp
// modes: default
import static lib.Check.*;

import java.util.*;
import java.util.function.*;

public class Injected {
    public interface Shape { default int sides() { return 1; } }
    public static class Base implements Shape { public int sides() { return 3; } }
    public static class Derived extends Base { public int sides() { return super.sides() + 1; } }
    public static class Oops extends RuntimeException {}
    public record Pair(int left, Object right) {}

    /** Each copy is loaded anew, with the classes above. It has no initializer, whose failure would be final. */
    public static class Subject implements IntUnaryOperator {
        public int applyAsInt(int turns) {
            Base base = turns < 0 ? null : new Derived(); // the verifier loads both
            int sum = ((Shape) base).sides() + new Pair[2][3].length + "a literal".length();
            try { throw new Oops(); } catch (Oops e) { sum++; }
            for (int i = 0; i < turns; i++) {
                Pair pair = new Pair(i, new int[] {i});
                synchronized (this) {
                    // The last turn leaves optimized code, which has done without these objects.
                    if (i == turns - 1) sum += pair.right().getClass().getName().length();
                    sum += pair.left() & 1;
                }
            }
            return sum - turns / 2;
        }
    }

    /** The library remembers a failure to link one of these, so only its kind is checked. */
    public static class Dynamic implements IntUnaryOperator {
        public int applyAsInt(int turns) {
            Supplier<Shape> make = Derived::new;
            return ("sides: " + make.get().sides()).length() + new Pair(5, null).hashCode() % 31 + 10;
        }
    }

    static final int RESULT = 18;
    static final Map<String, byte[]> FILES = new HashMap<>();
    static final Set<String> wrong = Collections.synchronizedSet(new TreeSet<>());
    static int struck;
    static Object[] hoard;

    static final class Loader extends ClassLoader {
        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] file = FILES.get(name);
            if (file == null) return super.loadClass(name, resolve);
            Class<?> known = findLoadedClass(name);
            return known != null ? known : defineClass(name, file, 0, file.length);
        }
    }

    /** One try, which can be made again. */
    static final class Attempt {
        final Loader loader = new Loader();
        final String name;
        final int turns;
        IntUnaryOperator subject;
        Throwable failure;

        Attempt(int n) {
            name = n % 4 == 3 ? "Injected$Dynamic" : "Injected$Subject";
            turns = n % 4 == 2 ? Integer.getInteger("turns", 20_000) : 20;
        }

        void run() {
            try {
                if (subject == null) subject = (IntUnaryOperator) loader.loadClass(name).getConstructor().newInstance();
                failure = subject.applyAsInt(turns) == RESULT ? null : new AssertionError("wrong result");
            } catch (Throwable t) {
                failure = t;
            }
        }

        /** Runs where nothing strikes. */
        void settle(Class<?> expected) {
            if (subject != null && Thread.holdsLock(subject)) wrong.add("a lock is still held");
            if (failure == null) return;
            struck++;
            Throwable cause = failure;
            while (cause.getCause() != null) cause = cause.getCause();
            if (!expected.isInstance(cause)) wrong.add(name + " threw " + cause);
            run();
            if (failure != null && name.endsWith("Subject")) wrong.add("the next try threw " + failure);
        }
    }

    /** Overflows the stack, and makes the attempt so many frames further up. */
    static int nearTheEnd(Attempt attempt, int frames) {
        int left;
        try { left = nearTheEnd(attempt, frames); } catch (StackOverflowError e) { left = frames; }
        if (left == 0) attempt.run();
        return left - 1;
    }

    static void overflows(int count) {
        for (int i = 0; i < count; i++) {
            Attempt attempt = new Attempt(i);
            nearTheEnd(attempt, 1 + i / 4 % 150 * 2);
            attempt.settle(StackOverflowError.class);
        }
    }

    static void fill(int size) {
        try { while (true) { Object[] more = new Object[size]; more[0] = hoard; hoard = more; } } catch (OutOfMemoryError full) { /* as wanted */ }
    }

    /** Each attempt gets a heap that is full but for a little more than the last had. */
    static void fullHeaps(int count) {
        Random random = new Random(1);
        Attempt[] attempts = new Attempt[count];
        Arrays.setAll(attempts, Attempt::new);
        Object[] pieces = new Object[4096];
        sink = new byte[MB];
        fill(1000);
        for (int i = 0; i < count; i++) {
            sink = null;
            int made = 0;
            try { for (; made < pieces.length; made++) pieces[made] = new byte[500]; } catch (OutOfMemoryError full) { /* as wanted */ }
            Arrays.fill(pieces, null);
            System.gc();
            try { for (int j = random.nextInt(40); j < made; j++) pieces[j] = new byte[500]; } catch (OutOfMemoryError full) { /* a little early */ }
            attempts[i].run();
            Arrays.fill(pieces, null);
            attempts[i].settle(OutOfMemoryError.class);
            attempts[i] = null;
        }
        hoard = null;
    }

    static void interrupts(int count) throws InterruptedException {
        Thread victim = start("victim", () -> {
            for (int i = 0; i < count; i++) {
                Attempt attempt = new Attempt(i);
                boolean before = i % 3 == 0;
                if (before) Thread.currentThread().interrupt();
                attempt.run();
                if (attempt.failure != null) wrong.add("an interrupt caused " + attempt.failure);
                if (!Thread.interrupted() && before) wrong.add("an interrupt was lost");
            }
        });
        for (; victim.isAlive(); Thread.yield()) victim.interrupt();
    }

    public static void main(String[] args) throws Exception {
        int times = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        for (Class<?> c : List.of(Shape.class, Base.class, Derived.class, Oops.class, Pair.class, Subject.class, Dynamic.class)) {
            FILES.put(c.getName(), Injected.class.getResourceAsStream(c.getName() + ".class").readAllBytes());
        }
        // The library's own initializers run first.
        for (int i = 0; i < 8; i++) {
            Attempt attempt = new Attempt(i);
            attempt.run();
            attempt.settle(Void.class);
        }
        new java.lang.reflect.InvocationTargetException(new BootstrapMethodError(new InternalError()));
        overflows(200 * times);
        expect("overflows struck", struck > 0);
        struck = 0;
        fullHeaps(16 * times);
        if (args.length > 0) System.err.println("struck by a full heap: " + struck);
        interrupts(40 * times);
        show("wrong", wrong);
    }
}
