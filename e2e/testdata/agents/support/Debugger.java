import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.file.*;
import java.util.*;

/** Does to Debuggee what an IDE does, and prints what it sees. Its arguments are a VM and the scenes. */
public class Debugger {
    static VirtualMachine vm;
    static EventRequestManager requests;
    static ClassType debuggee;
    static ThreadReference thread;
    static final Deque<Event> pending = new ArrayDeque<>();
    static EventSet stopped;

    static void say(Object... words) { System.out.println(String.join(" ", Arrays.stream(words).map(String::valueOf).toList())); }

    /** Resumes the program until its next event. */
    static Event next() throws Exception {
        if (pending.isEmpty()) {
            if (stopped != null) stopped.resume();
            pending.addAll(stopped = vm.eventQueue().remove());
        }
        if (pending.peek() instanceof LocatableEvent e) thread = e.thread();
        return pending.remove();
    }

    static <R extends EventRequest> R on(R request) {
        request.enable();
        return request;
    }

    static Method method(ReferenceType type, String name) { return type.methodsByName(name).get(0); }

    static void runTo(Location l) throws Exception {
        EventRequest r = on(requests.createBreakpointRequest(l));
        while (next().request() != r) {}
        requests.deleteEventRequest(r);
    }

    static void runTo(String method) throws Exception { runTo(method(debuggee, method).location()); }

    static String place(Location l) {
        if (l.method().isObsolete()) return "obsolete";
        return l.declaringType().name().contains("$$Lambda") ? "lambda" : l.method().name() + ":" + l.lineNumber() + "@" + l.codeIndex();
    }

    static String show(Value v) { return v instanceof ObjectReference o && !(v instanceof StringReference) ? o.type().name() : String.valueOf(v); }

    static void where(ThreadReference t) throws Exception {
        for (StackFrame f : t.frames()) {
            if (!f.location().declaringType().equals(debuggee) && !f.location().declaringType().name().equals("Swapped")) continue;
            List<String> locals = new ArrayList<>();
            if (!f.location().method().isObsolete()) for (LocalVariable v : f.visibleVariables()) locals.add(v.name() + "=" + show(f.getValue(v)));
            say("  at", place(f.location()), locals);
        }
    }

    static void step(int size, int depth, int times) throws Exception {
        List<String> places = new ArrayList<>();
        StepRequest r = requests.createStepRequest(thread, size, depth);
        for (String library : List.of("java.*", "jdk.*", "sun.*")) r.addClassExclusionFilter(library);
        on(r);
        while (places.size() < times) if (next() instanceof StepEvent e) places.add(place(e.location()));
        requests.deleteEventRequest(r);
        say("steps", places);
    }

    static Value local(int depth, String name) throws Exception { return thread.frame(depth).getValue(thread.frame(depth).visibleVariableByName(name)); }

    static void set(int depth, String name, Value v) throws Exception { thread.frame(depth).setValue(thread.frame(depth).visibleVariableByName(name), v); }

    static Value invoke(ObjectReference o, String name) throws Exception {
        return o.invokeMethod(thread, ((ClassType) o.referenceType()).concreteMethodByName(name, "()Ljava/lang/String;"), List.of(), ObjectReference.INVOKE_SINGLE_THREADED);
    }

    /** Prints the events of some requests up to the next mark. */
    static void trace(EventRequest... list) throws Exception {
        for (EventRequest r : list) on(r);
        while (true) {
            Event event = next();
            if (event instanceof BreakpointEvent) {
                pending.push(event);
                break;
            }
            String at = place(((LocatableEvent) event).location());
            if (event instanceof ModificationWatchpointEvent e) say("write", e.field(), show(e.valueCurrent()), show(e.valueToBe()), show(e.object()), at);
            else if (event instanceof WatchpointEvent e) say("read", e.field(), show(e.valueCurrent()), at);
            else if (event instanceof MethodEntryEvent) say("enter", at);
            else if (event instanceof MethodExitEvent e) say("exit", at, show(e.returnValue()));
            else if (event instanceof ExceptionEvent e) say(show(e.exception()), at, e.catchLocation() == null ? "uncaught" : place(e.catchLocation()));
            else if (event instanceof MonitorWaitedEvent e) say("timed out", e.timedout());
        }
        requests.deleteEventRequests(List.of(list));
    }

