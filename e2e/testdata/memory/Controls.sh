# MetaspaceSize, the flags that act on an OutOfMemoryError, heaps above 32 GiB and command lines of Java 6 to 8.
# reference: none
# modes: default
. "$LIB/common.sh"
export CLASSPATH=$CLASSES
collections() { "$JAVA" -verbose:gc "$1" Fill churn | grep -c 'Metadata GC Threshold'; }
expect "a small MetaspaceSize collects" test "$(collections -XX:MetaspaceSize=2m)" -gt 0
expect "a large one does not" test "$(collections -XX:MetaspaceSize=200m)" -eq 0
run "too little Metaspace to start" "$JAVA" -XX:MaxMetaspaceSize=1k Fill churn | head -3
run "exit on Metaspace" "$JAVA" -XX:MaxMetaspaceSize=12m -XX:+ExitOnOutOfMemoryError Fill classes
run crash "$JAVA" -Xmx16m -XX:+CrashOnOutOfMemoryError Exhaust heap

for size in 8g 40g 100g 500g; do
    "$JAVA" -Xmx$size -XX:+PrintFlagsFinal -version 2>&1 | awk '$2 == "MaxHeapSize" || $2 == "ObjectAlignmentInBytes" { print $2, $4 }'
done
"$JAVA" -Xmx501g -version >out; echo "501 GiB: exit $?"; has out 'heap can be at most'

run "Java 7" "$JAVA" -XX:PermSize=64m -XX:MaxPermSize=256m -XX:+UseBiasedLocking -XX:+UseParNewGC -XX:+UseConcMarkSweepGC \
    -XX:+PrintGCDetails -XX:+PrintGCDateStamps -Xloggc:gc.log -XX:MetaspaceSize=2m Fill churn
cat err
has gc.log '^\[[0-9]{4}-[0-9-]+T.*\[gc *\] GC\(0\) Pause'
