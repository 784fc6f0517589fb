# Classes from the cache behave as those from their jars do, whatever has changed in between.
# reference: none
# modes: default
. "$LIB/common.sh"
export LUNGO_CACHE="$PWD/cache"
javac() { "$JAVA" -XX:-UseCache -m jdk.compiler/com.sun.tools.javac.Main "$@"; }
jar() { "$JAVA" -XX:-UseCache -m jdk.jartool/sun.tools.jar.Main "$@"; }

# library NAME ACCESS SUPERCLASS makes NAME.jar. All have the same size and date.
library() {
    mkdir "$1"
    echo "package lib; public class Base { $2 int field; public String toString() { return \"$1\"; } }" >"$1/Base.java"
    echo "package lib; public class Derived extends $3 {}" >"$1/Derived.java"
    javac -d "$1" "$1"/*.java && jar cf "$1.zip" -C "$1" lib
    { head -c $((4000 - $(stat -c %s "$1.zip"))) /dev/zero && cat "$1.zip"; } >"$1.jar"
    touch -d 2020-01-01 "$1.jar"
}
library one public Base
library two public Base
library unrelated public Object
library protected protected Base
cat >Main.java <<'END'
public class Main {
    static class User extends lib.Base {
        static String use() {
            lib.Base b = new lib.Derived();
            return b + " " + b.field;
        }
    }

    public static void main(String[] args) throws Exception {
        try {
            System.out.println(User.use());
        } catch (VerifyError e) {
            System.out.println(e.getMessage().lines().findFirst().get());
        }
        System.out.println(String.format("%,d ", 1234) + System.getProperty("secret") + " " + java.nio.file.Path.of("").toAbsolutePath().endsWith("one"));
        if (args.length > 0) {
            System.out.println("ready");
            System.in.read();
        }
    }
}
END
javac -cp one.jar -d app Main.java && jar cf app.jar -C app .
cp -p one.jar lib.jar && cp -p two.jar other.jar
path=$PWD/app.jar:$PWD/lib.jar:$PWD/other.jar

main() { "$JAVA" -cp "$path" "$@" Main; }
same() { main "${@:2}" | cmp - <(main -XX:-UseCache "${@:2}") && echo "$1: the same"; }
used() { main -XX:+PrintCacheUse 2>&1 >/dev/null | grep -E 'archives|inflat|proof' | xargs; }

main -XX:+PrepareCache
used
for name in two unrelated protected one; do
    cat "$name.jar" >lib.jar && touch -d 2020-01-01 lib.jar
    main
done
cp -p two.jar lib.jar && cp -p one.jar other.jar && main
cp -p one.jar lib.jar
same collector -XX:+UseG1GC
same "large heap" -Xmx40g
same locale -Duser.language=de -Duser.country=DE
same property -Dsecret=hunter2
(cd one && same directory)
echo "files with a property or a path: $(grep -rlF -e hunter2 -e "$PWD" cache | wc -l)"

for file in cache/*; do
    for ((at = 0; at < $(stat -c %s "$file"); at += 49999)); do printf '\1' | dd of="$file" bs=1 seek=$at conv=notrunc status=none; done
done
same "flipped bits"
truncate -s -8 cache/* && same truncated
rm -r cache
(ulimit -f 200 && same "full disk")
echo "left on a full disk: $(ls cache | wc -l)"
launch -cp "$path" Main wait
kill -KILL "$pid" && wait "$pid" 2>/dev/null
same "after a kill"
rm -r cache
for i in {1..20}; do main >"out$i" & done
wait
cat out* | sort | uniq -c | xargs
used

for flag in -XX:+PrepareCache -XX:+PrintCacheUse; do "$JAVA" $flag -cp "$CLASSES" Reader 2>&1 | grep -E 'Sample|inflat'; done
