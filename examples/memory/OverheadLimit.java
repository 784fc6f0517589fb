import java.util.LinkedList;
import java.util.List;

/**
 * The Parallel collector gives up on a heap that stays nearly full. The limits are lowered to get there sooner.
 *
 * Run with: lungo -XX:+UseParallelGC -Xmx32m -XX:GCTimeLimit=5 -XX:GCHeapFreeLimit=60 examples/memory/OverheadLimit.java
 * Prints: java.lang.OutOfMemoryError: GC overhead limit exceeded
 */
public class OverheadLimit {
    public static void main(String[] args) {
        List<byte[]> queue = new LinkedList<>();
        try {
            while (true) {
                queue.add(new byte[1000]);
                if (queue.size() > 20_000) {
                    queue.remove(0);
                }
            }
        } catch (OutOfMemoryError e) {
            queue.clear();
            System.out.println(e);
        }
    }
}
