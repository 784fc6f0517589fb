import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.*;
import java.util.concurrent.CountDownLatch;

/** What the tests of package lungo call. */
public class Fixture {
    public static int counter;
    public static final String CONSTANT = "constant";
    public static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();
    public long wide;
    public String[] words;

    public static String pick(int x) { return "int"; }
    public static String pick(long x) { return "long"; }
    public static String pick(double x) { return "double"; }
    public static String pick(String x) { return "String"; }
    public static String pick(CharSequence x) { return "CharSequence"; }
    public static String pick(Object x) { return "Object"; }
    public static String pick(byte[] x) { return "byte[]"; }
    public static String pick(int x, Object... rest) { return "varargs " + rest.length; }
    public static String clash(Integer a, Object b) { return "first"; }
    public static String clash(Object a, Integer b) { return "second"; }

    public static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t, int[] a, Long box) {
        return "" + z + " " + b + " " + c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + t + " " + Arrays.toString(a) + " " + box;
    }

    public static Object same(Object x) { return x; }
    public static int add(int a, int b) { return a + b; }
    public static int length(String s) { return s.length(); }
    public static String echo(String s) { return s; }
    public static int last(byte[] data) { return data[data.length - 1]; }
    public static int next() { return ++counter; }
    public static Object cycle() { Object[] a = {null}; a[0] = a; return a; }
    public static byte[] allocate(int size) { return new byte[size]; }

    public static void fail() { throw new IllegalStateException("outer", new IOException("inner")); }
    public static int recurse(int n) { return recurse(n + 1) + 1; }
    public static void fill() { for (List<long[]> kept = new ArrayList<>(); ; ) kept.add(new long[1 << 16]); }

    public static void exitAndCarryOn(int status) {
        try {
            System.exit(status);
        } catch (Throwable swallowed) {
            counter = -1;
        }
    }

    public static void sleep(Runnable started) throws InterruptedException { started.run(); Thread.sleep(Long.MAX_VALUE); }
    public static void spin(Runnable started) { started.run(); for (; ; ) counter++; }
    public static void read(Runnable started) throws IOException { Pipe p = Pipe.open(); started.run(); p.source().read(ByteBuffer.allocate(1)); }

    public static void writeToClosedPipe() throws IOException {
        Pipe p = Pipe.open();
        p.source().close();
        p.sink().write(ByteBuffer.allocate(1));
    }

    public static int startThreadsAndProcess() throws Exception {
        CountDownLatch all = new CountDownLatch(40);
        for (int i = 0; i < 40; i++) {
            new Thread(() -> { all.countDown(); try { all.await(); } catch (InterruptedException e) { } }).start();
        }
        all.await();
        return new ProcessBuilder("sh", "-c", "exit 7").start().waitFor();
    }

    public static String attempt(Runnable r) {
        try {
            r.run();
            return "returned";
        } catch (Throwable t) {
            return t.toString();
        }
    }

    public static void wrap(Runnable r) {
        try {
            r.run();
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("wrapped", e);
        }
    }

    public static void onThread(Runnable r) throws InterruptedException { Thread t = new Thread(r); t.start(); t.join(); }
    public static synchronized void locked(Runnable r) { r.run(); }
    public static boolean holdsLock() { return Thread.holdsLock(Fixture.class); }
    public static boolean ownsContext() { return Thread.currentThread().getContextClassLoader() == Fixture.class.getClassLoader(); }
    public static void remember() { LOCAL.set(new Fixture()); }

    public static String resource(String name) throws IOException {
        try (InputStream in = Fixture.class.getResource(name).openStream()) {
            return new String(in.readAllBytes());
        }
    }

    public static native double scale(long n, double by);
    public native String greet(String name);

    public static double scaleOften(int times) {
        double sum = 0;
        for (int i = 0; i < times; i++) sum += scale(i, 0.5);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "echo" -> {
                String line = new BufferedReader(new InputStreamReader(System.in, "UTF-8")).readLine();
                Thread main = Thread.currentThread();
                new Thread(() -> {
                    try { main.join(); } catch (InterruptedException e) { }
                    System.err.println("late " + args[1]);
                }).start();
                System.out.println(line);
            }
            case "exit" -> System.exit(Integer.parseInt(args[1]));
            case "exitElsewhere" -> {
                new Thread(() -> System.exit(9)).start();
                try { Thread.sleep(Long.MAX_VALUE); } catch (InterruptedException expected) { }
            }
            case "hook" -> Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
            default -> fail();
        }
    }
}
