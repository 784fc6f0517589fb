// Methods whose blocks jump and throw to each other at random, so that their loops have many entries.
// classpath: /usr/share/java/asm.jar
// modes: default
// flags: -Xbatch -XX:Tier3InvocationThreshold=20 -XX:Tier4InvocationThreshold=100 -XX:Tier4BackEdgeThreshold=500
import static lib.Check.*;
import static lib.Gen.*;
import static org.objectweb.asm.Opcodes.*;

import java.util.*;
import java.util.function.IntBinaryOperator;
import lib.Gen;
import org.objectweb.asm.*;

public class TangledLoops {
    static final RuntimeException SIGNAL = new RuntimeException();

    public static int step(int x) {
        if (x % 11 == 0) throw SIGNAL;
        return x * 0x2c9277b5 + 1;
    }

    /** Local 1 is the value, and local 2 the number of blocks that are left to run. */
    static void tangle(MethodVisitor m, Random random) {
        Label[] blocks = new Label[2 + random.nextInt(6)];
        Arrays.setAll(blocks, i -> new Label());
        Label end = new Label();
        m.visitVarInsn(ILOAD, 1);
        m.visitTableSwitchInsn(0, blocks.length - 1, blocks[0], blocks);
        for (Label block : blocks) {
            Label call = new Label(), called = new Label(), handler = new Label();
            m.visitTryCatchBlock(call, called, handler, random.nextBoolean() ? null : "java/lang/RuntimeException");
            m.visitLabel(block);
            m.visitIincInsn(2, -1);
            m.visitVarInsn(ILOAD, 2);
            m.visitJumpInsn(IFLE, end);
            m.visitIincInsn(1, 1 + random.nextInt(100));
            m.visitLabel(call);
            if (random.nextInt(3) == 0) {
                m.visitVarInsn(ILOAD, 1);
                m.visitMethodInsn(INVOKESTATIC, "TangledLoops", "step", "(I)I", false);
                m.visitVarInsn(ISTORE, 1);
            }
            m.visitVarInsn(ILOAD, 1);
            m.visitLabel(called);
            m.visitIntInsn(BIPUSH, 1 << random.nextInt(7));
            m.visitInsn(IAND);
            m.visitJumpInsn(IFEQ, blocks[random.nextInt(blocks.length)]);
            m.visitJumpInsn(GOTO, blocks[random.nextInt(blocks.length)]);
            m.visitLabel(handler);
            m.visitInsn(POP);
            m.visitJumpInsn(GOTO, blocks[random.nextInt(blocks.length)]);
        }
        m.visitLabel(end);
        m.visitVarInsn(ILOAD, 1);
        m.visitInsn(IRETURN);
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        long hash = 0;
        for (int n = 0; n < 60; n++) {
            Gen gen = new Gen(V1_5, ACC_PUBLIC, "T", "java/lang/Object", "java/util/function/IntBinaryOperator").constructor()
                .method(ACC_PUBLIC, "applyAsInt", "(II)I", m -> tangle(m, random));
            IntBinaryOperator tangled = (IntBinaryOperator) new Loader(gen).loadClass("T").getConstructor().newInstance();
            for (int i = 0; i < 600; i++) hash = mix(hash, tangled.applyAsInt(i % 9, n % 2 == 0 && i == 3 ? 20_000 : 30));
        }
        show("hash", hash);
    }
}
