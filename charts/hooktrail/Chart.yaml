apiVersion: v2
name: hooktrail
description: Records what admission webhooks inject, so that Terraform's plans show only real drift
type: application
# `make dist` stamps the release's versions over these.
version: 0.1.0
appVersion: v0.1.0
# Match conditions are stable from 1.30.
kubeVersion: ">=1.30.0-0"
home: https://github.com/hooktrail/hooktrail
keywords: [terraform, opentofu, admission, drift]
annotations:
  artifacthub.io/license: Apache-2.0
