package varied;

import harness.Harness;
import harness.Words;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compresses text by finding repeats, codes the result bit by bit, and expands it again. */
public final class Codec {
    private static final int SHORTEST = 4;
    private static final int MOST_PROBES = 8;

    static final class BitWriter {
        final ByteArrayOutputStream out = new ByteArrayOutputStream();
        private long bits;
        private int count;

        void write(int value, int width) {
            bits |= (long) value << count;
            for (count += width; count >= 8; count -= 8, bits >>>= 8) {
                out.write((int) bits);
            }
        }

        /** Writes a positive number as its width, in unary, and then its low bits. */
        void writeNumber(int n) {
            int width = 31 - Integer.numberOfLeadingZeros(n);
            write(1 << width, width + 1);
            write(n - (1 << width), width);
        }
    }

    static final class BitReader {
        private final ByteBuffer in;
        private long bits;
        private int count;

        BitReader(byte[] bytes) { in = ByteBuffer.wrap(bytes); }

        int read(int width) {
            for (; count < width; count += 8) {
                bits |= (in.get() & 0xffL) << count;
            }
            int value = (int) bits & (1 << width) - 1;
            bits >>>= width;
            count -= width;
            return value;
        }

        int readNumber() {
            int width = 0;
            while (read(1) == 0) {
                width++;
            }
            return 1 << width | read(width);
        }
    }

    static byte[] compress(byte[] text) {
        BitWriter writer = new BitWriter();
        ByteBuffer view = ByteBuffer.wrap(text);
        int[] newest = new int[1 << 15];
        int[] earlier = new int[text.length];
        for (int at = 0; at < text.length; ) {
            int longest = 0;
            int source = 0;
            if (at + SHORTEST <= text.length) {
                int hash = view.getInt(at) * 0x9e3779b1 >>> 17;
                earlier[at] = newest[hash];
                newest[hash] = at;
                for (int from = earlier[at], probes = 0; from > 0 && probes < MOST_PROBES; from = earlier[from], probes++) {
                    int length = 0;
                    while (at + length < text.length && text[from + length] == text[at + length]) {
                        length++;
                    }
                    if (length > longest) {
                        longest = length;
                        source = from;
                    }
                }
            }
            if (longest < SHORTEST) {
                writer.write((text[at++] & 0xff) << 1, 9);
            } else {
                writer.write(1, 1);
                writer.writeNumber(at - source);
                writer.writeNumber(longest);
                at += longest;
            }
        }
        writer.write(0, 7);
        return writer.out.toByteArray();
    }

    static byte[] expand(byte[] packed, int size) {
        BitReader reader = new BitReader(packed);
        byte[] text = new byte[size];
        for (int at = 0; at < size; ) {
            if (reader.read(1) == 0) {
                text[at++] = (byte) reader.read(8);
                continue;
            }
            int distance = reader.readNumber();
            for (int end = at + reader.readNumber(); at < end; at++) {
                text[at] = text[at - distance];
            }
        }
        return text;
    }

    public static void main(String[] args) throws Exception {
        byte[] text = Stream.generate(new Words(1)::word).limit(250_000).collect(Collectors.joining(" "))
            .getBytes(StandardCharsets.UTF_8);
        Harness.measure(50, 25, () -> {
            byte[] packed = compress(text);
            if (!Arrays.equals(text, expand(packed, text.length))) {
                throw new AssertionError("the text has changed");
            }
            return Arrays.hashCode(packed);
        });
    }
}
