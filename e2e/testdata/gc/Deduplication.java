// -XX:+UseStringDeduplication shares the contents of equal strings but never their identity.
// modes: default
// flags: -Xmx96m -XX:+UseG1GC -XX:+UseStringDeduplication --add-opens java.base/java.lang=ALL-UNNAMED
import static lib.Check.*;

import java.util.*;

public class Deduplication {
    public static void main(String[] args) throws Exception {
        var value = String.class.getDeclaredField("value");
        value.setAccessible(true);
        String[] strings = new String[10_000];
        Arrays.setAll(strings, i -> (i % 2 == 0 ? "latin" : "\u4e2d\u6587").repeat(50) + i % 10);
        int hash = Arrays.hashCode(strings);
        expect("contents become shared", await(() -> {
            churn(50);
            Set<Object> contents = new HashSet<>();
            for (String s : strings) contents.add(value.get(s));
            return contents.size() < 1000;
        }));
        show("identity and text", strings[0] == strings[10], strings[0].equals(strings[10]), hash == Arrays.hashCode(strings), String.join("", strings).hashCode());
    }
}
