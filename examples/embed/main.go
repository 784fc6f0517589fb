// Command embed runs SQL on H2, a database written in Java, inside this process:
//
//	go run ./examples/embed "SELECT X, X*X AS SQUARE FROM SYSTEM_RANGE(1, 3)"
//
// Each argument is a statement. It needs H2's JAR file, which Debian and Ubuntu have in libh2-java.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"text/tabwriter"

	"github.com/lungo-vm/lungo"
)

var (
	jar = flag.String("jar", "/usr/share/java/h2.jar", "the `file` of the JDBC driver")
	url = flag.String("url", "jdbc:h2:mem:", "the database")
)

func main() {
	flag.Parse()
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout, flag.Args())
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, statements []string) error {
	vm, err := lungo.Start(lungo.Config{ClassPath: []string{*jar}, MaxHeap: 256 << 20, Stderr: os.Stderr})
	if err != nil {
		return err
	}
	defer vm.Close()
	drivers, err := vm.Class(ctx, "java.sql.DriverManager")
	if err != nil {
		return err
	}
	connection, err := lungo.Call[*lungo.Object](ctx, drivers, "getConnection", *url)
	if err != nil {
		return err
	}
	statement, err := lungo.Call[*lungo.Object](ctx, connection, "createStatement")
	if err != nil {
		return err
	}
	for _, sql := range statements {
		hasRows, err := lungo.Call[bool](ctx, statement, "execute", sql)
		if err == nil && hasRows {
			err = printRows(ctx, out, statement)
		}
		if err != nil {
			return err
		}
	}
	return lungo.Do(ctx, connection, "close")
}

func printRows(ctx context.Context, out io.Writer, statement *lungo.Object) error {
	rows, err := lungo.Call[*lungo.Object](ctx, statement, "getResultSet")
	if err != nil {
		return err
	}
	defer rows.Release()
	metadata, err := lungo.Call[*lungo.Object](ctx, rows, "getMetaData")
	if err != nil {
		return err
	}
	columns, err := lungo.Call[int](ctx, metadata, "getColumnCount")
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	// The first line is the metadata's labels, and the others are rows.
	for source, getter, more := metadata, "getColumnLabel", true; more; source, getter = rows, "getString" {
		for column := 1; column <= columns; column++ {
			cell, err := lungo.Call[string](ctx, source, getter, column)
			if err != nil {
				return err
			}
			fmt.Fprint(table, cell, "\t")
		}
		fmt.Fprintln(table)
		if more, err = lungo.Call[bool](ctx, rows, "next"); err != nil {
			return err
		}
	}
	return table.Flush()
}
