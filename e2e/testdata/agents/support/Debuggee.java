import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;
import java.util.function.*;

/** The program that Debugger and jdb look into. Each scene runs in turn, and starts with a call of mark. */
public class Debuggee {
    static int counter;
    static volatile boolean done;
    static final Object lock = new Object();
    long weight = 5;
    Object link;

    static void mark(String scene) {}

    static int small(int n) { return n + 1; }

    static long hot(int round, String label) {
        StringBuilder dead = new StringBuilder("not read again");
        long sum = 0;
        double half = round / 2.0;
        for (int i = 0; i < 10; i++) {
            sum += small(i);
        }
        if (round == 20_000) {
            System.gc();
            counter++; // stop here
        }
        sum += label.length();
        return sum;
    }

    static void warm() {
        long total = 0;
        for (int round = 0; round <= 20_000; round++) total += hot(round, "label");
        System.out.println("total " + total);
    }

    static int choose(int n) {
        switch (n) {
            case 0: return 10;
            case 1: return 11;
            case 2: n = small(n); break;
            default: n = -1;
        }
        return n;
    }

    static void stepping() {
        int a = choose(2);
        IntUnaryOperator twice = n -> 2 * n;
        a = twice.applyAsInt(a);
        try {
            fail(1);
        } catch (IllegalStateException e) {
            a++;
        }
        System.out.println("stepped " + a);
    }

    static void fail(int depth) {
        if (depth == 0) throw new IllegalStateException("deep");
        fail(depth - 1);
    }

    long weight() { return weight; }

    static void fields() {
        Debuggee d = new Debuggee();
        long sum = 0;
        for (int i = 0; i < 5000; i++) sum += d.weight();
        mark("watch");
        for (int i = 0; i < 2; i++) d.weight = d.weight() + 1;
        d.link = "linked";
        counter = 40;
    }

    static void exceptions() throws Exception {
        try { fail(2); } catch (RuntimeException e) {}
        try { counter = ((int[]) null).length; } catch (NullPointerException e) {}
        Thread t = new Thread(() -> counter /= counter - counter, "doomed");
        t.setUncaughtExceptionHandler((thread, e) -> {});
        t.start();
        t.join();
    }

    static synchronized String named(String name, long n) {
        counter++;
        return name + n;
    }

    static void departures() {
        counter = 0;
        String first = "a" + named("popped", 7);
        System.out.println(first + " after " + counter + " calls, then " + named("early", 8) + ", holding " + Thread.holdsLock(Debuggee.class));
    }

    static void swapping() {
        System.out.println(Swapped.text());
        System.out.println(Swapped.text());
    }

    static void threads() throws Exception {
        Thread spinner = new Thread(() -> { while (!done) counter++; }, "spinner");
        Thread blocked = new Thread(() -> { synchronized (lock) { counter++; } }, "blocked");
        Thread sleeper = new Thread(() -> {
            try { Thread.sleep(1_000_000); } catch (InterruptedException e) { System.out.println("interrupted"); }
        }, "sleeper");
        spinner.start();
        sleeper.start();
        synchronized (lock) {
            blocked.start();
            while (blocked.getState() != Thread.State.BLOCKED || sleeper.getState() != Thread.State.TIMED_WAITING) Thread.sleep(5);
            mark("inspect");
        }
        for (Thread t : List.of(spinner, blocked, sleeper)) t.join();
        synchronized (lock) { lock.wait(1); }
    }

    static void objects() throws Exception {
        Debuggee a = new Debuggee(), b = new Debuggee();
        a.link = b;
        var loader = new java.net.URLClassLoader(new java.net.URL[] {Debuggee.class.getProtectionDomain().getCodeSource().getLocation()}, null);
        Class.forName("Swapped", true, loader);
        System.gc();
        mark("count");
        loader = null;
        while (!done) { System.gc(); Thread.sleep(20); }
    }

    static void napping(String word) {
        int before = word.length();
        LockSupport.parkNanos(1_000_000);
        int after = before + 1;
        System.out.println(word + after);
    }

    static void parked(String word) { while (!done) LockSupport.park(); }

    static void virtual() throws Exception {
        var start = Thread.class.getMethod("startVirtualThread", Runnable.class);
        Thread parked = (Thread) start.invoke(null, (Runnable) () -> parked("frozen"));
        while (parked.getState() != Thread.State.WAITING) Thread.sleep(5);
        ((Thread) start.invoke(null, (Runnable) () -> napping("nap"))).join();
        done = true;
        LockSupport.unpark(parked);
        parked.join();
    }

    public static void main(String[] args) throws Exception {
        for (String scene : args) {
            done = false;
            mark(scene);
            switch (scene) {
                case "warm" -> warm();
                case "stepping", "calls" -> stepping();
                case "fields" -> fields();
                case "exceptions" -> exceptions();
                case "departures" -> departures();
                case "swapping" -> swapping();
                case "threads" -> threads();
                case "objects" -> objects();
                case "virtual" -> virtual();
            }
        }
        mark("end");
    }
}
