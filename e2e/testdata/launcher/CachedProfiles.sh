# A run uses the profiles and the code of the one before, and is not misled by them.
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

# With every method optimized, a second run takes much of its code from the first, at other addresses.
for flag in -Dfirst -Dsecond -Xmx40g; do
    shapes -XX:+OptimizeAll -XX:+PrintCacheUse $flag Shapes other 2>use
    echo "$flag: $(grep -c '[1-9][0-9][0-9]* pieces of optimized code' use)"
done
shapes -XX:+OptimizeAll -XX:+PrepareCache -Dlimit=1768449637 Shapes
echo "files with the value of a property: $(LC_ALL=C grep -rl efhi cache | wc -l)"
