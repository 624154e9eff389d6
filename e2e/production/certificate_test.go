//go:build linux

package production

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	certmanagerv1 "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/yaml"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
)

// issue stores a new certificate for the host in a Secret, and returns its authority.
func issue(t *testing.T, secretName, host string) (authority []byte) {
	t.Helper()
	chain, key, err := cert.GenerateSelfSignedCertKey(host, nil, nil)
	assert.NoError(t, err)
	authority = try(cert.EncodeCertificates(try(cert.ParseCertsPEM(chain)).or(t)[1])).or(t)
	kubectl(t, "-n", name, "delete", "secret", secretName, "--ignore-not-found")
	try(cluster.Deployer.Clientset.CoreV1().Secrets(name).Create(t.Context(), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: secretName},
		Data:       map[string][]byte{"tls.crt": chain, "tls.key": key, "ca.crt": authority},
	}, metav1.CreateOptions{})).or(t)
	return authority
}

// issueSigningKey stores a new signing key in a Secret, and returns its certificate.
func issueSigningKey(t *testing.T, secretName string) []byte {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	assert.NoError(t, err)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: try(x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, private)).or(t)})
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: try(x509.MarshalPKCS8PrivateKey(private)).or(t)})
	try(cluster.Deployer.Clientset.CoreV1().Secrets(name).Create(t.Context(), &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: secretName}, Data: map[string][]byte{"tls.crt": certificate, "tls.key": key},
	}, metav1.CreateOptions{})).or(t)
	return certificate
}

func TestALostSigningKeyLeavesRecordsUnverified(t *testing.T) {
	r := install(t, patient)
	owner := terraform(t, namespaceWith(t, "rekeyed", inject), configMaps)
	old := owner.create(t, configMap("old"))
	assert.Equal(t, "entries under the first key", entriesOf(old), injectedEntries)
	issueSigningKey(t, "own-signing-key")
	r.upgrade(patient, "--set=signing.secretName=own-signing-key")
	r.rollPods()
	r.awaitRecording()
	assert.Equal(t, "the same under the next", entriesOf(old), "")
	assert.Equal(t, "a new object's", entriesOf(owner.create(t, configMap("new"))), injectedEntries)
}

func ensureNamespace(t *testing.T) {
	t.Helper()
	try(cluster.Deployer.KubectlWithInput(t.Context(), `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "hooktrail"}}`, "apply", "-f", "-")).or(t)
}

