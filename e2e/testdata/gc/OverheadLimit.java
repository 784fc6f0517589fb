// A heap that stays nearly full ends in "GC overhead limit exceeded" instead of collecting for ever.
// modes: default
// flags: -Xmx12m -XX:+UseParallelGC -XX:GCTimeLimit=5 -XX:GCHeapFreeLimit=60
// flags: -Xmx12m -XX:+UseParallelGC -XX:GCTimeLimit=5 -XX:GCHeapFreeLimit=60 -XX:-UseGCOverheadLimit
import static lib.Check.*;

public class OverheadLimit {
    public static void main(String[] args) {
        thrown("creeping leak", () -> {
            Object[] kept = null;
            while (true) {
                kept = new Object[] {kept, new byte[100]};
                sink = new byte[100];
            }
        });
        churn(20);
        show("recovered");
    }
}
