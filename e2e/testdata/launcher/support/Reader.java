import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Inflates a class in every way that Inflater offers, and defines it, so that a later run finds it in the cache. */
public class Reader extends ClassLoader {
    static class Sample {}

    public static void main(String[] args) throws Exception {
        byte[] file = Reader.class.getResourceAsStream("Reader$Sample.class").readAllBytes();
        Deflater deflater = new Deflater(6, true);
        deflater.setInput(file);
        deflater.finish();
        byte[] input = new byte[file.length];
        int size = deflater.deflate(input);
        Inflater inflater = new Inflater(true);
        for (int step : new int[] {1000, 7, 8, 9}) {
            inflater.reset();
            inflater.setInput(input);
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            for (int turn = 0; !inflater.finished() && (step != 7 || turn < 3); turn++) {
                ByteBuffer piece = step == 8 && turn > 0 ? ByteBuffer.allocateDirect(step) : ByteBuffer.allocate(step);
                byte[] bytes = new byte[inflater.inflate(piece)];
                piece.flip().get(bytes);
                all.write(bytes);
            }
            if (step != 7) {
                boolean counted = inflater.getBytesRead() == size && inflater.getRemaining() == input.length - size;
                System.out.println(Arrays.equals(all.toByteArray(), file) + " " + counted + " " + inflater.inflate(new byte[1])
                        + " " + new Reader().defineClass(null, all.toByteArray(), 0, file.length));
            }
        }
    }
}
