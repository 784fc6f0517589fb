# -XX:+PrintStringTableStatistics reports the table at exit, and -XX:StringTableSize sizes it.
# modes: default
. "$LIB/common.sh"
statistic() {
    "$JAVA" -XX:+PrintStringTableStatistics -cp "$CLASSES" "${@:2}" >out
    sed -n '/^StringTable statistics:/,$p' out | awk -F'[:=]' -v row="Number of $1" 'index($0, row) == 1 { print $2 + 0; exit }'
}
base=$(statistic entries Intern 0 keep)
has out '^SymbolTable statistics:' '^StringTable statistics:' '^Number of buckets +: +[0-9]+' '^Number of literals +: +[0-9]+' '^Maximum bucket size +: +[0-9]+'
expect "kept strings are counted" test "$(statistic entries Intern 50000 keep)" -ge $((base + 49000))
expect "dropped strings are not" test "$(statistic entries -Xmx10m Intern 400000 drop)" -lt 200000
expect "a large table" test "$(statistic buckets -XX:StringTableSize=200000 Intern 0 keep)" -ge 200000
expect "a small table" test "$(statistic buckets -XX:StringTableSize=1009 Intern 0 keep)" -lt 20000
