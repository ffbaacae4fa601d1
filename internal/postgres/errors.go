package postgres

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// PostgreSQL's error codes.
const (
	invalidParameterValue = "22023"
	integrityViolations   = "23" // a class
	uniqueViolation       = "23505"
	readOnlyTransaction   = "25006"
	idleInTransaction     = "25P03"
	invalidAuthorization  = "28000"
	invalidPassword       = "28P01"
	unknownDatabase       = "3D000"
	deadlockDetected      = "40P01"
	insufficientPrivilege = "42501"
	undefinedObject       = "42704"
	tooManyConnections    = "53300"
	lockNotAvailable      = "55P03"
	adminShutdown         = "57P01"
	crashShutdown         = "57P02"
	cannotConnectNow      = "57P03"
)

// Contended reports whether err ended a transaction only because others held what it
// needed, so that it is worth running again.
func Contended(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (failure.Code == lockNotAvailable || failure.Code == deadlockDetected)
}

// Duplicate reports whether err means that a unique index has the value already.
func Duplicate(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == uniqueViolation
}

// Outage reports whether err means that the database is away or overwhelmed.
func Outage(err error) bool {
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return true
	}
	if pg, ok := errors.AsType[*pgconn.PgError](err); ok {
		// Connection exceptions, insufficient resources, and operator intervention.
		return strings.HasPrefix(pg.Code, "08") || strings.HasPrefix(pg.Code, "53") || strings.HasPrefix(pg.Code, "57") || pg.Code == idleInTransaction
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, context.Canceled) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) || pgconn.SafeToRetry(err)
}

// ReadOnly reports whether err means that the database takes no writes, as in a failover.
func ReadOnly(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == readOnlyTransaction
}

// remedies says what to do about each way in which a server refuses a connection.
var remedies = map[string]string{
	invalidPassword:       "check the user and the password in DATABASE_URL",
	invalidAuthorization:  "check the user and sslmode in DATABASE_URL, and that the server lets this machine in",
	unknownDatabase:       "create it, or correct its name in DATABASE_URL",
	insufficientPrivilege: "make the user in DATABASE_URL the owner of the database",
	tooManyConnections:    "close other connections, raise the server's limit, or lower pool_max_conns in each process's DATABASE_URL",
	undefinedObject:       "correct that parameter of DATABASE_URL",
	invalidParameterValue: "correct that parameter of DATABASE_URL",
	adminShutdown:         "try again when it is up",
	crashShutdown:         "try again when it is up",
	cannotConnectNow:      "try again when it is up",
}

var errURLSyntax = errors.New("DATABASE_URL is not valid: write postgres://USER:PASSWORD@HOST:5432/DATABASE, " +
	"with any of @ / % in the password percent-encoded, or put the password in DATABASE_PASSWORD")

// explainParse names what is wrong with a URL, without quoting it.
func explainParse(err error) error {
	failure, ok := errors.AsType[*pgconn.ParseConfigError](err)
	if !ok {
		return errURLSyntax
	}
	failure.ConnString = ""
	_, cause, _ := strings.Cut(failure.Error(), ": ")
	switch {
	// These may quote a piece of a password that was taken for something else.
	case strings.HasPrefix(cause, "failed to parse as"), strings.HasPrefix(cause, "invalid port"):
		return errURLSyntax
	case strings.HasPrefix(cause, "failed to configure TLS"):
		return fmt.Errorf("cannot set up TLS for the database (%w): correct sslmode, sslrootcert, sslcert or sslkey in DATABASE_URL", failure.Unwrap())
	}
	return fmt.Errorf("a parameter of DATABASE_URL is not valid: %s", cause)
}

// explainConnect names the cause of a failure to connect, and its remedy.
func explainConnect(config *pgconn.Config, err error) error {
	where := net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port)))
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		if remedy, known := remedies[refusal.Code]; known {
			return fmt.Errorf("the database at %s refused us (%s): %s", where, refusal.Message, remedy)
		}
		return fmt.Errorf("the database at %s refused us (%s)", where, refusal.Message)
	}
	cause, remedy := strings.Join(strings.Fields(err.Error()), " "), "check the server, and DATABASE_URL"
	if failure, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		cause, remedy = failure.Error(), "set sslrootcert in DATABASE_URL to the file of your provider's CA certificate"
	} else if failure, ok := errors.AsType[x509.HostnameError](err); ok {
		cause, remedy = failure.Error(), "use a host name in DATABASE_URL that the certificate has"
	} else if failure, ok := errors.AsType[x509.CertificateInvalidError](err); ok {
		cause, remedy = failure.Error(), "renew the server's certificate, or set this machine's clock"
	} else if failure, ok := errors.AsType[*net.DNSError](err); ok {
		cause, remedy = failure.Err, "correct the host name in DATABASE_URL"
	} else if errors.Is(err, context.DeadlineExceeded) {
		cause, remedy = "no answer", "check that PostgreSQL runs there and that no firewall is in the way, or correct DATABASE_URL"
	} else if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		cause, remedy = failure.Err.Error(), "start PostgreSQL there, or correct DATABASE_URL"
	} else if strings.HasSuffix(cause, "server refused TLS connection") {
		cause, remedy = "it does not offer TLS", "turn on ssl in the server, or change sslmode in DATABASE_URL"
	}
	return fmt.Errorf("cannot connect to the database at %s (%s): %s", where, cause, remedy)
}
