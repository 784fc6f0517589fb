# The incubating Vector API, with species of fixed sizes, since the preferred one depends on the VM.
# modes: default optimized
cat >Vectors.java <<'END'
import java.util.*;
import jdk.incubator.vector.*;

public class Vectors {
    public static void main(String[] args) {
        int[] numbers = java.util.stream.IntStream.range(0, 1003).toArray();
        long total = 0;
        for (var species : List.of(IntVector.SPECIES_PREFERRED, IntVector.SPECIES_MAX, IntVector.SPECIES_128, IntVector.SPECIES_512))
            for (int i = 0; i < numbers.length; i += species.length()) {
                var v = IntVector.fromArray(species, numbers, i, species.indexInRange(i, numbers.length));
                total += v.mul(v).blend(0, v.and(1).eq(0)).reduceLanes(VectorOperators.ADD);
            }
        System.out.println(total);
        var floats = FloatVector.fromArray(FloatVector.SPECIES_128, new float[] {1, 4, 9, 16}, 0);
        System.out.println(floats.sqrt().fma(floats, floats).rearrange(VectorShuffle.fromValues(FloatVector.SPECIES_128, 3, 2, 1, 0)));
        System.out.println(floats.convert(VectorOperators.F2I, 0).reinterpretAsBytes());
        System.out.println(floats.pow(2));
    }
}
END
"$JAVA_HOME/bin/javac" --add-modules jdk.incubator.vector Vectors.java 2>/dev/null
"$JAVA" --add-modules jdk.incubator.vector -cp . Vectors
