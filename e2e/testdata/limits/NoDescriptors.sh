# A program that has used up its file descriptors gets exceptions, and the VM needs none of its own.
# modes: default
source "$LIB/common.sh"
ulimit -n 200
run "out of descriptors" "$JAVA" -Xmx32m -cp "$CLASSES" Descriptors
