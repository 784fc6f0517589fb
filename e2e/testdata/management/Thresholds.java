// A pool's usage and collection thresholds send notifications, and a collector's GcInfo describes its last collection.
// modes: compiled serial parallel cms g1
// flags: -Xmx64m
import static lib.Check.*;

import java.lang.management.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

public class Thresholds {
    public static void main(String[] args) throws Exception {
        List<MemoryPoolMXBean> pools = ManagementFactory.getMemoryPoolMXBeans();
        MemoryPoolMXBean old = pools.stream().filter(p -> p.getType() == MemoryType.HEAP && p.isUsageThresholdSupported()).findAny().get();
        MemoryPoolMXBean metaspace = pools.stream().filter(p -> p.getName().equals("Metaspace")).findAny().get();
        Set<String> heard = ConcurrentHashMap.newKeySet();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((notification, handback) ->
            heard.add(notification.getType() + MemoryNotificationInfo.from((CompositeData) notification.getUserData()).getPoolName()), null, null);
        old.setUsageThreshold(20 * MB);
        old.setCollectionUsageThreshold(20 * MB);
        System.gc();
        show("below", old.isUsageThresholdExceeded(), old.isCollectionUsageThresholdExceeded(), old.getUsageThresholdCount());

        sink = new byte[24 * MB];
        expect("usage", afterGc(() -> heard.contains(MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED + old.getName())));
        expect("collection usage", afterGc(() -> heard.contains(MemoryNotificationInfo.MEMORY_COLLECTION_THRESHOLD_EXCEEDED + old.getName())));
        expect("each collection counts", afterGc(() -> old.getCollectionUsageThresholdCount() > 2));
        show("one crossing", old.getUsageThresholdCount(), old.isUsageThresholdExceeded());
        sink = null;
        expect("cleared", afterGc(() -> !old.isUsageThresholdExceeded() && !old.isCollectionUsageThresholdExceeded()));
        expect("peak", old.getPeakUsage().getUsed() >= 24 * MB);
        old.resetPeakUsage();
        expect("peak reset", old.getPeakUsage().getUsed() < 20 * MB);

        metaspace.setUsageThreshold(1);
        expect("Metaspace", afterGc(() -> heard.contains(MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED + "Metaspace")));
        show("Metaspace has", metaspace.getCollectionUsage(), metaspace.isCollectionUsageThresholdSupported(), List.of(metaspace.getMemoryManagerNames()));

        var info = ManagementFactory.getPlatformMXBeans(com.sun.management.GarbageCollectorMXBean.class).stream()
            .map(c -> c.getLastGcInfo()).filter(Objects::nonNull).findAny().get();
        expect("GcInfo", info.getId() > 0 && info.getStartTime() <= info.getEndTime() && (int) info.get("GcThreadCount") > 0
            && info.getMemoryUsageBeforeGc().size() == pools.size() && info.getMemoryUsageAfterGc().containsKey(old.getName()));
    }
}
