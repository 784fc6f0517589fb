import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static lib.Check.*;

import java.lang.instrument.*;
import java.nio.file.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.jar.JarFile;

/** Redefines Subject, whose versions are in directories, under frames of every tier. */
public class Redefiner {
    public interface Versioned {
        int number();
        String across(Runnable change);
    }

    static final Instrumentation TOOL = Keeper.instrumentation;
    static volatile int expected;

    static void redefine(Class<?> c, byte[] file) throws Exception { TOOL.redefineClasses(new ClassDefinition(c, file)); }

    static byte[] version(String name) throws Exception { return Files.readAllBytes(Path.of(name, "Subject.class")); }

    static ClassFileTransformer replacing(String className, String from, String to) {
        return new ClassFileTransformer() {
            @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
                return className.equals(name) ? new String(file, ISO_8859_1).replace(from, to).getBytes(ISO_8859_1) : null;
            }
        };
    }

    static int through(Versioned v) { return v.number(); }

    static class Late { static String text() { return "plain-a plain-b"; } }

    static int swaps;

    static long swap(Class<?> c, int turn) throws Exception {
        if (turn % 20_000 == 19_999) redefine(c, version("v" + (expected = 1 + ++swaps % 2)));
        return 1L << 40;
    }

    public static void main(String[] args) throws Exception {
        Class<?> subject = Class.forName("Subject");
        Versioned v = (Versioned) subject.getConstructor().newInstance();
        expected = 1;
        long total = 0, stale = 0;
        for (int i = 0; i < 100_000; i++) {
            total += i + swap(subject, i);
            if (through(v) != expected) stale++;
        }
        show("under a hot loop", total, stale, swaps);

        redefine(subject, version("v1"));
        for (int i = 0; i < 5000; i++) v.across(() -> {});
        show("an old frame goes on", v.across(() -> kind("redefining", () -> redefine(subject, version("v2")))), v.across(() -> {}));
        show("annotation", subject.getMethod("number").getAnnotation(Deprecated.class).since());
        redefine(subject, version("v1"));
        show("annotation", subject.getMethod("number").getAnnotation(Deprecated.class).since());

        for (String name : List.of("field", "method", "fewer", "modifier", "super", "final", "nest")) thrown(name, () -> redefine(subject, version(name)));
        kind("truncated", () -> redefine(subject, Arrays.copyOf(version("v2"), 100)));
        kind("too new", () -> { byte[] file = version("v2"); file[7] = 120; redefine(subject, file); });
        kind("unverifiable", () -> redefine(subject, new String(version("v2"), ISO_8859_1).replace("\u0005\u00ac", "\u0001\u00ac").getBytes(ISO_8859_1)));
        kind("all or none", () -> TOOL.redefineClasses(new ClassDefinition(subject, version("v2")), new ClassDefinition(Redefiner.class, version("v2"))));
        show("unchanged", v.number());
        Runnable lambda = () -> {};
        show("modifiable", TOOL.isModifiableClass(int.class), TOOL.isModifiableClass(int[].class), TOOL.isModifiableClass(lambda.getClass()), TOOL.isModifiableClass(String.class));

        ClassFileTransformer once = replacing("Redefiner$Late", "plain-a", "fixed-a"), again = replacing("Redefiner$Late", "plain-b", "again-b");
        TOOL.addTransformer(again, true);
        TOOL.addTransformer(once, false);
        show("both transformers", Late.text());
        TOOL.removeTransformer(once);
        TOOL.removeTransformer(again);
        TOOL.retransformClasses(Late.class);
        show("only what cannot be undone", Late.text());

        TOOL.addTransformer(replacing("java/util/Optional", "Optional.empty", "Optional.EMPTY"), true);
        TOOL.retransformClasses(Optional.class, Object.class, String.class, Thread.class);
        show("a class of the JDK", Optional.empty());

        TOOL.appendToBootstrapClassLoaderSearch(new JarFile("boot.jar"));
        TOOL.appendToSystemClassLoaderSearch(new JarFile("system.jar"));
        show("appended", Class.forName("Booted").getClassLoader(), Class.forName("Added").getClassLoader().getName());
        show("initiated", List.of(TOOL.getInitiatedClasses(subject.getClassLoader())).contains(subject), List.of(TOOL.getInitiatedClasses(null)).contains(subject));
        TOOL.redefineModule(Object.class.getModule(), Set.of(), Map.of(), Map.of("java.lang", Set.of(subject.getModule())), Set.of(), Map.of());
        show("opened", String.class.getDeclaredField("value").trySetAccessible());
    }
}
