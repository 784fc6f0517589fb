import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;

/** A program with one thread that computes, one that allocates and one that waits. It ends with its input. */
public class Worker {
    static volatile Object sink;
    static volatile long turns;
    static final CountDownLatch NEVER = new CountDownLatch(1);

    static void compute() { while (true) turns++; }

    static void allocate() { while (true) sink = new long[100]; }

    static int block() {
        try { NEVER.await(); } catch (InterruptedException e) { return 1; }
        return 0;
    }

    static void rest(long big, double half, String label) {
        int[] numbers = new int[12];
        sink = (41 + block()) + label + big + half + numbers[0];
    }

    static void start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        while (name.equals("resting") && thread.getState() != Thread.State.WAITING) Thread.yield();
    }

    public static void main(String[] args) throws Exception {
        ByteBuffer direct = ByteBuffer.allocateDirect(1 << 20);
        start("resting", () -> rest(1L << 40, 0.5, "a \"label\""));
        start("computing", Worker::compute);
        start("allocating", Worker::allocate);
        long[] ballast = new long[200_000];
        System.gc();
        System.out.println("ready");
        System.in.read();
        sink = new Object[] {direct, ballast};
    }
}
