// What the names in a class file stand for, and which of them the application's loader accepts.
// classpath: /usr/share/java/asm.jar
// flags: -Djava.vm.name=Other -XX:-RestrictContended --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
// modes: default
import static lib.Check.*;
import static lib.Gen.*;
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import lib.Gen;

public class DefinedNames {
    public static class Real { public long secret = 42; }

    public static long read(Real real) { return real.secret; }

    record Box<T>(T content) {}

    static byte[] bytes(Gen gen) { return gen.writer.toByteArray(); }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        kind("a field's name", () -> lookup.defineClass(bytes(new Gen("BadField").field(0, "a;b", "I"))));
        kind("a method's name", () -> lookup.defineClass(bytes(new Gen("BadMethod").returning(0, "a.b", ""))));

        // A hidden class is not the class that has its file's name.
        for (String name : new String[] {"DefinedNames$Real", "Absent"}) {
            kind("hidden " + name, () -> lookup.defineHiddenClass(bytes(new Gen(name).constructor().method(0, "pass", "()J", m -> {
                m.visitVarInsn(ALOAD, 0);
                m.visitMethodInsn(INVOKESTATIC, "DefinedNames", "read", "(L" + name + ";)J", false);
                ops(m, LRETURN);
            })), true));
        }

        expect("a signature is interned", Box.class.getRecordComponents()[0].getGenericSignature() == "TT;");
        expect("-D does not rename the VM", !System.getProperty("java.vm.name").equals("Other"));

        Gen padded = new Gen("Padded");
        padded.writer.visitField(0, "hot", "J", null, null).visitAnnotation("Ljdk/internal/vm/annotation/Contended;", true);
        Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
        long offset = (long) unsafe.getMethod("objectFieldOffset", Class.class, String.class)
            .invoke(unsafe.getMethod("getUnsafe").invoke(null), lookup.defineClass(bytes(padded)), "hot");
        expect("@Contended pads", offset >= 128);
    }
}
