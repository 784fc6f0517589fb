package gc;

import java.util.stream.IntStream;

/**
 * Threads that share a fixed amount of allocation. The arguments are the number of threads, and the
 * number of messages that each keeps alive.
 */
public final class Workers {
    private static final int MESSAGES = 1 << 25;

    record Message(long id, byte[] payload, Object[] headers) {}

    public static void main(String[] args) throws InterruptedException {
        int count = Integer.parseInt(args[0]);
        int kept = Integer.parseInt(args[1]);
        int[] sums = new int[count];
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int worker = i;
            threads[i] = new Thread(() -> sums[worker] = work(MESSAGES / count, new Message[kept]));
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println("checksum " + IntStream.of(sums).asLongStream().sum());
    }

    private static int work(int messages, Message[] ring) {
        int sum = 0;
        for (int id = 0; id < messages; id++) {
            Message old = ring[id % ring.length];
            if (old != null) {
                sum = sum * 31 + (int) old.id() + old.payload().length + old.headers().length;
            }
            ring[id % ring.length] = new Message(id, new byte[16 + id % 8 * 24], new Object[] {(long) id, "key"});
        }
        return sum;
    }
}
