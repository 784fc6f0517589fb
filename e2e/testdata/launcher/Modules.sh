# The module path, services, readability, exports and the options that adjust them.
. "$LIB/common.sh"
mkdir -p src/app/app src/dep/dep/{api,impl}
echo 'module app { requires dep; uses java.util.function.Supplier; }' >src/app/module-info.java
echo 'module dep { exports dep.api; provides java.util.function.Supplier with dep.impl.Hidden; }' >src/dep/module-info.java
echo 'package dep.api; public class Api { public static String call() { return new Error().getStackTrace()[0].toString(); } }' >src/dep/dep/api/Api.java
echo 'package dep.impl; public class Hidden implements java.util.function.Supplier<String> { public String get() { return "served"; } }' >src/dep/dep/impl/Hidden.java
cat >src/app/app/Main.java <<'END'
package app;
public class Main {
    public static void main(String[] args) {
        System.out.println(Main.class.getModule() + " " + dep.api.Api.call() + " " + ModuleLayer.boot().findModule("java.logging").isPresent());
        for (var service : java.util.ServiceLoader.load(java.util.function.Supplier.class)) System.out.println(service.get());
        try { System.out.println(new dep.impl.Hidden().get()); } catch (IllegalAccessError e) { System.out.println(e.getClass()); }
    }
}
END
tool javac -d mods --module-version 1.2 --module-source-path src --add-exports dep/dep.impl=app -m app,dep
tool jar --create --file app.jar --main-class app.Main -C mods/app .
run exploded "$JAVA" -p mods -m app/app.Main
run "modular jar" "$JAVA" --module-path app.jar:mods/dep --add-exports dep/dep.impl=app --module app
run limited "$JAVA" -p mods --limit-modules app -m app/app.Main
run added "$JAVA" -p mods --limit-modules app --add-modules java.logging -m app/app.Main
run "missing dependency" "$JAVA" -p app.jar -m app
run describe "$JAVA" -p mods --describe-module dep | sed 's/ file:.*//' | sort
"$JAVA" --list-modules | grep '^java\.s' | sed 's/@.*//'