// No cert-manager runs here. Its types and CRDs judge the chart's objects, and the test does what they ask for.
func TestCertManager(t *testing.T) {
	const source = "--set=certificate.source=cert-manager"
	module := try(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/cert-manager/cert-manager").Output()).or(t)
	for _, resource := range []string{"certificates", "issuers"} {
		kubectl(t, "create", "-f", filepath.Join(strings.TrimSpace(string(module)), "deploy", "crds", "cert-manager.io_"+resource+".yaml"))
		// kubectl wait fails on a CRD that has no conditions yet, and discovery lags behind them.
		assert.NoError(t, lab.WaitFor(t.Context(), resource, func(ctx context.Context) error {
			_, err := cluster.Deployer.Kubectl(ctx, "get", resource+".cert-manager.io")
			return err
		}))
	}
	ensureNamespace(t)
	ownIssuer := render(t, source, "--set=certificate.issuerRef.name=company,certificate.issuerRef.kind=ClusterIssuer,keys.secretName=keys")
	wantAccepted(t, ownIssuer)
	assert.Equal(t, "Issuers beside one's own", len(decodeAll[certmanagerv1.Issuer](t, ownIssuer, "Issuer")), 1)
	rendered := render(t, source)
	wantAccepted(t, rendered)
	assert.Equal(t, "rendered twice, as Argo CD does", render(t, source), rendered)
	kubectl(t, "apply", "-k", "../../config", "--server-side", "--dry-run=server", "--validate=strict")

	r := installChart(t, patient, source)
	issuers, certificates := map[string]certmanagerv1.Issuer{}, map[string]certmanagerv1.Certificate{}
	for _, issuer := range decodeAll[certmanagerv1.Issuer](t, rendered, "Issuer") {
		issuers[issuer.Name] = issuer
	}
	for _, certificate := range decodeAll[certmanagerv1.Certificate](t, rendered, "Certificate") {
		certificates[certificate.Namespace+"/"+certificate.Name] = certificate
	}
	serving := certificates[configurations(t)[0].Annotations[certmanagerv1.WantInjectAnnotation]].Spec
	authority := certificates["hooktrail/hooktrail-ca"].Spec
	assert.Equal(t, "the serving certificate's issuer signs with", issuers[serving.IssuerRef.Name].Spec.CA.SecretName, authority.SecretName)
	assert.Equal(t, "the authority is a self-signed one", authority.IsCA && issuers[authority.IssuerRef.Name].Spec.SelfSigned != nil, true)
	assert.Equal(t, "the key that the shared key comes from", serving.PrivateKey.RotationPolicy, certmanagerv1.RotationPolicyNever)

	bundle := base64.StdEncoding.EncodeToString(issue(t, serving.SecretName, serving.DNSNames[0]))
	for _, c := range configurations(t) {
		kubectl(t, "patch", "mutatingwebhookconfiguration", c.Name, "--field-manager=cainjector", "--type=json",
			"-p", fmt.Sprintf(`[{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": %q}]`, bundle))
	}
	holder := try(cluster.Deployer.Clientset.AdmissionregistrationV1().ValidatingWebhookConfigurations().Get(t.Context(), record.KeyHolder, metav1.GetOptions{})).or(t)
	signing := certificates[holder.Annotations[certmanagerv1.WantInjectAnnotation]].Spec
	assert.Equal(t, "the signing key", *signing.PrivateKey, certmanagerv1.CertificatePrivateKey{
		Algorithm: certmanagerv1.Ed25519KeyAlgorithm, Encoding: certmanagerv1.PKCS8, RotationPolicy: certmanagerv1.RotationPolicyNever,
	})
	kubectl(t, "patch", "validatingwebhookconfiguration", holder.Name, "--field-manager=cainjector", "--type=json", "-p",
		fmt.Sprintf(`[{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": %q}]`, base64.StdEncoding.EncodeToString(issueSigningKey(t, signing.SecretName))))
	r.startPods()
	r.awaitRecording()
	r.upgrade(source)
	r.awaitRecording()
}

func TestAUsersCertificate(t *testing.T) {
	ensureNamespace(t)
	flags := []string{patient, "--set=certificate.source=secret,certificate.secretName=own"}
	first := issue(t, "own", "hooktrail.hooktrail.svc")
	r := install(t, flags...)
	expiry := try(cert.ParseCertsPEM(secret(t, "own").Data["tls.crt"])).or(t)[0].NotAfter
	assert.Equal(t, "the expiry", r.pods[0].metric(t, "hooktrail_certificate_expiry_timestamp_seconds"), int(expiry.Unix()))

	// A new private key is a new shared key, which running pods must come to agree on with new ones.
	bundle := filepath.Join(t.TempDir(), "ca.crt")
	assert.NoError(t, os.WriteFile(bundle, append(first, issue(t, "own", "hooktrail.hooktrail.svc")...), 0o600))
	r.upgrade(append(flags, "--set-file=certificate.caBundle="+bundle)...)
	r.pods[1].syncVolumes(t)
	r.pods[1].awaitLog(t, "Updated current TLS certificate", 2)
	r.killPods(1)
	r.startPods()
	r.awaitRecording()
}

func TestAClientAuthorityKeepsOtherCallersOut(t *testing.T) {
	ensureNamespace(t)
	kubectl(t, "-n", name, "create", "configmap", "callers", "--from-literal=ca.crt="+string(cluster.Deployer.Config.CertData))
	r := installChart(t, "--set=webhook.clientCAConfigMap=callers,replicas=1")
	r.startPods()
	call := func(client *http.Client) error {
		reply, err := client.Post("https://"+r.pods[0].address("https")+"/record", "application/json", strings.NewReader("{}"))
		if err == nil {
			reply.Body.Close()
		}
		return err
	}
	assert.Equal(t, "a caller without a certificate is refused", call(directClient(t, tls.Certificate{})) != nil, true)
	assert.Equal(t, "calls", r.metric(calls), 0)
	own := cluster.Deployer.Config
	assert.NoError(t, call(directClient(t, try(tls.X509KeyPair(own.CertData, own.KeyData)).or(t))))
}

// decodeAll reads the rendered objects of one kind, and refuses fields that the type lacks.
func decodeAll[T any](t *testing.T, rendered, kind string) []T {
	t.Helper()
	var objects []T
	for document := range strings.SplitSeq(rendered, "\n---\n") {
		if strings.Contains(document, "\nkind: "+kind+"\n") {
			var decoded T
			assert.NoError(t, yaml.UnmarshalStrict([]byte(document), &decoded))
			objects = append(objects, decoded)
		}
	}
	return objects
}
