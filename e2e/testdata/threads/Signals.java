// Handlers in Java replace each other and are called; the VM keeps the signals that it needs.
import static lib.Check.*;

import java.util.concurrent.SynchronousQueue;
import sun.misc.*;

public class Signals {
    public static void main(String[] args) throws Exception {
        SynchronousQueue<String> heard = new SynchronousQueue<>();
        SignalHandler handler = signal -> {
            try {
                heard.put(signal + " on " + Thread.currentThread().getName() + ", daemon " + Thread.currentThread().isDaemon());
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        };
        Signal user = new Signal("USR1");
        show("first", user.getNumber(), Signal.handle(user, handler));
        for (int i = 0; i < 3; i++) Signal.raise(user);
        show("raised", heard.take(), heard.take(), heard.take());
        show("replaced", Signal.handle(user, SignalHandler.SIG_IGN) == handler, Signal.handle(user, SignalHandler.SIG_DFL));
        thrown("unhandled", () -> Signal.raise(user));
        thrown("unknown", () -> new Signal("NONE"));
        for (String name : new String[] {"KILL", "QUIT", "SEGV"}) thrown(name, () -> Signal.handle(new Signal(name), handler));
    }
}
