import java.util.Arrays;
import java.util.Random;

/** Loops that can be vectorized, on every length around a vector's, and on arrays that overlap. */
public class Vectors {
    interface Kernel<T> {
        long run(T a, T b, int from, int to, int shift);
    }

    static long copy(int[] a, int[] b, int from, int to, int shift) {
        for (int i = from; i < to; i++) a[i + shift] = b[i] * 3 + shift;
        return 0;
    }

    static long carried(int[] a, int[] b, int from, int to, int shift) {
        for (int i = from; i < to; i++) a[i + 3] = b[i] + (a[i + 20] >>> 3);
        return 0;
    }

    static long storeThenLoad(int[] a, int[] b, int from, int to, int shift) {
        int sum = shift;
        for (int i = from; i <= to; i++) {
            a[i] = shift;
            sum += b[i + shift];
        }
        return sum;
    }

    static long twoIndexes(int[] a, int[] b, int from, int to, int shift) {
        int j = from + shift;
        for (int i = from; i < to; i++) a[j++] = -b[i] ^ (b[i] >> 7) << 2;
        return j;
    }

    static long reductions(int[] a, int[] b, int from, int to, int shift) {
        int sum = 1, least = shift, most = -shift, bits = -1, parity = 5;
        for (int i = from; i < to; i++) {
            sum = sum + a[i] * b[i] - Math.abs(a[i]);
            least = Math.min(least, a[i]);
            most = Math.max(b[i], most);
            bits &= a[i] | b[i] | b[i + 1];
            parity ^= a[i];
        }
        return (((sum * 31L + least) * 31 + most) * 31 + bits) * 31 + parity;
    }

    static long wideSum(int[] a, int[] b, int from, int to, int shift) {
        long sum = shift;
        int count = 0, i = from;
        do {
            sum += a[i];
            count += b[i];
        } while (++i < to);
        return sum * 31 + count + i;
    }

    static long hashes(int[] a, int[] b, int from, int to, int shift) {
        int h = shift, k = 1;
        for (int i = from; i < to; i++) {
            h = 31 * h + a[i];
            k = k * -6 - b[i] + i;
        }
        return h * 31L + k;
    }

    static long wideHash(int[] a, int[] b, int from, int to, int shift) {
        int h = shift;
        long sum = 0;
        for (int i = from; i < to; i++) {
            h = 33 * h + a[i];
            sum += i + shift;
        }
        return h * 31L + sum;
    }

    static long indexes(int[] a, int[] b, int from, int to, int shift) {
        for (int i = from; i < to; i++) a[i] = i * shift + (i - from);
        return 0;
    }

    static long counts(int[] a, int[] b, int from, int to, int shift) {
        int positive = 0, sum = 0;
        for (int i = from; i < to; i++) {
            int x = a[i], y = b[i];
            if (x >= 0) positive++;
            if ((x & 1) != (y >> 1 & 1)) sum -= y;
        }
        return positive * 31L + sum;
    }

    static long choices(int[] a, int[] b, int from, int to, int shift) {
        for (int i = from; i < to; i++) {
            int x = b[i];
            a[i] = (x < shift ? 7 : x) + ((x & 2) == 0 ? 1 : 0);
        }
        return 0;
    }

    static long bytes(byte[] a, byte[] b, int from, int to, int shift) {
        for (int i = from; i < to; i++) a[i + shift] = (byte) ((a[i] ^ b[i]) + shift - 200);
        return 0;
    }

    static long byteSum(byte[] a, byte[] b, int from, int to, int shift) {
        int sum = 0;
        for (int i = from; i < to; i++) sum += (a[i] & 0xff) - (b[i] >> 1);
        return sum;
    }

    static long byteShift(byte[] a, byte[] b, int from, int to, int shift) {
        for (int i = from; i < to; i++) a[i] = (byte) (b[i] >>> 3);
        return 0;
    }

    static long chars(char[] a, char[] b, int from, int to, int shift) {
        for (int i = from; i < to; i++) a[i] = (char) (b[i + shift] * 77 - a[i]);
        return 0;
    }

