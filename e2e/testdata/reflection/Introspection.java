// What reflection tells of classes: nesting, records, sealing, annotations, and their serial forms.
// flags: -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8
import static lib.Check.*;

import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class Introspection {
    @Retention(RetentionPolicy.RUNTIME) @Repeatable(Marks.class)
    @Target({ElementType.TYPE, ElementType.FIELD, ElementType.METHOD, ElementType.CONSTRUCTOR, ElementType.PARAMETER, ElementType.RECORD_COMPONENT, ElementType.TYPE_USE})
    @interface Mark { String value(); }
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.FIELD, ElementType.METHOD, ElementType.CONSTRUCTOR, ElementType.PARAMETER, ElementType.RECORD_COMPONENT, ElementType.TYPE_USE})
    @interface Marks { Mark[] value(); }
    @Retention(RetentionPolicy.RUNTIME) @interface Defaults {
        byte b() default -1; char c() default '\u20ac'; short s() default -2; boolean z() default true; float f() default Float.NaN;
        double d() default -0.0; long j() default Long.MIN_VALUE; Mark mark() default @Mark("a\0\ud83d\ude00"); String[] none() default {};
    }
    sealed interface Shape extends Serializable permits Circle, Square, Other {}
    @Mark("one") @Mark("two") record Circle<T extends @Mark("bound") Number>(@Mark("r") T radius, List<@Mark("item") String> tags, long... ids) implements @Mark("super") Shape {}
    enum Square implements Shape { SMALL { @Override public String toString() { return "small"; } }, LARGE }
    private static non-sealed class Other implements Shape {
        static int counter = Integer.parseInt("1");
        transient volatile int skipped = 4;
        protected double größe = 2.5;
        Object self = this, more;
        @Mark("new") Other(@Mark("p") final int first, String second) throws @Mark("throws") IOException {}
        synchronized native <T extends Exception> void generic(T[] all) throws T, Error;
        private void writeObject(ObjectOutputStream out) throws IOException { out.defaultWriteObject(); out.writeInt(9); }
        private void readObject(ObjectInputStream in) throws Exception { in.defaultReadObject(); skipped = in.readInt(); }
    }
    protected class Inner { class Deeper {} }
    static final Object IN_INITIALIZER = new Object() {};
    final Class<?> inConstructor;
    Introspection() { class Local {} inConstructor = Local.class; }

    static List<String> sorted(Object[] all) { return Arrays.stream(all).map(String::valueOf).sorted().toList(); }
    static List<String> generic(Executable[] all) { return sorted(Arrays.stream(all).map(Executable::toGenericString).toArray()); }

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(value); }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Throwable {
        List<Class<?>> classes = List.of(int.class, void.class, long[].class, Other[][].class, Object.class, Shape.class, Circle.class, Square.class, Square.SMALL.getClass(),
            Other.class, Inner.class, Inner.Deeper.class, Mark.class, IN_INITIALIZER.getClass(), new Introspection().inConstructor);
        for (Class<?> c : classes) {
            show(c.getName(), c.getModifiers(), c.getSuperclass(), c.getInterfaces(), c.isRecord(), c.isEnum(), c.isSealed(), c.getPermittedSubclasses(), c.getNestHost(),
                c.getNestMembers().length, c.getDeclaringClass(), c.getEnclosingClass(), c.getEnclosingConstructor(), c.isAnonymousClass(), c.isLocalClass(),
                c.getSimpleName(), c.getDeclaredClasses(), c.getDeclaredFields(), c.getSigners(), c.getPackageName(), c.desiredAssertionStatus(),
                c.getProtectionDomain().getCodeSource() != null, c.getAnnotations().length, c.getTypeParameters(), c.getRecordComponents());
            StringBuilder assignable = new StringBuilder();
            for (Class<?> from : classes) assignable.append(c.isAssignableFrom(from) ? 'x' : '.');
            show("  takes", assignable, c.isInstance(Square.SMALL), c.isInstance(null), generic(c.getDeclaredConstructors()));
        }
        show("in order", Introspection.class.getDeclaredClasses(), Introspection.class.getNestMembers());
        show("methods", generic(Other.class.getDeclaredMethods()), generic(Circle.class.getDeclaredMethods()), int[].class.getMethods().length == Object.class.getMethods().length);
        show("the VM's own fields do not show", Class.forName("java.lang.invoke.MemberName").getDeclaredFields().length, Thread.class.getFields());
        for (RecordComponent part : Circle.class.getRecordComponents())
            show("component", part, part.getGenericSignature(), part.getAccessor(), part.getAnnotations(), part.getAnnotatedType());
        Constructor<?> other = Other.class.getDeclaredConstructors()[0];
        show("annotations", Circle.class.getAnnotationsByType(Mark.class), Circle.class.getAnnotatedInterfaces(), Circle.class.getTypeParameters()[0].getAnnotatedBounds(),
            other.getAnnotations(), other.getParameterAnnotations(), other.getAnnotatedExceptionTypes(), other.getParameters());
        show("parameters", Inner.class.getDeclaredConstructors()[0].getParameters()[0].isImplicit(), Square.class.getDeclaredConstructors()[0].getParameters()[0].isSynthetic());
        show("defaults", sorted(Arrays.stream(Defaults.class.getDeclaredMethods()).map(m -> m.getName() + Arrays.deepToString(new Object[] {m.getDefaultValue()}).chars().boxed().toList()).toArray()));
        Field radius = Circle.class.getDeclaredField("radius");
        radius.setAccessible(true);
        kind("record fields are final", () -> radius.set(new Circle<>(1, null), 2));

        Other original = new Other(1, "");
        original.more = new Object[] {Square.SMALL, new Circle<>(1.5, List.of("a"), 3L), int[].class, new TreeMap<>(Map.of(1, 'c'))};
        Other restored = copy(original);
        Object[] more = (Object[]) restored.more;
        show("serialized", restored.skipped, restored.größe, restored.self == restored, more[0] == Square.SMALL, ((Circle<?>) more[1]).ids(), more[2], more[3]);
        show("serial versions", ObjectStreamClass.lookup(Other.class).getSerialVersionUID(), ObjectStreamClass.lookup(Other[].class).getSerialVersionUID(),
            ObjectStreamClass.lookup(Shape.class).getSerialVersionUID());
        int captured = args.length + 5;
        show("serialized lambda", copy((IntUnaryOperator & Serializable) x -> x * captured).applyAsInt(3), copy((Function<String, Integer> & Serializable) String::length).apply("four"));
        Object proxy = Proxy.newProxyInstance(Introspection.class.getClassLoader(), new Class<?>[] {DoubleBinaryOperator.class, Comparable.class, Serializable.class},
            (InvocationHandler & Serializable) (self, method, values) -> method.getName().equals("compareTo") ? null : (double) values[0] - (double) values[1]);
        show("serialized proxy", ((DoubleBinaryOperator) copy(proxy)).applyAsDouble(5, 1.5), copy(Circle.class.getAnnotation(Marks.class)));
        kind("null for an int", () -> ((Comparable<?>) proxy).compareTo(null));
        Class<?> moved = java.lang.invoke.MethodHandles.lookup().defineHiddenClass(Inner.class.getResourceAsStream("Introspection$Inner.class").readAllBytes(), false).lookupClass();
        show("hidden member class", moved.getModifiers(), moved.getDeclaredClasses());
        kind("its outer class disowns it", () -> moved.getDeclaringClass());
        Runnable lambda = () -> {};
        Class<?> hidden = lambda.getClass();
        show("lambda class", hidden.isHidden(), hidden.isSynthetic(), hidden.getNestHost(), hidden.getCanonicalName(), hidden.getEnclosingClass(), hidden.getInterfaces(),
            hidden.arrayType().isHidden(), hidden.arrayType().getName().endsWith(hidden.getName() + ";"), hidden.getProtectionDomain() == Introspection.class.getProtectionDomain());
    }
}
