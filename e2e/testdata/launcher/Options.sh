# Properties, assertions, sizes and version output; options that must be accepted and those that must be refused.
. "$LIB/common.sh"
export CLASSPATH=$CLASSES
run properties "$JAVA" -Da=1 -Da=2 -Dempty -Deq=x=y '-Dwide=é 中' Probe props a empty eq wide unset java.specification.version \
    java.class.version java.vm.specification.version file.encoding sun.jnu.encoding os.name os.arch sun.arch.data.model
for flags in -ea -esa '-ea -da:Probe' -ea:... '-enableassertions:Probe'; do run "$flags" "$JAVA" $flags Probe assert; done
for flags in -Xmx64m -Xmx65536K -Xmx67108864 '-Xmx16m -Xmx1G' -XX:MaxHeapSize=128m '-XX:MaxRAM=1g -XX:MaxRAMPercentage=25'; do
    run "$flags" "$JAVA" $flags Probe heap
done
run processors "$JAVA" -XX:ActiveProcessorCount=3 Probe cpus
run "input arguments" "$JAVA" -Xss2m -Dk=v Probe flags -Xss2m -Dk=v
run closed "$JAVA" Probe open
run --add-opens "$JAVA" --add-opens java.base/java.lang=ALL-UNNAMED Probe open
run "common tuning flags" "$JAVA" -server -Xshare:auto -Xms8m -XX:+TieredCompilation -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=64m \
    -XX:-UseTLAB -XX:+UseCompressedOops -XX:MaxGCPauseMillis=50 -XX:ParallelGCThreads=2 -XX:MetaspaceSize=32m -XX:+AlwaysPreTouch Probe echo ok
run -Xint "$JAVA" -Xint Probe echo ok
run "ignore unrecognised" "$JAVA" -XX:+IgnoreUnrecognizedVMOptions -XX:+NoSuchFlag Probe echo ok
run --dry-run "$JAVA" --dry-run Probe echo never
for flags in --no-such-option -Xnosuch -XX:+NoSuchFlag -Xmx12q -Xmx1k '-Xms64m -Xmx32m' -Xss1z -XX:NewRatio=x -XX:StringTableSize=1; do
    "$JAVA" $flags Probe echo started >out 2>&1
    echo "$flags: exit $?, started $(grep -c started out), explained $(grep -q . out && echo yes)"
done
"$JAVA" -XX:+NoSuchFlag Probe 2>&1 | head -1
version=$(sed -n 's/^JAVA_VERSION="\(.*\)"/\1/p' "$JAVA_HOME/release")
run -version "$JAVA" -version; expect "version on stderr" grep -F "version \"$version\"" err
expect "version on stdout" test "$("$JAVA" --version | awk 'NR == 1 { print $2 }')" = "$version"
run "no arguments" "$JAVA"; has err '^Usage: '
"$JAVA" -XshowSettings:properties -version 2>settings; has settings 'java\.home = ' 'java\.vm\.name = '
"$JAVA" -verbose:class Probe echo >loads; has loads 'java\.lang\.Object source: ' 'Probe source: file:'
