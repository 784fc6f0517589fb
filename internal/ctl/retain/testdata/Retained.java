import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.Iterator;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;

/**
 * Has VisualVM's library find the retained sizes in a dump. It writes the processor time that this took, in
 * nanoseconds, and then the ID and retained size of each object, all as 64-bit numbers.
 */
public class Retained {
    public static void main(String[] args) throws Exception {
        com.sun.management.OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class);
        long start = system.getProcessCpuTime();
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        heap.getBiggestObjectsByRetainedSize(10);
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(System.out, 1 << 16))) {
            out.writeLong(system.getProcessCpuTime() - start);
            for (Iterator<Instance> all = heap.getAllInstancesIterator(); all.hasNext(); ) {
                Instance instance = all.next();
                out.writeLong(instance.getInstanceId());
                out.writeLong(instance.getRetainedSize());
            }
        }
    }
}
