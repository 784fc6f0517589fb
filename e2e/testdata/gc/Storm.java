// Threads move the only reference to an object from place to place while collections run. Among the objects are
// large arrays, interned strings and instances of classes that nothing else keeps loaded.
// modes: default
// flags: -XX:+UseParallelGC -Xmx96m -Xmn2m -XX:MaxTenuringThreshold=1 -XX:ParallelGCThreads=4 -XX:MaxGCPauseMillis=1
// flags: -XX:+UseG1GC -XX:InitiatingHeapOccupancyPercent=1 -Xmx96m -Xmn2m -XX:MaxTenuringThreshold=1 -XX:ParallelGCThreads=4 -XX:MaxGCPauseMillis=1
// flags: -XX:+IgnoreUnrecognizedVMOptions -XX:+UseConcMarkSweepGC -XX:CMSInitiatingOccupancyFraction=1 -Xmx96m -Xmn2m -XX:MaxTenuringThreshold=1 -XX:ParallelGCThreads=4 -XX:MaxGCPauseMillis=1
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;

public class Storm {
    static final int SLOTS = 6000;
    static byte[] plugin;

    public static class Plugin implements LongSupplier {
        static final long[] STATE = {42};

        public long getAsLong() { return STATE[0] + "constant".length(); }
    }

    static final class Box {
        final long id;
        final Object payload;
        final Reference<Object> shadow;
        Box next;

        Box(long id, Object payload) {
            this.id = id;
            this.payload = payload;
            shadow = id % 64 == 1 ? new SoftReference<>(payload) : id % 8 == 0 ? new WeakReference<>(payload) : null;
        }

        void check() {
            boolean sound = payload instanceof long[] a ? a[a.length - 1] == id
                : payload instanceof Object[] a ? a[a.length - 1].equals(id)
                : payload instanceof String s ? s == ("s" + id).intern()
                : ((LongSupplier) payload).getAsLong() == 50;
            if (!sound || shadow != null && shadow.get() != payload) throw new AssertionError("box " + id);
        }
    }

    static Object payload(long id, SplittableRandom random) throws Exception {
        int kind = random.nextInt(4000);
        if (kind < 4) {
            Class<?> c = kind < 2 ? MethodHandles.lookup().defineHiddenClass(plugin, false).lookupClass()
                : new ClassLoader() { Class<?> define() { return defineClass(null, plugin, 0, plugin.length); } }.define();
            return c.getConstructor().newInstance();
        }
        if (kind < 200) return ("s" + id).intern();
        int length = 1 + random.nextInt(kind == 200 ? 100_000 : 24);
        if (id % 2 == 0) {
            long[] array = new long[length];
            array[length - 1] = id;
            return array;
        }
        Object[] array = new Object[2 * length];
        array[2 * length - 1] = id;
        return array;
    }

    static long mutate(int seed, int steps) throws Exception {
        SplittableRandom random = new SplittableRandom(seed);
        Box[] slots = new Box[SLOTS];
        long sum = 0;
        for (int step = 0; step < steps; step++) {
            int i = random.nextInt(SLOTS), j = random.nextInt(SLOTS);
            Box held = slots[i];
            slots[i] = null;
            Box fresh = new Box(step, payload(step, random));
            if (held != null) {
                held.check();
                sum = sum * 31 + held.id;
                slots[i] = held.next;
                held.next = random.nextInt(3) == 0 ? null : slots[j];
                slots[j] = held;
            }
            if (slots[i] == null || step % 4 == 0) {
                fresh.next = slots[i];
                slots[i] = fresh;
            }
            if (step % 100_000 == 0) slots = slots.clone();
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        int steps = args.length > 0 ? Integer.parseInt(args[0]) : 200_000;
        plugin = Plugin.class.getResourceAsStream("Storm$Plugin.class").readAllBytes();
        long[] sums = new long[4];
        Thread[] threads = new Thread[sums.length];
        for (int i = 0; i < threads.length; i++) {
            int seed = i;
            threads[i] = new Thread(() -> {
                try {
                    sums[seed] = mutate(seed, steps);
                } catch (Exception e) {
                    throw new AssertionError(e);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(java.util.Arrays.toString(sums));
    }
}
