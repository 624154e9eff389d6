package webhook

import (
	"encoding/json"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/internal/controllers"
)

const (
	snapshotName = "snapshot"
	recordName   = "record"
	reinvokeName = "reinvoke"

	// The API server calls configurations in the byte order of their names. "0-" sorts before "00" and any letter.
	snapshotConfiguration = "0-hooktrail-snapshot"
	recordConfiguration   = controllers.PolicyHolder

	domain = "hooktrail.admission.kubernetes.io"

	managedByLabel = "app.kubernetes.io/managed-by"
	localManager   = "hooktrail-serve-local"
)

// localConfigurations returns the snapshot hook's configuration and the record hook's for a server at baseURL.
// The chart's differ only in how they reach the server, and in the recorder's own namespace.
func localConfigurations(settings Settings, baseURL string, caBundle []byte) (snapshot, record *registrationv1.MutatingWebhookConfiguration) {
	configuration := func(name, hook string, reinvocation registrationv1.ReinvocationPolicyType) *registrationv1.MutatingWebhookConfiguration {
		return &registrationv1.MutatingWebhookConfiguration{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{
				"app.kubernetes.io/name": "hooktrail", managedByLabel: localManager, domain + "/hook": hook,
			}},
			Webhooks: []registrationv1.MutatingWebhook{{
				Name:                    hook + "." + domain,
				ClientConfig:            registrationv1.WebhookClientConfig{URL: new(baseURL + "/" + hook), CABundle: caBundle},
				AdmissionReviewVersions: []string{"v1"},
				FailurePolicy:           new(registrationv1.Ignore),
				SideEffects:             new(registrationv1.SideEffectClassNone),
				TimeoutSeconds:          new(int32(defaultTimeout.Seconds())),
				ReinvocationPolicy:      &reinvocation,
				Rules: []registrationv1.RuleWithOperations{{
					Operations: []registrationv1.OperationType{registrationv1.Create, registrationv1.Update},
					Rule: registrationv1.Rule{
						APIGroups: []string{"*"}, APIVersions: []string{"*"},
						// These subresources store the metadata that is sent to them.
						Resources: []string{"*", "*/status", "namespaces/finalize", "certificatesigningrequests/approval"},
					},
				}},
				NamespaceSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{
					Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpNotIn, Values: []string{metav1.NamespaceSystem},
				}}},
				MatchConditions: []registrationv1.MatchCondition{{Name: "terraform-objects", Expression: matchCondition(settings.Policy)}},
			}},
		}
	}
	snapshot = configuration(snapshotConfiguration, snapshotName, registrationv1.NeverReinvocationPolicy)
	record = configuration(recordConfiguration, recordName, registrationv1.IfNeededReinvocationPolicy)
	reinvoke := configuration("", reinvokeName, registrationv1.IfNeededReinvocationPolicy).Webhooks[0]
	reinvoke.MatchConditions = []registrationv1.MatchCondition{{Name: "asked-by-record", Expression: reinvokeCondition}}
	record.Webhooks = append(record.Webhooks, reinvoke)
	policy, _ := json.Marshal(settings.Policy) // Strings and booleans always encode.
	record.Annotations = map[string]string{controllers.PolicyAnnotation: string(policy)}
	if settings.ObserveOnly {
		record.Annotations[domain+"/observe-only"] = "true"
	}
	return snapshot, record
}
