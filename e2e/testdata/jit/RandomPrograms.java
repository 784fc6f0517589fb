// modes: default compiled
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Callable;
import javax.tools.ToolProvider;

/**
 * Writes, compiles and runs seeded random programs. They mix what a one-pass compiler finds hard:
 * deep expressions, assignments inside them, small methods that sometimes throw, long argument
 * lists, loops, handlers, and a method that is overridden late. Arguments: first seed and count.
 */
public class RandomPrograms {
    static final String[] TYPES = {"int", "int", "int", "long", "long", "float", "double", "byte", "char", "short", "boolean", "Node"};
    static final Map<String, String[]> CONSTANTS = Map.of(
        "int", new String[] {"0", "1", "-1", "2", "3", "7", "10", "64", "255", "1000003", "Integer.MIN_VALUE", "Integer.MAX_VALUE"},
        "long", new String[] {"0L", "1L", "-1L", "5L", "4096L", "0x80000000L", "0x123456789abL", "Long.MIN_VALUE"},
        "float", new String[] {"0f", "-0f", "1f", "-2.5f", "3e20f", "Float.NaN"},
        "double", new String[] {"0.0", "-0.0", "1.0", "-7.25", "1e300", "Double.NaN"},
        "boolean", new String[] {"true", "false"},
        "Node", new String[] {"first", "first", "second", "((Node) null)"});

    record Variable(String type, String name) {}
    record Method(String type, String name, List<Variable> parameters, boolean isStatic) {}

    final Random random;
    final StringBuilder out = new StringBuilder();
    final List<Method> methods = new ArrayList<>();
    List<Variable> variables;
    boolean hasThis;
    int names;

    RandomPrograms(long seed) { random = new Random(seed); }

    @SafeVarargs
    final <T> T pick(T... choices) { return choices[random.nextInt(choices.length)]; }

    <T> T pick(List<T> choices) { return choices.isEmpty() ? null : choices.get(random.nextInt(choices.size())); }

    String numberType() { return pick("int", "int", "long", "float", "double", "byte", "char", "short"); }

    String receiver(int depth) { return hasThis && random.nextInt(3) > 0 ? "this" : expression("Node", depth); }

    String place(String type, int depth) {
        Variable v = pick(variables.stream().filter(x -> x.type.equals(type)).toList());
        int choice = random.nextInt(10);
        if (v != null && choice < 6) return v.name;
        if (choice < 8) return receiver(depth - 1) + ".f" + type;
        if (choice < 9) return "s" + type;
        return "a" + type + "[" + expression("int", depth - 1) + pick(" & 7", " & 7", " & 7", " % 9") + "]";
    }

    String leaf(String type) {
        Variable v = pick(variables.stream().filter(x -> x.type.equals(type)).toList());
        if (v != null && random.nextInt(4) > 0) return v.name;
        return "(" + (CONSTANTS.containsKey(type) ? pick(CONSTANTS.get(type)) : "(" + type + ") " + pick(CONSTANTS.get("int"))) + ")";
    }

    String expression(String type, int depth) {
        if (depth <= 0) return leaf(type);
        int d = depth - 1;
        Method m = pick(methods.stream().filter(x -> x.type.equals(type)).toList());
        return "(" + switch (random.nextInt(14)) {
            case 0, 1 -> place(type, depth);
            case 2 -> place(type, depth) + " = " + expression(type, d);
            case 3 -> expression("boolean", d) + " ? " + expression(type, d) + " : " + expression(type, d);
            case 4, 5, 6 -> m == null ? leaf(type) : call(m, Math.min(d, 2));
            default -> operation(type, d);
        } + ")";
    }

    String call(Method m, int depth) {
        StringJoiner arguments = new StringJoiner(", ", m.name + "(", ")");
        for (Variable p : m.parameters) arguments.add(expression(p.type, depth - random.nextInt(3)));
        return (m.isStatic ? "" : receiver(depth) + ".") + arguments;
    }

