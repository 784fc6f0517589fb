# The beans work without the module jdk.management and without a compiler; the boot loader lists no null package.
# modes: default
. "$LIB/common.sh"
run "java.management alone" "$JAVA" -XX:+UseSerialGC --limit-modules java.management -cp "$CLASSES" Pools
run -Xint "$JAVA" -XX:+UseSerialGC -Xint -cp "$CLASSES" Pools
