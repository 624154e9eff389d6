package webhook

import "strings"

// reinvokeHook has the record hook called a second time, which the API server does only if a later
// webhook patches. The record hook can so keep its snapshot through a second round, and still leave none.
type reinvokeHook struct{}

func (h reinvokeHook) admit(body []byte) (answer, outcome, error) {
	r, err := decodeRequest[outline](body)
	if err != nil {
		return answer{}, "", err
	}
	return answer{uid: r.UID, patch: reinvoking(metadataText(r.Object.fields, "selfLink"))}, outcomeReinvoked, nil
}

func (reinvokeHook) fallBack(r *request[outline, outline]) answer {
	a := answer{uid: r.UID}
	if selfLink := r.Object.Metadata.SelfLink; selfLink != nil {
		a.patch = reinvoking(*selfLink)
	}
	return a
}

func reinvoking(selfLink string) []operation {
	sealed, isAsked := strings.CutPrefix(selfLink, reinvokePrefix)
	if !isAsked {
		return nil
	}
	return []operation{add(selfLinkPointer, snapshotPrefix+sealed)}
}
