// Stopping a thread at any point of its end does no harm.
// jdk: 17
// modes: default
import java.util.concurrent.atomic.AtomicBoolean;

public class StopWhileEnding {
    @SuppressWarnings("deprecation")
    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {});
        int ended = 0;
        for (int i = 0; i < 500; i++) {
            AtomicBoolean running = new AtomicBoolean();
            Thread thread = new Thread(() -> running.set(true));
            thread.start();
            while (!running.get()) Thread.yield();
            while (thread.isAlive()) thread.stop();
            thread.join();
            if (thread.getState() == Thread.State.TERMINATED) ended++;
        }
        System.out.println(ended + " threads ended");
    }
}
