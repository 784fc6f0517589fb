package varied;

import harness.Harness;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;

/** Shortest paths, a breadth-first search and a spanning tree on a grid of roads. */
public final class Routes {
    private static final int SIDE = 200;

    record Road(int from, int to, int length) {}

    record Visit(int town, long distance) implements Comparable<Visit> {
        @Override
        public int compareTo(Visit other) { return Long.compare(distance, other.distance); }
    }

    private final List<List<Road>> exits = new ArrayList<>();
    private final List<Road> roads = new ArrayList<>();

    Routes(Random random) {
        for (int town = 0; town < SIDE * SIDE; town++) {
            exits.add(new ArrayList<>());
            if (town % SIDE > 0) {
                connect(town, town - 1, 1 + random.nextInt(100));
            }
            if (town >= SIDE) {
                connect(town, town - SIDE, 1 + random.nextInt(100));
            }
        }
    }

    private void connect(int from, int to, int length) {
        roads.add(new Road(from, to, length));
        exits.get(from).add(new Road(from, to, length));
        exits.get(to).add(new Road(to, from, length));
    }

    long shortestPaths(int start) {
        long[] best = new long[exits.size()];
        Arrays.fill(best, Long.MAX_VALUE);
        best[start] = 0;
        PriorityQueue<Visit> open = new PriorityQueue<>(List.of(new Visit(start, 0)));
        while (!open.isEmpty()) {
            Visit visit = open.poll();
            if (visit.distance() > best[visit.town()]) {
                continue;
            }
            for (Road road : exits.get(visit.town())) {
                long distance = visit.distance() + road.length();
                if (distance < best[road.to()]) {
                    best[road.to()] = distance;
                    open.add(new Visit(road.to(), distance));
                }
            }
        }
        return Arrays.stream(best).sum();
    }

    int reachable(int start, int longestRoad) {
        BitSet seen = new BitSet();
        seen.set(start);
        for (ArrayDeque<Integer> open = new ArrayDeque<>(List.of(start)); !open.isEmpty(); ) {
            for (Road road : exits.get(open.poll())) {
                if (road.length() <= longestRoad && !seen.get(road.to())) {
                    seen.set(road.to());
                    open.add(road.to());
                }
            }
        }
        return seen.cardinality();
    }

    long spanningTree() {
        int[] parent = new int[exits.size()];
        Arrays.setAll(parent, town -> town);
        List<Road> shortestFirst = new ArrayList<>(roads);
        shortestFirst.sort(Comparator.comparingInt(Road::length));
        long total = 0;
        for (Road road : shortestFirst) {
            int from = root(parent, road.from());
            int to = root(parent, road.to());
            if (from != to) {
                parent[from] = to;
                total += road.length();
            }
        }
        return total;
    }

    private static int root(int[] parent, int town) {
        while (parent[town] != town) {
            town = parent[town] = parent[parent[town]];
        }
        return town;
    }

    public static void main(String[] args) throws Exception {
        Routes map = new Routes(new Random(1));
        Harness.measure(50, 25, () -> {
            long sum = map.spanningTree();
            for (int i = 1; i <= 4; i++) {
                sum += map.shortestPaths(i * 7919) + map.reachable(i * 7919, 55 + 10 * i);
            }
            return sum;
        });
    }
}
