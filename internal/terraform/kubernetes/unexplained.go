package kubernetes

import (
	"fmt"
	"slices"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/terraform/accepted"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
	"github.com/hooktrail/hooktrail/record"
)

// settle returns the explanation with what the accepted fields, and dry runs of the configuration, add to it.
// IsShown reports whether the plan would show an addition.
func (p *planning) settle(e injection.Explanation, configuration func() (map[string]any, error), isShown func(record.Path) bool) injection.Explanation {
	file, mayAsk := p.filter.options.Accepted, !p.mode(p.next).NoDryRuns && p.mayAsk()
	if !mayAsk && !p.accepts() && !file.HasObject(p.live) || !e.MayHaveUnexplained() {
		return e
	}
	object, err := configuration()
	if err != nil {
		p.unanswered = err
		return e
	}
	differences, r := e.DifferencesFrom(object), e.Resource
	settled := differences.Settle(file.Matcher(p.live))
	var asked []*jsondiff.Change
	if mayAsk {
		if asked, p.unanswered = differences.AskAdmission(p.ctx, p.object); len(asked) > 0 {
			p.next.Asked = p.uid()
		} else if p.unanswered != nil {
			p.filter.unexplained.Store(p.uid(), true)
		}
	}
	shows := func(c *jsondiff.Change) bool { return c.Op != record.Added || isShown(c.Path) }
	if p.accepts() {
		settled = p.accept(differences, settled, asked, shows)
	}
	p.noteUnexplained(differences, shows)
	if len(settled)+len(asked) == 0 {
		return e
	}
	for _, c := range settled {
		r.Accepted = append(r.Accepted, c.Path.String())
	}
	p.next.Explained = differences.Settled()
	r.Explained = p.next.Explained
	return r.Explain(p.live)
}

// mayAsk is false if Terraform repeats a plan that admission had no part in. The plan must
// come out as it was approved, even if the apply has an API proxy or a user that the plan lacked.
func (p *planning) mayAsk() bool {
	_, wasUnexplained := p.filter.unexplained.Load(p.uid())
	couldNotAsk := wasUnexplained || p.next.ReadOnly || p.next.RefreshedWithoutProxy
	return p.filter.options.SavedPlan.allowsAsking(p.uid()) && (p.wasRefreshed || !couldNotAsk)
}

// accepts reports whether this plan revises the accepted fields. One that Terraform repeats for the apply only reads them.
func (p *planning) accepts() bool { return p.filter.options.Accept && p.wasRefreshed }

// accept chooses the fields for the file. It returns the kept differences and those that it has settled besides.
func (p *planning) accept(differences *injection.Differences, kept, asked []*jsondiff.Change, shows func(*jsondiff.Change) bool) []*jsondiff.Change {
	senderOf := differences.Senders()
	isEligible := func(c *jsondiff.Change) bool {
		return shows(c) && senderOf(c) != injection.Person && accepted.MayHold(p.live, c)
	}
	unowned := differences.Settle(func(c *jsondiff.Change) bool { return isEligible(c) && senderOf(c) == injection.Nobody })
	fields := func(why accepted.Reason, changes []*jsondiff.Change) (fields []accepted.Field) {
		for _, c := range changes {
			if isEligible(c) {
				fields = append(fields, accepted.FieldOf(p.live, c, why))
			}
		}
		return fields
	}
	p.toAccept = slices.Concat(fields(accepted.Chosen, kept), fields(accepted.MadeByDryRun, asked), fields(accepted.Unowned, unowned))
	p.toOffer = fields(accepted.Chosen, differences.Open)
	return append(kept, unowned...)
}

// reviseAccepted replaces the resource's entries, also where its plan has found no difference.
func (p *planning) reviseAccepted() {
	if !p.accepts() {
		return
	}
	r, isOwn := p.resource, map[string]bool{}
	if r.IsPartial {
		for _, c := range slices.Concat(jsondiff.Diff(r.SchemaOf(p.live), nil, r.Applied).Changes, jsondiff.Diff(r.SchemaOf(p.live), nil, r.Configured).Changes) {
			isOwn[c.Path.String()] = true
		}
	}
	p.filter.options.Accepted.Revise(p.ctx, p.object.proxy, accepted.Revision{
		Resource: p.typeName, Live: p.live, Fields: p.toAccept, Offers: p.toOffer,
		Covers: func(path string) bool { return !r.IsPartial || isOwn[path] },
	})
}

// noteUnexplained leaves out the differences that look like any change of the configuration.
func (p *planning) noteUnexplained(differences *injection.Differences, shows func(*jsondiff.Change) bool) {
	senderOf := differences.Senders()
	for _, c := range differences.Open {
		if !shows(c) || senderOf(c) != injection.Nobody || !accepted.MayHold(p.live, c) {
			continue
		}
		line := c.Path.String()
		if today := differences.Today[c]; today != nil {
			line += ": admission makes another value today"
			if was, is := imageOf(c.After), imageOf(today.After); was != is {
				line = fmt.Sprintf("%s.image: is %q, and admission injects %q today", c.Path, was, is)
			}
		}
		p.unexplained = append(p.unexplained, line)
	}
}

// imageOf returns "" unless the value is a container.
func imageOf(value any) string {
	image, _ := jsondiff.At(value, record.FieldPath("image")).(string)
	return image
}

const adviceToAccept = "To keep such fields as they are, run `hooktrail run --accept -- terraform plan`, or set HOOKTRAIL_ACCEPT=1, and commit " + accepted.FileName + "."

func (p *planning) warnOfUnexplained() {
	if len(p.unexplained) > 0 {
		p.warn("hooktrail cannot explain fields of "+p.title(),
			"No client has set these fields, so a webhook has probably added them. Nothing confirms that, so the plan removes them:"+
				summary.List(p.unexplained)+"\n\n"+adviceToAccept)
	}
}

// explainImport returns the explanation of an object for which there is no configuration yet. It asks about the additions that nobody owns.
func (c *call) explainImport(o *object, e injection.Explanation) injection.Explanation {
	differences, r := e.DifferencesFrom(e.Sent()), e.Resource
	differences.Settle(c.filter.options.Accepted.Matcher(e.Live))
	var unanswered error
	if !c.filter.options.NoDryRuns {
		_, unanswered = differences.AskAdmission(c.ctx, o)
	}
	if unanswered != nil {
		(&target{c, o, r, e.Live}).warnOfUnanswered(unanswered)
	}
	r.Explained = differences.Settled()
	return r.Explain(e.Live)
}
