// The platform MBean server starts, and the basic beans agree with what the program can see.
// flags: -Xmx64m -XX:+UseSerialGC -Dseen=yes
import static lib.Check.*;

import java.lang.management.*;
import java.util.*;
import javax.management.ObjectName;

public class Beans {
    static class Late {}

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        expect("arguments", runtime.getInputArguments().contains("-Dseen=yes"));
        expect("process", runtime.getName().startsWith(ProcessHandle.current().pid() + "@"));
        expect("start", runtime.getStartTime() <= System.currentTimeMillis() && runtime.getUptime() >= 0);
        Object processors = ManagementFactory.getPlatformMBeanServer().getAttribute(new ObjectName("java.lang:type=OperatingSystem"), "AvailableProcessors");
        expect("processors", processors.equals(Runtime.getRuntime().availableProcessors()));

        long classes = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
        sink = new Late();
        expect("classes are counted", ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount() > classes);

        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long started = threads.getTotalStartedThreadCount();
        start("brief", () -> {}).join();
        expect("threads are counted", threads.getTotalStartedThreadCount() > started && threads.getPeakThreadCount() > threads.getDaemonThreadCount());
        expect("this thread is listed", Arrays.stream(threads.getAllThreadIds()).anyMatch(id -> id == Thread.currentThread().getId()));

        long before = collections();
        sink = new byte[8 * MB];
        System.gc();
        expect("collections are counted", collections() > before);
        expect("heap", ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >= 8 * MB);
        expect("class data", ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() > 0);
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) show(collector.getName(), (Object[]) collector.getMemoryPoolNames());
        List<MemoryPoolMXBean> pools = new ArrayList<>(ManagementFactory.getMemoryPoolMXBeans());
        pools.sort(Comparator.comparing(MemoryPoolMXBean::getName));
        for (MemoryPoolMXBean pool : pools) {
            if (pool.getType() == MemoryType.HEAP) show(pool.getName(), new TreeSet<>(List.of(pool.getMemoryManagerNames())), pool.getPeakUsage().getUsed() >= pool.getCollectionUsage().getUsed());
        }
    }
}
