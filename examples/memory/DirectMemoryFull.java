import java.nio.ByteBuffer;

/**
 * Direct buffers cannot outgrow MaxDirectMemorySize, however empty the heap.
 *
 * Run with: lungo -XX:MaxDirectMemorySize=32m examples/memory/DirectMemoryFull.java
 * Prints: java.lang.OutOfMemoryError: Cannot reserve 67108864 bytes of direct buffer memory
 */
public class DirectMemoryFull {
    public static void main(String[] args) {
        try {
            ByteBuffer.allocateDirect(64 << 20);
        } catch (OutOfMemoryError e) {
            System.out.println(e.toString().replaceFirst(" \\(allocated.*", ""));
        }
    }
}
