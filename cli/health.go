package cli

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/cli/config"
)

const healthTimeout = 5 * time.Second

// healthCommand is the container's health check, where there is no curl.
type healthCommand struct {
	config.Process `group:"Process:"`
	config.HTTPS   `group:"HTTPS:"`
}

func (c *healthCommand) Run(ctx context.Context, app *app) error {
	addr, err := net.ResolveTCPAddr("tcp", string(c.AdminAddr))
	if err != nil {
		return err
	}
	if addr.IP == nil || addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	client := http.Client{Timeout: healthTimeout, Transport: &http.Transport{
		// It is our own port, and nothing secret is sent.
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
	}}
	scheme := "http"
	if c.TLSCert != "" || len(c.ACMEDomains) > 0 {
		scheme = "https"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, scheme+"://"+addr.String()+"/readyz", nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("not ready: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		reason, _ := io.ReadAll(io.LimitReader(response.Body, 200)) // the status says enough
		return fmt.Errorf("%s: %s", response.Status, strings.TrimSpace(string(reason)))
	}
	fmt.Fprintln(app.stdout, "ready")
	return nil
}
