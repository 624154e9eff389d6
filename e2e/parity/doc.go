// Package parity checks that hooktrail is never worse than plain Terraform where nothing is injected.
//
// Each configuration in testdata lives through the same history on two clusters without webhooks, plain on one and
// wrapped on the other. After each step the exit status, the live objects, the outputs and the attributes in state must
// agree, and no wrapped plan may show more than the plain one. Only values that are random by nature are replaced
// before comparing, and only the repairs in docs/terraform.md excuse a difference.
package parity
