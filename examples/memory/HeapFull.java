import java.util.ArrayList;
import java.util.List;

/**
 * Live objects cannot outgrow -Xmx. The program goes on once it lets go of them.
 *
 * Run with: lungo -Xmx48m examples/memory/HeapFull.java
 * Prints: java.lang.OutOfMemoryError: Java heap space
 */
public class HeapFull {
    public static void main(String[] args) {
        List<byte[]> kept = new ArrayList<>();
        try {
            while (true) {
                kept.add(new byte[1 << 20]);
            }
        } catch (OutOfMemoryError e) {
            kept.clear();
            System.out.println(e);
        }
    }
}
