// Call sites that javac never emits link, or fail, as their bootstrap methods have it.
// classpath: /usr/share/java/asm.jar
// modes: default
import static lib.Check.*;
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.lang.reflect.Method;
import java.util.*;
import java.util.stream.*;
import lib.Gen;
import org.objectweb.asm.*;

public class CallSiteShapes {
    static final String OBJECT = "Ljava/lang/Object;", STRING = "Ljava/lang/String;";
    static final Map<String, Object> SAMPLES = new LinkedHashMap<>();
    static {
        Object[] rows = {"Z", true, "B", (byte) -1, "C", 'c', "S", (short) -2, "I", 1 << 30 | 1, "J", 1L << 60 | 1, "F", 1.5f, "D", 2.5,
            "Ljava/lang/Integer;", 3, "Ljava/lang/Character;", 'w', "Ljava/lang/Long;", 4L, "Ljava/lang/Number;", 5.5, OBJECT, 6, STRING, "s"};
        for (int i = 0; i < rows.length; i += 2) SAMPLES.put((String) rows[i], rows[i + 1]);
    }

    static Handle bootstrap(Class<?> owner, String name) {
        Method m = Stream.of(owner.getMethods()).filter(x -> x.getName().equals(name)).findFirst().get();
        return new Handle(H_INVOKESTATIC, Type.getInternalName(owner), name, Type.getMethodDescriptor(m), false);
    }
    static final Handle PLAIN = bootstrap(LambdaMetafactory.class, "metafactory"), ALT = bootstrap(LambdaMetafactory.class, "altMetafactory"),
        CONCAT = bootstrap(StringConcatFactory.class, "makeConcat"), RECIPE = bootstrap(StringConcatFactory.class, "makeConcatWithConstants");

    /** Gives the class a method that passes its arguments to a call site, and calls it. */
    static Object link(Gen gen, Object[] values, String name, String type, Handle bootstrap, Object... arguments) throws Throwable {
        return new Gen.Loader(gen.run(type, m -> {
            int slot = 0;
            for (Type t : Type.getArgumentTypes(type)) {
                m.visitVarInsn(t.getOpcode(ILOAD), slot);
                slot += t.getSize();
            }
            m.visitInvokeDynamicInsn(name, type, bootstrap, arguments);
            m.visitInsn(ARETURN);
        })).run("T", values);
    }

    static String outcome(Value value) {
        try {
            Object o = value.get();
            return o instanceof Number ? o.getClass().getSimpleName().charAt(0) + "" + o : String.valueOf(o);
        } catch (Throwable t) {
            while (t.getCause() != null) t = t.getCause();
            return t instanceof LambdaConversionException ? "-" : t.getClass().getSimpleName();
        }
    }

    /** Passes a value through a lambda whose body returns its argument. */
    static String pass(String bodyType, Object value, String method, String dynamic) {
        Type t = Type.getType(bodyType);
        String descriptor = "(" + bodyType + ")" + bodyType;
        Gen gen = new Gen("T").method(ACC_PRIVATE | ACC_STATIC, "body", descriptor, m -> {
            m.visitVarInsn(t.getOpcode(ILOAD), 0);
            m.visitInsn(t.getOpcode(IRETURN));
        });
        return outcome(() -> {
            Object lambda = link(gen, new Object[0], "call", "()Ljava/lang/Cloneable;", PLAIN,
                Type.getType(method), new Handle(H_INVOKESTATIC, "T", "body", descriptor, false), Type.getType(dynamic));
            Method m = lambda.getClass().getDeclaredMethods()[0];
            m.setAccessible(true);
            return m.invoke(lambda, value);
        });
    }

    static void conversions() {
        SAMPLES.forEach((body, sample) -> {
            List<String> arguments = new ArrayList<>(), results = new ArrayList<>();
            SAMPLES.forEach((other, value) -> {
                String in = "(" + other + ")" + body, out = "(" + body + ")" + other;
                arguments.add(pass(body, value, other.length() > 1 ? "(" + OBJECT + ")" + body : in, in));
                results.add(pass(body, sample, out, out) + "/" + pass(body, sample, "(" + body + ")J", out));
            });
            show("to " + body, arguments);
            show("from " + body, results, pass(body, sample, "(" + body + ")V", "(" + body + ")V"));
        });
    }

    static void lambda(String label, String name, String type, Handle body, Object... more) {
        Type get = Type.getType("()" + OBJECT);
        Object[] arguments = Stream.concat(Stream.of(get, body, get), Stream.of(more)).toArray();
        Gen gen = new Gen(V1_8, ACC_PUBLIC, "T", "java/lang/Object").constructor().returning(ACC_PRIVATE, "own", "own");
        show(label, outcome(() -> {
            Object[] values = type.startsWith("()") ? new Object[0] : new Object[] {null};
            Object lambda = link(gen, values, name, type, more.length == 0 ? PLAIN : ALT, arguments);
            return List.of(lambda.getClass().getInterfaces()) + " " + lambda.getClass().getDeclaredMethods().length + " "
                + outcome(() -> ((java.util.function.Supplier<?>) lambda).get().getClass().getName());
        }));
    }

