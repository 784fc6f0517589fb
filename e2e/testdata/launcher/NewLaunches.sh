# Instance main methods, source programs of several files, and preview features.
# jdk: 21 25
# modes: default
. "$LIB/common.sh"
release=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$JAVA_HOME/release")
mkdir parts
echo 'package parts; public record Part(int n) {}' >parts/Part.java
echo 'int n = 2; void main() { System.out.println(new parts.Part(n)); }' >Whole.java
echo 'class Base { protected void main(String[] a) { System.out.println(getClass() + a[0]); } } class Heir extends Base {}' >Heir.java
echo 'class Shut { private Shut() {} void main() {} }' >Shut.java
echo 'class Early { public static void main(String[] a) { System.out.println(java.util.concurrent.StructuredTaskScope.class); } }' >Early.java
tool javac --release "$release" --enable-preview -d classes ./*.java parts/*.java 2>/dev/null
for class in Whole Heir Shut Early; do run "$class" "$JAVA" --enable-preview -cp classes $class word; cat err; done
run "without --enable-preview" "$JAVA" -cp classes Early; cat err
if ((release >= 22)); then run "from source" "$JAVA" -XX:TieredStopAtLevel=1 Whole.java; fi