    static void warm() throws Exception {
        List<Location> lines = method(debuggee, "hot").allLineLocations();
        runTo(lines.get(lines.size() - 3));
        where(thread);
        say(invoke((ObjectReference) local(0, "dead"), "toString"), debuggee.invokeMethod(thread, method(debuggee, "small"), List.of(vm.mirrorOf(41)), 0));
        set(0, "sum", vm.mirrorOf(1L << 40));
        set(0, "half", vm.mirrorOf(0.25));
        set(0, "label", vm.mirrorOf("longer label"));
        set(1, "round", vm.mirrorOf(30_000));
        step(StepRequest.STEP_LINE, StepRequest.STEP_OVER, 2);
        where(thread);
        step(StepRequest.STEP_LINE, StepRequest.STEP_OUT, 1);
    }

    static void stepping() throws Exception {
        runTo("stepping");
        step(StepRequest.STEP_LINE, StepRequest.STEP_INTO, 3);
        step(StepRequest.STEP_MIN, StepRequest.STEP_INTO, 5);
        step(StepRequest.STEP_LINE, StepRequest.STEP_OVER, 5);
        step(StepRequest.STEP_LINE, StepRequest.STEP_INTO, 3);
        step(StepRequest.STEP_LINE, StepRequest.STEP_OVER, 4);
    }

    static void calls() throws Exception {
        MethodEntryRequest entry = requests.createMethodEntryRequest();
        MethodExitRequest exit = requests.createMethodExitRequest();
        entry.addClassFilter(debuggee);
        exit.addClassFilter(debuggee);
        runTo("stepping");
        trace(entry, exit);
    }

    static void watch() throws Exception {
        trace(requests.createAccessWatchpointRequest(debuggee.fieldByName("weight")), requests.createModificationWatchpointRequest(debuggee.fieldByName("weight")),
            requests.createModificationWatchpointRequest(debuggee.fieldByName("link")), requests.createModificationWatchpointRequest(debuggee.fieldByName("counter")));
    }

    static void exceptions() throws Exception {
        ExceptionRequest r = requests.createExceptionRequest(null, true, true);
        r.addClassFilter(debuggee);
        trace(r);
    }

    static void departures() throws Exception {
        runTo(method(debuggee, "named").allLineLocations().get(1));
        set(0, "n", vm.mirrorOf(9L));
        thread.popFrames(thread.frame(0));
        where(thread);
        say("monitors", thread.ownedMonitors().size());
        runTo("named");
        where(thread);
        runTo("named");
        thread.forceEarlyReturn(vm.mirrorOf("forced"));
    }

    static void swapping() throws Exception {
        ClassPrepareRequest prepare = requests.createClassPrepareRequest();
        prepare.addClassFilter("Swapped");
        on(prepare);
        ReferenceType swapped = ((ClassPrepareEvent) next()).referenceType();
        requests.deleteEventRequest(prepare);
        runTo(method(swapped, "inner").location());
        byte[] file = Files.readAllBytes(Path.of(System.getProperty("java.class.path"), "Swapped.class"));
        vm.redefineClasses(Map.of(swapped, new String(file, "ISO-8859-1").replace("version one", "version two").getBytes("ISO-8859-1")));
        where(thread);
        runTo(method(swapped, "text").allLineLocations().get(1));
        where(thread);
    }

