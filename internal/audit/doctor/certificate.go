package doctor

import (
	"context"
	"crypto/x509"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/cert"

	"github.com/hooktrail/hooktrail/internal/audit/installation"
)

const (
	injectAnnotation = "cert-manager.io/inject-ca-from"
	// expiresSoon is less than the time that cert-manager leaves when it renews a certificate of 90 days.
	expiresSoon = 14 * 24 * time.Hour
)

// checkCertificate judges the CA bundles and cert-manager's view. The serving certificate itself is proved by a dry run.
func (d *doctor) checkCertificate(ctx context.Context) {
	d.check = "certificate"
	remedy := "Issue a new certificate, and run `helm upgrade` with its CA bundle."
	managed := d.Record.Annotations[injectAnnotation]
	if managed != "" {
		remedy = "Check that cert-manager and its cainjector are running."
		d.checkManagedCertificate(ctx, managed)
	}
	var expiry time.Time
	for _, c := range []*installation.Configuration{d.Snapshot, d.Record} {
		authorities, err := cert.ParseCertsPEM(c.Webhooks[0].ClientConfig.CABundle)
		if err != nil {
			d.find(Failed, remedy, "%s has no usable CA bundle.", c.Name)
			continue
		}
		expiry = slices.MaxFunc(authorities, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) }).NotAfter
		d.checkExpiry("The CA bundle of "+c.Name, expiry, remedy)
	}
	if managed != "" {
		d.otherwiseOK("Certificate %s is ready, and the CA bundle is valid until %s.", managed, expiry.Format(time.DateOnly))
	}
	d.otherwiseOK("The CA bundle is valid until %s.", expiry.Format(time.DateOnly))
}

func (d *doctor) checkExpiry(what string, expiry time.Time, remedy string) {
	if left := time.Until(expiry); left < 0 {
		d.find(Failed, remedy, "%s expired on %s.", what, expiry.Format(time.DateOnly))
	} else if left < expiresSoon {
		d.find(Warning, remedy, "%s expires on %s.", what, expiry.Format(time.DateOnly))
	}
}

// managedCertificate is the part of a cert-manager Certificate that says how it is doing.
type managedCertificate struct {
	Status struct {
		Conditions []metav1.Condition `json:"conditions"`
		NotAfter   *metav1.Time       `json:"notAfter"`
	} `json:"status"`
}

func (d *doctor) checkManagedCertificate(ctx context.Context, reference string) {
	kind, err := d.client.KindOf("cert-manager.io/v1", "Certificate")
	if err != nil {
		d.find(Failed, "Install cert-manager, or give the chart a certificate of your own.", "The certificate comes from cert-manager, which is not installed.")
		return
	}
	namespace, name, _ := strings.Cut(reference, "/")
	var c managedCertificate
	object, err := d.client.Get(ctx, d.client.Ref(kind, namespace, name))
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(object, &c)
	}
	remedy := fmt.Sprintf("See `kubectl describe certificate -n %s %s`, and its issuer.", namespace, name)
	ready := slices.IndexFunc(c.Status.Conditions, func(c metav1.Condition) bool { return c.Type == "Ready" })
	switch {
	case apierrors.IsNotFound(err):
		d.find(Failed, reinstall, "Certificate %s is missing.", reference)
	case err != nil:
		d.find(Warning, "Run doctor as somebody who may read it.", "Certificate %s was not checked: %v", reference, err)
	case ready < 0:
		d.find(Failed, remedy, "Certificate %s has not been issued.", reference)
	case c.Status.Conditions[ready].Status != metav1.ConditionTrue:
		d.find(Failed, remedy, "Certificate %s is not ready: %s", reference, c.Status.Conditions[ready].Message)
	case c.Status.NotAfter != nil:
		d.checkExpiry("Certificate "+reference, c.Status.NotAfter.Time, remedy)
	}
}
