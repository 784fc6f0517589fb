import java.util.function.*;

/** Code that is compiled before its constants are resolved, or before what it assumes stops holding. */
public class LateLinking {
    static class Fields {
        static long total;
        static volatile boolean flag;
        byte b; char c; short s; float f; volatile double d; Object o;

        static long many(int a, long b, double c, Object d, float e, long f, int g, String h) {
            return a + b + (long) c + d.hashCode() + (long) e + f + g + h.length();
        }
    }

    /** Each case first runs long after the loop is compiled, and then often enough to have it compiled again. */
    static long phases() {
        long sum = 0;
        Object o = "start";
        for (int i = 0; i < 40_000; i++) {
            int n = i;
            switch (i / 5_000) {
                case 0 -> sum += i;
                case 1 -> o = new Fields();
                case 2 -> {
                    Fields x = (Fields) o;
                    x.b += i; x.c -= i; x.s += i; x.f = i; x.d += x.f; x.o = x;
                    sum += x.b + x.c + x.s + (long) x.d + (x.o instanceof Fields ? 1 : 0);
                }
                case 3 -> sum += (Fields.flag ^= true) ? Fields.total += i : 0;
                case 4 -> sum += Fields.many(i, sum & 7, 2.5, "d", 1f, -1L << 40, 3, "late");
                case 5 -> sum += ((IntSupplier) () -> n).getAsInt() + ("n" + n).length();
                case 6 -> sum += new Fields[i & 3].length + Fields[].class.getName().length();
                default -> sum += (o = i % 2 == 0 ? null : Integer.valueOf(i)) instanceof Comparable<?> c ? c.hashCode() : 1;
            }
        }
        return sum;
    }

    /** While this thread fills the table at full speed, another must wait to read it. */
    static class Table {
        static final Thread READER = new Thread(new Reader());
        static int filled;

        static {
            for (int i = 0; i < 20_000; i++) {
                if (i == 10_000) READER.start();
                filled = Reader.peek() + new Table().one();
            }
        }

        int one() { return 1; }
    }

    static class Reader implements Runnable {
        static int seen;

        static int peek() { return Table.filled; }

        public void run() { seen = peek(); }
    }

    static class Shape {
        int sides = 3;

        int sides() { return sides; }

        int checked(int i) {
            if (i % 1000 == 999) throw failure();
            return i;
        }
    }

    static class Collecting extends Shape {
        @Override int sides() {
            System.gc();
            return 4;
        }
    }

    static RuntimeException failure() { return new IllegalStateException(); }

    static int length(int[] array, int extra) { return array.length + array[0] + extra; }

    /** The array is on the stack, and its variable is dead, when the inlined call has to be made after all. */
    static int movedUnderInlinedCall(Shape shape) {
        int[] array = {5, 6};
        return length(array, shape.sides());
    }

    static int depth;

    static synchronized void recurse(Shape shape) {
        depth += shape.sides();
        recurse(shape);
    }

    public static void main(String[] args) throws Exception {
        System.out.println("phases " + phases());
        Table.READER.join();
        System.out.println("reader saw " + Reader.seen);

        Shape shape = new Shape();
        int sum = 0;
        String trace = "";
        for (int i = 0; i < 5_000; i++) {
            try {
                sum += movedUnderInlinedCall(shape) + shape.checked(i);
            } catch (IllegalStateException e) {
                trace = e.getStackTrace()[1].toString();
            }
        }
        System.out.println(sum + " " + trace);
        Object late = new Collecting(); // as a Shape, the verifier would load it at the start
        System.out.println("overridden " + movedUnderInlinedCall((Shape) late));
        try {
            movedUnderInlinedCall(null);
        } catch (NullPointerException e) {
            System.out.println(e.getStackTrace()[0]);
        }
        try {
            recurse(shape);
        } catch (StackOverflowError e) {
            System.out.println("overflowed, still locked: " + Thread.holdsLock(LateLinking.class));
        }
    }
}