    String operation(String type, int d) {
        String n = numberType();
        if (type.equals("Node")) {
            return switch (random.nextInt(4)) {
                case 0 -> "new Node(" + expression("int", d) + ", " + expression("Node", d) + ")";
                case 1 -> "(Node) (Object) " + expression("Node", d);
                default -> leaf(type);
            };
        }
        if (type.equals("boolean")) {
            return switch (random.nextInt(7)) {
                case 0 -> expression(type, d) + pick(" && ", " || ", " ^ ") + expression(type, d);
                case 1 -> expression("Node", d) + pick(" == null", " != null", " instanceof Late", " instanceof Runnable");
                default -> expression(n, d) + pick(" < ", " <= ", " > ", " >= ", " == ", " != ") + expression(n, d);
            };
        }
        boolean floating = type.equals("float") || type.equals("double");
        String x = expression(type, random.nextBoolean() ? d : 1), cast = "(" + type + ") ";
        return cast + "(" + switch (random.nextInt(12)) {
            case 0 -> expression(n, d);
            case 1 -> place(type, d) + pick("++", "--", " += " + x);
            case 2 -> pick("-", "Math.abs") + "(" + x + ")";
            case 3 -> pick("Math.min(", "Math.max(") + x + ", " + expression(type, d) + ")";
            case 4 -> floating ? pick("Math.sqrt(", "Math.floor(", "Math.ceil(", "Math.rint(") + x + ")"
                : pick("Long.", "Long.", type.equals("long") ? "Long." : "Integer.")
                    + pick("bitCount(", "numberOfLeadingZeros(", "numberOfTrailingZeros(", "reverseBytes(") + x + ")";
            case 5 -> floating ? x + " / " + expression(type, d) : x + pick(" << ", " >> ", " >>> ") + expression("int", d);
            case 6 -> x + pick(" / ", " % ") + (floating || random.nextInt(8) == 0 ? expression(type, d) : pick("3", "8", "-7", "-1", "1000", "(" + leaf(type) + " | 1)"));
            case 7 -> floating ? x : pick("Long.rotateLeft(", "Long.rotateRight(", "Math.multiplyHigh(") + x + ", " + expression("int", d) + ")";
            default -> x + (floating ? pick(" + ", " - ", " * ") : pick(" + ", " - ", " * ", " & ", " | ", " ^ ")) + expression(type, d);
        } + ")";
    }

    void block(int depth) {
        int known = variables.size();
        out.append("{\n");
        for (int i = random.nextInt(4); i >= 0; i--) statement(depth - 1);
        variables.subList(known, variables.size()).clear();
        out.append("}\n");
    }

    void statement(int depth) {
        String type = pick(TYPES), name = "v" + names++;
        switch (random.nextInt(depth <= 0 ? 4 : 11)) {
            case 0 -> {
                out.append(type + " " + name + " = " + expression(type, 2) + ";\n");
                variables.add(new Variable(type, name));
            }
            case 1, 2 -> out.append(place(type, 1) + " = " + expression(type, random.nextInt(4)) + ";\n");
            case 3 -> out.append("mix(" + expression(type, random.nextInt(6)) + ");\n");
            case 4 -> { out.append("if " + "(" + expression("boolean", 2) + ")"); block(depth); out.append("else"); block(depth); }
            case 5, 6 -> { out.append("for (int " + name + " = 0; " + name + " < 3; " + name + "++)"); block(depth); }
            case 7 -> {
                out.append("switch (" + expression("int", 2) + " % 6) {\n");
                for (int i = 0, key = -3; i < 6; i++) {
                    out.append("case " + (key += pick(1, 1, 1, 2, 40)) + ":");
                    block(0);
                    out.append(pick("", "break;"));
                }
                out.append("}\n");
            }
            case 8 -> { out.append("synchronized (first)"); block(depth); }
            default -> { out.append("try"); block(depth); out.append("catch (RuntimeException " + name + ") { mix(" + name + "); }\n"); }
        }
    }

    Method header(String modifiers, int parameters, boolean isStatic) {
        variables = new ArrayList<>();
        hasThis = !isStatic;
        for (int i = 0; i < parameters; i++) variables.add(new Variable(pick(TYPES), "p" + i));
        Method m = new Method(pick(TYPES), "m" + names++, List.copyOf(variables), isStatic);
        out.append(modifiers + (isStatic ? " static " : " ") + signature(m) + " {\n");
        return m;
    }

