package cli

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/waystone-mmo/waystone/cli/config"
)

const (
	// publicAddrAnnotation gives the address of a machine whose Node does not show it.
	publicAddrAnnotation = "waystone/public-addr"
	kubernetesTimeout    = 20 * time.Second
)

// A kubernetesNode is what matters here of a Node object, which is a machine.
type kubernetesNode struct {
	Metadata struct{ Annotations map[string]string }
	Spec     struct{ ProviderID string }
	Status   struct {
		Addresses []struct{ Type, Address string }
	}
}

// findPublicAddr returns the setting if there is one, and otherwise the address of
// the Kubernetes node that the settings name, if any.
func findPublicAddr(ctx context.Context, settings config.Game) (addr config.PublicAddr, err error) {
	if settings.PublicAddr.Host != "" || settings.KubernetesNode == "" {
		return settings.PublicAddr, nil
	}
	node, err := getKubernetesNode(ctx, settings.KubernetesNode, settings.KubernetesCredentials)
	if err == nil {
		addr, err = node.publicAddr()
	}
	if err != nil {
		return addr, fmt.Errorf("find the public address of the Kubernetes node %s: %w", settings.KubernetesNode, err)
	}
	return addr, nil
}

func (n kubernetesNode) publicAddr() (addr config.PublicAddr, err error) {
	if annotated := n.Metadata.Annotations[publicAddrAnnotation]; annotated != "" {
		if err := addr.UnmarshalText([]byte(annotated)); err != nil {
			return addr, fmt.Errorf("in its annotation %s, %w", publicAddrAnnotation, err)
		}
		return addr, nil
	}
	if external := n.address("ExternalIP"); external.IsValid() {
		return config.PublicAddr{Host: external.String()}, nil
	}
	// A rented server's only address is its internal one, and so is a laptop's.
	// In these clouds no player can reach it.
	provider, _, _ := strings.Cut(n.Spec.ProviderID, ":")
	if internal := n.address("InternalIP"); internal.IsValid() && provider != "aws" && provider != "gce" && provider != "azure" {
		return config.PublicAddr{Host: internal.String()}, nil
	}
	return addr, fmt.Errorf("it has no ExternalIP: run game pods in a node pool with public addresses, or annotate the node with %s=HOST", publicAddrAnnotation)
}

// address prefers IPv4, which every player has.
func (n kubernetesNode) address(kind string) (best netip.Addr) {
	for _, a := range n.Status.Addresses {
		if ip, err := netip.ParseAddr(a.Address); err == nil && a.Type == kind && !best.Is4() {
			best = ip
		}
	}
	return best
}

// getKubernetesNode asks the API server as the pod's service account.
func getKubernetesNode(ctx context.Context, name, credentials string) (node kubernetesNode, err error) {
	host, port := os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT")
	if host == "" || port == "" {
		return node, errors.New("WAYSTONE_KUBERNETES_NODE works only in a pod, which has KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT")
	}
	token, tokenErr := os.ReadFile(filepath.Join(credentials, "token"))
	authority, authorityErr := os.ReadFile(filepath.Join(credentials, "ca.crt"))
	if err := errors.Join(tokenErr, authorityErr); err != nil {
		return node, fmt.Errorf("the pod needs its service account's token mounted: %w", err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority) // if there is none, the request says so
	client := http.Client{Timeout: kubernetesTimeout, Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}}

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+net.JoinHostPort(host, port)+"/api/v1/nodes/"+url.PathEscape(name), nil)
	if err != nil {
		return node, err
	}
	request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(string(token)))
	response, err := client.Do(request)
	if err != nil {
		return node, err
	}
	defer response.Body.Close()
	body := json.NewDecoder(io.LimitReader(response.Body, 4<<20))
	if response.StatusCode != http.StatusOK {
		var status struct{ Message string }
		_ = body.Decode(&status) // without a message there is still the code
		return node, fmt.Errorf("the API server answered %s: %s", response.Status, status.Message)
	}
	err = body.Decode(&node)
	return node, err
}
