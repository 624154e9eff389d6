package webhook

import (
	"fmt"
	"strings"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

const (
	// The API server puts the webhook's name before these keys, and refuses a second value for one.
	auditKey            = "injected"
	auditKeySecondRound = "injected-second-round"
	maxAuditText        = 4 << 10
)

// report tells the client, the audit log, the log and the metrics what a write brought. It names paths, never values.
func (h *recordHook) report(r *header, result recorder.Result, secondRound bool) answer {
	a := answer{uid: r.UID}
	if len(result.Injected) > 0 {
		key := auditKey
		if secondRound {
			key = auditKeySecondRound
		}
		a.audit = map[string]string{key: listPaths(result.Injected)}
	}
	counts := !r.DryRun && !secondRound
	if counts {
		for _, entry := range result.Injected {
			h.metrics.entries.WithLabelValues(string(entry.Op), string(entry.By), string(entry.Evidence)).Inc()
		}
	}
	warn := func(problem, text string) {
		a.warnings = append(a.warnings, "hooktrail: "+text)
		if counts {
			h.metrics.recordProblems.WithLabelValues(problem).Inc()
			h.log.Info("Warned the client", append(r.logValues(), "warning", text)...)
		}
	}
	if result.Omitted > 0 && !h.observeOnly {
		warn(problemCutShort, fmt.Sprintf("the record has no room for %d of its entries, whose fields show in Terraform's plans", result.Omitted))
	}
	if result.Refused {
		warn(problemRefused, "nothing was adopted, because the recorder's policy does not list you under adopters")
	}
	if result.Damaged != nil {
		warn(problemDamaged, "the stored record hides nothing: "+result.Damaged.Error())
	}
	return a
}

func listPaths(entries []record.Entry) string {
	var text strings.Builder
	for i, entry := range entries {
		line := entry.ID()
		if i > 0 {
			text.WriteString("; ")
		}
		if text.Len()+len(line) > maxAuditText {
			fmt.Fprintf(&text, "%d more", len(entries)-i)
			break
		}
		text.WriteString(line)
	}
	return text.String()
}
