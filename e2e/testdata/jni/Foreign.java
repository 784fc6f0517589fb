// Downcalls and upcalls of every shape, cold and hot, and on threads that C has made.
// jdk: 25
// native: foreign.c
// flags: --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;
import static lib.Check.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

public class Foreign {
    static { System.loadLibrary("foreign"); }

    static final Linker LINKER = Linker.nativeLinker();
    static final FunctionDescriptor UNARY = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
    static final FunctionDescriptor MANY = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_BYTE, JAVA_SHORT, JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_LONG,
        JAVA_FLOAT, JAVA_DOUBLE, JAVA_FLOAT, JAVA_DOUBLE, JAVA_FLOAT, JAVA_DOUBLE, JAVA_FLOAT, JAVA_DOUBLE, JAVA_FLOAT, JAVA_DOUBLE);
    static final MethodHandle SAME = c("same", UNARY), APPLY = c("apply", UNARY.insertArgumentLayouts(0, ADDRESS));
    static final MethodHandle FAIL = c("failWith", UNARY, Linker.Option.captureCallState("errno"));
    static final MethodHandle FILL = c("fill", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT), Linker.Option.critical(true));
    static final Set<Thread> CALLERS = ConcurrentHashMap.newKeySet();

    static MethodHandle c(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(SymbolLookup.loaderLookup().find(name).get(), type, options);
    }

    static int next(int x) {
        if (CALLERS.add(Thread.currentThread())) System.gc();
        return x + 1;
    }

    static MemorySegment roundTrip(Arena arena, String name, MemoryLayout layout, MemorySegment value) throws Throwable {
        var type = FunctionDescriptor.of(layout, layout);
        var back = LINKER.upcallStub(MethodHandles.identity(MemorySegment.class), type, arena);
        return (MemorySegment) c(name, type.insertArgumentLayouts(0, ADDRESS)).invoke(arena, back, value);
    }

    public static void main(String[] args) throws Throwable {
        MethodHandle next = MethodHandles.lookup().findStatic(Foreign.class, "next", UNARY.toMethodType());
        try (Arena arena = Arena.ofShared()) {
            show("narrow results", c("low", FunctionDescriptor.of(JAVA_BYTE, JAVA_INT)).invoke(0x1f0), c("odd", FunctionDescriptor.of(JAVA_BOOLEAN, JAVA_INT)).invoke(0x102));
            show("arguments on the stack", c("passMany", FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS)).invoke(LINKER.upcallStub(c("many", MANY), MANY, arena)));
            show("variadic", c("sum", UNARY.changeReturnLayout(JAVA_DOUBLE).appendArgumentLayouts(JAVA_DOUBLE, JAVA_DOUBLE), Linker.Option.firstVariadicArg(1)).invoke(2, 0.5, 4.0));
            show("two kinds of register", roundTrip(arena, "passMixed", MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_LONG), arena.allocateFrom(JAVA_LONG, 7, 8)).toArray(JAVA_LONG));
            show("two vector registers", roundTrip(arena, "passFloats", MemoryLayout.structLayout(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT), arena.allocateFrom(JAVA_FLOAT, 1, 2, 3)).toArray(JAVA_FLOAT));
            show("in memory", roundTrip(arena, "passLarge", MemoryLayout.structLayout(MemoryLayout.sequenceLayout(4, JAVA_LONG)), arena.allocateFrom(JAVA_LONG, 1, 2, 3, 4)).toArray(JAVA_LONG));

            MemorySegment stub = LINKER.upcallStub(next, UNARY, arena), state = arena.allocate(Linker.Option.captureStateLayout());
            long total = 0;
            for (int i = 0; i < 20_000; i++) {
                int[] squares = new int[6];
                FILL.invokeExact(MemorySegment.ofArray(squares).asSlice(8), 4);
                total += (int) SAME.invokeExact(i) + (int) APPLY.invokeExact(stub, i) + (int) FAIL.invokeExact(state, i) + state.get(JAVA_INT, 0) + squares[5];
            }
            show("hot", total);
            CALLERS.clear();
            show("threads of C", c("onThreads", FunctionDescriptor.of(JAVA_INT, ADDRESS)).invoke(stub), CALLERS.size());
            expect("they were daemons, and have ended", CALLERS.stream().allMatch(t -> t.isDaemon() && !t.isAlive()));
        }
        for (int i = 0; i < 3; i++) {
            try (Arena arena = Arena.ofConfined()) {
                show("a stub after another is freed", (int) APPLY.invokeExact(LINKER.upcallStub(MethodHandles.dropArguments(MethodHandles.constant(int.class, i), 0, int.class), UNARY, arena), 0));
            }
        }
    }
}
