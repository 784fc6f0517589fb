import java.util.concurrent.Phaser;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Two threads take a monitor and a ReentrantLock in opposite orders, and stop for good.
 *
 * Run with: lungo examples/diagnostics/Deadlock.java
 * Then ask: lungoctl stack PID
 */
public class Deadlock {
    static class Account { }

    static final Account account = new Account();
    static final ReentrantLock ledger = new ReentrantLock();
    static final Phaser bothHoldOne = new Phaser(2);

    public static void main(String[] args) throws InterruptedException {
        Thread auditor = new Thread(Deadlock::audit, "auditor");
        auditor.start();
        new Thread(Deadlock::pay, "cashier").start();
        while (!ledger.hasQueuedThreads() || auditor.getState() != Thread.State.BLOCKED) {
            Thread.sleep(10);
        }
        System.out.println("Deadlocked in process " + ProcessHandle.current().pid());
    }

    static void pay() {
        synchronized (account) {
            bothHoldOne.arriveAndAwaitAdvance();
            ledger.lock(); // At fault.
            ledger.unlock();
        }
    }

    static void audit() {
        ledger.lock();
        bothHoldOne.arriveAndAwaitAdvance();
        synchronized (account) { ledger.unlock(); } // At fault.
    }
}
