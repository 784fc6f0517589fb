import static lib.Check.*;

import java.io.*;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.*;

/** Takes every file descriptor, and then makes the VM do things for the first time. */
public class Descriptors {
    public static void main(String[] args) throws Exception {
        List<Closeable> open = new ArrayList<>();
        int processors = Runtime.getRuntime().availableProcessors();
        var threads = ManagementFactory.getThreadMXBean();
        sink = Worker.class; // its class file could not be opened later
        Files.readString(Files.writeString(Path.of("file"), "text"));
        kind("opening", () -> { while (true) open.add(new FileInputStream("file")); });
        kind("opening a channel", () -> Files.newByteChannel(Path.of("file")));
        show("loading", Class.forName("java.util.concurrent.ConcurrentSkipListMap").getSimpleName());
        show("threads", parallel(20, id -> { Thread.sleep(2); churn(4); return id; }));
        expect("collecting", usedHeap() > 0);
        long sum = 0;
        for (int i = 0; i < 1_000_000; i++) sum = mix(sum, i);
        show("compiling", sum);
        expect("inspecting", threads.dumpAllThreads(true, true).length > 1 && threads.getCurrentThreadCpuTime() > 0);
        expect("processors", Runtime.getRuntime().availableProcessors() >= processors);
        Thread.sleep(100);
        for (Closeable file : open) file.close();
        show("afterwards", Files.readString(Path.of("file")), new ProcessBuilder("true").start().waitFor());
    }
}
