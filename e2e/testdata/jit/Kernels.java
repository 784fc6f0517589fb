// modes: default interpreted compiled
import static lib.Check.*;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import java.util.*;
import java.util.function.Supplier;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** The library's ciphers, digests, checksums, Base64 and big numbers, at all short lengths and alignments and some long ones. */
public class Kernels {
    static final Random random = new Random(1);
    static final byte[] data = new byte[600_000];
    static long sum;

    static void add(byte[] bytes) { sum = mix(sum, Arrays.hashCode(bytes)); }
    static void add(BigInteger n) { sum = mix(sum, n.hashCode()); }
    static void report(String label) { show(label, sum); sum = 0; }

    static int[] lengths(int dense, int... others) {
        int[] all = Arrays.copyOf(others, others.length + dense);
        for (int i = 0; i < dense; i++) all[others.length + i] = i;
        return all;
    }

    public static void main(String[] args) throws Exception {
        random.nextBytes(data);
        Arrays.fill(data, 400_000, 420_000, (byte) -1);
        for (String name : List.of("SHA3-256", "MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512")) digest(name);
        checksum("CRC32", CRC32::new);
        checksum("CRC32C", CRC32C::new);
        checksum("Adler32", Adler32::new);
        // DES comes first, so that the modes are in use before AES is.
        for (String name : List.of("DES/CBC/PKCS5Padding", "DES/CTR/NoPadding", "AES/ECB/PKCS5Padding", "AES/CBC/PKCS5Padding",
                "AES/CTR/NoPadding", "AES/PCBC/PKCS5Padding", "AES/GCM/NoPadding", "ChaCha20", "ChaCha20-Poly1305")) cipher(name);
        counters();
        base64();
        numbers();
    }

    static void digest(String name) throws Exception {
        MessageDigest digest = MessageDigest.getInstance(name);
        for (int length : lengths(270, 1000, name.startsWith("SHA3") ? 0 : 270_000)) {
            digest.update(data, length % 17, length);
            if (length % 3 != 0) add(digest.digest());
        }
        report(name);
    }

    static void checksum(String name, Supplier<Checksum> maker) {
        ByteBuffer direct = ByteBuffer.allocateDirect(data.length).put(data);
        Checksum checksum = maker.get();
        for (int length : lengths(600, 5535, 5536, 5568, 11_111, 500_000)) {
            checksum.update(data, length % 33, length);
            checksum.update(length * 7 - 1000);
            checksum.update(direct.clear().position(length % 9).limit(length % 9 + length));
            sum = mix(sum, checksum.getValue());
        }
        report(name);
    }

    static AlgorithmParameterSpec parameters(String name, int at) {
        if (name.contains("ECB")) return null;
        if (name.contains("GCM")) return new GCMParameterSpec(128, data, at, at % 5 == 0 ? 1 + at % 300 : 12);
        if (name.equals("ChaCha20")) return new ChaCha20ParameterSpec(Arrays.copyOfRange(data, at, at + 12), at % 7 - 3 + at);
        return new IvParameterSpec(data, at, name.startsWith("AES") ? 16 : name.startsWith("DES") ? 8 : 12);
    }

    /** Feeds a cipher in three pieces, in place or not. */
    static byte[] crypt(String name, int mode, int at, byte[] in, int offset, int length) throws Exception {
        int keyBytes = name.startsWith("AES") ? 16 + at % 3 * 8 : name.startsWith("DES") ? 8 : 32;
        Cipher cipher = Cipher.getInstance(name);
        cipher.init(mode, new SecretKeySpec(data, at, keyBytes, name.split("[/-]")[0]), parameters(name, at));
        if (name.contains("GCM") || name.contains("Poly")) cipher.updateAAD(data, 3, at * 5 % 400);
        if (random.nextInt(4) == 0) {
            byte[] both = Arrays.copyOfRange(in, offset, offset + length + 40);
            return Arrays.copyOf(both, cipher.doFinal(both, 0, length, both, 0));
        }
        int first = random.nextInt(Math.min(length, 40) + 1), second = random.nextInt(Math.min(length - first, 500) + 1);
        int start = random.nextInt(16), end = start;
        byte[] out = new byte[length + 64];
        end += cipher.update(in, offset, first, out, end);
        end += cipher.update(in, offset + first, second, out, end);
        end += cipher.doFinal(in, offset + first + second, length - first - second, out, end);
        add(out);
        return Arrays.copyOfRange(out, start, end);
    }

