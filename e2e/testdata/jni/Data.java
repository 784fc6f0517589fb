// References, arrays, strings and buffers held by native code while the collector moves objects.
// native: data.c
// flags: -Xmx48m -XX:+UseSerialGC
import static lib.Check.*;

import java.nio.ByteBuffer;
import java.util.Arrays;

public class Data {
    static native void hold(Object o);
    static native void release();
    static native Object weak();
    static native int[] referenceKinds(Object o);
    static native long locals(int count);
    static native void modes(int[] array);
    static native void increment(long[] array);
    static native void misuse(int which, int[] ints, Object[] strings);
    static native byte[] modifiedUtf8(String s);
    static native String reverse(String s);
    static native String literal();
    static native ByteBuffer wrap(ByteBuffer direct);
    static native Class<?> define(ClassLoader loader, byte[] bytes);

    static class Defined {}

    static void collect() { churn(40); System.gc(); }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("data");
        hold(new StringBuilder("held"));
        collect();
        show("a global reference is a root", weak().toString(), referenceKinds("x"));
        release();
        expect("a weak one is not", afterGc(() -> weak() == null));
        show("local references", locals(5000));
        int[] ints = {1, 2, 3, 4};
        modes(ints);
        show("release modes", ints);
        show("critical arrays", parallel(3, id -> {
            long[] array = new long[2000];
            for (int i = 0; i < 3000; i++) { increment(array); sink = new byte[10_000]; }
            return Arrays.stream(array).sum();
        }));
        for (int which : new int[] {0, 1, 2, 3}) kind("misuse " + which, () -> misuse(which, ints, new String[1]));
        show("strings", modifiedUtf8("a\0\u00e9\u4e2d\ud83d\ude00"), reverse("latin\u00e9"), reverse("\u4e2d\u6587"), reverse(""), literal().codePoints().toArray());
        ByteBuffer direct = ByteBuffer.allocateDirect(16), tail = wrap(direct);
        tail.put(0, (byte) 9);
        show("buffers", tail.capacity(), direct.get(4), wrap(ByteBuffer.allocate(16)));
        ClassLoader loader = new ClassLoader(null) {};
        Class<?> defined = define(loader, ClassLoader.getSystemResourceAsStream("Data$Defined.class").readAllBytes());
        show("DefineClass", defined.getName(), defined.getClassLoader() == loader);
    }
}
