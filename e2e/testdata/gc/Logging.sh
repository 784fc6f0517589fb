# The shape of the collection log, which log analysers parse.
# modes: default
. "$LIB/common.sh"
vm() { "$JAVA" -Xmx32m -cp "$CLASSES" "$@" Garbage; }
prefix='^\[[0-9]+\.[0-9]{3}s\]\[info *\]\[gc *\]' sizes='[0-9]+M->[0-9]+M\([0-9]+M\) [0-9]+\.[0-9]{3}ms$'
for collector in Serial Parallel G1; do
    vm -XX:+Use${collector}GC -verbose:gc >$collector
    has $collector "$prefix Using $collector\$" "$prefix GC\(0\) Pause Young .*\) $sizes" "$prefix GC\([0-9]+\) Pause Full \(System\.gc\(\)\) $sizes"
done
vm -XX:+UseSerialGC -XX:+PrintGCDetails >details
has details '\[gc,heap *\] GC\([0-9]+\) DefNew: [0-9]+K' '\[gc,heap *\] GC\([0-9]+\) Tenured: [0-9]+K' 'eden space [0-9]+K, +[0-9]+% used' 'from space' 'to +space'
run "to a file" vm -XX:+UseG1GC '-Xlog:gc*:file=gc.log:time,level,tags'
has gc.log '^\[[0-9]{4}-[0-9-]+T[0-9:.]+\+0000\]\[info *\]\[gc *\] GC\(0\) Pause Young' 'Eden regions: [0-9]+->0'
run undecorated vm -XX:+UseSerialGC -Xlog:gc:stderr:none; head -1 err
run "silent by default" vm -XX:+UseG1GC
vm -XX:+UseSerialGC -XX:+UseG1GC >out 2>&1; echo "two collectors: exit $?"
vm -Xlog:nosuchtag >out 2>&1; echo "unknown tag: exit $?"
