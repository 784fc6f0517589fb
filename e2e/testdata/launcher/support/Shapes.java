/** Sums areas for a while. Its arguments choose the shapes, so that one run's profile can mislead the next. */
public class Shapes {
    interface Shape {
        int area(int scale);
    }

    record Square(int side) implements Shape {
        public int area(int scale) {
            return side * side * scale;
        }
    }

    static final int LIMIT = Integer.getInteger("limit", 1000);

    static int sum(Shape[] shapes, int scale) {
        int sum = 0;
        for (Shape shape : shapes) {
            sum += scale > LIMIT ? 1 : shape == null ? 2 : shape.area(scale);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Shape[] shapes = {new Square(2), new Square(3), scale -> -scale};
        long total = 0;
        for (int round = 0; round < 40; round++) {
            if (round == 30 && args.length > 0) {
                shapes = new Shape[] {null, scale -> scale / 2};
            }
            for (int i = 0; i < 20_000; i++) {
                total += sum(shapes, i % 500);
            }
            Thread.sleep(2);
        }
        System.out.println(total);
    }
}
