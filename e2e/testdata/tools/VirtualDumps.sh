# Virtual threads in thread dumps: parked, blocked, waiting and mounted.
# jdk: 25
# modes: default
. "$LIB/common.sh"
cat >Crowd.java <<'END'
import java.util.concurrent.locks.LockSupport;

public class Crowd {
    static final Object taken = new StringBuilder(), awaited = new StringBuffer();
    static volatile boolean spinning;

    static Thread start(String name, Thread.State state, Runnable task) throws Exception {
        Thread t = Thread.ofVirtual().name(name).start(task);
        while (t.getState() != state) Thread.sleep(1);
        return t;
    }

    public static void main(String[] args) throws Exception {
        start("parked", Thread.State.WAITING, () -> { synchronized (taken) { while (true) LockSupport.park(Crowd.class); } });
        start("blocked", Thread.State.BLOCKED, () -> { synchronized (taken) {} });
        start("waiting", Thread.State.WAITING, () -> { synchronized (awaited) { try { awaited.wait(); } catch (InterruptedException e) {} } });
        start("mounted", Thread.State.RUNNABLE, () -> { spinning = true; try { System.in.read(); } catch (Exception e) {} System.exit(0); });
        while (!spinning) Thread.sleep(1);
        System.out.println("ready");
        Thread.sleep(100_000);
    }
}
END
tool javac Crowd.java
launch Crowd
tool jcmd $pid Thread.dump_to_file "$PWD/plain" | sed "1d; s|$PWD/||"
tool jcmd $pid Thread.dump_to_file "$PWD/plain" | sed "1d; s|$PWD/||"
tool jcmd $pid Thread.dump_to_file -format=json -overwrite "$PWD/json" >/dev/null
for name in parked blocked waiting; do
    sed -n "/ \"$name\" virtual/,/^\$/p" plain | sed -E 's/^#[0-9]+//; s/ [0-9]{4}-.*//; s/@[0-9a-f]+//'
done
has plain '"mounted" virtual RUNNABLE'
has json '"name": "blocked"' '"carrier": "[0-9]+"'
tool jcmd $pid Thread.print >dump
has dump 'Carrying virtual thread #[0-9]+' 'Mounted virtual thread #[0-9]+' 'at Crowd.lambda.main.3'
tool jcmd $pid Thread.vthread_scheduler >scheduler
has scheduler ForkJoinPool
finish
