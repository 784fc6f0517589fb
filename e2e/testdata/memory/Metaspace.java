// Class metadata is bounded by -XX:MaxMetaspaceSize and is given back when its loader dies.
// modes: compiled serial parallel cms g1
// flags: -XX:MaxMetaspaceSize=16m
// classpath: /usr/share/java/asm.jar
import static lib.Check.*;
import static org.objectweb.asm.Opcodes.*;

import lib.Gen;

public class Metaspace {
    /** Defines classes that each hold 8 KB of their own code and text in one loader, then drops it. */
    static void define(int count) {
        Gen.Loader loader = new Gen.Loader();
        for (int i = 0; i < count; i++) {
            String name = "Generated".concat(Integer.toString(i));
            loader.define(name, new Gen(name).returning(ACC_STATIC, "text", name.repeat(300)).run("()V", m -> {
                for (int n = 0; n < 2000; n++) Gen.ops(m, ICONST_0, POP);
                m.visitInsn(RETURN);
            }).writer.toByteArray());
        }
    }

    public static void main(String[] args) {
        thrown("a few classes", () -> define(100));
        for (int round = 0; round < 2; round++) {
            String message = null;
            try { define(50_000); } catch (OutOfMemoryError e) { message = e.getMessage(); }
            System.gc();
            show("exhausted", message);
        }
        thrown("several times the limit in short-lived loaders", () -> { for (int i = 0; i < 60; i++) define(100); });
    }
}
