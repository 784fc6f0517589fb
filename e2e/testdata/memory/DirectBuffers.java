// Direct memory is outside the heap, has its own limit, and is freed when its buffer is collected.
// modes: compiled serial parallel cms g1
// flags: -Xmx16m -XX:MaxDirectMemorySize=48m
import static lib.Check.*;

import java.lang.management.*;
import java.nio.ByteBuffer;
import java.util.*;

public class DirectBuffers {
    public static void main(String[] args) throws Exception {
        BufferPoolMXBean pool = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream().filter(p -> p.getName().equals("direct")).findAny().get();
        List<ByteBuffer> kept = new ArrayList<>();
        try {
            while (true) kept.add(ByteBuffer.allocateDirect(10 * MB).putLong(10 * MB - 8, kept.size() + 1));
        } catch (OutOfMemoryError e) {
            show("limit", kept.size(), e.getMessage().replaceAll("allocated: \\d+", "allocated: N"), pool.getMemoryUsed() / MB);
        }
        sink = kept.get(2).position(10 * MB - 16).slice();
        kept.clear();
        expect("collected buffers are freed", afterGc(() -> pool.getMemoryUsed() / MB == 10));
        show("a slice keeps its buffer", ((ByteBuffer) sink).getLong(0), ((ByteBuffer) sink).getLong(8));
        sink = null;
        for (int i = 0; i < 20; i++) ByteBuffer.allocateDirect(10 * MB);
        expect("allocation reclaims dead buffers", afterGc(() -> pool.getMemoryUsed() < MB));
    }
}
