// With System.gc() disabled nothing is collected on request, so dead direct buffers must be freed by hand.
// modes: compiled serial parallel cms g1
// flags: -XX:+DisableExplicitGC -Xms256m -Xmn128m -XX:MaxDirectMemorySize=25m
import static lib.Check.*;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import sun.misc.Unsafe;

public class ExplicitGcDisabled {
    public static void main(String[] args) throws Exception {
        var field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        var weak = new WeakReference<>(new Object());
        System.gc();
        Runtime.getRuntime().gc();
        expect("the request is ignored", !weak.refersTo(null));
        kind("freed by hand", () -> { for (int i = 0; i < 10; i++) unsafe.invokeCleaner(ByteBuffer.allocateDirect(10 * MB)); });
        kind("left to the collector", () -> { for (int i = 0; i < 10; i++) ByteBuffer.allocateDirect(10 * MB); });
        expect("allocation still collects", await(() -> { churn(32); return weak.refersTo(null); }));
    }
}
