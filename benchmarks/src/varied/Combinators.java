package varied;

import harness.Harness;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntPredicate;

/** Evaluates formulas with a parser made of closures, which backtracks by throwing. */
public final class Combinators {
    static final class Mismatch extends Exception {
        Mismatch() { super(null, null, false, false); }
    }

    record Result<T>(T value, int end) {}

    interface Parser<T> {
        Result<T> parse(String text, int at) throws Mismatch;

        default <U> Parser<U> map(Function<T, U> f) {
            return (text, at) -> {
                Result<T> result = parse(text, at);
                return new Result<>(f.apply(result.value()), result.end());
            };
        }

        default <U, V> Parser<V> then(Parser<U> next, BiFunction<T, U, V> f) {
            return (text, at) -> {
                Result<T> first = parse(text, at);
                Result<U> second = next.parse(text, first.end());
                return new Result<>(f.apply(first.value(), second.value()), second.end());
            };
        }

        default Parser<T> or(Parser<T> other) {
            return (text, at) -> {
                try {
                    return parse(text, at);
                } catch (Mismatch e) {
                    return other.parse(text, at);
                }
            };
        }

        default Parser<List<T>> repeated() {
            return (text, at) -> {
                List<T> values = new ArrayList<>();
                try {
                    while (true) {
                        Result<T> result = parse(text, at);
                        values.add(result.value());
                        at = result.end();
                    }
                } catch (Mismatch e) {
                    return new Result<>(values, at);
                }
            };
        }
    }

    static Parser<Character> character(IntPredicate wanted) {
        return (text, at) -> {
            if (at == text.length() || !wanted.test(text.charAt(at))) {
                throw new Mismatch();
            }
            return new Result<>(text.charAt(at), at + 1);
        };
    }

    static Parser<Long> chain(Parser<Long> operand, char operator, BiFunction<Long, Long, Long> f) {
        Parser<Long> another = character(c -> c == operator).then(operand, (sign, value) -> value);
        return operand.then(another.repeated(), (first, rest) -> {
            for (Long value : rest) {
                first = f.apply(first, value);
            }
            return first;
        });
    }

    private static final Parser<Character> DIGIT = character(Character::isDigit);
    private static final Parser<Long> NUMBER = DIGIT.then(DIGIT.repeated(), (first, rest) -> {
        long n = first - '0';
        for (char digit : rest) {
            n = n * 10 + digit - '0';
        }
        return n;
    });
    private static final Parser<Long> GROUP = character(c -> c == '(')
        .then((text, at) -> Combinators.SUM.parse(text, at), (open, value) -> value)
        .then(character(c -> c == ')'), (value, close) -> value);
    private static final Parser<Long> FACTOR = GROUP.or(character(Character::isLetter).map(c -> (long) c)).or(NUMBER);
    static final Parser<Long> SUM = chain(chain(FACTOR, '*', (x, y) -> x * y), '+', Long::sum);

    static String formula(Random random, int depth) {
        return switch (depth == 0 ? random.nextInt(2) : 2 + random.nextInt(3)) {
            case 0 -> Integer.toString(random.nextInt(5000));
            case 1 -> Character.toString('a' + random.nextInt(26));
            case 2 -> "(" + formula(random, depth - 1) + ")";
            case 3 -> formula(random, depth - 1) + "+" + formula(random, depth - 1);
            default -> formula(random, depth - 1) + "*" + formula(random, depth - 1);
        };
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        List<String> formulas = new ArrayList<>();
        while (formulas.size() < 600) {
            formulas.add(formula(random, 7));
        }
        Harness.measure(60, 25, () -> {
            long sum = 0;
            for (String formula : formulas) {
                sum = sum * 31 + SUM.parse(formula, 0).value();
            }
            return sum;
        });
    }
}