    static void inspect() throws Exception {
        Map<String, ThreadReference> all = new HashMap<>();
        for (ThreadReference t : vm.allThreads()) all.put(t.name(), t);
        for (String name : List.of("main", "blocked", "sleeper", "spinner")) {
            ThreadReference t = all.get(name);
            say(name, t.threadGroup().name(), t.status(), t.isSuspended(), show(t.currentContendedMonitor()),
                t.ownedMonitorsAndFrames().stream().map(m -> show(m.monitor()) + " at " + m.stackDepth()).toList());
        }
        ObjectReference lock = (ObjectReference) debuggee.getValue(debuggee.fieldByName("lock"));
        say(lock.owningThread().name(), lock.entryCount(), vm.topLevelThreadGroups().get(0).name(), thread.threadGroup().parent().threadGroups().contains(thread.threadGroup()));
        Field counter = debuggee.fieldByName("counter");
        Value before = debuggee.getValue(counter);
        Thread.sleep(50);
        say("the spinner stands still", before.equals(debuggee.getValue(counter)));
        all.get("spinner").resume();
        while (before.equals(debuggee.getValue(counter))) Thread.sleep(5);
        all.get("spinner").suspend();
        debuggee.setValue(debuggee.fieldByName("done"), vm.mirrorOf(true));
        all.get("sleeper").interrupt();
        var entered = requests.createMonitorContendedEnteredRequest();
        var wait = requests.createMonitorWaitRequest();
        var waited = requests.createMonitorWaitedRequest();
        entered.addClassFilter(debuggee);
        wait.addThreadFilter(thread);
        on(entered);
        say("got the monitor:", ((MonitorContendedEnteredEvent) next()).thread().name());
        requests.deleteEventRequest(entered);
        on(wait);
        MonitorWaitEvent e;
        do e = (MonitorWaitEvent) next(); while (!e.monitor().equals(lock));
        say("waits", e.timeout());
        requests.deleteEventRequest(wait);
        waited.addThreadFilter(thread);
        trace(waited);
    }

    static void count() throws Exception {
        say("instances", vm.instanceCounts(List.of(debuggee))[0], debuggee.instances(0).size(),
            ((ObjectReference) local(1, "b")).referringObjects(0).equals(List.of(local(1, "a"))));
        say(debuggee.majorVersion() > 50, debuggee.constantPoolCount() > 0, debuggee.constantPool().length > 1000, debuggee.sourceName(), debuggee.modifiers());
        ClassUnloadRequest unload = requests.createClassUnloadRequest();
        unload.addClassFilter("Swapped");
        on(unload);
        say("unloaded", ((ClassUnloadEvent) next()).className());
        debuggee.setValue(debuggee.fieldByName("done"), vm.mirrorOf(true));
    }

    static void virtual() throws Exception {
        runTo("parked");
        ThreadReference parked = thread;
        runTo("napping");
        say(thread.referenceType().name(), parked.status(), parked.isSuspended());
        where(parked);
        step(StepRequest.STEP_LINE, StepRequest.STEP_OVER, 3);
        set(0, "after", vm.mirrorOf(99));
        where(thread);
        say(invoke((ObjectReference) local(0, "word"), "toUpperCase"));
    }

    public static void main(String[] args) throws Exception {
        var connector = Bootstrap.virtualMachineManager().listeningConnectors().stream().filter(c -> c.transport().name().equals("dt_socket")).findAny().get();
        var options = connector.defaultArguments();
        options.get("localAddress").setValue("127.0.0.1");
        options.get("timeout").setValue("60000");
        String port = connector.startListening(options).replaceAll(".*:", "");
        List<String> command = new ArrayList<>(List.of(args[0], "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:" + port, "-cp", System.getProperty("java.class.path"), "Debuggee"));
        command.addAll(List.of(args).subList(1, args.length));
        Process process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        vm = connector.accept(options);
        requests = vm.eventRequestManager();
        ClassPrepareRequest prepare = requests.createClassPrepareRequest();
        prepare.addClassFilter("Debuggee");
        on(prepare);
        while (debuggee == null) if (next() instanceof ClassPrepareEvent e) debuggee = (ClassType) e.referenceType();
        on(requests.createBreakpointRequest(method(debuggee, "mark").location()));
        while (true) {
            if (!(next() instanceof BreakpointEvent)) continue;
            String scene = ((StringReference) local(0, "scene")).value();
            say("--", scene);
            if (scene.equals("end")) break;
            for (var m : Debugger.class.getDeclaredMethods()) if (m.getName().equals(scene)) m.invoke(null);
        }
        vm.dispose();
        process.getInputStream().transferTo(System.out);
        say("exit", process.waitFor());
    }
}
