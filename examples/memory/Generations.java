import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;

/**
 * NewRatio divides the heap between the generations, and SurvivorRatio divides the young one.
 *
 * Run with: lungo -XX:+UseSerialGC -Xms120m -Xmx120m -XX:NewRatio=2 -XX:SurvivorRatio=8 examples/memory/Generations.java
 * Prints: Eden Space: 32 MiB
 * Prints: Survivor Space: 4 MiB
 * Prints: Tenured Gen: 80 MiB
 */
public class Generations {
    public static void main(String[] args) {
        ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .map(pool -> pool.getName() + ": " + (pool.getUsage().getMax() >> 20) + " MiB")
                .sorted()
                .forEach(System.out::println);
    }
}
