# -Xss scales the main thread's stack; uncaught exhaustion is reported; the out-of-memory flags act.
# modes: default
. "$LIB/common.sh"
export CLASSPATH=$CLASSES
small=$("$JAVA" -Xint -Xss256k Exhaust depth) default=$("$JAVA" -Xint Exhaust depth) large=$("$JAVA" -Xint -Xss8m Exhaust depth)
expect "256k holds 1000 frames" test "$small" -gt 1000
expect "the default holds 8000 frames" test "$default" -gt 8000
expect "the default is deeper than 256k" test "$default" -gt $((small * 2))
expect "8m is deeper in proportion" test "$large" -gt $((small * 16))
run stack "$JAVA" Exhaust stack; head -1 err; wc -l <err
run "trace depth" "$JAVA" -XX:MaxJavaStackTraceDepth=5 Exhaust stack; wc -l <err
run heap "$JAVA" -Xmx16m Exhaust heap; head -2 err
run exit "$JAVA" -Xmx16m -XX:+ExitOnOutOfMemoryError Exhaust heap
"$JAVA" -Xmx16m '-XX:OnOutOfMemoryError=touch notified' Exhaust heap >/dev/null 2>&1
expect OnOutOfMemoryError test -e notified
