// A class path of 2,000 jars is searched in order, to its end.
// modes: default
import static lib.Check.*;

import java.nio.file.*;
import java.util.*;
import java.util.jar.*;

public class ManyJars {
    public static class Main {
        public static void main(String[] args) throws Exception {
            int next = 0;
            for (var url : Collections.list(ClassLoader.getSystemResources("each"))) {
                if (url.getPath().endsWith("/" + next + ".jar!/each")) next++;
            }
            System.out.println("found in order: " + next);
        }
    }

    public static void main(String[] args) throws Exception {
        StringJoiner path = new StringJoiner(":");
        for (int i = 0; i < 2000; i++) {
            path.add(i + ".jar");
            try (var jar = new JarOutputStream(Files.newOutputStream(Path.of(i + ".jar")))) {
                jar.putNextEntry(new JarEntry("each"));
                if (i < 1999) continue;
                jar.putNextEntry(new JarEntry("ManyJars$Main.class"));
                Main.class.getResourceAsStream("ManyJars$Main.class").transferTo(jar);
            }
        }
        String vm = ProcessHandle.current().info().command().get();
        show("exit", new ProcessBuilder(vm, "-cp", path.toString(), "ManyJars$Main").inheritIO().start().waitFor());
    }
}
