// The concurrent mark-sweep collector, which HotSpot dropped in JDK 14.
// modes: default
// reference: none
// flags: -Xmx48m -XX:+UseConcMarkSweepGC
// flags: -Xmx48m -XX:+UseConcMarkSweepGC -XX:+UseParNewGC -XX:CMSInitiatingOccupancyFraction=10 -XX:+ExplicitGCInvokesConcurrent
import static lib.Check.*;

import java.lang.management.ManagementFactory;
import java.util.*;

public class ConcurrentMarkSweep {
    public static void main(String[] args) throws Exception {
        show("checksum", GraphMutation.checksum());
        show("collectors", ManagementFactory.getGarbageCollectorMXBeans().stream().map(bean -> bean.getName()).sorted().toList());
        kind("exhausted", () -> { List<byte[]> all = new ArrayList<>(); while (true) all.add(new byte[MB / 8]); });
        expect("large array after fragmentation", LargeObjects.fitsAfterFragmentation());
    }
}
