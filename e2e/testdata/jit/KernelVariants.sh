# modes: default
# The kernels for processors with narrower vectors, and without SHA instructions, agree with the widest.
set -e
"$JAVA" -cp "$CLASSES" Kernels >widest
GODEBUG=cpu.avx512f=off "$JAVA" -cp "$CLASSES" Kernels | diff widest -
"$JAVA" -XX:+IgnoreUnrecognizedVMOptions -XX:-UseVAES -XX:-UseSHA -cp "$CLASSES" Kernels | diff widest -
wc -l <widest
