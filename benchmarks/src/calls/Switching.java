package calls;

import harness.Harness;
import java.util.concurrent.Semaphore;

/** A ring of virtual threads passes a token, so that each pass parks one and mounts the next. */
public final class Switching {
    private static final int THREADS = 100, LAPS = 1000;

    private long passes;

    long run() throws InterruptedException {
        Semaphore[] turns = new Semaphore[THREADS];
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            turns[i] = new Semaphore(0);
        }
        for (int i = 0; i < THREADS; i++) {
            Semaphore own = turns[i], next = turns[(i + 1) % THREADS];
            threads[i] = Thread.startVirtualThread(() -> {
                for (int lap = 0; lap < LAPS; lap++) {
                    own.acquireUninterruptibly();
                    passes++;
                    next.release();
                }
            });
        }
        turns[0].release();
        for (Thread thread : threads) {
            thread.join();
        }
        return passes;
    }

    public static void main(String[] args) throws Exception {
        Harness.measure(25, 15, () -> new Switching().run());
    }
}
