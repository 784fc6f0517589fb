# Breakpoints, steps and frames in virtual threads, mounted or not.
# jdk: 21 25
. "$LIB/common.sh"
"$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -cp "$CLASSES" Debugger "$JAVA" virtual