    static String signature(Method m) {
        return m.type + " " + m.name + "(" + String.join(", ", m.parameters.stream().map(p -> p.type + " " + p.name).toList()) + ")";
    }

    String program() {
        out.append("public class Node implements java.util.concurrent.Callable<Long> {\n");
        for (String t : new TreeSet<>(List.of(TYPES))) {
            out.append(pick("", "", "volatile ") + t + " f" + t + "; static " + t + " s" + t + "; static " + t + "[] a" + t + " = new " + t + "[8];\n");
        }
        out.append("""
            static long sum;
            static Node first = new Node(1, null), second = new Node(2, first);
            Node(int i, Node n) { fint = i; fNode = n == null ? this : n; }
            public Node() {}
            static void mix(long x) { sum = sum * 31 + x; }
            static void mix(double x) { mix(Double.doubleToLongBits(x)); }
            static void mix(boolean x) { mix(x ? 1 : 2); }
            static void mix(Node x) { mix(x == null ? -1 : x.fint); }
            static void mix(Exception e) {
                mix(e.getClass().getName().hashCode());
                for (StackTraceElement f : e.getStackTrace()) if (f.getClassName().startsWith("Node")) mix(f.getLineNumber());
            }
            """);
        StringBuilder late = new StringBuilder();
        for (int i = 0; i < 40; i++) {
            String modifiers = pick("", "", "", "final", "final", "synchronized");
            Method m = header(modifiers, pick(0, 0, 1, 1, 2, 3, 10), random.nextInt(3) == 0);
            if (random.nextInt(5) == 0) out.append("if (" + expression("boolean", 2) + " && sum % 8 == 0) throw new IllegalStateException();\n");
            if (random.nextInt(4) == 0) statement(0);
            out.append("return " + expression(m.type, random.nextInt(3)) + ";\n}\n");
            variables = m.parameters;
            if (!m.isStatic && modifiers.isEmpty() && random.nextBoolean()) late.append(signature(m) + " { return " + leaf(m.type) + "; }\n");
            methods.add(m);
        }
        StringBuilder calls = new StringBuilder();
        for (int i = 0; i < 12; i++) {
            Method m = header("", pick(2, 5, 12), random.nextBoolean());
            for (int j = 0; j < 4; j++) {
                out.append("try");
                block(3);
                out.append("catch (RuntimeException e) { mix(e); }\n");
            }
            for (Variable v : variables) out.append("mix(" + v.name + ");\n");
            out.append("return " + leaf(m.type) + ";\n}\n");
            variables = List.of(new Variable("int", "turn"), new Variable("long", "sum"), new Variable("Node", "second"));
            hasThis = false;
            calls.append("try { mix(" + call(m, 0) + "); } catch (RuntimeException e) { mix(e); }\n");
        }
        return out + "static class Late extends Node implements Runnable { public void run() {}\n" + late + "}\n"
            + "static void all(int turn) {\n" + calls + "}\n" + """
            public Long call() throws Exception {
                for (int turn = 0; turn < 120; turn++) {
                    if (turn == 80) second = (Node) Class.forName("Node$Late").getDeclaredConstructor().newInstance();
                    all(turn);
                }
                return sum;
            }}
            """;
    }

    public static void main(String[] args) throws Exception {
        int first = args.length > 0 ? Integer.parseInt(args[0]) : 1, count = args.length > 1 ? Integer.parseInt(args[1]) : 6;
        for (int seed = first; seed < first + count; seed++) {
            Path directory = Files.createDirectories(Path.of("seed" + seed));
            Path source = Files.writeString(directory.resolve("Node.java"), new RandomPrograms(seed).program());
            if (ToolProvider.getSystemJavaCompiler().run(null, null, null, "-nowarn", "-Xlint:none", source.toString()) != 0) {
                throw new AssertionError("seed " + seed + " does not compile");
            }
            try (URLClassLoader loader = new URLClassLoader(new URL[] {directory.toUri().toURL()})) {
                System.out.println("seed " + seed + ": " + ((Callable<?>) loader.loadClass("Node").getConstructor().newInstance()).call());
            }
        }
    }
}
