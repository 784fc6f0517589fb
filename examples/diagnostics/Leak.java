import java.util.ArrayList;
import java.util.List;

/**
 * A server remembers every request, and its heap fills up. Which field holds them?
 *
 * Run with: lungo examples/diagnostics/Leak.java
 * Then ask: lungoctl leaks PID
 */
public class Leak {
    record Request(String agent, byte[] body) { }

    static class Server {
        final List<Request> history = new ArrayList<>(); // At fault.

        void serve(int number) {
            history.add(new Request("Mozilla/5.0 (X11; Linux x86_64) build " + number % 3, new byte[1000]));
        }
    }

    static final Server server = new Server();

    public static void main(String[] args) throws InterruptedException {
        for (int number = 0; ; number++) {
            server.serve(number);
            if (number == 30_000) {
                System.out.println("Leaking in process " + ProcessHandle.current().pid());
            }
            if (number >= 30_000) {
                Thread.sleep(2);
            }
        }
    }
}
