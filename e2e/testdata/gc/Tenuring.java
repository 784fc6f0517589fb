// Survivors age with each young collection and are promoted at -XX:MaxTenuringThreshold.
// modes: default
// flags: -XX:+UseSerialGC -Xms96m -Xmx96m -Xmn32m -XX:SurvivorRatio=2 -XX:MaxTenuringThreshold=0
// flags: -XX:+UseSerialGC -Xms96m -Xmx96m -Xmn32m -XX:SurvivorRatio=2 -XX:MaxTenuringThreshold=5
// flags: -XX:+UseSerialGC -Xms96m -Xmx96m -Xmn32m -XX:SurvivorRatio=2 -XX:PretenureSizeThreshold=1m
import static lib.Check.*;

import java.lang.management.*;

public class Tenuring {
    public static void main(String[] args) {
        GarbageCollectorMXBean young = ManagementFactory.getGarbageCollectorMXBeans().stream().filter(b -> b.getName().equals("Copy")).findAny().get();
        Generations.old();
        System.gc();
        long before = Generations.old().getUsed(), start = young.getCollectionCount();
        byte[] subject = new byte[2 * MB];
        for (int age : new int[] {0, 2, 8}) {
            while (young.getCollectionCount() - start < age) churn(1);
            show("old after " + age + " young collections", Generations.old().getUsed() - before >= subject.length);
        }
        sink = subject;
    }
}
