about: Resources that have been erasing each other under one field manager, two of one type among them, settle after one apply.
object: deployment/app
applied_before_install: true
existing:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: app}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: app}
    spec: {selector: {matchLabels: {app: app}}, template: {metadata: {labels: {app: app}}, spec: {containers: [{name: app, image: nginx, env: [{name: MODE, value: web}]}]}}}
terraform: |
  resource "kubernetes_labels" "first" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    api_version = "apps/v1"
    kind        = "Deployment"
    labels      = { first = var.v }
  }
  resource "kubernetes_labels" "second" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    api_version = "apps/v1"
    kind        = "Deployment"
    labels      = { second = var.v }
  }
  resource "kubernetes_annotations" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    api_version = "apps/v1"
    kind        = "Deployment"
    template_annotations = { release = var.v }
  }
  resource "kubernetes_env" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    api_version = "apps/v1"
    kind        = "Deployment"
    container   = "app"
    env {
      name  = "RELEASE"
      value = var.v
    }
  }
  resource "kubernetes_config_map_v1_data" "a" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = { a = var.v }
  }
  resource "kubernetes_config_map_v1_data" "b" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
    data = { b = var.v }
  }
steps:
  - {apply: ok}
  - {plan: empty}
  - {apply: ok, v: 2}
  - {plan: empty}
  - {live: {/metadata/labels/first: '2', /metadata/labels/second: '2', /spec/template/metadata/annotations/release: '2', /spec/template/spec/containers/name=app/env/name=RELEASE/value: '2'}}
  - {patch: {metadata: {labels: {first: edited}}}, as: person, manager: kubectl-edit, type: merge}
  - {plan: changes, shows: edited}
