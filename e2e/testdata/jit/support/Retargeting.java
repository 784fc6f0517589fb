import java.lang.invoke.*;

/** A hot call site whose target changes again and again. */
public class Retargeting {
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
    static final MethodHandle CURRENT = SITE.dynamicInvoker();

    static int call() throws Throwable { return (int) CURRENT.invokeExact(); }

    public static void main(String[] args) throws Throwable {
        long sum = 0;
        for (int round = 0; round < 100; round++) {
            SITE.setTarget(MethodHandles.constant(int.class, round));
            for (int i = 0; i < 10_000; i++) sum += call();
        }
        System.out.println("sum " + sum);
    }
}
