package deploy

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/waystone-mmo/waystone/test/apptest"
	"github.com/waystone-mmo/waystone/test/dbtest"
)

// startKubernetes runs etcd and an API server on loopback, and returns a way to
// run kubectl against them, with the server's port and certificate.
func startKubernetes(t *testing.T) (kubectl func(args ...string) *exec.Cmd, port, certificate string) {
	etcd, apiserver, client := apptest.Need(t, "etcd"), apptest.Need(t, "kube-apiserver"), apptest.Need(t, "kubectl")
	dir := t.TempDir()
	local := func() string { return fmt.Sprint("http://127.0.0.1:", apptest.FreePort(t)) }
	store, peer := local(), local()
	apptest.Launch(t, exec.Command(etcd, "--data-dir", filepath.Join(dir, "etcd"),
		"--listen-client-urls", store, "--advertise-client-urls", store,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer))

	signer, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	der, _ := x509.MarshalECPrivateKey(signer)
	key := write(t, dir, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der})))
	token, port := rand.Text(), strconv.Itoa(apptest.FreePort(t))
	apptest.Launch(t, exec.Command(apiserver, "--etcd-servers", store, "--cert-dir", dir, "--authorization-mode", "RBAC",
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--endpoint-reconciler-type", "none", "--secure-port", port,
		"--service-cluster-ip-range", "10.0.0.0/24", "--token-auth-file", write(t, dir, "tokens", token+",test,1,system:masters"),
		"--service-account-issuer", "test", "--service-account-key-file", key, "--service-account-signing-key-file", key))

	kubeconfig := write(t, dir, "kubeconfig", "")
	kubectl = func(args ...string) *exec.Cmd {
		return exec.Command(client, append([]string{
			"--kubeconfig", kubeconfig, "--cache-dir", dir, "--server", "https://127.0.0.1:" + port, "--token", token,
			"--certificate-authority", filepath.Join(dir, "apiserver.crt"), "--namespace", "waystone",
		}, args...)...)
	}
	apptest.Eventually(t, "the API server is ready", func() bool {
		time.Sleep(time.Second) // each try is a process
		return kubectl("get", "--raw", "/readyz").Run() == nil
	})
	return kubectl, port, read(t, filepath.Join(dir, "apiserver.crt"))
}

func TestKubernetesAcceptsTheManifests(t *testing.T) {
	t.Parallel()
	kubectl, port, certificate := startKubernetes(t)
	run(t, kubectl("apply", "--server-side", "--validate=strict", "--warnings-as-errors", "-k", "kubernetes"))

	// A machine as EKS describes one, and what the kubelet gives a game pod on it.
	pod := t.TempDir()
	run(t, kubectl("create", "-f", write(t, pod, "node.json", `{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "machine"},
		"spec": {"providerID": "aws:///eu-west-1a/i-1"},
		"status": {"addresses": [{"type": "InternalIP", "address": "10.0.0.5"}, {"type": "ExternalIP", "address": "203.0.113.5"}]}}`)))
	account := run(t, kubectl("get", "deployment", "game", "-o", "jsonpath={.spec.template.spec.serviceAccountName}"))
	write(t, pod, "token", run(t, kubectl("create", "token", account)))
	write(t, pod, "ca.crt", certificate)

	var configs struct {
		Items []struct{ Data map[string]string }
	}
	decode(t, run(t, kubectl("get", "configmaps", "-o", "json")), &configs)
	for _, name := range []string{"web", "game"} {
		get := func(kind, path string) string { return run(t, kubectl("get", kind, name, "-o", "jsonpath={"+path+"}")) }
		if budget, pods := get("pdb", ".spec.selector.matchLabels"), get("deployment", ".spec.template.metadata.labels"); budget != pods {
			t.Errorf("%s's disruption budget selects %s, but its pods are %s", name, budget, pods)
		}
		var container struct {
			Args []string
			Env  []struct {
				Name      string
				ValueFrom struct{ FieldRef struct{ FieldPath string } }
			}
		}
		decode(t, get("deployment", ".spec.template.spec.containers[0]"), &container)
		settings := maps.Clone(configs.Items[0].Data)
		for _, variable := range container.Env {
			settings[variable.Name] = map[string]string{"metadata.name": "pod", "spec.nodeName": "machine", "status.podIP": "127.0.0.1"}[variable.ValueFrom.FieldRef.FieldPath]
		}
		settings["KUBERNETES_SERVICE_HOST"], settings["KUBERNETES_SERVICE_PORT"], settings["WAYSTONE_KUBERNETES_CREDENTIALS"] = "127.0.0.1", port, pod
		site := startsWith(t, settings, container.Args)
		if name == "game" {
			var host string
			if err := dbtest.Connect(t, site.DatabaseURL).QueryRow(t.Context(), "SELECT host FROM nodes").Scan(&host); host != "203.0.113.5" {
				t.Errorf("players are sent to %q: %v", host, err)
			}
		}
	}
}
