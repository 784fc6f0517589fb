package flags

import (
	"fmt"
	"strings"
	"testing"
)

func TestLogOptions(t *testing.T) {
	for args, want := range map[string]string{
		"-verbose:gc":                                   "stdout [uptime level tags] true false;",
		"-Xlog:gc*,gc=off:stderr:none":                  "stderr [] false true;",
		`-Xlog:gc+heap=debug:file="a:b":tg,t -Xlog:gc`:  "file=a:b [time tags] false true;stdout [uptime level tags] true false;",
		"-XX:+PrintGCDetails -Xloggc:x":                 "file=x [uptime level tags] true true;",
		"-Xlog:gc -Xlog:disable":                        "",
		"-Xlog:gc+nosuch":                               "Invalid -Xlog option '-Xlog:gc+nosuch': Invalid tag 'nosuch' in log selection.",
		"-Xlog:gc::when":                                "Invalid -Xlog option '-Xlog:gc::when': Invalid decorator 'when'.",
		"-XX:+UseG1GC -XX:+UseParallelGC -Xlog:gc=info": "Multiple garbage collectors selected",
	} {
		got := ""
		if o, err := Parse(strings.Fields(args)); err != nil {
			got = err.Error()
		} else {
			for _, l := range o.Logs {
				got += fmt.Sprintf("%s %v %v %v;", l.Output, l.Decorators, l.Selects("gc"), l.Selects("gc", "heap"))
			}
		}
		if got != want {
			t.Errorf("%s gives %q, want %q", args, got, want)
		}
	}
}
