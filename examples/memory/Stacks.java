/**
 * Each thread has its own stack, of the size that -Xss or its constructor gives.
 *
 * Run with: lungo -Xss256k examples/memory/Stacks.java
 * Prints: a stack of 8 MiB holds over ten times the frames: true
 */
public class Stacks {
    static int depth() {
        try {
            return 1 + depth();
        } catch (StackOverflowError e) {
            return 0;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        int small = depth();
        Thread roomy = new Thread(null, () -> {
            System.out.println("a stack of 8 MiB holds over ten times the frames: " + (depth() > 10 * small));
        }, "roomy", 8 << 20);
        roomy.start();
        roomy.join();
    }
}
