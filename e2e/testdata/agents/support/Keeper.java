import java.lang.instrument.Instrumentation;

/** An agent that only keeps its Instrumentation. */
public class Keeper {
    public static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) { start("premain", options, given); }

    public static void agentmain(String options, Instrumentation given) { start("agentmain", options, given); }

    static void start(String how, String options, Instrumentation given) {
        instrumentation = given;
        System.out.println(how + " " + options);
    }

    public static void main(String[] args) throws Exception {
        System.out.println("ready " + (instrumentation != null));
        if (args.length > 0) System.in.read();
    }
}
