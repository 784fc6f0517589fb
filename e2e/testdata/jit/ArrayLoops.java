// modes: default interpreted compiled
import static lib.Check.*;

import java.lang.reflect.Modifier;
import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.function.DoubleBinaryOperator;

/** Searching, comparing, converting, hashing and filling at every short length, and the functions of Math. */
public class ArrayLoops {
    static final Random random = new Random(1);
    static long sum;

    static void add(long value) { sum = mix(sum, value); }
    static void report(String label) { show(label, sum); sum = 0; }

    static String text(String alphabet, int length) {
        StringBuilder s = new StringBuilder();
        while (s.length() < length) s.append(alphabet.charAt(random.nextInt(4) == 0 ? random.nextInt(alphabet.length()) : 0));
        return s.toString();
    }

    public static void main(String[] args) throws Exception {
        // The wide characters share bytes with each other and with the narrow ones.
        String[] alphabets = {"ab", "a\u00e9\0", "a\u6100\u0161b", "\u6161a\uffff\u00ff"};
        for (String alphabet : alphabets) {
            for (int i = 0; i < 1500; i++) {
                String s = text(alphabet, i % 75), t = text(alphabets[random.nextInt(4)], random.nextInt(6));
                int from = random.nextInt(s.length() + 1), to = from + random.nextInt(s.length() - from + 1);
                add(s.indexOf(t));
                add(s.indexOf(t, from - 1));
                add(s.indexOf(s.substring(from, to)));
                add(new StringBuilder(s).delete(to, 99).indexOf(t, from));
                add(s.indexOf(alphabet.charAt(1), from));
                add(s.compareTo(s.substring(0, from) + t));
                add(s.hashCode());
                add(new StringBuilder("\u0100").append(s).substring(from + 1).hashCode());
                add(Arrays.hashCode(s.getBytes(StandardCharsets.ISO_8859_1)));
                add(StandardCharsets.ISO_8859_1.encode(CharBuffer.wrap(s.toCharArray(), from, to - from)).hashCode());
                char[] chars = new char[i % 9 == 0 ? 30 : 80];
                try {
                    s.getChars(from, to, chars, i % 5);
                    add(Arrays.hashCode(chars));
                } catch (IndexOutOfBoundsException e) {
                    add(1);
                }
            }
            report("strings");
        }
        for (int i = 0; i < 1500; i++) arrays(i % 150, random.nextInt(i % 150 + 2) - 1, random.nextInt(i % 150 + 2));
        add(Arrays.hashCode((int[]) null));
        report("arrays");
        math();
    }

    static void arrays(int n, int from, int to) {
        byte[] b = new byte[n]; boolean[] z = new boolean[n]; char[] c = new char[n]; short[] s = new short[n];
        int[] w = new int[n]; long[] l = new long[n]; float[] f = new float[n]; double[] d = new double[n];
        long v = random.nextLong();
        Arrays.fill(b, (byte) v); Arrays.fill(z, true); Arrays.fill(c, (char) v); Arrays.fill(s, (short) v);
        Arrays.fill(w, (int) v); Arrays.fill(l, v); Arrays.fill(f, v); Arrays.fill(d, v);
        try {
            v = random.nextLong();
            Arrays.fill(w, from, to, (int) v); Arrays.fill(l, from, to, v); Arrays.fill(f, from, to, v); Arrays.fill(d, from, to, v);
            Arrays.fill(b, from, to, (byte) v); Arrays.fill(z, from, to, false); Arrays.fill(c, from, to, (char) v); Arrays.fill(s, from, to, (short) v);
            add(ByteBuffer.wrap(b, from, to - from).hashCode());
        } catch (RuntimeException e) {
            add(e.getClass().getName().hashCode());
        }
        add(Arrays.deepHashCode(new Object[] {b, z, c, s, w, l, f, d}));
    }

    static void function(String name, DoubleBinaryOperator loose, DoubleBinaryOperator strict) throws Exception {
        double[] special = {0, -0.0, 1, -1, 2, -2, 0.5, 3, -3, 10, 1e300, -1e300, Double.MIN_VALUE, 1 / 0.0, -1 / 0.0, Double.NaN};
        double[] first = new double[special.length * special.length + 1000];
        boolean near = true, steady = true;
        for (int round = 0; round < 4; round++) {
            Random inputs = new Random(2);
            for (int i = 0; i < first.length; i++) {
                boolean ordinary = i >= special.length * special.length;
                double x = ordinary ? Math.scalb(inputs.nextDouble(), inputs.nextInt(20) - 10) : special[i / special.length];
                double y = ordinary ? inputs.nextGaussian() * 5 : special[i % special.length];
                double got = loose.applyAsDouble(x, y), want = strict.applyAsDouble(x, y);
                near &= Double.compare(got, want) == 0 || Double.isFinite(want) && want != 0 && Math.abs(got - want) <= Math.ulp(want);
                steady &= round == 0 || Double.compare(got, first[i]) == 0;
                first[i] = got;
                if (round == 0) add(Double.doubleToLongBits(want));
            }
        }
        expect(name + " is within an ulp, and always the same", near && steady);
        report("strict " + name);
    }

    static void math() throws Exception {
        function("sin", (x, y) -> Math.sin(x), (x, y) -> StrictMath.sin(x));
        function("cos", (x, y) -> Math.cos(x), (x, y) -> StrictMath.cos(x));
        function("tan", (x, y) -> Math.tan(x), (x, y) -> StrictMath.tan(x));
        function("exp", (x, y) -> Math.exp(x), (x, y) -> StrictMath.exp(x));
        function("log", (x, y) -> Math.log(x), (x, y) -> StrictMath.log(x));
        function("pow", Math::pow, StrictMath::pow);
        show("exact powers", Math.pow(10, 15), Math.pow(3, 33), Math.pow(-7, 5), Math.pow(2, -1074));
        show("modifiers", Modifier.toString(Math.class.getMethod("sin", double.class).getModifiers()));
    }
}
