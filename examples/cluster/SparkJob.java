import org.apache.spark.sql.SparkSession;

/** Joins 3 million generated orders to their customers, and groups and ranks them. Each step is a shuffle. */
public class SparkJob {
    static final String QUERY = """
        WITH orders AS (
            SELECT pmod(xxhash64(id), 300000) AS customer, concat('item-', pmod(xxhash64(id, 1), 5000)) AS item,
                   CAST(pmod(xxhash64(id, 2), 100000) / 100 AS DECIMAL(9, 2)) AS price
            FROM range(0, 3000000, 1, 8)),
        customers AS (
            SELECT id AS customer, concat('region-', pmod(xxhash64(id, 3), 8)) AS region FROM range(0, 300000, 1, 4)),
        spending AS (
            SELECT region, customer, sum(price) AS spent, count(DISTINCT item) AS items
            FROM orders JOIN customers USING (customer) GROUP BY region, customer),
        ranked AS (
            SELECT *, row_number() OVER (PARTITION BY region ORDER BY spent DESC, customer) AS place FROM spending)
        SELECT region, count(*) AS customers, sum(spent) AS spent, sum(items) AS items, min_by(customer, place) AS best,
               bit_xor(xxhash64(customer, spent, items, place)) AS checksum
        FROM ranked GROUP BY region ORDER BY region""";

    public static void main(String[] args) {
        SparkSession spark = SparkSession.builder()
            .config("spark.sql.autoBroadcastJoinThreshold", -1).config("spark.sql.shuffle.partitions", 16).getOrCreate();
        spark.sql(QUERY).show(false);
        spark.stop();
    }
}
