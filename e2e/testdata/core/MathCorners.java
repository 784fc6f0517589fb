// Math's trigonometry stays within an ulp where a large argument is very near a multiple of pi/2,
// and a power of one half is a square root.
import static lib.Check.*;

import java.math.*;

public class MathCorners {
    static final MathContext DIGITS = new MathContext(420);

    static BigDecimal arccotangent(int n) {
        BigDecimal sum = BigDecimal.ZERO, power = BigDecimal.ONE.divide(BigDecimal.valueOf(n), DIGITS);
        for (int k = 1; k < 620; k += 2, power = power.divide(BigDecimal.valueOf(-n * n), DIGITS)) {
            sum = sum.add(power.divide(BigDecimal.valueOf(k), DIGITS), DIGITS);
        }
        return sum;
    }

    /** Returns the integer below 2^53 whose product with x is nearest to an integer, by continued fractions. */
    static long bestMultiplier(BigDecimal x) {
        BigInteger numerator = x.unscaledValue(), denominator = BigInteger.TEN.pow(x.scale()), before = BigInteger.ONE, best = BigInteger.ZERO;
        while (true) {
            BigInteger[] division = numerator.divideAndRemainder(denominator);
            BigInteger next = division[0].multiply(best).add(before);
            if (next.bitLength() > 53) return best.longValue();
            before = best; best = next; numerator = denominator; denominator = division[1];
        }
    }

    static boolean near(double got, double strict) { return Math.abs(got - strict) <= 2 * Math.ulp(strict); }

    public static void main(String[] args) {
        BigDecimal halfPi = arccotangent(5).multiply(BigDecimal.valueOf(8)).subtract(arccotangent(239).multiply(BigDecimal.valueOf(2)));
        int wrong = 0, tiny = 0;
        for (int exponent = 0; exponent < 970; exponent += 10) {
            double x = Math.scalb((double) bestMultiplier(new BigDecimal(BigInteger.ONE.shiftLeft(exponent)).divide(halfPi, DIGITS)), exponent);
            if (Math.min(Math.abs(StrictMath.sin(x)), Math.abs(StrictMath.cos(x))) < 1e-12) tiny++;
            for (double y : new double[] {x, -x, Math.nextUp(x)}) {
                if (!near(Math.sin(y), StrictMath.sin(y)) || !near(Math.cos(y), StrictMath.cos(y)) || !near(Math.tan(y), StrictMath.tan(y))) wrong++;
            }
        }
        show("hard arguments, wrong results", tiny, wrong);

        int unlike = 0;
        for (int i = 1; i < 20000; i++) if (Math.pow(i / 7e5, 0.5) != Math.sqrt(i / 7e5)) unlike++;
        show("roots", unlike, Math.pow(0.0, 0.5), Math.pow(-0.0, 0.5), Math.pow(-1, 0.5), Math.pow(-1 / 0.0, 0.5), Math.pow(1 / 0.0, 0.5));
    }
}
