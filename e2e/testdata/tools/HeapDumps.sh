# modes: default compiled
# Dumps under each collector, compressed dumps, and the two ways in which a dump must fail.
. "$LIB/common.sh"
report() { "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -cp "$CLASSES" HeapDump "$1" | tail -1; }
for collector in Serial Parallel G1; do
    launch -Xmx64m -XX:+Use${collector}GC -cp "$CLASSES" Patient
    tell hoard
    tell churn
    tool jcmd $pid GC.heap_dump -all -gz=1 "'$PWD/$collector heap.hprof.gz'" >reply; has reply '^Heap dump file created'
    gunzip "$collector heap.hprof.gz" && report "$collector heap.hprof"
    finish
done

echo "-- an existing file, and a disk that fills"
echo precious >kept.hprof
ulimit -S -f 4000
launch -Xmx64m -cp "$CLASSES" Patient
tell hoard
tool jmap -dump:file=kept.hprof $pid >reply; has reply '^Unable to create .*kept.hprof: File exists'
cat kept.hprof
tool jmap -dump:file=large.hprof $pid >reply; has reply 'File too large'
tell churn
finish
