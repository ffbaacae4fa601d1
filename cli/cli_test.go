package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/waystone-mmo/waystone/test/apptest"
)

func TestHelpAndExitCodes(t *testing.T) {
	t.Parallel()
	site := apptest.NewPrivateSite(t)
	for line, want := range map[string]struct {
		code int
		text string
	}{
		"":                         {exitOK, "serve"},
		"help backup":              {exitOK, "DATABASE_URL"},
		"game --help":              {exitOK, "WAYSTONE_PUBLIC_ADDR"},
		"version":                  {exitOK, "plugin chat"},
		"--version":                {exitOK, "plugin chat"},
		"version --log-level=loud": {exitUsage, "write debug, info"},
		"sevre":                    {exitUsage, `"serve"`},
		"backup":                   {exitUsage, "<file>"},
		"backup new.backup":        {exitFailed, "no database in"},
		"ledger check":             {exitFailed, "no database in"},
		"bots":                     {exitFailed, "no database in"},
		"backup .":                 {exitFailed, "not an ordinary file"},
		"restore missing":          {exitFailed, "missing"},
	} {
		if got := site.Run("", strings.Fields(line)...); got.Code != want.code || !strings.Contains(got.Stdout+got.Stderr, want.text) {
			t.Errorf("waystone %s: got %+v, want %+v", line, got, want)
		}
	}
	if _, err := os.Stat(site.DataDir); err == nil {
		t.Error("one of these made a data folder")
	}
}

func TestEverySettingAndCommandIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	parser := kong.Must(new(commands))
	for _, flag := range allFlags(parser) {
		if flag.Help == "" {
			t.Errorf("--%s has no help", flag.Name)
		}
		for _, name := range flag.Envs {
			row := "| `" + name + "` |"
			if flag.Default != "" {
				row += " `" + flag.Default + "` |"
			}
			if !strings.Contains(string(page), row) {
				t.Errorf("docs/configuration.md has no row %s", row)
			}
		}
	}
	for _, command := range parser.Model.Leaves(true) {
		if !strings.Contains(string(page), "| `"+command.Path()) {
			t.Errorf("docs/configuration.md does not list %s", command.Path())
		}
	}
}
