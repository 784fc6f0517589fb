import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Dumps a heap of about so many objects. Its arguments: shop|list OBJECTS FILE */
public class BigHeap {
    record Customer(String name, List<Order> repeats) { }
    record Product(String name, int[] stock) { }
    record Order(Customer customer, Product product, Order follows, String note) { }

    static Object root;

    /** One order in fifty makes cycles and shares objects. With many more, VisualVM takes far longer. */
    static Object shop(int objects) {
        Random random = new Random(1);
        List<Customer> customers = new ArrayList<>();
        List<Product> products = new ArrayList<>();
        for (int i = 0; i < objects / 1000; i++) {
            customers.add(new Customer("customer " + i, new ArrayList<>()));
            products.add(new Product("product " + i, new int[random.nextInt(8)]));
        }
        Map<Long, Order> orders = new HashMap<>();
        for (long i = 0; i < objects / 5; i++) {
            Order order = new Order(null, null, null, "note " + i % 1000);
            if (i % 50 == 1) {
                Customer customer = customers.get(random.nextInt(customers.size()));
                order = new Order(customer, products.get(random.nextInt(products.size())), orders.get(random.nextLong(i)), order.note);
                customer.repeats.add(order);
            }
            orders.put(i, order);
        }
        return orders;
    }

    static Object list(int objects) {
        List<Object> list = new LinkedList<>();
        while (list.size() < objects) {
            list.add(null);
        }
        return list;
    }

    public static void main(String[] args) throws Exception {
        int objects = Integer.parseInt(args[1]);
        root = args[0].equals("shop") ? shop(objects) : list(objects);
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[2], true);
    }
}
