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

	"github.com/waystone-mmo/waystone/internal/apptest"
)

// startKubernetes runs etcd and an API server on loopback, and returns a way to
// run kubectl against them.
func startKubernetes(t *testing.T) (kubectl func(args ...string) *exec.Cmd) {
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
	apptest.Launch(t, exec.Command(apiserver, "--etcd-servers", store, "--cert-dir", dir,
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
	return kubectl
}

func TestKubernetesAcceptsTheManifests(t *testing.T) {
	t.Parallel()
	kubectl := startKubernetes(t)
	run(t, kubectl("apply", "--server-side", "--validate=strict", "--warnings-as-errors", "-k", "kubernetes"))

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
			Env  []struct{ Name string }
		}
		decode(t, get("deployment", ".spec.template.spec.containers[0]"), &container)
		settings := maps.Clone(configs.Items[0].Data)
		for _, variable := range container.Env {
			settings[variable.Name] = "127.0.0.1" // a pod's name or its machine's address
		}
		startsWith(t, settings, container.Args)
	}
}
