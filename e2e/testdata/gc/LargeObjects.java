// Arrays that are large against the heap: reclaimed promptly, scanned for young references, and given room by compaction.
// modes: default
// flags: -Xmx48m -XX:+UseSerialGC
// flags: -Xmx48m -XX:+UseParallelGC
// flags: -Xmx48m -XX:+UseG1GC -XX:G1HeapRegionSize=1m
import static lib.Check.*;

import java.util.*;

public class LargeObjects {
    static boolean fitsAfterFragmentation() {
        byte[][] pieces = new byte[26 * 256][];
        for (int i = 0; i < pieces.length; i++) pieces[i] = new byte[4096];
        System.gc();
        for (int i = 0; i < pieces.length; i++) if (i % 8 != 0) pieces[i] = null;
        byte[] large = new byte[24 * MB];
        return large[large.length - 1] + pieces[8].length == 4096;
    }

    static long youngElementsOfLargeArray() {
        Object[] large = new Object[MB];
        System.gc();
        for (int round = 0; round < 20; round++) {
            for (int i = round; i < large.length; i += 997) large[i] = new int[] {i};
            large[large.length - 1] = new int[] {round};
            churn(8);
        }
        long sum = 0;
        for (Object element : large) if (element != null) sum = mix(sum, ((int[]) element)[0]);
        return sum;
    }

    public static void main(String[] args) {
        long sum = 0;
        byte[][] window = new byte[3][1];
        for (int i = 0; i < 200; i++) {
            byte[] old = window[i % 3], fresh = window[i % 3] = new byte[(MB / 2 << i % 4) - 24 + i % 33];
            sum = mix(sum, old[old.length - 1] + fresh[fresh.length - 1] + fresh[0]);
            fresh[0] = fresh[fresh.length - 1] = (byte) i;
        }
        Arrays.fill(window, null);
        show("sizes around powers of two", sum);
        show("young elements", youngElementsOfLargeArray());
        expect("large array after fragmentation", fitsAfterFragmentation());
    }
}
