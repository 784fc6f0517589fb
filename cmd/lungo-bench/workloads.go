package main

import "github.com/lungo-vm/lungo/internal/mem"

// workload is one program to measure. Its strings are lists, separated by spaces. In args,
// {cp} is the class path, {jar} holds the main class, {data} is benchmarks/data, and {input}
// is the directory that the input template fills.
type workload struct {
	name     string
	args     string   // by default: -cp {cp} MAIN
	lastArg  string   // one more argument, which may hold spaces
	main     string   // a class in benchmarks/src
	input    string   // a template in benchmarks/inputs
	jars     string   // patterns, relative to /usr/share/java
	packages string   // the Debian packages that provide the JAR files
	expect   string   // a regular expression that standard output must match
	ignore   string   // a regular expression for what differs between runs
	outputs  string   // a directory whose files must be the same on both sides
	runs     int      // by default, 5
	release  int      // the oldest JDK that it runs on
	native   string   // C source in benchmarks/testdata, for a library in {input}
	memory   mem.Size // the least that the machine must have
}

// timesItself is what to expect of a program that reports the time of its own steady state.
const timesItself = "metric " + elapsed

// withLibrary starts the args of a workload with native code.
const withLibrary = "--enable-native-access=ALL-UNNAMED -Djava.library.path={input} -cp {cp} "

