package gc;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/** A million virtual threads, all asleep at once. */
public final class Sleepers {
    public static void main(String[] args) throws Exception {
        Thread[] threads = new Thread[1_000_000];
        CountDownLatch started = new CountDownLatch(threads.length);
        for (int i = 0; i < threads.length; i++) {
            threads[i] = Thread.startVirtualThread(() -> {
                started.countDown();
                try {
                    Thread.sleep(Duration.ofHours(1));
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
        }
        started.await();
        for (Thread thread : threads) {
            while (thread.getState() != Thread.State.TIMED_WAITING) {
                Thread.sleep(1);
            }
        }
        System.out.println("checksum " + threads.length);
    }
}
