// Whatever takes Metaspace ends in OutOfMemoryError at the limit, and the program goes on once it lets go.
// reference: none
// modes: default interpreted g1
// flags: -XX:MaxMetaspaceSize=12m
// classpath: /usr/share/java/asm.jar
import static lib.Check.*;
import static org.objectweb.asm.Opcodes.*;

import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;
import java.util.*;
import lib.Gen;

public class MetaspaceUses {
    static final List<Object> KEPT = new ArrayList<>();

    static long committed() {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> p.getName().equals("Metaspace")).findAny().get().getUsage().getCommitted();
    }

    static void exhaust(String label, Action step) throws Throwable {
        String message;
        try {
            while (true) step.run();
        } catch (OutOfMemoryError e) {
            message = e.getMessage();
        }
        KEPT.clear();
        show(label, message);
    }

    static Object emptyLoader() throws Exception {
        ClassLoader loader = new ClassLoader(null) {};
        Class.forName("java.lang.String", false, loader);
        return loader;
    }

    /** A class whose method run calls a thousand others, each for the first time. */
    static Gen caller() {
        Gen gen = new Gen("Caller");
        for (int i = 0; i < 1000; i++) gen.method(ACC_STATIC, "m" + i, "()V", m -> m.visitInsn(RETURN));
        return gen.run("()V", m -> {
            for (int i = 0; i < 1000; i++) m.visitMethodInsn(INVOKESTATIC, "Caller", "m" + i, "()V", false);
            m.visitInsn(RETURN);
        });
    }

    public static void main(String[] args) throws Throwable {
        byte[] caller = caller().writer.toByteArray(), empty = new Gen("Empty").writer.toByteArray();
        expect("starts within the limit", committed() < 8 * MB);
        exhaust("loaders without classes", () -> KEPT.add(emptyLoader()));
        exhaust("array classes", () -> {
            Class<?> c = new Gen.Loader().define("Empty", empty);
            KEPT.add(c);
            for (int i = 0; i < 255; i++) c = Array.newInstance(c, 0).getClass();
        });
        exhaust("first calls", () -> {
            try {
                while (true) KEPT.add(new Gen.Loader().define("Caller", caller));
            } catch (OutOfMemoryError e) {
                for (Object c : KEPT) ((Gen.Loader) ((Class<?>) c).getClassLoader()).run("Caller");
                throw new AssertionError("first calls took no Metaspace");
            }
        });
        for (int i = 0; i < 20_000; i++) emptyLoader();
        expect("dead loaders make room", committed() <= 12 * MB && ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() > 0);
    }
}
