// A library that defines and commits events runs, and Flight Recorder says that it is unavailable.
// reference: none
// modes: default
import static lib.Check.*;

import jdk.jfr.*;

public class FlightRecorderAbsent {
    @Name("example.Request") @Label("Request")
    static class Request extends Event { String path; }

    public static void main(String[] args) throws Exception {
        Request event = new Request();
        event.begin();
        event.path = "/";
        event.end();
        event.commit();
        show("event", event.isEnabled(), event.shouldCommit());
        FlightRecorder.register(Request.class);
        FlightRecorder.addPeriodicEvent(Request.class, () -> {});
        FlightRecorder.addListener(new FlightRecorderListener() {});
        FlightRecorder.unregister(Request.class);
        show("recorder", FlightRecorder.isAvailable(), FlightRecorder.isInitialized());
        kind("getFlightRecorder", () -> FlightRecorder.getFlightRecorder());
        kind("recording", () -> new Recording());
        kind("configurations", () -> show("configurations", Configuration.getConfigurations()));
        expect("the platform's MBeans", java.lang.management.ManagementFactory.getPlatformMBeanServer().getMBeanCount() > 0);
    }
}
