import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/** Writes numbered nodes, or checks that a server has them. Its arguments: PORT write|read FROM TO */
public class ZooKeeperClient {
    static final int IN_FLIGHT = 500;

    static byte[] contentOf(int node) {
        byte[] content = new byte[200];
        new Random(node).nextBytes(content);
        return content;
    }

    public static void main(String[] args) throws Exception {
        boolean write = args[1].equals("write");
        int from = Integer.parseInt(args[2]), to = Integer.parseInt(args[3]);
        Semaphore room = new Semaphore(IN_FLIGHT);
        AtomicInteger good = new AtomicInteger();
        try (ZooKeeper server = new ZooKeeper("127.0.0.1:" + args[0], 30_000, event -> { })) {
            CompletableFuture<Integer> caughtUp = new CompletableFuture<>();
            server.sync("/", (code, path, context) -> caughtUp.complete(code), null);
            caughtUp.get();
            for (int node = from; node < to; node++) {
                byte[] content = contentOf(node);
                room.acquire();
                if (write) {
                    server.create("/" + node, content, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT, (code, path, context, name) -> {
                        good.addAndGet(code == 0 ? 1 : 0);
                        room.release();
                    }, null);
                } else {
                    server.getData("/" + node, false, (code, path, context, data, stat) -> {
                        good.addAndGet(Arrays.equals(data, content) ? 1 : 0);
                        room.release();
                    }, null);
                }
            }
            room.acquire(IN_FLIGHT);
        }
        System.out.println(args[1] + ": " + good + " of " + (to - from) + " nodes");
        System.exit(good.get() == to - from ? 0 : 1);
    }
}
