import static lib.Check.*;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.*;

/** The DiagnosticCommand MBean, and HotSpotDiagnosticMXBean.dumpHeap. */
public class DiagnosticBeans {
    static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();
    static ObjectName commands;

    static String run(String operation, String... arguments) throws Exception {
        try {
            return (String) SERVER.invoke(commands, operation, new Object[] {arguments}, new String[] {String[].class.getName()});
        } catch (RuntimeMBeanException e) {
            throw e.getTargetException();
        }
    }

    public static void main(String[] args) throws Exception {
        commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
        var operations = Arrays.asList(SERVER.getMBeanInfo(commands).getOperations());
        for (String name : new String[] {"threadPrint", "gcRun", "vmSetFlag", "gcHeapDump", "managementagentStartLocal"})
            show(name, operations.stream().filter(o -> o.getName().equals(name)).map(o -> o.getDescriptor().getFieldValue("dcmd.name")).toList());
        var setFlag = operations.stream().filter(o -> o.getName().equals("vmSetFlag")).findAny().get();
        var flagName = (Descriptor) ((Descriptor) setFlag.getDescriptor().getFieldValue("dcmd.arguments")).getFieldValue("flag name");
        show("flag name", flagName.getFieldValues("dcmd.arg.type", "dcmd.arg.isMandatory", "dcmd.arg.isOption", "dcmd.arg.position"));

        var lock = new ReentrantLock();
        lock.lock();
        String main = run("threadPrint", "-l").split("\"main\"")[1].split("\n\"")[0];
        show("held", main.substring(main.indexOf("Locked ownable")).replaceAll("0x\\w+|\\s+", " "));
        lock.unlock();
        show("histogram", run("gcClassHistogram").contains("java.lang.String (java.base@"));
        thrown("unknown option", () -> run("threadPrint", "-x"));
        thrown("missing argument", () -> run("vmSetFlag"));
        show("fixed flag", run("vmSetFlag", "UseSerialGC", "true").trim());
        run("vmSetFlag", "HeapDumpPath", "'a b'");

        var diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        show("set flag", diagnostic.getVMOption("HeapDumpPath"));
        diagnostic.dumpHeap("own.hprof", true);
        show("dump", new String(Files.readAllBytes(Path.of("own.hprof")), 0, 18));
        thrown("again", () -> diagnostic.dumpHeap("own.hprof", false));
        thrown("no directory", () -> diagnostic.dumpHeap("absent/own.hprof", false));
    }
}
