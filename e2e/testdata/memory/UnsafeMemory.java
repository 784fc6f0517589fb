// sun.misc.Unsafe on native memory and on objects that move.
// modes: compiled serial parallel cms g1
// flags: -Xmx32m
import static lib.Check.*;

import java.nio.file.*;
import sun.misc.Unsafe;

public class UnsafeMemory {
    static class Fields { static long counter = 5; int number = 1; Object link; final double real = Double.parseDouble("2"); }

    static long residentMegabytes() throws Exception {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream().filter(l -> l.startsWith("VmRSS")).findAny().get();
        return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
    }

    public static void main(String[] args) throws Exception {
        var field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe u = (Unsafe) field.get(null);
        long before = residentMegabytes(), block = u.allocateMemory(160 * MB);
        u.setMemory(block, 160 * MB, (byte) 0x11);
        long during = residentMegabytes();
        u.freeMemory(block);
        expect("the process grows beyond -Xmx", during - before > 120);
        expect("and shrinks on free", during - residentMegabytes() > 120);
        long p = u.allocateMemory(16);
        u.setMemory(p, 16, (byte) -1);
        u.putLong(p + 1, 0x0102030405060708L);
        p = u.reallocateMemory(p, MB);
        byte[] copy = new byte[10];
        u.copyMemory(null, p, copy, Unsafe.ARRAY_BYTE_BASE_OFFSET, 10);
        show("native", copy, u.getShort(p), u.compareAndSwapInt(null, p + 12, -1, 7), u.getAndAddInt(null, p + 12, 1), u.allocateMemory(0));
        u.freeMemory(p);
        kind("negative size", () -> u.allocateMemory(-1));
        kind("impossible size", () -> u.allocateMemory(1L << 60));
        Fields bare = (Fields) u.allocateInstance(Fields.class);
        show("no constructor", bare.number, bare.real);
        long link = u.objectFieldOffset(Fields.class.getDeclaredField("link"));
        Object[] array = new Object[3];
        System.gc();
        show("store", u.compareAndSwapObject(bare, link, null, new int[] {4}));
        u.putObjectVolatile(array, Unsafe.ARRAY_OBJECT_BASE_OFFSET + 2L * Unsafe.ARRAY_OBJECT_INDEX_SCALE, new int[] {5});
        churn(100);
        var counter = Fields.class.getDeclaredField("counter");
        show("the collector saw both stores", bare.link, array, u.getAndAddLong(u.staticFieldBase(counter), u.staticFieldOffset(counter), 2), Fields.counter);
        thrown("throwException", () -> u.throwException(new Exception("checked")));
    }
}
