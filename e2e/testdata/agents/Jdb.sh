# jdb attaches, stops in a method that has been compiled, prints its variables and steps.
# modes: default
. "$LIB/common.sh"
: >vm.out
"$JAVA" -agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0 -XX:+PrintCompilation -cp "$CLASSES" Debuggee warm warm >program.out 2>&1 &
program=$!
until port=$(grep -aoP 'Listening for transport dt_socket at address: \K[0-9]+' program.out); do
    kill -0 $program || exit 1
    sleep 0.05
done
mkfifo commands
tool jdb -attach "127.0.0.1:$port" <commands >>vm.out 2>&1 &
pid=$!
exec 9>commands
# order COMMAND REGEX: waits for jdb's answer.
order() {
    echo "$1" >&9
    await "$2"
}
await 'main\[1\]'
order 'stop at Debuggee:36' 'Deferring'
order run 'line=36'
expect "hot is compiled" grep -aq 'Debuggee::hot' program.out
order 'stop at Debuggee:27' 'Set breakpoint Debuggee:27'
order cont 'line=27'
order locals 'half = '
order 'print label.length()' 'length.. = '
order next 'line=29'
order step 'line=30'
order where 'Debuggee.main'
order 'clear Debuggee:36' Removed
order cont 'application exited'
grep -aoE '(round|label|sum|half|length..) = .*|"thread=main".*|\[[0-9]\] Debuggee.*' vm.out
wait $program
echo "exit $?"
grep -ao 'total [0-9]*' program.out