    static void lambdas() {
        String supplier = "Ljava/util/function/Supplier;", none = "()" + supplier;
        Handle make = new Handle(H_NEWINVOKESPECIAL, "T", "<init>", "()V", false);
        Type serializable = Type.getType("Ljava/io/Serializable;");
        lambda("usual", "get", none, make);
        lambda("other name", "new$", none, make);
        lambda("not an interface", "get", "()" + OBJECT, make);
        lambda("missing interface", "get", "()LMissing;", make);
        lambda("sealed interface", "get", "()Ljava/lang/constant/ConstantDesc;", make);
        lambda("too many captured", "get", "(LT;)" + supplier, make);
        lambda("special", "get", "(LT;)" + supplier, new Handle(H_INVOKESPECIAL, "T", "own", "()" + STRING, false));
        lambda("super", "get", "(LT;)" + supplier, new Handle(H_INVOKESPECIAL, "java/lang/Object", "toString", "()" + STRING, false));
        lambda("protected", "get", "(LT;)" + supplier, new Handle(H_INVOKEVIRTUAL, "java/lang/Object", "clone", "()" + OBJECT, false));
        lambda("wrong receiver", "get", "(" + OBJECT + ")" + supplier, new Handle(H_INVOKEVIRTUAL, "T", "own", "()" + STRING, false));
        lambda("missing body", "get", none, new Handle(H_INVOKESTATIC, "T", "missing", "()" + STRING, false));
        lambda("not static", "get", none, new Handle(H_INVOKESTATIC, "T", "own", "()" + STRING, false));
        lambda("field", "get", none, new Handle(H_GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;", false));
        lambda("void body", "get", none, new Handle(H_INVOKESTATIC, "java/lang/Thread", "yield", "()V", false));
        lambda("serializable", "get", none, make, 1);
        lambda("accidental, repeated", "get", none, make, 2, 2, serializable, serializable);
        lambda("class as marker", "get", none, make, 2, 1, Type.getType(STRING));
        lambda("negative count", "get", none, make, 2, -1);
        lambda("short count", "get", none, make, 4, 9);
        lambda("extra argument", "get", none, make, 0, 0);
        lambda("repeated bridge", "get", none, make, 4, 1, Type.getType("()" + OBJECT));
        show("accidental", outcome(() -> {
            Type get = Type.getType("()" + OBJECT);
            new java.io.ObjectOutputStream(java.io.OutputStream.nullOutputStream()).writeObject(
                link(new Gen("T").constructor(), new Object[0], "get", "()Ljava/io/Serializable;", PLAIN, get, make, get));
            return "written";
        }));
    }

    static void concat(String label, String type, Object[] values, Object... arguments) {
        show(label, outcome(() -> link(new Gen("T"), values, "x", type, arguments.length == 0 ? CONCAT : RECIPE, arguments)));
    }

    public static void main(String[] args) {
        conversions();
        lambdas();
        Object[] one = {1};
        concat("no recipe", "(IJ" + STRING + ")" + OBJECT, new Object[] {1, 2L, null});
        StringBuilder order = new StringBuilder();
        class Noisy {
            final String text;
            Noisy(String text) { this.text = text; }
            @Override public String toString() {
                order.append(text).append(" from ").append(new Throwable().getStackTrace()[1].getMethodName()).append("; ");
                return text;
            }
        }
        concat("one object", "(" + OBJECT + ")" + STRING, new Object[] {new Noisy(null)});
        concat("two objects", "(" + OBJECT + OBJECT + ")" + STRING, new Object[] {new Noisy("a"), new Noisy(null)});
        concat("three objects", "(" + OBJECT + "D" + OBJECT + OBJECT + ")" + STRING, new Object[] {new Noisy("b"), 0.1, new Noisy(null), new Noisy("c")});
        show("order", order);
        concat("no arguments", "()" + STRING, new Object[0], "text");
        concat("constants", "(I)" + STRING, one, "\2\1\2", "<", "");
        concat("other constants", "(I)" + STRING, one, "\2\2\1\2", 1.5f, 7, Type.getType(STRING));
        concat("too few arguments", "(I)" + STRING, one, "\1\1");
        concat("too few constants", "(I)" + STRING, one, "\1\2");
        concat("too many constants", "(I)" + STRING, one, "\1", "x");
        concat("wrong result", "(I)Ljava/lang/Integer;", one, "\1");
        show("long constants", outcome(() -> link(new Gen("T"), one, "x", "(I)" + STRING, RECIPE, "\2\2\1", "a".repeat(40000), "b".repeat(40000)).hashCode()));
    }
}
