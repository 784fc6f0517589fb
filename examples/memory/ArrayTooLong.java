/**
 * An array has at most 2^31 - 3 elements, however large the heap.
 *
 * Run with: lungo examples/memory/ArrayTooLong.java
 * Prints: java.lang.OutOfMemoryError: Requested array size exceeds VM limit
 */
public class ArrayTooLong {
    public static void main(String[] args) {
        try {
            System.out.println(new byte[Integer.MAX_VALUE].length);
        } catch (OutOfMemoryError e) {
            System.out.println(e);
        }
    }
}
