// Heaps above 32 GiB align objects to 16 bytes or more, which every tier and collector must follow.
// reference: none
// modes: default compiled
// flags: -Xmx40g -Xmn8m -XX:+UseSerialGC
// flags: -Xmx100g -Xmn8m -XX:+UseParallelGC
// flags: -Xmx200g -Xmn8m -XX:+UseConcMarkSweepGC
// flags: -Xmx40g -XX:+UseG1GC
import static lib.Check.*;

public class LargeHeaps {
    public static void main(String[] args) throws Exception {
        expect("limit", Runtime.getRuntime().maxMemory() > 32L << 30);
        show("checksum", GraphMutation.checksum());
    }
}
