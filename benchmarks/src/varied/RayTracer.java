package varied;

import harness.Harness;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Renders a scene with immutable vectors, so that most objects live for a few operations. */
public final class RayTracer {
    private static final int SIDE = 320;
    private static final double NEAREST = 1e-6;

    record Vector(double x, double y, double z) {
        Vector plus(Vector v) { return new Vector(x + v.x, y + v.y, z + v.z); }

        Vector minus(Vector v) { return plus(v.times(-1)); }

        Vector times(double k) { return new Vector(x * k, y * k, z * k); }

        double dot(Vector v) { return x * v.x + y * v.y + z * v.z; }

        Vector unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    record Ray(Vector origin, Vector direction) {
        Vector at(double distance) { return origin.plus(direction.times(distance)); }
    }

    record Hit(double distance, Vector normal, Vector color) {}

    interface Shape {
        Optional<Hit> meet(Ray ray);
    }

    record Sphere(Vector center, double radius, Vector color) implements Shape {
        @Override
        public Optional<Hit> meet(Ray ray) {
            Vector offset = center.minus(ray.origin());
            double along = offset.dot(ray.direction());
            double inside = Math.pow(radius, 2) - offset.dot(offset) + along * along;
            if (inside < 0) {
                return Optional.empty();
            }
            double distance = along - Math.sqrt(inside);
            return distance < NEAREST ? Optional.empty() : Optional.of(new Hit(distance, ray.at(distance).minus(center).unit(), color));
        }
    }

    record Floor(double height) implements Shape {
        @Override
        public Optional<Hit> meet(Ray ray) {
            double distance = (height - ray.origin().y()) / ray.direction().y();
            if (!(distance > NEAREST && distance < 100)) {
                return Optional.empty();
            }
            Vector point = ray.at(distance);
            double shade = (long) (Math.floor(point.x()) + Math.floor(point.z())) % 2 == 0 ? 0.9 : 0.2;
            return Optional.of(new Hit(distance, new Vector(0, 1, 0), new Vector(shade, shade, shade)));
        }
    }

    private final List<Shape> shapes = new ArrayList<>(List.of(new Floor(-1)));
    private final Vector light = new Vector(1, 2, -1).unit();

    Optional<Hit> nearest(Ray ray) {
        Optional<Hit> best = Optional.empty();
        for (Shape shape : shapes) {
            Optional<Hit> hit = shape.meet(ray);
            if (hit.isPresent() && (best.isEmpty() || hit.get().distance() < best.get().distance())) {
                best = hit;
            }
        }
        return best;
    }

    Vector trace(Ray ray, int bounces) {
        return nearest(ray).map(hit -> {
            Vector point = ray.at(hit.distance());
            double lit = nearest(new Ray(point, light)).isPresent() ? 0.1 : Math.max(0.1, hit.normal().dot(light));
            Vector color = hit.color().times(lit);
            Vector reflected = ray.direction().minus(hit.normal().times(2 * ray.direction().dot(hit.normal())));
            return bounces == 0 ? color : color.plus(trace(new Ray(point, reflected), bounces - 1).times(0.4));
        }).orElseGet(() -> new Vector(0.3, 0.5, 0.9));
    }

    long render() {
        long sum = 0;
        for (int row = 0; row < SIDE; row++) {
            for (int column = 0; column < SIDE; column++) {
                Vector direction = new Vector((double) column / SIDE - 0.5, 0.3 - (double) row / SIDE, 1).unit();
                Vector color = trace(new Ray(new Vector(0, 1, -3), direction), 3);
                sum = sum * 31 + (level(color.x()) << 16 | level(color.y()) << 8 | level(color.z()));
            }
        }
        return sum;
    }

    private static long level(double intensity) { return Math.round(255 * Math.min(1, intensity)); }

    public static void main(String[] args) throws Exception {
        RayTracer scene = new RayTracer();
        for (int i = 0; i < 20; i++) {
            scene.shapes.add(new Sphere(new Vector(i % 5 * 1.5 - 3, -0.4, 2 + i / 5 * 1.5), 0.6, new Vector(i / 20.0, 0.5, 1 - i / 20.0)));
        }
        Harness.measure(50, 25, scene::render);
    }
}
