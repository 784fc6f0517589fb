import java.util.TreeSet;

/** Starts a copy of itself as build tools do, and has both say what they run on. */
public class Family {
    public static void main(String[] args) throws Exception {
        String home = System.getProperty("java.home");
        if (args.length == 0) {
            new ProcessBuilder(home + "/bin/java", "-cp", System.getProperty("java.class.path"), "Family", "child").inheritIO().start().waitFor();
        }
        TreeSet<String> modules = new TreeSet<>();
        for (Module module : ModuleLayer.boot().modules()) {
            modules.add(module.getName());
        }
        System.out.println((args.length == 0 ? "parent" : args[0]) + ": " + System.getProperty("java.vm.vendor") + " in " + home + " with " + modules);
    }
}
