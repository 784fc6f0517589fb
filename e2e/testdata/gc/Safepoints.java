// Collections proceed while other threads spin, sleep, wait, block in a system call, start and die.
// modes: default compiled
// flags: -Xmx32m -XX:+UseSerialGC
// flags: -Xmx32m -XX:+UseParallelGC
// flags: -Xmx32m -XX:+UseG1GC
import static lib.Check.*;

import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.CountDownLatch;

public class Safepoints {
    static volatile boolean stop;

    public static void main(String[] args) throws Exception {
        Pipe pipe = Pipe.open();
        CountDownLatch gate = new CountDownLatch(1);
        Action[] pauses = {() -> { while (!stop) {} }, () -> pipe.source().read(ByteBuffer.allocate(1)), gate::await, () -> { while (!stop) Thread.sleep(1); }};
        start("collector", () -> {
            for (int i = 0; i < 10; i++) { parallel(3, id -> { churn(5); return 0; }); System.gc(); }
            stop = true;
            gate.countDown();
            pipe.sink().write(ByteBuffer.allocate(1));
        });
        show("locals survive", parallel(pauses.length, id -> {
            StringBuilder local = new StringBuilder("thread ").append(id);
            pauses[id].run();
            return local.toString().hashCode();
        }));
    }
}
