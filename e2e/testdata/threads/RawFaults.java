// A mapped file that has shrunk gives an InternalError, not a crash, in every tier.
import static lib.Check.*;

import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;

public class RawFaults {
    // HotSpot throws some time after the access, so each try ends with a call into the VM.
    static void faults(String label, Action access) {
        kind(label, () -> { access.run(); Thread.sleep(1); Thread.yield(); });
    }

    static long sum(ByteBuffer buffer) {
        long sum = 0;
        for (int i = 0; i < 4096; i += 4) sum += buffer.getInt(i);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        try (FileChannel file = FileChannel.open(Path.of("mapped"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, 8192).putInt(0, 7);
            long total = 0;
            for (int i = 0; i < 50; i++) total += sum(buffer);
            show("whole", total);
            file.truncate(0);
            faults("get", () -> sink = buffer.getLong(0));
            faults("put", () -> buffer.put(5000, (byte) 1));
            faults("hot loop", () -> sink = sum(buffer));
            faults("copy", () -> buffer.get(0, new byte[6000]));
            faults("swapped copy", () -> buffer.asIntBuffer().get(new int[100]));
        }
    }
}