    static void cipher(String name) throws Exception {
        int rounds = name.startsWith("DES") ? 12 : 90;
        for (int i = 10; i < rounds; i++) {
            int length = i == 50 && (name.contains("GCM") || name.contains("Poly")) ? 270_000 : i < 45 ? i - 10 : random.nextInt(1500);
            int offset = i % 2 == 0 ? i : 400_000 - length / 2;
            byte[] sealed = crypt(name, Cipher.ENCRYPT_MODE, i, data, offset, length);
            byte[] opened = crypt(name, Cipher.DECRYPT_MODE, i, sealed, 0, sealed.length);
            add(sealed);
            if (!Arrays.equals(opened, 0, opened.length, data, offset, offset + length)) expect(name + " of " + length, false);
        }
        report(name);
    }

    static void counters() throws Exception {
        Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
        for (int ones = 1; ones <= 16; ones++) {
            byte[] counter = Arrays.copyOfRange(data, 400_000 - 16 + ones, 400_000 + ones);
            counter[15] -= ones;
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(data, 0, 16, "AES"), new IvParameterSpec(counter));
            add(cipher.update(data, 0, 300));
            add(cipher.doFinal(data, 0, 300));
        }
        report("counters that carry");
    }

    static void decode(Base64.Decoder decoder, byte[] text) {
        try {
            add(decoder.decode(text));
        } catch (IllegalArgumentException e) {
            sum = mix(sum, 1);
        }
    }

    static void base64() {
        var encoders = List.of(Base64.getEncoder(), Base64.getUrlEncoder().withoutPadding(), Base64.getMimeEncoder());
        var decoders = List.of(Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder());
        for (int kind = 0; kind < 3; kind++) {
            for (int length : lengths(130, 5000)) {
                add(encoders.get(kind).encode(ByteBuffer.wrap(data, length, length)).array());
                decode(decoders.get(kind), encoders.get(kind).encode(Arrays.copyOfRange(data, length, 2 * length)));
            }
            for (int c = 0; c < 512; c++) {
                byte[] text = encoders.get(kind).encode(Arrays.copyOf(data, 57));
                text[random.nextInt(c < 256 ? 64 : text.length)] = (byte) c;
                decode(decoders.get(kind), text);
            }
            report("Base64 " + kind);
        }
    }

    /** Returns a number of so many ints, often with long runs of ones or zeros. */
    static BigInteger number(int ints) {
        BigInteger ones = BigInteger.ONE.shiftLeft(32 * ints).subtract(BigInteger.ONE);
        return switch (random.nextInt(5)) {
            case 0 -> ones;
            case 1 -> ones.clearBit(random.nextInt(32 * ints));
            case 2 -> BigInteger.ONE.shiftLeft(32 * ints - 1).setBit(random.nextInt(32 * ints));
            default -> new BigInteger(32 * ints, random).setBit(32 * ints - 1 - random.nextInt(32));
        };
    }

    static void numbers() {
        for (int ints : lengths(140, 300, 1000, 9000)) {
            BigInteger a = number(ints + 1), b = number(1 + random.nextInt(79));
            add(a.multiply(b));
            add(a.shiftLeft(random.nextInt(100)));
            add(a.negate().shiftRight(random.nextInt(100)));
            for (BigInteger n : a.divideAndRemainder(b)) add(n);
            if (ints <= 1000) {
                add(a.multiply(a));
                add(a.pow(2));
            }
        }
        report("products");
        for (int ints : lengths(70, 127, 128, 511, 520)) {
            add(number(ints + 1).modPow(BigInteger.valueOf(ints < 70 ? random.nextInt(1 << 20) : 3), number(ints + 1).setBit(0)));
        }
        report("powers");
    }
}
