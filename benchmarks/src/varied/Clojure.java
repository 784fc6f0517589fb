package varied;

import clojure.lang.IFn;
import harness.Harness;

/** Loads a Clojure program once and calls the function that it ends with repeatedly. */
public final class Clojure {
    public static void main(String[] args) throws Exception {
        IFn run = (IFn) clojure.java.api.Clojure.var("clojure.core", "load-file").invoke(args[0]);
        Harness.measure(60, 21, () -> ((Number) run.invoke()).longValue());
    }
}
