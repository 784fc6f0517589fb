import java.lang.ref.WeakReference;

/**
 * The string table holds one copy of each literal and interned string, without keeping it alive.
 * Add -XX:+PrintStringTableStatistics to see its size at exit.
 *
 * Run with: lungo -XX:StringTableSize=100000 examples/memory/StringTable.java
 * Prints: a built string is the literal: false
 * Prints: its interned form is: true
 * Prints: an unused entry is collected: true
 */
public class StringTable {
    public static void main(String[] args) {
        String built = new StringBuilder("espr").append("esso").toString();
        System.out.println("a built string is the literal: " + (built == "espresso"));
        System.out.println("its interned form is: " + (built.intern() == "espresso"));
        var entry = new WeakReference<>(built.repeat(3).intern());
        System.gc();
        System.out.println("an unused entry is collected: " + (entry.get() == null));
    }
}
