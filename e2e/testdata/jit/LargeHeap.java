// flags: -Xmx40g
// modes: default compiled

/** Beyond 32 GiB a reference no longer fits a scaled index, and compiled code addresses objects another way. */
public class LargeHeap {
    public static void main(String[] args) throws Exception {
        Intrinsics.main(args);
        LateLinking.main(args);
    }
}
