/** A method that gets hot and is then surprised, and a loop that runs for long. */
public class Phases {
    static int surprises;

    static int surprised(int i) {
        switch (i >> 31) { case -1 -> surprises++; default -> {} } // the baseline compiler does not inline a switch
        return i * 31 + 7;
    }

    static long longLoop(int turns) {
        long sum = 0;
        for (int i = 0; i < turns; i++) sum = sum * 3 + i;
        return sum;
    }

    static int twice(int i) { return surprised(i) + surprised(i + 1); }

    public static void main(String[] args) {
        long sum = longLoop(3_000_000);
        for (int i = 0; i < 300_000; i++) sum += twice(i % 100_000 == 99_999 ? -i : i);
        System.out.println(sum + " " + surprises);
    }
}
