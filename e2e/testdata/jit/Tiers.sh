# Hot code reaches the top tier, leaves it when surprised, and stays below it when told to.
# modes: default
. "$LIB/common.sh"
export CLASSPATH=$CLASSES
"$JAVA" -Xbatch -XX:+PrintCompilation Phases >top
has top ' 3 +Phases::surprised ' ' 4 +Phases::(surprised|twice) ' '% .* 4 +Phases::longLoop @ ' ' 4 +Phases::.*made not entrant'
"$JAVA" -Xbatch -XX:TieredStopAtLevel=1 -XX:+PrintCompilation Phases >low
has low ' 1 +Phases::surprised '
grep -cE ' [234] +Phases::' low
run "a small code cache" "$JAVA" -XX:ReservedCodeCacheSize=3m Phases
