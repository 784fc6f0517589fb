# With the default limits, every area can be full and the process still fits in the memory that it was given.
# reference: none
# modes: serial parallel cms g1
. "$LIB/common.sh"
for order in "direct classes heap" "direct heap"; do
    "$JAVA" -XX:MaxRAM=192m -cp "$CLASSES" Fill $order >out
    sed '$d; s/ [0-9].*//' out
    expect "$order fit" test "$(tail -1 out)" -le 192
done
