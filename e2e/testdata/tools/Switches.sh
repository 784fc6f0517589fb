# modes: default
# The flags that turn counters and attaching on and off.
. "$LIB/common.sh"
counters() { echo "/tmp/hsperfdata_$(id -un)/$pid"; }
for flag in -UsePerfData +PerfDisableSharedMem; do
    launch -XX:$flag -cp "$CLASSES" Patient
    tool jcmd $pid VM.flags >reply; has reply "-XX:\\$flag"
    expect "$flag publishes no counters" test ! -e "$(counters)"
    finish
    expect "the socket goes with the VM" test ! -e /tmp/.java_pid$pid
done

launch -XX:+DisableAttachMechanism -cp "$CLASSES" Patient
touch .attach_pid$pid
kill -QUIT $pid
await '^Heap$'
has vm.out '^Full thread dump ' '^ Metaspace +used [0-9]+K'
expect "there is no socket" test ! -e /tmp/.java_pid$pid
tool jcmd $pid VM.version >reply 2>&1; has reply 'does not support the attach mechanism'
finish

launch -Xrs -cp "$CLASSES" Patient
tool jcmd $pid VM.version >reply; has reply '^JDK '
finish

launch -cp "$CLASSES" Patient
tell churn
tool jcmd $pid VM.uptime >reply
rm /tmp/.java_pid$pid
tool jcmd $pid VM.uptime >reply; has reply '^[0-9.]+ s$'
tool jstat -compiler $pid >reply; has reply '^ +[1-9][0-9]* +[0-9]+ +[0-9]+ +[0-9.]+ '
echo "-- the tools themselves, on this VM"
"$JAVA" -m jdk.jcmd/sun.tools.jcmd.JCmd $pid PerfCounter.print >reply; has reply '^sun.rt.javaCommand="Patient"$' '^java.threads.live=[1-9]'
"$JAVA" -m jdk.jcmd/sun.tools.jstack.JStack $pid >reply; has reply 'at Patient\.main'
finish

launch -Dcom.sun.management.jmxremote -Djava.rmi.server.hostname=127.0.0.1 -cp "$CLASSES" Patient
tool jcmd $pid ManagementAgent.status >reply; has reply '^Agent: enabled' '^Connection Type: local'
finish
