# The cache changes nothing that a program can see, whatever state it is in.
# reference: none
# modes: default stress
export LUNGO_CACHE="$PWD/my cache é"
builds_layer() { "$JAVA" -verbose:class "$@" -cp "$CLASSES" Layer | grep -c 'jdk.internal.module.Builder '; }
same() { "$JAVA" "${@:2}" -cp "$CLASSES" Layer | cmp - expected && echo "$1: the same"; }

for modules in "" --add-modules=ALL-DEFAULT; do
    "$JAVA" -XX:-UseCache $modules -cp "$CLASSES" Layer >expected
    same cold $modules
    same warm $modules
    echo "built when warm: $(builds_layer $modules)"
done
tail -n 8 expected | grep -v '^file:'
echo "built when off: $(builds_layer -Xshare:off)"
echo "built with --add-opens: $(builds_layer --add-opens=java.base/java.lang=ALL-UNNAMED)"
echo "entries that name the class path: $(grep -rlF "$CLASSES" "$LUNGO_CACHE" | wc -l)"

"$JAVA" -XX:-UseCache -cp "$CLASSES" Layer >expected
truncate -s 100000 "$LUNGO_CACHE"/*
same truncated
for entry in "$LUNGO_CACHE"/*; do printf 'damage' | dd of="$entry" bs=1 seek=50000 conv=notrunc status=none; done
same damaged
echo "built after repair: $(builds_layer)"
chmod 777 "$LUNGO_CACHE"
echo "built when others can write: $(builds_layer)"
LUNGO_CACHE=/dev/full/cache same unwritable
rm -r "$LUNGO_CACHE"
for _ in 1 2 3 4 5 6; do same "at once" & done
wait
same afterwards
