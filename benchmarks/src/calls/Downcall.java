package calls;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import harness.Harness;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** Calls a small C function through java.lang.foreign. */
public final class Downcall {
    private static final MethodHandle MIX;

    static {
        System.loadLibrary("calls");
        MIX = Linker.nativeLinker().downcallHandle(SymbolLookup.loaderLookup().find("mix").orElseThrow(),
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));
    }

    public static void main(String[] args) throws Exception {
        Harness.measure(30, 15, () -> {
            int value = 0;
            try {
                for (int i = 0; i < 2_000_000; i++) {
                    value = (int) MIX.invokeExact(value, i);
                }
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
            return value;
        });
    }
}
