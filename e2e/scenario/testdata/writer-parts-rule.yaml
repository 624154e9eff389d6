about: Under rules, a controller overwrites what each kind of part sets, more than once and across updates.
object: deployment/app
existing:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: app}
    spec:
      replicas: 0
      selector: {matchLabels: {app: app}}
      template:
        metadata: {labels: {app: app}}
        spec: {containers: [{name: app, image: nginx}]}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: app}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: app}}
  - {apiVersion: v1, kind: Secret, metadata: {name: app}}
  - {apiVersion: v1, kind: Node, metadata: {name: $ns}}
recorder_policy:
  controllers:
    - {name: operator, users: [operator], paths: [metadata.labels.tier, metadata.annotations.role, '**.env[name=LEVEL]', data.token, spec.taints]}
terraform: |
  resource "kubernetes_env" "app" {
    api_version = "apps/v1"
    kind        = "Deployment"
    container   = "app"
    metadata {
      name      = "app"
      namespace = var.ns
    }
    env {
      name  = "LEVEL"
      value = "info"
    }
    env {
      name  = "RELEASE"
      value = var.v
    }
  }
  resource "kubernetes_annotations" "app" {
    api_version = "v1"
    kind        = "ServiceAccount"
    metadata {
      name      = "app"
      namespace = var.ns
    }
    annotations = { role = "reader", release = var.v }
  }
  # Its only key, so Terraform's entry in managedFields goes with it.
  resource "kubernetes_labels" "app" {
    api_version = "v1"
    kind        = "ConfigMap"
    metadata {
      name      = "app"
      namespace = var.ns
    }
    labels = { tier = "bronze" }
  }
  resource "kubernetes_secret_v1_data" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data  = { token = var.v == "3" ? "mine" : "placeholder", release = var.v }
    force = true
  }
  resource "kubernetes_node_taint" "app" {
    metadata {
      name = var.ns
    }
    force = true
    taint {
      key    = "node.kubernetes.io/not-ready"
      value  = ""
      effect = "NoSchedule"
    }
    taint {
      key    = "release"
      value  = var.v
      effect = "NoSchedule"
    }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {patch: {spec: {template: {spec: {containers: [{name: app, env: [{name: LEVEL, value: debug}]}]}}}}, as: operator, manager: operator, type: strategic}
  - {object: serviceaccount/app, patch: {metadata: {annotations: {role: writer}}}, as: operator, manager: operator}
  - {object: configmap/app, patch: {metadata: {labels: {tier: gold}}}, as: operator, manager: operator}
  - {object: secret/app, patch: {stringData: {token: issued}}, as: operator, manager: operator}
  - {object: node/$ns, patch: [{op: add, path: /spec/taints/-, value: {key: draining, effect: NoSchedule}}], as: operator, manager: operator, type: json}
  - {plan: empty}
  - {apply: ok, v: 2}
  - {plan: empty}
  - live: {/spec/template/spec/containers/0/env/name=LEVEL/value: debug, /spec/template/spec/containers/0/env/name=RELEASE/value: '2'}
  - {object: serviceaccount/app, live: {/metadata/annotations/role: writer, /metadata/annotations/release: '2'}}
  - {object: secret/app, live: {/data/token: aXNzdWVk, /data/release: Mg==}}
  - {object: node/$ns, live: {/spec/taints/key=draining/effect: NoSchedule, /spec/taints/key=release/value: '2'}}
  - {object: serviceaccount/app, patch: {metadata: {annotations: {role: admin}}}, as: operator, manager: operator}
  - {patch: {spec: {template: {spec: {containers: [{name: app, env: [{name: LEVEL, value: trace}]}]}}}}, as: operator, manager: operator, type: strategic}
  - {plan: empty}
  # A new value in the configuration wins.
  - {apply: ok, v: 3}
  - {object: secret/app, live: {/data/token: bWluZQ==}}
  # A plain run leaves the controller's label in state.
  - {apply: ok, stock: true, args: [-refresh-only, -target=kubernetes_labels.app]}
  - {plan: empty}
  - {object: configmap/app, patch: {metadata: {labels: {tier: mine}}}, as: person, manager: kubectl-edit}
  - {object: serviceaccount/app, patch: {metadata: {annotations: {role: root}}}, as: person, manager: kubectl-edit}
  - {object: node/$ns, patch: [{op: add, path: /spec/taints/-, value: {key: byhand, effect: NoSchedule}}], as: person, manager: kubectl-edit, type: json}
  - {plan: changes, shows: '"root".*"mine".*byhand'}
