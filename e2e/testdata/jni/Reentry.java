// Callbacks that are hot enough to stay in machine code: each form of call, overriding, and several
// levels of C and Java under a collection, a stack trace, an exception or a JNI function.
// native: reentry.c
import static lib.Check.*;

import java.util.*;

public class Reentry {
    static native void prepare();
    native long call(int form, int n, Object o);
    native String first(int n);
    static native String descend(int depth, int n);

    long mix(int a, long b, boolean c, Object d, int e, long f, Object g, int h) {
        return a + 3 * b + (c ? 5 : 0) + ((int[]) d)[0] + 7L * e + f + (g == null ? 11 : 0) + 13 * h;
    }

    String name(int n) {
        if (n % 1000 == 0) System.gc();
        if (n % 777 == 0) throw new IllegalStateException("name " + n);
        return "n" + n;
    }

    static double half(int n) { return n / 2.0; }

    static String down(int depth, int n) {
        if (depth > 0) return descend(depth - 1, n);
        if (n % 500 == 2) System.gc();
        if (n % 100 == 3) throw new ArithmeticException();
        return n % 100 == 4 ? "frames " + new Throwable().getStackTrace().length : "plain";
    }

    static void overflow() { descend(Integer.MAX_VALUE, 0); }

    public static void main(String[] args) {
        System.loadLibrary("reentry");
        prepare();
        Reentry plain = new Reentry(), other = new Reentry() {
            @Override long mix(int a, long b, boolean c, Object d, int e, long f, Object g, int h) { return 1 - super.mix(a, b, c, d, e, f, g, h) / 2; }
        };
        for (int form = 0; form < 4; form++) {
            long sum = 0;
            for (int n = 0; n < 3000; n++) sum += (n % 3 == 0 ? other : plain).call(form, n, new int[] {n});
            show("form " + form, sum);
        }
        Map<String, Integer> outcomes = new TreeMap<>();
        for (int n = 1; n < 3000; n++) {
            String first, deep;
            try { first = "kept " + plain.first(n).equals("n" + n); } catch (IllegalStateException e) { first = e.getMessage(); }
            try { deep = descend(3, n); } catch (ArithmeticException e) { deep = "thrown under " + e.getStackTrace().length; }
            outcomes.merge(first, 1, Integer::sum);
            outcomes.merge(deep, 1, Integer::sum);
        }
        show("outcomes", outcomes);
        kind("overflow", () -> overflow());
    }
}
