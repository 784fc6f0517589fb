# Everyday code runs without method handles being started, unless a flag or a property asks for the library's way.
# reference: none
# modes: default
. "$LIB/common.sh"
cat > Everyday.java <<'END'
import java.util.*;

public class Everyday {
    enum Colour { RED, GREEN }
    record Point(int x, Colour colour) {}

    public static void main(String[] args) {
        Point p = new Point(args.length, Colour.RED);
        EnumSet.allOf(Colour.class).stream().sorted(Comparator.comparing(Colour::name)).map(c -> c + " " + p + p.equals(p)).forEach(System.out::println);
        System.out.println(String.format("%.1f", 0.5));
    }
}
END
tool javac Everyday.java
$JAVA Everyday
for option in -XX:+LinkCallSites -XX:-LinkCallSites -Djdk.internal.lambda.disableEagerInitialization=true; do
    echo "$option: $($JAVA -verbose:class $option Everyday | grep -c ' java.lang.invoke.LambdaForm source')"
done
