package calls;

import harness.Harness;

/** Calls a small C function or, with the argument "back", has C call a small Java method. */
public final class Jni {
    private int calls;

    private static native int mix(int a, int b);

    private native int callBack(int times);

    int next(int value) {
        return value * 31 + calls++;
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("calls");
        Harness.measure(15, 15, args.length > 0 ? () -> new Jni().callBack(300_000) : () -> {
            int value = 0;
            for (int i = 0; i < 2_000_000; i++) {
                value = mix(value, i);
            }
            return value;
        });
    }
}
