# A run optimizes from the profiles of the one before, and is not misled by them.
# reference: none
# modes: default
export LUNGO_CACHE="$PWD/cache"
shapes() { "$JAVA" -cp "$CLASSES" "$@"; }

for _ in {1..20}; do # the compiler works in the background, and may not get its turn
    shapes -XX:+PrintCacheUse Shapes >out 2>use
    grep -q '[1-9][0-9]* methods optimized' use && echo "optimized without profiling" && break
done
cat out
for line in "Shapes other" "-Dlimit=100 Shapes" "-XX:+UseParallelGC Shapes"; do
    shapes $line | cmp - <(shapes -Xint $line) && echo "$line: the same"
done
