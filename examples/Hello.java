import java.util.stream.IntStream;

/** Run with: lungo examples/Hello.java */
public class Hello {
    record Prime(int value) {
        static boolean test(int n) {
            return IntStream.rangeClosed(2, (int) Math.sqrt(n)).noneMatch(divisor -> n % divisor == 0);
        }
    }

    public static void main(String[] args) {
        System.out.printf("Hello from %s, on the class library of JDK %s.%n",
                System.getProperty("java.vm.name"), Runtime.version().feature());
        var primes = IntStream.range(2, 100_000).parallel().filter(Prime::test).mapToObj(Prime::new).toList();
        System.out.println(primes.size() + " primes lie below 100,000. The last is " + primes.get(primes.size() - 1) + ".");
    }
}
