import java.nio.ByteBuffer;

/**
 * Direct buffers lie outside the heap. At their limit the library collects, which frees the dead ones.
 *
 * Run with: lungo -XX:MaxDirectMemorySize=32m examples/memory/DirectMemory.java
 * Prints: 200 MiB went through a limit of 32
 */
public class DirectMemory {
    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 20; i++) {
            total += ByteBuffer.allocateDirect(10 << 20).capacity();
        }
        System.out.println((total >> 20) + " MiB went through a limit of 32");
    }
}
