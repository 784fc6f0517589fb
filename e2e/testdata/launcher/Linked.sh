# A runtime that jlink has cut down and compressed.
# modes: default
# reference: none
. "$LIB/common.sh"
echo 'public class Cut { public static void main(String[] a) { System.out.println(ModuleLayer.boot().modules() + " " + java.util.List.of(a).stream().map(s -> s + 1).toList()); } }' >Cut.java
tool javac Cut.java
tool jlink --add-modules java.base --compress 2 --output "small runtime" 2>/dev/null >&2
JAVA_HOME="$PWD/small runtime" run "compressed" "$JAVA" -cp . Cut word
