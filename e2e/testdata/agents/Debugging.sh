# What an IDE does through the JDK's libjdwp; see support/Debugger.java.
. "$LIB/common.sh"
"$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -cp "$CLASSES" Debugger "$JAVA" warm stepping calls fields exceptions departures swapping threads objects
