// Package e2e runs whole programs on the lungo command and compares what they print with
// what HotSpot printed. It also runs the examples. It holds nothing but tests.
//
// A case is testdata/GROUP/Name.java, or a bash script Name.sh, with its expected standard
// output in Name.out. It runs in an empty directory, once in each mode: default,
// interpreted (-Xint), compiled (-Xcomp, with the heap checked), stress (collecting and
// deoptimizing at random, with low thresholds) and optimized (-XX:+OptimizeAll, verified).
// To save time most groups leave some out, unless -thorough is given.
// To add one, write the program and record HotSpot's output:
//
//	go test ./e2e -run 'Cases/GROUP/Name' -update
//
// The recorded output is that of JDK 17. On another release, whose library words things
// differently, a case that prints anything else must print what that JDK's own java does.
// With -short, each case runs in the default mode only.
//
// Comment lines at the top of a case may hold these directives:
//
//	// flags: -Xmx16m        options for the VM; several lines make several runs, with Name.1.out and so on
//	// args: a "b c"         arguments for the program
//	// exit: 3               the exit status, if it is not 0
//	// stderr: same          compare standard error too, with Name.err
//	// modes: default stress run in these modes only; serial, parallel, cms and g1 run only when named
//	// reference: none       HotSpot lacks the behaviour, so -update records Lungo's output, for review
//	// jdk: 17 21            run on these releases only
//	// native: calls.c       build this into a JNI library on java.library.path
//	// classpath: JAR        compile and run with this JAR file
//
// A line of output that ends in ": FAILED" fails a case, and is never recorded. Programs
// share testdata/lib. Scripts get $JAVA (the VM with the mode's options), $LIB, and $CLASSES
// (the group's classes, with those of GROUP/support).
package e2e
