// The corners of JNI: error messages, pending exceptions, reuse of local references, the functions
// in machine code under collection, and what C libraries expect of their process.
// native: edges.c
// flags: -Xmx64m
import static lib.Check.*;

import java.nio.ByteBuffer;

public class Edges {
    interface Named { int CONSTANT = 7; default String name() { return "default"; } String tag(); }
    static class Parent { static int shared = 3; int hidden = 1; }
    static class Child extends Parent implements Named { static int hidden = 2; public String tag() { return "tag"; } }
    static class Node { Node next; int value; byte[] bytes = new byte[16]; }
    static class Lazy { static { System.out.println("Lazy is initialized"); } }

    static native void fail(int which, int[] ints, String[][] table);
    static native String members(Child child);
    static native int keepPending(String text);
    static native long walk(Node head, int rounds);
    static native long churnLocals(Node node, int count);
    static native double many(int a, long b, int c, long d, int e, long f, int g, float h);
    static native boolean truth(int value);
    static native String region(String text, int start, int length);
    static native String process();
    static native int visitOnSmallStack();
    static native ByteBuffer empty();
    static native Object module(Class<?> c);
    static native void leaveOutput();
    static native int crash(int how);
    static native Object either(int which, double a, Object first, long b, float c, short d, char e, Object second, double f, Object none);
    static native short narrow(int value);
    static native int current();
    static native void register(int which);
    native double pause(Node node, int microseconds);

    /** Calls each native often enough for compiled code to call it directly. */
    static void hot() throws Exception {
        long hash = 0;
        for (int i = 0; i < 2000; i++) {
            if (i % 500 == 0) register(i / 500);
            try { hash = mix(hash, current()); } catch (UnsatisfiedLinkError e) { hash = mix(hash, -1); }
            try { hash = mix(hash, String.valueOf(either(i % 4, 0.5, "first", -1L << 40, 1.5f, (short) -2, '\uffff', i, 2.5, null)).hashCode()); }
            catch (IllegalStateException e) { hash = mix(hash, e.getStackTrace()[0].getMethodName().hashCode()); }
            hash = mix(mix(hash, narrow(i << 7)), truth(i << 7) ? 1 : 0);
        }
        show("hot", hash);
        show("hot, while others collect", parallel(3, id -> {
            Edges edges = new Edges();
            double sum = 0;
            for (int i = 0; i < 600; i++) {
                Node node = new Node();
                node.value = i;
                sum += edges.pause(node, id * 50);
                if (id == 0 && i % 20 == 0) System.gc();
            }
            return (long) sum;
        }));
    }

    static double sum(int a, double b, long c, float d, int e, double f, long g, float h, int i, double j, long k, float l,
            int m, double n, long o, float p, int q, double r, long s, float t) {
        show("spilled", a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t);
        return b + t;
    }

    static int recurse() { return recurse() + 1; }

    static int visit() {
        try { return recurse(); } catch (StackOverflowError e) { return Thread.currentThread().getName().startsWith("Thread-") ? 1 : 2; }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("edges");
        if (args.length > 0) crash(Integer.parseInt(args[0]));
        for (int i = 0; i <= 17; i++) {
            int which = i;
            thrown("failure " + i, () -> fail(which, new int[4], new String[2][]));
        }
        show("members", members(new Child()));
        thrown("a pending exception stays", () -> keepPending("text"));
        show("arguments", many(1, 2, 3, 4, 5, 6, 7, 8.5f), truth(0x100), truth(2));
        show("regions", region("a\u00e9\u4e2dz", 1, 2).codePoints().toArray(), region("abc", 3, 0));
        show("others", empty().capacity(), module(String.class), module(Edges.class) == Edges.class.getModule());

        Node head = null;
        for (int i = 0; i < 100; i++) { Node n = new Node(); n.next = head; head = n; }
        show("local references are reused", churnLocals(head, 20_000_000));
        show("fields and regions while objects move", parallel(3, id -> {
            long sum = 0;
            for (int round = 0; round < 300; round++) {
                Node list = null;
                for (int i = 0; i < 100; i++) { Node n = new Node(); n.next = list; list = n; sink = new byte[3000]; }
                sum += walk(list, 10);
            }
            return sum;
        }));
        hot();
        show("process", process());
        show("a small stack, detached by a destructor", visitOnSmallStack());
        leaveOutput();
    }
}
