/**
 * A thread cannot start if the system refuses it, here because its stack would not fit in the address space.
 *
 * Run with: lungo examples/memory/NoThread.java
 * Prints: java.lang.OutOfMemoryError: unable to create native thread: possibly out of memory or process/resource limits reached
 */
public class NoThread {
    public static void main(String[] args) {
        try {
            new Thread(null, () -> {}, "vast", 1L << 60).start();
        } catch (OutOfMemoryError e) {
            System.out.println(e);
        }
    }
}