var workloads = []workload{
	// Hello world.
	{name: "start/hello", main: "start.Hello", expect: "Hello", runs: 20},
	// Hello world with a lambda, a stream, string concatenation and String.format.
	{name: "start/lambda", main: "start.ModernHello", expect: "Hello", runs: 20},
	// A small command-line tool started with -jar.
	{name: "start/jar", main: "start.WordCount", expect: "words", runs: 20,
		args: "-jar {jar} --top 5 {data}/report.groovy"},
	// Source-file launch.
	{name: "start/source", expect: "Hello", runs: 10,
		args: "{data}/Hello.java"},
	// javac on one file.
	{name: "apps/javac-one", outputs: "out",
		args: "-m jdk.compiler/com.sun.tools.javac.Main -d out {data}/Hello.java"},
	// javac on 100 files.
	{name: "apps/javac", input: "java-project", outputs: "out",
		args: "-m jdk.compiler/com.sun.tools.javac.Main -d out -sourcepath {input} {input}/shop/Main.java"},
	// The Eclipse compiler on 100 files.
	{name: "apps/ecj", input: "java-project", outputs: "out",
		packages: "ecj", jars: "eclipse-jdt-core.jar",
		args: "-cp {cp} org.eclipse.jdt.internal.compiler.batch.Main -17 -nowarn -proc:none -d out {input}"},
	// Maven, offline, validates a reactor of 40 modules.
	{name: "apps/maven", input: "maven-project", expect: "BUILD SUCCESS",
		ignore:   `\[ *[\d.:]+ (s|min)\]|Total time: .*|Finished at: .*`,
		packages: "maven", jars: "../maven/boot/plexus-classworlds-*.jar",
		args: "-cp {cp} -Dclassworlds.conf=/usr/share/maven/bin/m2.conf -Dmaven.home=/usr/share/maven " +
			"-Dmaven.multiModuleProjectDirectory={input} -Duser.home=. " +
			"org.codehaus.plexus.classworlds.launcher.Launcher --offline --batch-mode " +
			"-Dmaven.repo.local=repository -f {input}/pom.xml validate"},
	// A Groovy script: closures, traits, collections, regular expressions.
	{name: "apps/groovy", expect: "checksum",
		packages: "groovy", jars: "../groovy/lib/groovy-[0-9]*.jar ../groovy/lib/groovy-json.jar ../groovy/lib/antlr.jar " +
			"../groovy/lib/asm*.jar ../groovy/lib/commons-cli.jar",
		args: "-cp {cp} groovy.ui.GroovyMain {data}/report.groovy"},
	// A Clojure script: persistent collections, transducers, multimethods.
	{name: "apps/clojure", expect: "checksum",
		packages: "clojure", jars: "clojure.jar",
		args: "-cp {cp} clojure.main {data}/inventory.clj"},
	// A Jython script: classes, generators, the standard library.
	{name: "apps/jython", expect: "checksum",
		packages: "jython", jars: "jython.jar",
		args: "-cp {cp} -Dpython.home=/usr/share/jython -Dpython.cachedir.skip=true org.python.util.jython -B -s " +
			"{data}/logstats.py"},
	// A JavaScript program, compiled to bytecode by Rhino.
	{name: "apps/rhino", expect: "checksum",
		packages: "rhino", jars: "js.jar",
		args:    "-cp {cp} org.mozilla.javascript.tools.shell.Main -e",
		lastArg: "load('{data}/bank.js'); print('checksum ' + simulate(60000))"},
	// H2 runs an SQL script on a database file.
	{name: "apps/h2", expect: "--> ",
		packages: "libh2-java", jars: "h2.jar",
		args: "-cp {cp} org.h2.tools.RunScript -url jdbc:h2:./shop -script {data}/shop.sql -showResults"},
	// Lucene indexes 10,000 documents on disk and searches them.
	{name: "apps/lucene", main: "apps.LuceneSearch", expect: "checksum",
		packages: "liblucene8-java", jars: "lucene-core-8*.jar lucene-queryparser-8*.jar"},
	// Saxon turns 5,000 orders into an HTML report with XSLT.
	{name: "apps/saxon", input: "orders", expect: "</html>",
		packages: "libsaxonhe-java", jars: "Saxon-HE.jar",
		args: "-cp {cp} net.sf.saxon.Transform -s:{input}/orders.xml -xsl:{data}/orders.xsl"},
	// ANTLR generates a lexer, parser and visitor from a grammar.
	{name: "apps/antlr", outputs: "out",
		packages: "antlr4", jars: "antlr4.jar antlr4-runtime.jar antlr3-runtime.jar stringtemplate4.jar treelayout.jar",
		args: "-cp {cp} org.antlr.v4.Tool -visitor -o out {data}/Script.g4"},
	// PlantUML draws a sequence diagram as SVG (headless AWT fonts).
	{name: "apps/plantuml", main: "apps.Diagram", input: "sequence-diagram", expect: "7 participants",
		ignore:   "(?s)<!--.*?-->",
		packages: "plantuml fonts-dejavu-core", jars: "../plantuml/plantuml.jar",
		args: "-Djava.awt.headless=true -cp {cp} apps.Diagram {input}/calls.puml"},
	// Jackson writes 5,000 orders as JSON and reads them back.
	{name: "apps/jackson", main: "apps.JsonRoundTrip", expect: "checksum",
		packages: "libjackson2-databind-java", jars: "jackson-databind.jar jackson-core.jar jackson-annotations.jar"},
	// The JUnit 5 console launcher runs about 600 tests.
	{name: "apps/junit", main: "apps.CollectionsTest", expect: `[1-9]\d\d tests successful`,
		ignore:   `after \d+ ms`,
		packages: "junit5", jars: "junit-jupiter-api.jar junit-jupiter-engine.jar junit-jupiter-params.jar junit-platform-commons.jar " +
			"junit-platform-console.jar junit-platform-engine.jar junit-platform-launcher.jar " +
			"junit-platform-reporting.jar apiguardian-api.jar opentest4j.jar opentest4j-reporting-events.jar " +
			"opentest4j-reporting-schema.jar picocli.jar univocity-parsers.jar",
		args: "-cp {cp} org.junit.platform.console.ConsoleLauncher --disable-ansi-colors --details=summary " +
			"--select-class apps.CollectionsTest"},
	// sqlite-jdbc: inserts, queries and callbacks through JNI.
	{name: "apps/sqlite", main: "apps.Sqlite", expect: "checksum",
		packages: "libxerial-sqlite-jdbc-java", jars: "sqlite-jdbc.jar",
		args: "-Djava.library.path=/usr/lib/x86_64-linux-gnu/jni:/usr/lib/aarch64-linux-gnu/jni -cp {cp} " +
			"apps.Sqlite"},
	// Embedded Tomcat starts and serves its first request on 127.0.0.1.
	{name: "apps/tomcat", main: "apps.WebServer", expect: "checksum",
		packages: "libtomcat10-embed-java libtomcat10-java", jars: "tomcat10-embed-core.jar tomcat10-annotations-api.jar"},
	// Polymorphic calls: a tree-walking interpreter.
	{name: "peak/ast", main: "peak.Ast", expect: timesItself, runs: 3},
	// HashMap, LinkedHashMap and TreeMap with boxed, string and record keys.
	{name: "peak/maps", main: "peak.Maps", expect: timesItself, runs: 3},
	// Streams, collectors and lambdas.
	{name: "peak/streams", main: "peak.Streams", expect: timesItself, runs: 3},
	// StringBuilder, regular expressions, parsing and formatting.
	{name: "peak/text", main: "peak.Text", expect: timesItself, runs: 3},
	// Sorting primitives and objects.
	{name: "peak/sort", main: "peak.Sort", expect: timesItself, runs: 3},
	// Matrix multiplication, FFT and n-body loops.
	{name: "peak/numeric", main: "peak.Numeric", expect: timesItself, runs: 3},
	// Short-lived and persistent trees; temporaries that do not escape.
	{name: "peak/trees", main: "peak.Trees", expect: timesItself, runs: 3},
	// Throwing, stack traces, finally and try-with-resources.
	{name: "peak/exceptions", main: "peak.Exceptions", expect: timesItself, runs: 3},
	// Uncontended monitors, locks, atomics and thread locals.
	{name: "peak/locks", main: "peak.Locks", expect: timesItself, runs: 3},
	// Contended locks, ConcurrentHashMap and fork/join on four threads.
	{name: "peak/concurrent", main: "peak.Concurrent", expect: timesItself, runs: 3},
	// BigInteger multiplication, division, modPow and printing.
	{name: "peak/bigint", main: "peak.BigIntegers", expect: timesItself, runs: 3},
	// SHA-256, AES-GCM, CRC32 and Base64.
	{name: "peak/crypto", main: "peak.Crypto", expect: timesItself, runs: 3},
	// javac compiles 100 files in memory, repeatedly.
	{name: "peak/javac", main: "peak.Javac", expect: timesItself, runs: 3, input: "java-project",
		args: "-cp {cp} peak.Javac {input}"},
	// H2 transactions and queries in memory.
	{name: "peak/h2", main: "peak.H2", expect: timesItself, runs: 3,
		packages: "libh2-java", jars: "h2.jar"},
	// Lucene indexing and searching in memory.
	{name: "peak/lucene", main: "peak.Lucene", expect: timesItself, runs: 3,
		packages: "liblucene8-java", jars: "lucene-core-8*.jar lucene-queryparser-8*.jar"},
	// Jackson data binding round trips.
	{name: "peak/jackson", main: "peak.Jackson", expect: timesItself, runs: 3,
		packages: "libjackson2-databind-java", jars: "jackson-databind.jar jackson-core.jar jackson-annotations.jar"},
	// A JavaScript program compiled by Rhino.
	{name: "peak/rhino", main: "peak.Rhino", expect: timesItself, runs: 3,
		packages: "rhino", jars: "js.jar",
		args: "-cp {cp} peak.Rhino {data}/bank.js"},
	// Embedded Tomcat serves four keep-alive clients on 127.0.0.1.
	{name: "peak/tomcat", main: "peak.Tomcat", expect: timesItself, runs: 3,
		packages: "libtomcat10-embed-java libtomcat10-java", jars: "tomcat10-embed-core.jar tomcat10-annotations-api.jar"},
	// Graph searches with the library's queues and sets.
	{name: "varied/routes", main: "varied.Routes", expect: timesItself, runs: 3},
	// Compression: byte arrays, buffers and bit streams.
	{name: "varied/codec", main: "varied.Codec", expect: timesItself, runs: 3},
	// A parser made of closures, which backtracks by throwing.
	{name: "varied/combinators", main: "varied.Combinators", expect: timesItself, runs: 3},
	// A ray tracer with immutable vectors and Optional.
	{name: "varied/raytracer", main: "varied.RayTracer", expect: timesItself, runs: 3},
	// BigDecimal, java.time and reflection.
	{name: "varied/ledger", main: "varied.Ledger", expect: timesItself, runs: 3},
	// A Clojure program in a loop.
	{name: "varied/clojure", main: "varied.Clojure", expect: timesItself, runs: 3,
		packages: "clojure", jars: "clojure.jar",
		args: "-cp {cp} varied.Clojure {data}/league.clj"},
	// Saxon turns 5,000 orders into an HTML report, repeatedly.
	{name: "varied/saxon", main: "varied.Saxon", expect: timesItself, runs: 3, input: "orders",
		packages: "libsaxonhe-java", jars: "Saxon-HE.jar",
		args: "-cp {cp} varied.Saxon {input}/orders.xml {data}/orders.xsl"},
	// Allocation rate with a tiny live set.
	{name: "gc/allocation", main: "gc.Allocation", expect: timesItself, runs: 3},
	// An LRU cache holding 1 GiB, with churn, in a 2 GiB heap.
	{name: "gc/cache", main: "gc.Cache", expect: timesItself, runs: 3,
		args: "-Xmx2g -cp {cp} gc.Cache"},
	// About 14 million small live objects.
	{name: "gc/footprint", main: "gc.Footprint", expect: timesItself, runs: 3,
		args: "-Xmx2g -cp {cp} gc.Footprint"},
	// A ring of virtual threads passes a token, on one carrier.
	{name: "calls/virtual-switch", main: "calls.Switching", expect: timesItself, runs: 3, release: 21,
		args: "-Djdk.virtualThreadScheduler.parallelism=1 -cp {cp} calls.Switching"},
	// A JNI call of a small function.
	{name: "calls/jni", main: "calls.Jni", expect: timesItself, runs: 3, native: "calls.c",
		args: withLibrary + "calls.Jni"},
	// C calls a small Java method through JNI.
	{name: "calls/jni-callback", main: "calls.Jni", expect: timesItself, runs: 3, native: "calls.c",
		args: withLibrary + "calls.Jni back"},
	// A downcall of a small function.
	{name: "calls/downcall", main: "calls.Downcall", expect: timesItself, runs: 3, native: "calls.c", release: 25,
		args: withLibrary + "calls.Downcall"},
	// A million sleeping virtual threads.
	{name: "scale/sleepers", main: "gc.Sleepers", expect: "checksum", runs: 3, release: 21,
		args: "-Xmx3g -cp {cp} gc.Sleepers"},
	// Allocation on 64 busy threads.
	{name: "scale/threads", main: "gc.Workers", expect: "checksum", runs: 3,
		args: "-cp {cp} gc.Workers 64 1024"},
	// Ten times the live set of gc/allocation.
	{name: "scale/allocation", main: "gc.Workers", expect: "checksum", runs: 3,
		args: "-cp {cp} gc.Workers 1 10240"},
	// Ten times the live set of gc/cache.
	{name: "scale/cache", main: "gc.Cache", expect: timesItself, runs: 3, memory: 28 * mem.GiB,
		args: "-Xmx20g -Dcache.entries=8000000 -cp {cp} gc.Cache"},
}
