// Package doctor checks an installation of the recorder.
package doctor

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/installation"
	"github.com/hooktrail/hooktrail/internal/audit/terminal"
)

// Status is the outcome of a check.
type Status string

// A warning leaves the recorder working, or means that the check could not be made.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
)

// Finding is the result of a check.
type Finding struct {
	Check   string `json:"check"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	// Remedy says what to do. Only findings that are OK have none.
	Remedy string `json:"remedy,omitempty"`
}

// Report is the findings of all checks.
type Report struct {
	Findings []Finding `json:"findings"`
}

type doctor struct {
	installation.Installation
	client *cluster.Client
	report Report
	// check is the name of the check under way.
	check string
}

// Examine runs the checks. The hooks are tried in the client's namespace; scope is where to look at Terraform's objects.
func Examine(ctx context.Context, client *cluster.Client, scope cluster.Scope) Report {
	d := &doctor{client: client, check: "registration"}
	var err error
	if d.Installation, err = installation.Find(ctx, client); err != nil {
		d.find(Warning, "Run doctor as somebody who may list mutating webhook configurations.", "Not checked, nor order and certificate: %v", err)
	} else if !d.checkRegistration() {
		return d.report
	} else {
		d.checkOrder()
		d.checkCertificate(ctx)
	}
	reachable := d.checkReachable(ctx)
	recording := reachable && d.checkRecording(ctx)
	objects := d.survey(ctx, scope)
	trials := d.trials(ctx, objects.examples)
	if reachable {
		d.checkReinvocation(ctx, trials)
	}
	d.checkValidators(ctx, trials)
	d.checkControllers(objects)
	if recording {
		d.checkRecords(ctx, objects)
	}
	return d.report
}

func (d *doctor) find(status Status, remedy, format string, args ...any) {
	d.report.Findings = append(d.report.Findings, Finding{d.check, status, fmt.Sprintf(format, args...), remedy})
}

// otherwiseOK notes that the check under way passed, unless it has found something.
func (d *doctor) otherwiseOK(format string, args ...any) {
	if !slices.ContainsFunc(d.report.Findings, func(f Finding) bool { return f.Check == d.check }) {
		d.find(OK, "", format, args...)
	}
}

// Healthy reports whether no check failed.
func (r Report) Healthy() bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Status == Failed })
}

// WriteText prints the report for people.
func (r Report) WriteText(out io.Writer, palette terminal.Palette) error {
	colors := map[Status]terminal.Color{OK: terminal.Green, Warning: terminal.Yellow, Failed: terminal.Red}
	var text strings.Builder
	for _, f := range r.Findings {
		fmt.Fprintf(&text, "%s %-13s %s\n", palette.Paint(colors[f.Status], fmt.Sprintf("%-8s", f.Status)), f.Check, terminal.Safe(f.Message))
		if f.Remedy != "" {
			fmt.Fprintf(&text, "%22s %s\n", "->", terminal.Safe(f.Remedy))
		}
	}
	_, err := io.WriteString(out, text.String())
	return err
}
