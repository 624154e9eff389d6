about: kubernetes_secret_v1_data and kubernetes_node_taint go through their life beside others' entries and a webhook, and a hand edit shows.
existing:
  - {apiVersion: v1, kind: Secret, metadata: {name: app}, stringData: {theirs: kept}}
  - {apiVersion: v1, kind: Node, metadata: {name: $ns}}
webhooks:
  - resources: [secrets]
    edits: [{set: /data/password, value: cmVzb2x2ZWQ=, when: /data/password}]
  - resources: [nodes]
    edits: [{prefix: /spec/taints/key=pool/value, value: team-, when: /spec/taints/key=pool}]
terraform: |
  resource "kubernetes_secret_v1_data" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data  = { password = "vault:app", release = var.v }
    force = true
  }
  resource "kubernetes_node_taint" "app" {
    metadata {
      name = var.ns
    }
    taint {
      key    = "pool"
      value  = "v${var.v}"
      effect = "NoSchedule"
    }
    force = true
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2, shows: 2 changed}
  - {object: secret/app, live: {/data: {theirs: a2VwdA==, password: cmVzb2x2ZWQ=, release: Mg==}}}
  - {object: node/$ns, live: {/spec/taints/key=pool/value: team-v2}}
  - {plan: empty}
  - {object: secret/app, patch: {stringData: {release: edited}}, as: person, manager: kubectl-edit}
  - {object: node/$ns, patch: {spec: {taints: [{key: pool, value: edited, effect: NoSchedule}]}}, as: person, manager: kubectl-edit}
  - {plan: changes, shows: 2 to change}
  - {apply: ok}
  - {plan: empty}
  # The provider leaves the Secret's keys when it destroys, with or without hooktrail.
  - {apply: ok, args: [-destroy]}
  - {object: secret/app, live: {/data/theirs: a2VwdA==}}
  - {object: node/$ns, live: {/spec/taints/key=pool: null}}