    static long charSum(char[] a, char[] b, int from, int to, int shift) {
        long sum = 0;
        for (int i = from; i < to; i++) sum += a[i] - b[i];
        return sum;
    }

    static long longs(long[] a, long[] b, int from, int to, int shift) {
        long parity = 0;
        for (int i = from; i < to; i++) parity ^= a[i + shift] = (b[i] << 9) - (b[i] >>> 40) + 0x123456789L;
        return parity;
    }

    static long doubles(double[] a, double[] b, int from, int to, int shift) {
        for (int i = from; i < to; i++) a[i + shift] += -Math.sqrt(Math.abs(b[i])) / 3 * (float) b[i];
        return 0;
    }

    static long doubleSum(double[] a, double[] b, int from, int to, int shift) {
        double sum = 0;
        for (int i = from; i < to; i++) sum += a[i] * b[i];
        return Double.doubleToLongBits(sum);
    }

    static long floats(float[] a, float[] b, int from, int to, int shift) {
        for (int i = from; i < to; i++) a[i] = Math.abs(b[i + shift]) * 0.5f - a[i] / 4;
        return 0;
    }

    static final Random RANDOM = new Random(1);
    static final int SIZE = 700;

    static <T> void test(String name, Class<T> type, Kernel<T> kernel) {
        long hash = 0;
        for (int round = 0; round < 1200; round++) {
            T a = make(type), b = round % 2 == 0 ? a : make(type);
            int from = RANDOM.nextInt(9), to = round < 400 ? 600 : RANDOM.nextInt(300);
            hash = hash * 31 + kernel.run(a, b, from, to, RANDOM.nextInt(40));
            hash = hash * 31 + Arrays.deepHashCode(new Object[] {a, b});
        }
        T a = make(type);
        try {
            kernel.run(a, make(type), 0, SIZE + 1, 0);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(name + " " + hash + " " + Arrays.deepHashCode(new Object[] {a}) + " " + e.getMessage());
        }
    }

    static <T> T make(Class<T> type) {
        Object array = java.lang.reflect.Array.newInstance(type.componentType(), SIZE);
        long x = RANDOM.nextLong();
        for (int i = 0; i < SIZE; i++) {
            x = x * 6364136223846793005L + 1;
            if (array instanceof int[] ints) ints[i] = (int) (x >> 32);
            else if (array instanceof byte[] bytes) bytes[i] = (byte) (x >> 32);
            else if (array instanceof char[] chars) chars[i] = (char) (x >> 32);
            else if (array instanceof long[] longs) longs[i] = x;
            else if (array instanceof float[] floats) floats[i] = x * 1e-17f;
            else ((double[]) array)[i] = x * 1e-19;
        }
        return type.cast(array);
    }

    public static void main(String[] args) {
        test("copy", int[].class, Vectors::copy);
        test("carried", int[].class, Vectors::carried);
        test("storeThenLoad", int[].class, Vectors::storeThenLoad);
        test("twoIndexes", int[].class, Vectors::twoIndexes);
        test("reductions", int[].class, Vectors::reductions);
        test("wideSum", int[].class, Vectors::wideSum);
        test("hashes", int[].class, Vectors::hashes);
        test("wideHash", int[].class, Vectors::wideHash);
        test("indexes", int[].class, Vectors::indexes);
        test("counts", int[].class, Vectors::counts);
        test("choices", int[].class, Vectors::choices);
        test("bytes", byte[].class, Vectors::bytes);
        test("byteSum", byte[].class, Vectors::byteSum);
        test("byteShift", byte[].class, Vectors::byteShift);
        test("chars", char[].class, Vectors::chars);
        test("charSum", char[].class, Vectors::charSum);
        test("longs", long[].class, Vectors::longs);
        test("doubles", double[].class, Vectors::doubles);
        test("doubleSum", double[].class, Vectors::doubleSum);
        test("floats", float[].class, Vectors::floats);

        int[] big = new int[200_003];
        Arrays.setAll(big, i -> i * i);
        long sum = 0;
        for (int i = 0; i < 20; i++) sum += wideSum(big, big, i, big.length, 0);
        System.out.println("several strips " + sum);
    }
}
