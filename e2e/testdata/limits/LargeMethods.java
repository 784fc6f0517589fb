// Methods of nearly 64 KB, in the shapes that are hardest on a verifier or compiler, get hot and meet collections.
// An argument gives another size, and then the times are printed to standard error.
// modes: default
// classpath: /usr/share/java/asm.jar
import static lib.Check.*;
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.util.*;
import lib.Gen;
import org.objectweb.asm.*;

public class LargeMethods {
    /** Writes so many pieces of code, which leave a result in local 0. */
    interface Shape { void write(MethodVisitor m, int pieces); }

    public static int callee(int x) {
        if (x == -1) System.gc();
        return x * 31 + 7;
    }

    static void call(MethodVisitor m) {
        m.visitVarInsn(ILOAD, 0);
        m.visitMethodInsn(INVOKESTATIC, "LargeMethods", "callee", "(I)I", false);
        m.visitVarInsn(ISTORE, 0);
    }

    static void branch(MethodVisitor m, int i) {
        Label skip = new Label();
        m.visitVarInsn(ILOAD, 0);
        m.visitIntInsn(BIPUSH, 1 << i % 7);
        m.visitInsn(IAND);
        m.visitJumpInsn(IFEQ, skip);
        m.visitIincInsn(0, i % 100 + 1);
        m.visitLabel(skip);
    }

    static void table(MethodVisitor m, int n) {
        Label[] cases = new Label[n];
        Arrays.setAll(cases, i -> new Label());
        m.visitVarInsn(ILOAD, 0);
        m.visitTableSwitchInsn(0, n - 1, cases[0], cases);
        for (int i = 0; i < n; i++) {
            m.visitLabel(cases[i]);
            m.visitIntInsn(SIPUSH, i * 3);
            m.visitInsn(IRETURN);
        }
    }

    static void loop(MethodVisitor m) {
        Label top = new Label();
        Gen.ops(m, ICONST_2);
        m.visitVarInsn(ISTORE, 1);
        m.visitLabel(top);
        m.visitIincInsn(0, 3);
        m.visitIincInsn(1, -1);
        m.visitVarInsn(ILOAD, 1);
        m.visitJumpInsn(IFNE, top);
    }

    static void guarded(MethodVisitor m) {
        Label start = new Label(), end = new Label(), handler = new Label(), next = new Label();
        m.visitTryCatchBlock(start, end, handler, "java/lang/ArithmeticException");
        m.visitLabel(start);
        call(m);
        m.visitLabel(end);
        m.visitJumpInsn(GOTO, next);
        m.visitLabel(handler);
        m.visitInsn(POP);
        m.visitLabel(next);
    }

    /** Each local holds an array of its own, and all are live across every branch and call. */
    static void locals(MethodVisitor m, int n) {
        for (int i = 1; i <= n; i++) {
            m.visitIntInsn(BIPUSH, i % 5);
            m.visitIntInsn(NEWARRAY, T_BYTE);
            m.visitVarInsn(ASTORE, i);
        }
        for (int i = 0; i < n; i++) { call(m); branch(m, i); }
        for (int i = 1; i <= n; i++) {
            m.visitVarInsn(ALOAD, i);
            m.visitInsn(ARRAYLENGTH);
            m.visitVarInsn(ILOAD, 0);
            m.visitInsn(IADD);
            m.visitVarInsn(ISTORE, 0);
        }
    }

    static void run(String name, int pieces, Shape shape, boolean timed) throws Throwable {
        for (int version : new int[] {V17, V1_5}) { // one for each verifier
            ClassWriter writer = new ClassWriter(version == V17 ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS);
            writer.visit(version, ACC_PUBLIC, "Large", null, "java/lang/Object", null);
            MethodVisitor m = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "(I)I", null, null);
            shape.write(m, pieces);
            m.visitVarInsn(ILOAD, 0);
            m.visitInsn(IRETURN);
            m.visitMaxs(0, 0);
            byte[] bytes = writer.toByteArray();
            long start = System.nanoTime(), sum = 0;
            MethodHandle run = MethodHandles.lookup().findStatic(new Gen.Loader().define("Large", bytes), "run", MethodType.methodType(int.class, int.class));
            for (int i = 0; i < (version == V17 ? Integer.getInteger("calls", 300) : 20); i++) sum = mix(sum, (int) run.invokeExact(i));
            show(name, mix(sum, (int) run.invokeExact(-1)));
            if (timed) System.err.println(name + " " + (version & 255) + ": " + (System.nanoTime() - start) / 1_000_000 + " ms");
        }
    }

    public static void main(String[] args) throws Throwable {
        boolean timed = args.length > 0;
        int size = timed ? Integer.parseInt(args[0]) : 65_000;
        run("calls", size / 5, (m, n) -> { for (int i = 0; i < n; i++) call(m); }, timed);
        run("branches", size / 10, (m, n) -> { for (int i = 0; i < n; i++) branch(m, i); }, timed);
        run("switch", size / 8, LargeMethods::table, timed);
        run("loops", size / 12, (m, n) -> { for (int i = 0; i < n; i++) loop(m); }, timed);
        run("handlers", size / 9, (m, n) -> { for (int i = 0; i < n; i++) guarded(m); }, timed);
        run("locals", size / 31, LargeMethods::locals, timed);
    }
}
