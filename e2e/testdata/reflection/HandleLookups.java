// Method handles for each kind of member, the ways a look-up fails, and adapters with many arguments.
// flags: -esa
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;
import static lib.Check.*;

import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;

public class HandleLookups {
    interface Top { String top(); default String greet() { return "hello"; } private String secret() { return "secret"; } static String helper() { return "helper"; } int LIMIT = Integer.parseInt("3"); }
    abstract static class Middle implements Top { protected long wide = 1L << 40; final String fixed() { return "fixed"; } abstract void hollow(); }
    static final class Bottom extends Middle {
        final int size = 2;
        static volatile char letter = 'q';
        public String top() { return "top"; }
        public String greet() { return "bottom"; }
        void hollow() {}
        static Lookup own() { return lookup(); }
    }
    static class Late { static { show("Late is initialized"); } static int value = 4; static int get() { return value; } }
    static double sum(double total, long a, float b, int c) { return total + a + b + c; }

    static void call(String label, Lookup in, MethodHandle handle, Object... args) {
        eval(label, () -> List.of(in.revealDirect(handle), String.valueOf(handle.invokeWithArguments(args))));
    }

    static void refused(String label, Action action) {
        try { action.run(); show(label, "found"); } catch (Throwable t) { show(label, t.toString().replaceAll("@\\w+", ""), t.getCause() == null ? null : t.getCause().getClass()); }
    }

    public static void main(String[] args) throws Throwable {
        Lookup in = lookup(), own = Bottom.own();
        MethodType text = methodType(String.class);
        Bottom bottom = new Bottom();
        for (Class<?> through : List.of(Top.class, Middle.class, Bottom.class))
            for (String name : List.of("top", "greet")) call(name + " through " + through.getSimpleName(), in, in.findVirtual(through, name, text), bottom);
        call("private in an interface", in, in.findVirtual(Top.class, "secret", text), bottom);
        call("static in an interface", in, in.findStatic(Top.class, "helper", text));
        call("final", in, in.findVirtual(Bottom.class, "fixed", text), bottom);
        call("Object's through an interface", in, in.findVirtual(Top.class, "equals", methodType(boolean.class, Object.class)), bottom, bottom);
        call("Object's final through an interface", in, in.findVirtual(Top.class, "getClass", methodType(Class.class)), bottom);
        for (MethodHandle redeclared : List.of(in.findVirtual(List.class, "hashCode", methodType(int.class)), in.unreflect(List.class.getMethod("hashCode")))) {
            call("Object's, declared again " + redeclared, in, redeclared, List.of(1));
            eval("on another receiver", () -> explicitCastArguments(redeclared, methodType(int.class, Object.class)).invoke("a"));
        }
        call("and in an abstract class", in, in.findVirtual(AbstractCollection.class, "hashCode", methodType(int.class)), new ArrayList<>());
        call("inherited default", own, own.findSpecial(Middle.class, "greet", text, Bottom.class), bottom);
        call("unreflected", in, in.unreflect(Top.class.getMethod("greet")), bottom);
        call("inherited field", in, in.findGetter(Bottom.class, "wide", long.class), bottom);
        call("interface field", in, in.findStaticGetter(Bottom.class, "LIMIT", int.class));
        call("setter", in, in.unreflectSetter(Bottom.class.getDeclaredField("letter")), 'r');
        show("array", (int[]) (Object) publicLookup().findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[] {1, 2}), Bottom.letter);
        MethodHandle get = in.findStatic(Late.class, "get", methodType(int.class));
        show("found");
        show("called", (int) get.invokeExact(), reflectAs(java.lang.reflect.Method.class, get));

        refused("no method", () -> in.findVirtual(Top.class, "none", text));
        refused("no field", () -> in.findGetter(Bottom.class, "size", long.class));
        refused("no constructor", () -> in.findConstructor(Top.class, methodType(void.class)));
        refused("inherited constructor", () -> in.findConstructor(Integer.class, methodType(void.class)));
        refused("not static", () -> in.findStatic(Bottom.class, "top", text));
        refused("static", () -> in.findVirtual(Top.class, "helper", text));
        refused("field is static", () -> in.findGetter(Bottom.class, "letter", char.class));
        refused("field is not static", () -> in.findStaticGetter(Bottom.class, "size", int.class));
        refused("final field", () -> in.findSetter(Bottom.class, "size", int.class));
        refused("private field", () -> in.findGetter(String.class, "hash", int.class));
        refused("private method", () -> in.findVirtual(ArrayList.class, "grow", methodType(Object[].class)));
        refused("initializer", () -> in.findStatic(Late.class, "<clinit>", methodType(void.class)));
        refused("abstract special", () -> own.findSpecial(Middle.class, "hollow", methodType(void.class), Bottom.class));
        refused("primitive class", () -> in.findVirtual(int.class, "toString", text));
        refused("the VM's primitive", () -> in.findVirtual(MethodHandle.class, "invokeBasic", text));
        kind("abstract class", () -> in.findConstructor(Middle.class, methodType(void.class)).invoke());
        for (String name : List.of("top", "secret")) kind("null receiver", () -> in.findVirtual(Top.class, name, text).invoke(null));
        kind("not an implementer", () -> explicitCastArguments(in.findVirtual(Top.class, "top", text), methodType(String.class, Object.class)).invoke("text"));
        kind("null handle", () -> ((MethodHandle) null).invokeExact());

        MethodHandle step = in.findStatic(HandleLookups.class, "sum", methodType(double.class, double.class, long.class, float.class, int.class)), many = step;
        List<Object> values = new ArrayList<>(List.of(0.5, 1L, 2f, 3));
        for (int i = 0; i < 30; i++) {
            many = collectArguments(step, 0, many);
            values.addAll(List.of((long) i << 33, i / 4f, -i));
        }
        show("many arguments", many.type().parameterCount(), many.invokeWithArguments(values));
        show("invokers", in.findVirtual(MethodHandle.class, "invokeExact", step.type()).invoke(step, 1, 2, 3, 4), spreadInvoker(step.type(), 2).invoke(step, 1, 2, new Object[] {3f, 4}),
            varHandleInvoker(VarHandle.AccessMode.GET_AND_ADD, methodType(long.class, Bottom.class, int.class)).invoke(in.findVarHandle(Middle.class, "wide", long.class), bottom, 1), bottom.wide);
        MethodHandle cleanup = dropArguments(identity(double.class), 0, Throwable.class);
        show("control", tryFinally(step, cleanup).invoke(1, 2, 3, 4), tableSwitch(identity(int.class), dropArguments(constant(int.class, 7), 0, int.class)).invoke(0),
            MethodHandleProxies.asInterfaceInstance(IntSupplier.class, get).getAsInt());
        SwitchPoint point = new SwitchPoint();
        MethodHandle guarded = point.guardWithTest(constant(int.class, 1), constant(int.class, 2));
        long total = 0;
        for (int i = 0; i < 400; i++) {
            if (i == 300) SwitchPoint.invalidateAll(new SwitchPoint[] {point});
            total += (int) guarded.invokeExact();
        }
        VolatileCallSite site = new VolatileCallSite(methodType(int.class));
        kind("no target", () -> site.dynamicInvoker().invoke());
        site.setTarget(get);
        show("call sites", total, site.dynamicInvoker().invoke());
    }
}
