/**
 * One worker of four burns a processor. Which, and where?
 *
 * Run with: lungo examples/diagnostics/Spin.java
 * Then ask: lungoctl top PID
 */
public class Spin {
    static volatile boolean ready;

    public static void main(String[] args) {
        for (int i = 1; i <= 4; i++) {
            new Thread(i == 3 ? Spin::poll : Spin::rest, "worker-" + i).start();
        }
        System.out.println("Spinning in process " + ProcessHandle.current().pid());
    }

    static void poll() {
        while (!ready) { } // At fault.
    }

    static void rest() {
        try {
            Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
