# Native methods that an agent has wrapped and given a prefix are still bound, by name and by RegisterNatives.
# modes: default
. "$LIB/common.sh"
cat >Wrapped.java <<'END'
import java.lang.instrument.*;

public class Wrapped {
    static native int $p$named();
    static native int $p$registered();
    static int named() { return $p$named() + 10; }
    static int registered() { return $p$registered() + 20; }

    public static void premain(String options, Instrumentation agent) {
        var transformer = new ClassFileTransformer() {};
        agent.addTransformer(transformer);
        agent.setNativeMethodPrefix(transformer, "$p$");
    }

    public static void main(String[] args) {
        System.load(args[0]);
        System.out.println(named() + " " + registered());
    }
}
END
cat >wrapped.c <<'END'
#include <jni.h>
static jint two(JNIEnv *e, jclass c) { return 2; }
JNIEXPORT jint Java_Wrapped_named(JNIEnv *e, jclass c) { return 1 + (*e)->RegisterNatives(e, c, &(JNINativeMethod) {"registered", "()I", two}, 1); }
END
gcc -shared -fPIC -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" -o wrapped.so wrapped.c
tool javac Wrapped.java
printf 'Premain-Class: Wrapped\nCan-Set-Native-Method-Prefix: true\n' >manifest
tool jar cfm agent.jar manifest ./*.class
"$JAVA" --enable-native-access=ALL-UNNAMED -javaagent:agent.jar Wrapped "$PWD/wrapped.so" 2>&1
