// Monitors, wait sets and permits lose no wake-up while objects move and threads come and go.
// flags: -Xmx32m
import static lib.Check.*;

import java.util.concurrent.Semaphore;

public class Contention {
    static final class Cell { int count, items; }

    static volatile boolean done;

    public static void main(String[] args) throws Exception {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 400, threads = 24;
        Cell[] cells = new Cell[3];
        for (int i = 0; i < cells.length; i++) cells[i] = new Cell();
        Cell box = new Cell();
        Semaphore few = new Semaphore(2, true);
        Thread meddler = start("meddler", () -> {
            for (; !done; Thread.sleep(5)) {
                System.gc();
                Thread.getAllStackTraces();
                start("brief", () -> { synchronized (cells[0]) { cells[0].notify(); } });
            }
        });
        long passed = parallel(threads, id -> {
            for (int i = 0; i < rounds; i++) {
                Cell cell = cells[(id + i) % cells.length];
                synchronized (cell) {
                    synchronized (cell) {
                        if (i % 61 == 0) cell.wait(1);
                        int count = cell.count;
                        if (i % 17 == 0) Thread.yield();
                        sink = new int[64];
                        cell.count = count + 1;
                    }
                }
                synchronized (box) {
                    while (box.items != id % 2) box.wait();
                    box.items ^= 1;
                    box.notifyAll();
                }
                few.acquire();
                few.release();
            }
            return rounds;
        });
        done = true;
        meddler.join();
        show("counts", passed, cells[0].count, cells[1].count, cells[2].count, box.items);
    }
}
