package contract

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/godottest"
)

const (
	contractFile = "rpc_contract.json"
	goFile       = "rpc/guild_bank_gen.go"
	scriptFile   = "client/rpc/guild_bank.gd"
	docsFile     = "docs/rpc.md"
)

// A studio is a folder with the sample contract and its generated files.
type studio struct {
	*testing.T
	dir string
}

func newStudio(t *testing.T) studio {
	s := studio{t, t.TempDir()}
	s.write(contractFile, sample)
	s.generate()
	return s
}

func (s studio) path(name string) string { return filepath.Join(s.dir, name) }

func (s studio) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s studio) write(name, text string) { s.must(os.WriteFile(s.path(name), []byte(text), 0o644)) }

func (s studio) read(name string) string {
	data, err := os.ReadFile(s.path(name))
	s.must(err)
	return string(data)
}

func (s studio) generate() []string {
	changed, err := Generate(s.path(contractFile))
	s.must(err)
	return changed
}

func (s studio) check() []string {
	problems, err := Check(s.path(contractFile))
	s.must(err)
	return problems
}

func TestAGroupsScriptMovesToItsOwnFolder(t *testing.T) {
	s := newStudio(t)
	s.write(contractFile, strings.Replace(sample, `"GuildBank",`, `"GuildBank", "gdscript": "client/guild",`, 1))
	if got, want := s.generate(), []string{"client/guild/guild_bank.gd", scriptFile}; !slices.Equal(got, want) {
		t.Errorf("it wrote or removed %q, want %q", got, want)
	}
	s.write("client/guild/old.gd", s.read("client/guild/guild_bank.gd"))
	if got, want := s.check(), []string{"client/guild/old.gd belongs to nothing in the contract"}; !slices.Equal(got, want) {
		t.Errorf("the check says %q, want %q", got, want)
	}
}

func TestCheckNamesTheMethodAndGenerateMendsIt(t *testing.T) {
	const differs = " disagrees with the contract about "
	for name, c := range map[string]struct {
		file, old, replacement string
		want                   []string
	}{
		"a script's transfer mode": {scriptFile, `"unreliable"`, `"reliable"`, []string{scriptFile + differs + "GuildBank.balance"}},
		"a script's type":          {scriptFile, "(_item_id: String", "(_item_id: int", []string{scriptFile + differs + "GuildBank.withdraw"}},
		"a script's extra RPC": {scriptFile, "func _init", "@rpc\nfunc steal():\n\tpass\n\nfunc _init",
			[]string{scriptFile + " has GuildBank.steal, which is not in the contract"}},
		"a component's field":  {"client/rpc/gear_component.gd", "_float()", "_int()", []string{"client/rpc/gear_component.gd is not what the contract generates"}},
		"the server's rate":    {goFile, "0.5", "50", []string{goFile + differs + "GuildBank.withdraw"}},
		"the server's sender":  {goFile, `"balance", stringArg,`, `"balance",`, []string{goFile + differs + "GuildBank.balance"}},
		"the docs' direction":  {docsFile, "| server | unreliable", "| client | unreliable", []string{docsFile + differs + "GuildBank.balance"}},
		"the docs' other text": {docsFile, "# RPC reference", "# Calls", []string{docsFile + " is not what the contract generates"}},
		"a renamed method": {contractFile, `"close"`, `"shut"`, []string{
			goFile + " has GuildBank.close, which is not in the contract", goFile + " lacks GuildBank.shut",
			scriptFile + " has GuildBank.close, which is not in the contract", scriptFile + " lacks GuildBank.shut",
			docsFile + " has GuildBank.close, which is not in the contract", docsFile + " lacks GuildBank.shut",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStudio(t)
			s.write(c.file, edited(t, s.read(c.file), c.old, c.replacement))
			if got := s.check(); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
			s.generate()
			if got := s.check(); got != nil {
				t.Errorf("after generating: %q", got)
			}
		})
	}
}

func TestCRLFIsNoDisagreement(t *testing.T) {
	s := newStudio(t)
	s.write(scriptFile, strings.ReplaceAll(s.read(scriptFile), "\n", "\r\n"))
	if problems, changed := s.check(), s.generate(); problems != nil || changed != nil {
		t.Errorf("check says %q, and generate changed %q", problems, changed)
	}
}

func TestOnlyGeneratedFilesAreRemovedOrOverwritten(t *testing.T) {
	s := newStudio(t)
	const own = "extends Node\n"
	s.write("client/rpc/vault.gd", own)
	s.write(contractFile, edited(t, sample, "GuildBank", "Vault"))
	if _, err := Generate(s.path(contractFile)); err == nil || !strings.Contains(err.Error(), "vault.gd was not generated") {
		t.Errorf("generating over a studio's script: %v", err)
	}
	if _, err := os.Stat(s.path("rpc/vault_gen.go")); err == nil {
		t.Error("the refused run wrote a file")
	}

	s.write(contractFile, edited(t, sample, "GuildBank", "Safe"))
	for _, want := range []string{"rpc/safe_gen.go is missing", goFile + " belongs to nothing in the contract"} {
		if got := s.check(); !slices.Contains(got, want) {
			t.Errorf("check says %q, want %q among them", got, want)
		}
	}
	s.generate()
	if problems := s.check(); problems != nil || s.read("client/rpc/vault.gd") != own {
		t.Errorf("check says %q, and the studio's script is %q", problems, s.read("client/rpc/vault.gd"))
	}
}

func TestGeneratedGoCompilesAndImportsOnlyGame(t *testing.T) {
	s := newStudio(t)
	// An overlay puts the package inside this module without touching the checkout.
	replace := map[string]string{}
	for _, name := range []string{"groups_gen.go", "guild_bank_gen.go", "gear_component_gen.go", "mark_component_gen.go"} {
		replace[filepath.Join(apptest.Root(), "studio", name)] = s.path("rpc/" + name)
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	s.must(err)
	s.write("overlay.json", string(overlay))
	cmd := exec.Command("go", "list", "-export", "-overlay", s.path("overlay.json"), "-f", "{{.Imports}}", "./studio")
	cmd.Dir, cmd.Env = apptest.Root(), append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil || string(output) != "[github.com/waystone-mmo/waystone/game]\n" {
		t.Errorf("%v: %s", err, output)
	}
}

func TestGodotLoadsGeneratedScripts(t *testing.T) {
	godottest.Need(t)
	s := newStudio(t)
	s.must(os.CopyFS(s.path("client/addons"), os.DirFS(filepath.Join(godottest.Project(), "addons"))))
	s.write("client/project.godot", "config_version=5\n")
	s.write("client/show.gd", `extends SceneTree
func _initialize() -> void:
	var bank := preload("res://rpc/guild_bank.gd").new()
	print(bank.name, " ", bank.contract_hash())
	bank.free()
	quit()
`)
	c, err := Parse([]byte(sample))
	s.must(err)
	got := godottest.Finish(t, godottest.Command(t, s.path("client"), "--headless", "--script", "res://show.gd"))
	if want := "GuildBank " + c.Groups[0].Hash() + "\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
