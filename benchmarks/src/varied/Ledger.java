package varied;

import harness.Harness;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;

/** Business code: decimals, dates and enums, with rows that are written by reflection and read back. */
public final class Ledger {
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("dd.MM.uuuu", Locale.ROOT);
    private static final RecordComponent[] COLUMNS = Invoice.class.getRecordComponents();

    enum Tax {
        NONE("0"), REDUCED("0.07"), FULL("0.19");

        final BigDecimal rate;

        Tax(String rate) { this.rate = new BigDecimal(rate); }
    }

    public record Invoice(LocalDate issued, int term, BigDecimal net, Tax tax) {
        static Invoice parse(String row) {
            String[] cells = row.split(";");
            return new Invoice(LocalDate.parse(cells[0], DAY), Integer.parseInt(cells[1]), new BigDecimal(cells[2]), Tax.valueOf(cells[3]));
        }

        BigDecimal owedOn(LocalDate day) {
            BigDecimal gross = net.add(net.multiply(tax.rate));
            long daysLate = Math.max(0, ChronoUnit.DAYS.between(issued.plusWeeks(term), day));
            BigDecimal interest = gross.multiply(BigDecimal.valueOf(daysLate * 5)).divide(BigDecimal.valueOf(36500), MathContext.DECIMAL64);
            return gross.add(interest).setScale(2, RoundingMode.HALF_EVEN);
        }
    }

    static String write(Invoice invoice) throws ReflectiveOperationException {
        StringJoiner row = new StringJoiner(";");
        for (RecordComponent column : COLUMNS) {
            Object value = column.getAccessor().invoke(invoice);
            row.add(value instanceof LocalDate day ? DAY.format(day) : value.toString());
        }
        return row.toString();
    }

    public static void main(String[] args) throws Exception {
        LocalDate first = LocalDate.of(2020, 1, 1);
        Harness.measure(50, 25, () -> {
            Random random = new Random(1);
            Map<YearMonth, Map<Tax, BigDecimal>> totals = new HashMap<>();
            for (int i = 0; i < 40_000; i++) {
                Invoice invoice = Invoice.parse(write(new Invoice(first.plusDays(random.nextInt(1500)), random.nextInt(9),
                    BigDecimal.valueOf(random.nextInt(1_000_000), 2), Tax.values()[i % 3])));
                totals.computeIfAbsent(YearMonth.from(invoice.issued()), month -> new EnumMap<>(Tax.class))
                    .merge(invoice.tax(), invoice.owedOn(first.plusYears(3)), BigDecimal::add);
            }
            return totals.toString().hashCode();
        });
    }
}
