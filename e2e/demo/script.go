package main

const recordPath = `jsonpath={.metadata.annotations.hooktrail\.admission\.kubernetes\.io/record}`

// script is the demo. cli is "terraform" or "tofu".
func script(cli string) []scene {
	return []scene{
		{
			claim:   "Terraform creates a Deployment with one container, and the webhook changes it on the way in.",
			command: []string{cli, "apply", "-auto-approve"},
			shows:   []string{"1 added"},
		},
		{
			claim:   "Nobody has touched it, yet a plain plan wants to undo the webhook's work, now and after every apply.",
			command: []string{cli, "plan", "-detailed-exitcode"},
			status:  2,
			shows:   []string{`"cost-center"`, `"proxy"`},
		},
		{
			claim:   "The recorder has noted on the object what was injected.",
			command: []string{"kubectl", "get", "deployment/shop", "-o", recordPath},
			shows:   []string{"cost-center", "proxy"},
		},
		{
			claim:   "Under hooktrail the same configuration, state and provider give a clean plan.",
			command: []string{"hooktrail", "run", "--", cli, "plan", "-detailed-exitcode"},
			shows:   []string{"No changes."},
		},
		{
			claim:   "Now somebody edits the Deployment by hand.",
			command: []string{"kubectl", "label", "deployment/shop", "debug=on"},
			shows:   []string{"labeled"},
		},
		{
			claim:   "That is real drift, so it shows. The injected fields stay hidden.",
			command: []string{"hooktrail", "run", "--", cli, "plan", "-detailed-exitcode"},
			status:  2,
			shows:   []string{`"debug"`},
			hides:   []string{"cost-center", "proxy"},
		},
		{
			claim:   "explain marks the injected fields in the object itself.",
			command: []string{"hooktrail", "explain", "deployment/shop"},
			shows:   []string{"cost-center", "added by"},
		},
		{
			claim:   "audit lists every injection in the cluster, and flags the risky ones. The hand edit is not among them.",
			command: []string{"hooktrail", "audit", "-A"},
			shows:   []string{"cost-center", "proxy"},
			hides:   []string{"debug"},
		},
	}
}
