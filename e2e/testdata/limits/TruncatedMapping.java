// Code that has run hot on a mapped file, intrinsics included, throws InternalError once the file has shrunk.
// HotSpot crashes in some of these.
// reference: none
// modes: default interpreted compiled
// flags: -Xbatch
import static java.nio.file.StandardOpenOption.*;
import static lib.Check.*;

import java.lang.invoke.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.*;
import java.util.zip.*;

public class TruncatedMapping {
    static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    static final int SIZE = 256;

    static void check(Checksum sum, ByteBuffer buffer) { sum.update(buffer.duplicate()); sink = sum.getValue(); }

    public static void main(String[] args) throws Throwable {
        int turns = System.getProperty("java.vm.info").contains("mixed") ? 50_000 : 10; // enough to be optimized
        try (FileChannel file = FileChannel.open(Path.of("mapped"), CREATE, READ, WRITE)) {
            MappedByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            ByteBuffer other = ByteBuffer.allocateDirect(SIZE);
            byte[] bytes = new byte[SIZE];
            Map<String, Action> uses = new LinkedHashMap<>();
            uses.put("compare", () -> sink = buffer.mismatch(other));
            uses.put("loop of gets", () -> { int sum = 0; for (int i = 0; i < SIZE; i += 4) sum += buffer.getInt(i); sink = sum; });
            uses.put("loop of puts", () -> { for (int i = 0; i < SIZE; i += 8) buffer.putDouble(i, 0); });
            uses.put("locked", () -> { synchronized (buffer) { sink = buffer.getShort(2); } });
            uses.put("volatile", () -> LONGS.setVolatile(buffer, 8, 0L));
            uses.put("compare and set", () -> sink = LONGS.compareAndSet(buffer, 8, 0L, 0L));
            uses.put("add", () -> sink = (long) LONGS.getAndAdd(buffer, 8, 0L));
            uses.put("copy out", () -> buffer.get(0, bytes));
            uses.put("copy in", () -> buffer.put(0, bytes));
            uses.put("copy across", () -> other.put(0, buffer, 0, 20));
            uses.put("decode", () -> sink = StandardCharsets.UTF_8.decode(buffer.slice(0, 8)));
            uses.put("CRC32C", () -> check(new CRC32C(), buffer));
            uses.put("CRC32", () -> check(new CRC32(), buffer));
            uses.put("Adler32", () -> check(new Adler32(), buffer));
            Deflater deflater = new Deflater();
            uses.put("deflate", () -> { deflater.reset(); deflater.setInput(buffer.duplicate()); deflater.deflate(new byte[SIZE]); });
            for (Action use : uses.values()) for (int i = turns; i > 0; i--) use.run();
            file.truncate(0);
            uses.forEach((name, use) -> kind(name, use));
            show("still locked", Thread.holdsLock(buffer));
            file.write(ByteBuffer.allocate(SIZE));
            for (Action use : uses.values()) use.run();
            System.gc();
            show("grown again", buffer.equals(other));
        }
    }
}
