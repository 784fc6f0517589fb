/**
 * Endless recursion overflows the stack, which is whole again once the error is caught.
 *
 * Run with: lungo -Xss512k examples/memory/StackFull.java
 * Prints: java.lang.StackOverflowError
 */
public class StackFull {
    static int dive(int depth) {
        return dive(depth + 1) + 1;
    }

    public static void main(String[] args) {
        try {
            dive(0);
        } catch (StackOverflowError e) {
            System.out.println(e);
        }
    }
}
