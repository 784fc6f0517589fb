// String identity: literals, folded constants, intern(), lazy resolution of literals, and a table that does not leak.
// modes: compiled serial parallel cms g1
// flags: -Xmx32m
// flags: -Xmx32m -XX:StringTableSize=1009
import static lib.Check.*;

import java.lang.ref.WeakReference;
import java.util.*;

public class Interning {
    static class Elsewhere { static String literal() { return "moka-pot"; } static final String CONSTANT = "from-constant-value"; }

    static String join(String a, String b) { return new StringBuilder(a).append(b).toString(); }
    static String late(boolean reach) { return reach ? "resolved-late" : null; }

    public static void main(String[] args) throws Exception {
        String head = "moka", literal = "moka-pot", built = head + "-pot";
        final String constant = "moka";
        show("folded, built, new", literal == constant + "-pot", literal == built, literal == new String(literal), literal == Elsewhere.literal());
        show("literal first", built.intern() == literal, built.intern() == built);
        String first = join("cold", "-brew");
        show("intern first", first.intern() == first, first == "cold-brew");
        late(false);
        String early = join("resolved", "-late");
        show("a literal is resolved when first executed", early.intern() == early, late(true) == early);
        show("ConstantValue", Elsewhere.class.getDeclaredField("CONSTANT").get(null) == join("from-constant", "-value").intern());
        show("coders", join("\u00e9", "\0").intern() == "\u00e9\0", join("\ud83d", "\ude00").intern() == "\ud83d\ude00",
            join("\ud800", "x").intern() == "\ud800x", join("", "").intern() == "", join("\u4e2dab", "").substring(1).intern() == "ab");
        var weak = new WeakReference<>(join("never", "-a-literal").intern());
        expect("unreferenced entries are collected", afterGc(() -> weak.refersTo(null)));
        String kept = join("kept", "-across-moves").intern(), padding = "p".repeat(400);
        for (int i = 0; i < 250_000; i++) (padding + i).intern();
        show("after 100 MB of dead entries", join("kept-", "across-moves").intern() == kept, late(true) == early);
        String[][] seen = new String[4][5000];
        parallel(4, id -> { for (int i = 0; i < 5000; i++) seen[id][i] = ("race" + i).intern(); return 0; });
        Set<String> distinct = Collections.newSetFromMap(new IdentityHashMap<>());
        for (String[] strings : seen) distinct.addAll(List.of(strings));
        show("racing threads agree", distinct.size());
        List<String> words = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) words.add(padding + i % 100);
        long copies = usedHeap();
        words.replaceAll(String::intern);
        expect("interning duplicates saves memory", copies - usedHeap() > 6 * MB && words.size() == 20_000);
    }
}
