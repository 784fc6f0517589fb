package main

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo"
)

func TestQueries(t *testing.T) {
	if _, err := os.Stat(*jar); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs H2:", err)
	}
	var out strings.Builder
	err := run(t.Context(), &out, []string{
		"CREATE TABLE T AS SELECT X, X*X AS SQUARE FROM SYSTEM_RANGE(1, 1000)",
		"SELECT * FROM T WHERE X > 998 ORDER BY X",
		"SELECT 1/0",
	})
	if want := "     X   SQUARE\n   999   998001\n  1000  1000000\n"; out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
	if e, ok := errors.AsType[*lungo.Exception](err); !ok || !e.InstanceOf("java.sql.SQLDataException") {
		t.Errorf("got error %v, want a SQLDataException", err)
	}
}
