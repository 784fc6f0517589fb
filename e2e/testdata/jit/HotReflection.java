// Reflection gives the same answers once compiled code does the work of its natives.
// modes: default
// flags: -Xbatch -Xmn2m
import static lib.Check.*;

import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.time.*;

public class HotReflection {
    private static int secret = 7;

    protected static final class Nested {
        static Class<?> caller() { return MethodHandles.lookup().lookupClass(); }
    }

    interface Step { Object run(int i) throws Exception; }

    static void repeat(String label, Step step) {
        long hash = 0;
        for (int i = 0; i < 200_000; i++) {
            try {
                hash = mix(hash, String.valueOf(step.run(i)).hashCode());
            } catch (Exception e) {
                hash = mix(hash, e.getClass().getName().hashCode());
            }
        }
        show(label, hash);
    }

    public static void main(String[] args) throws Exception {
        Field field = HotReflection.class.getDeclaredField("secret");
        Method lookup = MethodHandles.class.getMethod("lookup");
        Class<?>[] classes = {Nested.class, Nested[].class, int.class, Step.class, HotReflectionOutsider.class};
        Object[] arrays = {new Object[3], new String[2], new int[3], null, "no array"}, values = {"a", 1, null};
        repeat("caller", i -> Nested.caller());
        repeat("forwarded", i -> ((MethodHandles.Lookup) lookup.invoke(null)).lookupClass());
        repeat("access", i -> i % 500 == 0 ? HotReflectionOutsider.read(field) : field.getInt(null));
        repeat("modifiers", i -> classes[i % 5].getModifiers());
        repeat("elements", i -> {
            boolean odd = i % 101 == 0;
            Object array = arrays[odd ? i % 5 : 0];
            Array.set(array, odd ? i % 7 - 1 : i % 3, values[i / 3 % 3]);
            return Array.get(array, odd ? i % 4 - 1 : i % 2);
        });
        repeat("clear", i -> {
            WeakReference<Object> reference = new WeakReference<>(values);
            if (i % 2 == 0) reference.clear();
            return reference.get() == null;
        });
        repeat("clock", i -> {
            long before = System.currentTimeMillis(), now = Instant.now().toEpochMilli();
            return Math.abs(now - before) < 600_000;
        });
    }
}

class HotReflectionOutsider {
    static int read(Field field) throws IllegalAccessException { return field.getInt(null); }
}
