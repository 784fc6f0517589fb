# A crash in C code ends the process, with a report that names the C function and the Java frames.
# modes: default
ulimit -c 0
{ "$JAVA" -cp "$CLASSES" -Djava.library.path="$CLASSES" Edges 0 >report 2>&1; } 2>/dev/null
echo "status $?"
for text in SIGSEGV libedges.so Java_Edges_crash+0x Edges.main; do
    cat report hs_err* 2>/dev/null | grep -qF "$text" && echo "the report has $text"
done
{ "$JAVA" -cp "$CLASSES" -Djava.library.path="$CLASSES" Edges 1 >/dev/null 2>&1; } 2>/dev/null ||
    echo "running out of stack ends the process too"
