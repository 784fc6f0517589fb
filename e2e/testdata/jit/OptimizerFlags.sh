# The flags for finding a fault in the optimizing compiler, and the bound on compiling a method again.
# modes: default
# reference: none
. "$LIB/common.sh"
export CLASSPATH=$CLASSES
top() { "$JAVA" -Xbatch -XX:+PrintCompilation "$@" | grep -E ' 4 +Phases::'; }
top '-XX:OptimizeOnly=Phases::long*,*::twice' '-XX:OptimizeExclude=*::twice' Phases >log
has log 'longLoop @ .* bytes of code' 'twice .*COMPILE SKIPPED: excluded' 'surprised .*COMPILE SKIPPED: excluded'
top -XX:OptimizeRange=0-0 Phases | grep -c 'bytes of code'
"$JAVA" -Xbatch -XX:OptimizeOnly=Phases::surprised -XX:PrintIR=build,final -XX:DisablePasses=all -XX:+PrintAssembly -XX:+CITime Phases >log
has log '^# after build' '^# after final' '^  0x[0-9a-f]+  ret' '^Optimizing compiler: [0-9]+ ms'
"$JAVA" -XX:DisablePasses=nonesuch Phases >log; has log 'no pass "nonesuch"'
run "a bad range" "$JAVA" -XX:OptimizeRange=9 Phases
"$JAVA" -Xbatch -XX:Tier3InvocationThreshold=100 -XX:Tier4InvocationThreshold=100 -XX:+PrintCompilation Retargeting >log
grep '^sum' log
expect "a call site that keeps changing is no longer assumed" test "$(grep -c 'Retargeting::call .*new call site target' log)" = 3
expect "and its caller stays optimized" grep -q 'bytes of code' <(grep ' 4 *Retargeting::call ' log | tail -1)
