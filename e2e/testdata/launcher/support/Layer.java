import java.lang.module.ModuleDescriptor;
import java.util.*;
import java.util.spi.ToolProvider;

/** Prints what a program can see of the boot layer and the built-in class loaders. */
public class Layer {
    public static void main(String[] args) throws Exception {
        System.out.println(Integer.toHexString(new Object().hashCode()));
        ModuleLayer boot = ModuleLayer.boot();
        List<String> lines = new ArrayList<>();
        for (Module m : boot.modules()) {
            ModuleDescriptor d = m.getDescriptor();
            long mandated = d.requires().stream().filter(r -> r.modifiers().contains(ModuleDescriptor.Requires.Modifier.MANDATED)).count();
            long read = boot.modules().stream().filter(m::canRead).count();
            long exported = m.getPackages().stream().filter(m::isExported).count();
            String loader = m.getClassLoader() == null ? "boot" : m.getClassLoader().getName();
            lines.add(String.join(" ", m.getName(), loader, "" + mandated, "" + read, "" + exported, "" + (m.getName() == m.getName().intern())));
        }
        lines.stream().sorted().forEach(System.out::println);
        System.out.println(boot.parents().get(0) == ModuleLayer.empty());
        System.out.println(boot.findModule("java.base").get() == Object.class.getModule());
        System.out.println(ClassLoader.getSystemClassLoader().getParent() == ClassLoader.getPlatformClassLoader());
        System.out.println(Class.forName("java.sql.Time").getClassLoader() == ClassLoader.getPlatformClassLoader());
        System.out.println(ToolProvider.findFirst("javac").isPresent());
        System.out.println(System.getProperties().stringPropertyNames().stream().filter(k -> k.startsWith("jdk.module")).sorted().toList());
        System.out.println(ClassLoader.getSystemResource("Layer.class"));
        try {
            String.class.getDeclaredField("value").setAccessible(true);
        } catch (RuntimeException e) {
            System.out.println(e.getClass());
        }
    }
}
