// Command migrate migrates the database whose URL it is given. The soak builds it
// with one more migration, to stand for the next release.
package main

import (
	"context"
	"log"
	"os"

	"github.com/waystone-mmo/waystone/internal/postgres"
)

func main() {
	pool, err := postgres.Connect(context.Background(), os.Args[1])
	if err == nil {
		_, _, err = postgres.Migrate(context.Background(), pool)
	}
	if err != nil {
		log.Fatal(err)
	}
}
