// Linking of invokedynamic and of dynamic, method-handle and method-type constants, failures included.
// classpath: /usr/share/java/asm.jar
import static lib.Check.*;
import static lib.Gen.*;
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import lib.Gen;
import org.objectweb.asm.*;

public class Bootstraps {
    static final String OBJECT = "Ljava/lang/Object;";
    static final Handle BOOT = new Handle(H_INVOKESTATIC, "Bootstraps", "boot",
        "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/TypeDescriptor;[" + OBJECT + ")" + OBJECT, false);
    static final AtomicInteger calls = new AtomicInteger();
    static final CyclicBarrier together = new CyclicBarrier(3);
    static class Unseen {}

    public static Object boot(MethodHandles.Lookup lookup, String name, TypeDescriptor type, Object... args) throws Throwable {
        int call = calls.incrementAndGet();
        if (name.equals("race")) together.await();
        Object value = switch (name) {
            case "first" -> args[0];
            case "list" -> Arrays.stream(args).map(a -> a == null ? null : a.getClass().getSimpleName() + (a instanceof int[] ? "" : " " + a)).toList();
            case "true" -> true;
            case "array" -> new int[2];
            case "null" -> null;
            case "exception" -> throw new java.io.IOException("no");
            case "error" -> throw new AssertionError("no");
            default -> call;
        };
        if (type instanceof MethodType site && !name.equals("first")) return new ConstantCallSite(MethodHandles.constant(Object.class, value).asType(site));
        return value;
    }

    /** Runs the code twice, and shows how often the bootstrap method ran. */
    static void twice(String label, String type, Consumer<MethodVisitor> code) {
        Loader loader = loader(type, code);
        calls.set(0);
        List<Object> outcomes = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            try { outcomes.add(loader.run("T")); } catch (Throwable t) {
                outcomes.add(t.toString().replaceAll("@\\w+", "") + (i == 0 && t.getCause() != null ? " from " + t.getCause().getClass() : ""));
            }
        }
        show(label, outcomes, calls);
    }

    static Loader loader(String type, Consumer<MethodVisitor> code) {
        return new Loader(new Gen("T").run("()" + type, m -> { code.accept(m); m.visitInsn(Type.getType(type).getOpcode(IRETURN)); }));
    }

    static ConstantDynamic constant(String name, String type, Object... args) { return new ConstantDynamic(name, type, BOOT, args); }
    static void load(String label, Object constant) { twice(label, OBJECT, m -> m.visitLdcInsn(constant)); }

    public static void main(String[] args) throws Throwable {
        Object[] none = {}, all = {1, 2L, 3f, 4.0, "five", Type.getType("[I"), Type.getMethodType("(J)V"), new Handle(H_GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;", false),
            constant("true", "Z"), constant("null", OBJECT), constant("first", "J", -7)};
        for (Object[] given : new Object[][] {none, {"lone"}, {constant("null", OBJECT)}, {constant("array", "[I")}, all}) {
            load("constant", constant("list", OBJECT, given));
            twice("call site", OBJECT, m -> m.visitInvokeDynamicInsn("list", "()" + OBJECT, BOOT, given));
        }
        for (String type : List.of("Z", "B", "C", "S", "I", "J", "F", "D")) twice("of type " + type, type, m -> m.visitLdcInsn(constant("first", type, -129)));
        twice("a constant is shared", "I", m -> { for (int i = 0; i < 3; i++) m.visitLdcInsn(constant("count", "I")); ops(m, IADD, IADD); });
        twice("a call site is not", "I", m -> { for (int i = 0; i < 3; i++) m.visitInvokeDynamicInsn("count", "()I", BOOT); ops(m, IADD, IADD); });
        for (String name : List.of("null", "exception", "error")) {
            load("constant " + name, constant(name, OBJECT));
            twice("call site " + name, OBJECT, m -> m.visitInvokeDynamicInsn(name, "()" + OBJECT, BOOT));
        }
        load("wrong type", constant("count", "Ljava/lang/String;"));
        load("argument fails", constant("list", OBJECT, constant("exception", "I")));
        twice("not a call site", "I", m -> m.visitInvokeDynamicInsn("first", "()I", BOOT, "text"));
        twice("missing type", OBJECT, m -> m.visitInvokeDynamicInsn("null", "()LMissing;", BOOT));
        load("missing in a method type", Type.getMethodType("([LMissing;)V"));
        load("inaccessible in a method type", Type.getMethodType("()LBootstraps$Unseen;"));
        load("missing method", new Handle(H_INVOKESTATIC, "Bootstraps", "none", "()V", false));
        load("missing field", new Handle(H_GETFIELD, "Bootstraps", "none", "I", false));
        load("not static", new Handle(H_INVOKESTATIC, "java/lang/String", "length", "()I", false));
        load("static field", new Handle(H_GETFIELD, "java/lang/System", "out", "Ljava/io/PrintStream;", false));
        load("inaccessible method", new Handle(H_INVOKESTATIC, "Bootstraps", "load", "(Ljava/lang/String;" + OBJECT + ")V", false));
        load("inaccessible field", new Handle(H_GETFIELD, "java/lang/String", "hash", "I", false));
        load("interface as a class", new Handle(H_INVOKESTATIC, "java/util/List", "of", "()Ljava/util/List;", false));
        load("constructor", new Handle(H_NEWINVOKESPECIAL, "java/util/ArrayList", "<init>", "(I)V", false));
        load("polymorphic", new Handle(H_INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invokeExact", "(IJ)V", false));
        load("access mode", new Handle(H_INVOKEVIRTUAL, "java/lang/invoke/VarHandle", "getAndAdd", "(I)I", false));

        // The file ends with the bootstrap method's last argument, which becomes the constant itself.
        Gen cyclic = new Gen("T").run("()" + OBJECT, m -> { m.visitLdcInsn(constant("first", OBJECT, 1)); m.visitInsn(ARETURN); });
        int self = cyclic.writer.newConstantDynamic("first", OBJECT, BOOT, 1);
        byte[] file = cyclic.writer.toByteArray();
        file[file.length - 1] = (byte) self;
        kind("cycle", () -> new Loader().define("T", file).getMethod("run").invoke(null));

        for (Loader racing : List.of(loader("I", m -> m.visitLdcInsn(constant("race", "I"))), loader("I", m -> m.visitInvokeDynamicInsn("race", "()I", BOOT)))) {
            Set<Object> seen = Collections.synchronizedSet(new HashSet<>());
            racing.loadClass("T");
            parallel(3, id -> seen.add(racing.run("T")) ? 1 : 0);
            expect("one result wins a race", seen.equals(Set.of(racing.run("T"))));
        }
    }
}
