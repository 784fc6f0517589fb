# The launcher's rarer options, arguments outside the locale, and damaged archives.
. "$LIB/common.sh"
export CLASSPATH=$CLASSES
run -showversion "$JAVA" -showversion Probe echo after; has err ' version "'
run "-showversion alone" "$JAVA" -showversion; has err ' version "' '^Usage: '
"$JAVA" --help >help; has help '^Usage: ' --class-path
run -X "$JAVA" -X; has err -Xmx
run -fullversion "$JAVA" -fullversion; has err ' full version "'
run -XshowSettings:vm "$JAVA" -Xss2m -Xms8m -Xmx64m -XshowSettings:vm Probe echo after; grep Size err
run -Xdiag "$JAVA" -Xdiag Absent; has err 'at .*LauncherHelper'
run "empty main class" "$JAVA" ''; head -1 err
run "dry run of a missing class" "$JAVA" --dry-run Absent; head -1 err
run --validate-modules "$JAVA" --validate-modules
run "describe a missing module" "$JAVA" -d absent
run "run a missing module" "$JAVA" -m absent
for option in -cp -p -m --add-opens --source; do run "$option" "$JAVA" $option; head -1 err; done
run "not UTF-8" "$JAVA" Probe echo $'a\xffb'
run "C locale" env LC_ALL=C "$JAVA" Probe echo é
"$JAVA" -Xmx64m -XX:+PrintFlagsFinal Probe echo | awk '$2 == "MaxHeapSize" { print $4 }'
: >empty.jar
tool jar --create --no-manifest --file bare.jar empty.jar
tool jar cfe whole.jar Probe -C "$CLASSES" .
head -c -1 whole.jar >short.jar
{ cat whole.jar; echo padding; } >padded.jar
for jar in empty.jar bare.jar short.jar padded.jar .; do run "$jar" "$JAVA" -jar $jar echo started; head -1 err; done
