// Each collector names its pools, counts its collections and sends notifications.
// modes: default
// flags: -Xmx32m -XX:+UseSerialGC
// flags: -Xmx32m -XX:+UseParallelGC
// flags: -Xmx32m -XX:+UseG1GC
import static lib.Check.*;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

public class CollectorBeans {
    static long collections() { return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(b -> b.getCollectionCount()).sum(); }

    public static void main(String[] args) throws Exception {
        var collectors = ManagementFactory.getGarbageCollectorMXBeans();
        show("collectors", collectors.stream().map(b -> b.getName()).sorted().toList());
        show("heap pools", ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> p.getType() == MemoryType.HEAP).map(p -> p.getName()).sorted().toList());
        expect("Metaspace pool", ManagementFactory.getMemoryPoolMXBeans().stream().anyMatch(p -> p.getName().equals("Metaspace") && p.getUsage().getUsed() > 0));
        Set<String> events = ConcurrentHashMap.newKeySet();
        for (var collector : collectors) ((NotificationEmitter) collector).addNotificationListener((notification, handback) -> {
            var info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
            if (!info.getGcInfo().getMemoryUsageAfterGc().isEmpty()) events.addAll(List.of(info.getGcAction(), info.getGcCause()));
        }, null, null);
        long before = collections();
        for (int i = 0; i < 3; i++) System.gc();
        expect("every System.gc() collects", collections() >= before + 3);
        before = collections();
        churn(100);
        expect("allocation collects", collections() > before);
        expect("notifications", await(() -> events.containsAll(List.of("System.gc()", "end of major GC", "end of minor GC"))));
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        expect("usage is consistent", 0 < heap.getUsed() && heap.getUsed() <= heap.getCommitted() && heap.getMax() <= 32 * MB);
    }
}
