package gc;

import harness.Pauses;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * A full LRU cache: hits relink old objects, and each miss turns old objects into garbage. More is
 * evicted than the heap has room for, so a collector cannot put off reclaiming it.
 */
public final class Cache {
    /** With about 1,340 bytes in five objects per entry, the default is 1 GiB. */
    private static final int CAPACITY = Integer.getInteger("cache.entries", 800_000);
    private static final int BATCH = 200;

    record Value(long version, byte[] body, long[] index) {
        Value(long version) {
            this(version, new byte[200 + (int) (version % 5) * 460], new long[8]);
            body[body.length - 1] = (byte) version;
        }
    }

    public static void main(String[] args) throws Exception {
        Map<Long, Value> cache = new LinkedHashMap<>(CAPACITY * 2, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Long, Value> eldest) {
                return size() > CAPACITY;
            }
        };
        for (long key = 0; key < CAPACITY; key++) {
            cache.put(key, new Value(key));
        }
        SplittableRandom random = new SplittableRandom(1);
        Pauses.measure(500, 7500, BATCH, () -> {
            long sum = 0;
            for (int i = 0; i < BATCH; i++) {
                Value value = cache.computeIfAbsent(random.nextLong(CAPACITY * 2L), Value::new);
                byte[] response = Arrays.copyOf(value.body(), value.body().length + 64);
                sum += value.version() + response[value.body().length - 1];
            }
            return sum;
        });
    }
}
