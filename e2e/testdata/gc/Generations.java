// The sizing flags shape eden, survivor and old space, as the memory pools report them.
// modes: default
// flags: -XX:+UseSerialGC -Xms120m -Xmx120m -XX:NewRatio=2 -XX:SurvivorRatio=8
// flags: -XX:+UseSerialGC -Xms120m -Xmx120m -XX:NewRatio=3 -XX:SurvivorRatio=4
// flags: -XX:+UseParallelGC -Xms120m -Xmx120m -Xmn60m -XX:SurvivorRatio=3 -XX:-UseAdaptiveSizePolicy
import static lib.Check.*;

import java.lang.management.*;

public class Generations {
    static MemoryUsage pool(String pattern) {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> p.getName().matches(pattern)).findAny().get().getUsage();
    }
    static MemoryUsage eden() { return pool(".*Eden.*"); }
    static MemoryUsage survivor() { return pool(".*Survivor.*"); }
    static MemoryUsage old() { return pool(".*(Old|Tenured).*"); }

    public static void main(String[] args) {
        double eden = eden().getCommitted(), survivor = survivor().getCommitted(), old = old().getCommitted();
        show("old : young", Math.round(old / (eden + 2 * survivor)));
        show("eden : survivor", Math.round(eden / survivor));
        System.gc();
        long before = eden().getUsed();
        sink = new byte[4 * MB];
        expect("objects start in eden", eden().getUsed() - before >= 4 * MB);
        before = old().getUsed();
        byte[][] many = new byte[25 * 16][];
        for (int i = 0; i < many.length; i++) many[i] = new byte[MB / 16];
        churn((int) eden / MB);
        expect("what overflows the survivor space is promoted", old().getUsed() - before > 10 * MB && many[0] != null);
    }
}
