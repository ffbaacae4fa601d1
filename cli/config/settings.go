package config

// Logging is used by every command.
type Logging struct {
	LogLevel  Level `env:"WAYSTONE_LOG_LEVEL" default:"info" help:"Least severe level to log: debug, info, warn or error."`
	LogFormat Word  `env:"WAYSTONE_LOG_FORMAT" default:"text" enum:"text,json" help:"Log format: text or json."`
}

// Database says where the database is.
type Database struct {
	DatabaseURL      string `env:"DATABASE_URL" placeholder:"URL" help:"PostgreSQL to use. Unset, a private one runs in the data folder."`
	DatabasePassword string `env:"DATABASE_PASSWORD" placeholder:"TEXT" help:"Password for that database, as is, if the URL has none."`
	DataDir          string `env:"WAYSTONE_DATA_DIR" type:"path" placeholder:"DIR" help:"Data folder. Unset, a per-user folder."`
	PostgresBin      string `env:"WAYSTONE_POSTGRES_BIN" type:"path" placeholder:"DIR" help:"Folder of the initdb and pg_ctl that run the private database."`
	PostgresMirror   string `env:"WAYSTONE_POSTGRES_MIRROR" placeholder:"URL" help:"Maven repository to download PostgreSQL from, if it is not installed."`
}

// Content says which game world to load.
type Content struct {
	ContentDir string `env:"WAYSTONE_CONTENT_DIR" type:"path" placeholder:"DIR" help:"Folder of the game's content. Unset, the content built into the server."`
}

// Process is used by each long-running command: serve, web and game.
type Process struct {
	AdminAddr      Addr     `env:"WAYSTONE_ADMIN_ADDR" default:"127.0.0.1:8081" help:"Address of the admin panel, metrics and health checks."`
	MetricsToken   string   `env:"WAYSTONE_METRICS_TOKEN" placeholder:"TEXT" help:"Bearer token that opens /metrics. Off loopback, it needs this or a staff API token."`
	TrustedProxies Prefixes `env:"WAYSTONE_TRUSTED_PROXIES" placeholder:"LIST" help:"Addresses or CIDRs, comma-separated, whose X-Forwarded-For is believed."`
	NATSURL        string   `name:"nats-url" env:"WAYSTONE_NATS_URL" placeholder:"URL" help:"NATS servers for the bus. Unset, PostgreSQL's NOTIFY."`
	Lease          Duration `env:"WAYSTONE_LEASE" default:"6s" help:"How long a silent game node counts as alive. The same in every process."`
}

// Web configures the portal and the admin panel.
type Web struct {
	Title        string  `env:"WAYSTONE_TITLE" placeholder:"TEXT" help:"The game's name, on the portal, the admin panel and mail. Unset, the theme's, or Waystone."`
	ThemeDir     string  `env:"WAYSTONE_THEME_DIR" type:"path" placeholder:"DIR" help:"Folder of the portal's theme. Unset, the one built into the server, if any."`
	WebExportDir string  `env:"WAYSTONE_WEB_EXPORT_DIR" type:"path" placeholder:"DIR" help:"Folder of the game's Godot web export, for play in the browser."`
	PortalAddr   Addr    `env:"WAYSTONE_PORTAL_ADDR" default:"127.0.0.1:8082" help:"Address of the player portal."`
	PortalURL    BaseURL `env:"WAYSTONE_PORTAL_URL" placeholder:"URL" help:"The portal's public URL, for links. Unset, its bound address."`
	AdminURL     BaseURL `env:"WAYSTONE_ADMIN_URL" placeholder:"URL" help:"The admin panel's public URL, for links. Unset, its bound address."`
	SMTPURL      string  `name:"smtp-url" env:"WAYSTONE_SMTP_URL" placeholder:"URL" help:"Mail server for password resets. Unset, admins issue the links."`
	MailFrom     string  `env:"WAYSTONE_MAIL_FROM" placeholder:"ADDRESS" help:"Sender of that mail."`
}

// HTTPS applies to the portal's port and the admin port alike.
type HTTPS struct {
	TLSCert       string `env:"WAYSTONE_TLS_CERT" type:"path" placeholder:"FILE" help:"PEM certificate that turns on HTTPS."`
	TLSKey        string `env:"WAYSTONE_TLS_KEY" type:"path" placeholder:"FILE" help:"That certificate's PEM key."`
	ACMEDomains   Words  `env:"WAYSTONE_ACME_DOMAINS" placeholder:"LIST" help:"Host names, comma-separated, to get HTTPS certificates for by ACME."`
	ACMEEmail     string `env:"WAYSTONE_ACME_EMAIL" placeholder:"ADDRESS" help:"Contact address for the certificate authority."`
	ACMEDirectory string `env:"WAYSTONE_ACME_DIRECTORY" placeholder:"URL" help:"ACME directory. Unset, Let's Encrypt."`
}

// Game configures the game server.
type Game struct {
	GameAddr      Addr       `env:"WAYSTONE_GAME_ADDR" default:"127.0.0.1:7777" help:"Address of the game port: UDP, and TCP for WebSocket."`
	PublicAddr    PublicAddr `env:"WAYSTONE_PUBLIC_ADDR" placeholder:"HOST[:PORT]" help:"Where clients reach the game port. Unset, its bound address."`
	PrivateAddr   PublicAddr `env:"WAYSTONE_PRIVATE_ADDR" placeholder:"HOST[:PORT]" help:"Where the portal reaches the game port, for players in a browser. Unset, the public address."`
	MaxPlayers    Count      `env:"WAYSTONE_MAX_PLAYERS" default:"5000" help:"Most players on this node, and in a zone whose content sets no cap."`
	MaxPerAccount Count      `env:"WAYSTONE_MAX_PER_ACCOUNT" default:"4" help:"Most characters of one account that play on this node at once."`
	DTLS          Word       `env:"WAYSTONE_DTLS" default:"auto" enum:"auto,optional,required" help:"Whether game clients must encrypt: optional, required, or auto, which is required off loopback."`
	DTLSCert      string     `env:"WAYSTONE_DTLS_CERT" type:"path" placeholder:"FILE" help:"PEM certificate for DTLS. Unset, a generated one."`
	DTLSKey       string     `env:"WAYSTONE_DTLS_KEY" type:"path" placeholder:"FILE" help:"That certificate's PEM key."`
	ClientTimeout Duration   `env:"WAYSTONE_CLIENT_TIMEOUT" default:"30s" help:"How long a silent client stays in the game."`
	World         Word       `env:"WAYSTONE_WORLD" default:"main" help:"The world that this node serves."`
	NodeName      string     `env:"WAYSTONE_NODE_NAME" placeholder:"NAME" help:"This node's name, unique among those running. Unset, from the host's name."`

	KubernetesNode        string `env:"WAYSTONE_KUBERNETES_NODE" placeholder:"NAME" help:"The pod's Kubernetes node, whose public address is used if WAYSTONE_PUBLIC_ADDR is unset."`
	KubernetesCredentials string `env:"WAYSTONE_KUBERNETES_CREDENTIALS" default:"/var/run/secrets/kubernetes.io/serviceaccount" help:"Folder of the token and ca.crt with which to look that node up."`
}

// AfterApply is called by the parser. It turns "auto" into what it means here.
func (g *Game) AfterApply() error {
	if g.DTLS == "auto" && !g.GameAddr.isLoopback() {
		g.DTLS = "required"
	}
	return nil
}
