# A JVMTI agent in C: phases, events, questions about classes and stacks, and errors.
# modes: default compiled stress
. "$LIB/common.sh"
cat >agent.c <<'END'
#include <jvmti.h>
#include <string.h>

static jrawMonitorID lock;

static void say(jvmtiEnv *e, const char *what, jvmtiError error) {
    char *name;
    jvmtiPhase phase;
    (*e)->GetErrorName(e, error, &name);
    (*e)->GetPhase(e, &phase);
    printf("%s: %s in phase %d\n", what, name, phase);
    fflush(stdout);
    (*e)->Deallocate(e, (unsigned char *) name);
}

static void started(jvmtiEnv *e, JNIEnv *jni, jthread thread) {
    jboolean answer;
    say(e, "wait without the monitor", (*e)->RawMonitorWait(e, lock, 1));
    (*e)->RawMonitorEnter(e, lock);
    say(e, "wait", (*e)->RawMonitorWait(e, lock, 1));
    say(e, "exit", (*e)->RawMonitorExit(e, lock));
    say(e, "not a class", (*e)->IsInterface(e, thread, &answer));
    say(e, "no place for the result", (*e)->IsInterface(e, (*jni)->GetObjectClass(jni, thread), 0));
}

static void dying(jvmtiEnv *e, JNIEnv *jni) { say(e, "death", 0); }

static void prepared(jvmtiEnv *e, JNIEnv *jni, jthread thread, jclass class) {
    char *signature, *name;
    jint count, lines;
    jmethodID *methods;
    jvmtiLineNumberEntry *table;
    (*e)->GetClassSignature(e, class, &signature, 0);
    if (strcmp(signature, "LKeeper;") != 0) return;
    (*e)->GetClassMethods(e, class, &count, &methods);
    for (int i = 0; i < count; i++) {
        (*e)->GetMethodName(e, methods[i], &name, &signature, 0);
        (*e)->GetLineNumberTable(e, methods[i], &lines, &table);
        printf("%s%s has %d lines from %d\n", name, signature, lines, table[0].line_number);
    }
    jvmtiFrameInfo oldest;
    say(e, "stack", (*e)->GetStackTrace(e, thread, -1, 1, &oldest, &count));
    (*e)->GetMethodName(e, oldest.method, &name, 0, 0);
    say(e, name, 0);
}

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    jvmtiEnv *e;
    jint count;
    jclass *classes;
    if ((*vm)->GetEnv(vm, (void **) &e, JVMTI_VERSION) != JNI_OK || !options) return 1;
    say(e, options, (*e)->CreateRawMonitor(e, "lock", &lock));
    say(e, "too early", (*e)->GetLoadedClasses(e, &count, &classes));
    say(e, "without the capability", (*e)->SetEventNotificationMode(e, JVMTI_ENABLE, JVMTI_EVENT_BREAKPOINT, 0));
    say(e, "capabilities", (*e)->AddCapabilities(e, &(jvmtiCapabilities) {.can_get_line_numbers = 1, .can_maintain_original_method_order = 1}));
    (*e)->SetEventCallbacks(e, &(jvmtiEventCallbacks) {.VMInit = started, .VMDeath = dying, .ClassPrepare = prepared}, sizeof(jvmtiEventCallbacks));
    (*e)->SetEventNotificationMode(e, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, 0);
    (*e)->SetEventNotificationMode(e, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, 0);
    return (*e)->SetEventNotificationMode(e, JVMTI_ENABLE, JVMTI_EVENT_CLASS_PREPARE, 0);
}

JNIEXPORT void Agent_OnUnload(JavaVM *vm) { puts("unloaded"); }
END
gcc -shared -fPIC -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" -o libprobe.so agent.c
run "by path" "$JAVA" "-agentpath:$PWD/libprobe.so=x=1" -cp "$CLASSES" Keeper
LD_LIBRARY_PATH=$PWD "$JAVA" -agentlib:probe -cp "$CLASSES" Keeper >out 2>&1; echo "an agent that fails: exit $?"
has out 'agent library failed.*probe'
