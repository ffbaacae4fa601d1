package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/waystone-mmo/waystone/cli/config"
	"github.com/waystone-mmo/waystone/game"
)

// commands is the grammar. Each command has a method
// Run(ctx context.Context, app *app) error, whose ctx ends at Ctrl-C.
type commands struct {
	config.Logging `group:"Logging:"`
	Attached       bool `help:"Stop as at Ctrl-C on any standard input, when that closes, or when the parent process ends."`

	Serve  serveCommand  `cmd:"" help:"Run everything: the portal, the admin panel and a game server."`
	Dev    devCommand    `cmd:"" help:"Run everything for development, and reload the content whenever it changes."`
	Web    webCommand    `cmd:"" help:"Run only the portal and the admin panel."`
	Game   gameCommand   `cmd:"" help:"Run only a game server."`
	Health healthCommand `cmd:"" help:"Succeed if the server on the admin address is ready."`

	Account accountCommand `cmd:"" help:"Create an account, or recover one."`
	Migrate migrateCommand `cmd:"" help:"Bring the database's schema up to date."`
	Backup  backupCommand  `cmd:"" help:"Write a consistent copy of the database to a file, also while the game runs."`
	Restore restoreCommand `cmd:"" help:"Load a backup, all or nothing."`
	Ledger  ledgerCommand  `cmd:"" help:"Check the ledger of items and gold."`
	Keys    keysCommand    `cmd:"" help:"Rotate the keys that the servers have generated."`

	Bots botsCommand `cmd:"" help:"Load a running server with bots, and report what they saw."`

	Content  contentCommand  `cmd:"" help:"Check the game's content."`
	Moves    movesCommand    `cmd:"" help:"Check that the server and the Godot project move alike."`
	Level    levelCommand    `cmd:"" help:"Check a baked level, or ask it questions."`
	Contract contractCommand `cmd:"" help:"Generate or check the Go, GDScript and reference page of an RPC contract."`

	New     newCommand     `cmd:"" help:"Write a game of your own: a server, and its Godot project."`
	Addon   addonCommand   `cmd:"" help:"Update the addon in a Godot project."`
	Version versionCommand `cmd:"" help:"Print the version."`
}

// The exit codes.
const (
	exitOK          = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// An app is what every command is given.
type app struct {
	plugins []game.Plugin
	args    []string // without -C
	env     *config.Environment
	log     *slog.Logger
	stdin   io.Reader
	stdout  io.Writer // results
	stderr  io.Writer // progress, and the log
}

// Main runs the command in the process's arguments and returns its exit code.
func Main(plugins []game.Plugin) int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as nohup has it
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	// A second Ctrl-C ends the process at once, but not the copy of the first
	// that a wrapper passes on.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	// Ctrl-C also ends whatever the log is piped to. Without this, the next
	// line logged would kill us before the last save.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	a := &app{plugins: plugins, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	return a.run(ctx, os.Args[1:])
}

func (a *app) run(ctx context.Context, args []string) int {
	// As in go, it must come first, since .env is read before the flags are.
	if len(args) >= 2 && args[0] == "-C" {
		if err := os.Chdir(args[1]); err != nil {
			return a.fail(exitUsage, fmt.Errorf("-C must name a folder: %w", err))
		}
		args = args[2:]
	}
	a.args = args
	var err error
	if a.env, err = config.LoadEnvironment(".env"); err != nil {
		return a.fail(exitUsage, err)
	}
	var grammar commands
	helped := false
	parser := kong.Must(&grammar,
		kong.Name("waystone"),
		kong.Description("An MMO backend for Godot games.\n\nA setting comes from its flag, else the environment, else .env in the working folder. To work in another folder, begin with -C DIR."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true}),
		kong.Writers(a.stdout, a.stderr),
		kong.Exit(func(int) { helped = true }),
	)
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = append(args[1:], "--help")
	case args[0] == "--version":
		args = []string{"version"}
	}
	selected, err := parser.Parse(args)
	if helped {
		return exitOK
	} else if err != nil {
		return a.fail(exitUsage, fmt.Errorf("%w; see --help", a.env.Locate(nameVariable(parser, err))))
	}
	a.log = newLogger(a.stderr, grammar.Logging)
	slog.SetDefault(a.log)
	for _, flag := range allFlags(parser) {
		for _, name := range flag.Envs {
			a.env.Setting(name)
		}
	}

	if grammar.Attached {
		var stop context.CancelFunc
		ctx, stop = attach(ctx, a.stdin)
		defer stop()
	}
	selected.BindTo(ctx, (*context.Context)(nil))

	switch err := selected.Run(a); {
	case err == nil:
		return exitOK
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		return a.fail(exitInterrupted, errors.New("interrupted"))
	default:
		return a.fail(exitFailed, a.env.Locate(err))
	}
}

func (a *app) fail(code int, err error) int {
	fmt.Fprintln(a.stderr, "waystone:", err)
	return code
}

func newLogger(w io.Writer, settings config.Logging) *slog.Logger {
	options := &slog.HandlerOptions{Level: settings.LogLevel.Level}
	if settings.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}

// allFlags lists the flags of every command.
func allFlags(parser *kong.Kong) []*kong.Flag {
	var flags []*kong.Flag
	_ = kong.Visit(parser.Model, func(node kong.Visitable, next kong.Next) error { // no step fails
		if flag, ok := node.(*kong.Flag); ok {
			flags = append(flags, flag)
		}
		return next(nil)
	})
	return flags
}

// nameVariable adds the variable's name to a complaint about a flag whose value
// may have come from it.
func nameVariable(parser *kong.Kong, err error) error {
	for _, flag := range allFlags(parser) {
		for _, name := range flag.Envs {
			if strings.HasPrefix(err.Error(), "--"+flag.Name+" ") && os.Getenv(name) != "" {
				return fmt.Errorf("%s or %w", name, err)
			}
		}
	}
	return err
}
