package wire

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// The calls that hooktrail looks into. Their names are the same in both protocol versions.
const (
	Read           = "ReadResource"
	Plan           = "PlanResourceChange"
	Apply          = "ApplyResourceChange"
	ReadDataSource = "ReadDataSource"
)

// The call that validates a resource's configuration, in versions 5 and 6, and the field that holds that.
const (
	Validate5 = "ValidateResourceTypeConfig"
	Validate6 = "ValidateResourceConfig"

	ValidateConfig Field = 2
)

// TypeName is the first field of each of those calls' requests.
const TypeName Field = 1

// Fields of the requests and responses that validate and configure a provider. The settings are its provider block.
const (
	ValidateSettings    Field = 1
	ValidateDiagnostics Field = 2

	ConfigureSettings     Field = 2
	ConfigureCapabilities Field = 3
	ConfigureDiagnostics  Field = 1

	// DeferralAllowed is a field of Terraform's capabilities.
	DeferralAllowed Field = 1
)

// Fields of ReadResource's request and response.
const (
	ReadCurrentState Field = 2
	ReadPrivate      Field = 3
	ReadProviderMeta Field = 4
	ReadIdentity     Field = 6

	ReadNewState    Field = 1
	ReadDiagnostics Field = 2
	ReadNewPrivate  Field = 3
	ReadNewIdentity Field = 5
)

// Fields of PlanResourceChange's request and response.
const (
	PlanPriorState    Field = 2
	PlanProposedState Field = 3
	PlanConfig        Field = 4
	PlanPriorPrivate  Field = 5

	PlanPlannedState    Field = 1
	PlanRequiresReplace Field = 2
	PlanPlannedPrivate  Field = 3
	PlanDiagnostics     Field = 4
)

// Fields of ApplyResourceChange's request and response.
const (
	ApplyPriorState      Field = 2
	ApplyPlannedState    Field = 3
	ApplyConfig          Field = 4
	ApplyPlannedPrivate  Field = 5
	ApplyProviderMeta    Field = 6
	ApplyPlannedIdentity Field = 7

	ApplyNewState    Field = 1
	ApplyNewPrivate  Field = 2
	ApplyDiagnostics Field = 3
	ApplyNewIdentity Field = 5
)

// Fields of ReadDataSource's request and response.
const (
	DataConfig Field = 2

	DataState       Field = 1
	DataDiagnostics Field = 2
)

// Severity grades a diagnostic.
type Severity uint64

// The severities of the protocol.
const (
	Error   Severity = 1
	Warning Severity = 2
)

const (
	diagnosticSeverity Field = 1
	diagnosticSummary  Field = 2
	diagnosticDetail   Field = 3
)

// Diagnostic encodes a message for the user.
func Diagnostic(severity Severity, summary, detail string) Message {
	m := Message(protowire.AppendVarint(protowire.AppendTag(nil, diagnosticSeverity, protowire.VarintType), uint64(severity)))
	return m.Append(diagnosticSummary, []byte(summary)).Append(diagnosticDetail, []byte(detail))
}

// Errors returns the text of the errors in a field of diagnostics, or "" if there are none.
func (m Message) Errors(diagnostics Field) string {
	return m.describe(diagnostics, func(severity Severity) bool { return severity == Error })
}

// Diagnostics is like [Message.Errors], for diagnostics of any severity.
func (m Message) Diagnostics(diagnostics Field) string {
	return m.describe(diagnostics, func(Severity) bool { return true })
}

func (m Message) describe(diagnostics Field, wanted func(Severity) bool) string {
	var text strings.Builder
	for d := range m.All(diagnostics) {
		if wanted(Severity(d.Number(diagnosticSeverity))) {
			fmt.Fprintf(&text, "%s: %s\n", d.Get(diagnosticSummary), d.Get(diagnosticDetail))
		}
	}
	return text.String()
}
