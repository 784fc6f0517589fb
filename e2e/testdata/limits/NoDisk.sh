# With no room for files, the program gets exceptions and outlives the VM's log, dumps and cache.
# modes: default
source "$LIB/common.sh"
ulimit -f 64
LUNGO_CACHE=$PWD/cache "$JAVA" -Xmx32m -Xlog:gc*:file=/dev/full::filecount=0 -XX:+HeapDumpOnOutOfMemoryError -cp "$CLASSES" Disk >out 2>err
echo "exit $?"
grep -E '^(file|heap dump|full heap|still)' out
