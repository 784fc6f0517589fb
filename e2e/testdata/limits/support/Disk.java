import static lib.Check.*;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.*;

/** Writes, itself and through the VM, where there is no room. */
public class Disk {
    public static void main(String[] args) throws Exception {
        thrown("file", () -> Files.write(Path.of("data"), new byte[MB]));
        var vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        kind("heap dump", () -> vm.dumpHeap("asked.hprof", true));
        for (int i = 0; i < 20; i++) System.gc();
        Thread.sleep(100);
        kind("full heap", () -> sink = new long[16 * MB]);
        System.out.println("still running");
    }
}
