package peak;

import harness.Harness;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles a source tree again and again, as a build daemon does, keeping the classes in memory. */
public final class Javac {
    public static void main(String[] args) throws Exception {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager disk = compiler.getStandardFileManager(null, null, null);
        List<Path> sources;
        try (Stream<Path> tree = Files.walk(Path.of(args[0]))) {
            sources = tree.filter(Files::isRegularFile).sorted().toList();
        }
        ByteArrayOutputStream classes = new ByteArrayOutputStream();
        JavaFileManager memory = new ForwardingJavaFileManager<>(disk) {
            @Override
            public JavaFileObject getJavaFileForOutput(Location location, String name,
                    JavaFileObject.Kind kind, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("memory:/" + name), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return classes;
                    }
                };
            }
        };
        Harness.measure(10, 5, () -> {
            classes.reset();
            if (!compiler.getTask(null, memory, null, List.of("-proc:none"), null,
                    disk.getJavaFileObjectsFromPaths(sources)).call()) {
                throw new AssertionError("compilation failed");
            }
            return Arrays.hashCode(classes.toByteArray());
        });
    }
}
