package cli

import (
	"errors"
	"fmt"

	"github.com/waystone-mmo/waystone/cli/contract"
)

type contractCommand struct {
	Gen   contractGenCommand   `cmd:"" help:"Write the files that the contract describes."`
	Check contractCheckCommand `cmd:"" help:"Fail if the Go, the scripts or the reference page disagree with the contract."`
}

type contractFile struct {
	File string `arg:"" optional:"" default:"rpc_contract.json" help:"The contract (default: ${default})."`
}

type contractGenCommand struct{ contractFile }

func (c *contractGenCommand) Run(app *app) error {
	changed, err := contract.Generate(c.File)
	for _, name := range changed {
		fmt.Fprintln(app.stdout, name)
	}
	if err == nil && len(changed) == 0 {
		fmt.Fprintln(app.stdout, "Everything is up to date.")
	}
	return err
}

type contractCheckCommand struct{ contractFile }

func (c *contractCheckCommand) Run(app *app) error {
	problems, err := contract.Check(c.File)
	if err != nil {
		return err
	}
	for _, problem := range problems {
		fmt.Fprintln(app.stdout, problem)
	}
	if len(problems) > 0 {
		return errors.New(`files disagree with the contract: make the change there, and run "waystone contract gen"`)
	}
	fmt.Fprintf(app.stdout, "Everything agrees with %s.\n", c.File)
	return nil
}
