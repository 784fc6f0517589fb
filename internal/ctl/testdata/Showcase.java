import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Has something for each part of the console: a deadlock, a leak, garbage, and names that look like markup. */
public class Showcase {
    static final String MARKUP = "<img src=x id=injected>";
    static final String[] copies = new String[5000];

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < copies.length; i++) {
            copies[i] = new String(MARKUP.toCharArray());
        }
        for (int i = 0; i < 10_000; i++) {
            Leak.server.serve(i);
        }
        new Thread(Showcase::work, MARKUP).start();
        Deadlock.main(args);
    }

    static void work() {
        ArrayDeque<Object> recent = new ArrayDeque<>();
        for (int turn = 0; ; turn++) {
            recent.add(turn % 50 == 0 ? ByteBuffer.allocateDirect(1 << 18) : render(turn));
            if (recent.size() > 500) {
                recent.remove();
            }
            java.util.concurrent.locks.LockSupport.parkNanos(2_000_000);
        }
    }

    static String render(int page) {
        return IntStream.range(0, 200).mapToObj(row -> "row " + row + " of " + page).collect(Collectors.joining("\n"));
    }
}
