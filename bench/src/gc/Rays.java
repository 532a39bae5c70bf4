import java.util.ArrayList;
import java.util.List;

/** Casts rays at a scene: arithmetic on objects that die at once, and calls through an abstract class. */
final class Rays {
    private static final int PIXELS = 128;
    private static final double MISS = Double.MAX_VALUE;
    private static final Vector LIGHT = new Vector(-1, 2, -1).unit();

    private record Vector(double x, double y, double z) {
        Vector plus(Vector other) {
            return new Vector(x + other.x, y + other.y, z + other.z);
        }

        Vector times(double factor) {
            return new Vector(x * factor, y * factor, z * factor);
        }

        Vector minus(Vector other) {
            return plus(other.times(-1));
        }

        double dot(Vector other) {
            return x * other.x + y * other.y + z * other.z;
        }

        Vector unit() {
            return times(1 / Math.sqrt(dot(this)));
        }
    }

    private record Ray(Vector origin, Vector direction) {}

    private abstract static class Shape {
        abstract double distance(Ray ray);

        abstract Vector normal(Vector point);
    }

    private static final class Sphere extends Shape {
        private final Vector centre;

        Sphere(Vector centre) {
            this.centre = centre;
        }

        @Override
        double distance(Ray ray) {
            Vector offset = centre.minus(ray.origin());
            double along = offset.dot(ray.direction());
            double square = along * along - offset.dot(offset) + 1;
            return square < 0 ? MISS : along - Math.sqrt(square);
        }

        @Override
        Vector normal(Vector point) {
            return point.minus(centre).unit();
        }
    }

    private static final class Floor extends Shape {
        @Override
        double distance(Ray ray) {
            return ray.direction().y() >= 0 ? MISS : (-4 - ray.origin().y()) / ray.direction().y();
        }

        @Override
        Vector normal(Vector point) {
            return new Vector(0, 1, 0);
        }
    }

    private Rays() {}

    static long run(Workload.Dice dice) {
        List<Shape> scene = new ArrayList<>(List.of(new Floor()));
        for (int sphere = 0; sphere < 12; sphere++) {
            scene.add(new Sphere(new Vector(dice.below(9) - 4, dice.below(7) - 3, 7 + dice.below(6))));
        }
        long sum = 0;
        for (int row = 0; row < PIXELS; row++) {
            for (int column = 0; column < PIXELS; column++) {
                Vector direction = new Vector(column - PIXELS / 2, row - PIXELS / 2, PIXELS).unit();
                sum = Workload.mix(sum, (int) (255 * shade(scene, new Ray(new Vector(0, 0, 0), direction), 3)));
            }
        }
        return sum;
    }

    private static double shade(List<Shape> scene, Ray ray, int bounces) {
        Shape nearest = null;
        double least = MISS;
        for (Shape shape : scene) {
            double distance = shape.distance(ray);
            if (distance > 1e-6 && distance < least) {
                nearest = shape;
                least = distance;
            }
        }
        if (nearest == null || bounces == 0) {
            return 0.1;
        }
        Vector point = ray.origin().plus(ray.direction().times(least));
        Vector normal = nearest.normal(point);
        Vector reflected = ray.direction().minus(normal.times(2 * ray.direction().dot(normal)));
        return 0.7 * Math.max(0, normal.dot(LIGHT)) + 0.3 * shade(scene, new Ray(point, reflected), bounces - 1);
    }
}
