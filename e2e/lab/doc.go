// Package lab runs a throwaway Kubernetes control plane on loopback, with scripted third-party webhooks, the
// hooktrail binary, and real Terraform or OpenTofu with the unmodified providers.
//
// It does not depend on package testing, so TestMain, the demo and benchmarks use it alike. Errors are left out here:
//
//	cluster, _ := lab.Start(ctx, lab.Options{})
//	defer cluster.Stop()
//	cluster.StartRecorder(ctx)
//	cluster.CreateNamespace(ctx, "shop")
//	cluster.AddWebhook(ctx, lab.Webhook{
//		Name: "cost-center", Namespace: "shop", Resources: []string{"configmaps"},
//		Edit: func(object *unstructured.Unstructured, _ *admissionv1.AdmissionRequest) error {
//			return unstructured.SetNestedField(object.Object, "42", "metadata", "labels", "cost-center")
//		},
//	})
//	workspace, _ := cluster.NewWorkspace(ctx, lab.WorkspaceOptions{Name: "shop", Config: hcl})
//	workspace.Wrapped(ctx, "apply", "-auto-approve")
//	plan, _ := workspace.Plain(ctx, "plan", "-detailed-exitcode") // plan.ExitCode == 2
//	cluster.Person.Kubectl(ctx, "-n", "shop", "label", "configmap/app", "by=hand")
//
// A test package shares one cluster through [Main], and gives each test its own namespace. A test that needs a
// cluster to itself calls [StartForTest].
//
// # Environment
//
//   - HOOKTRAIL_TOOLS is the folder that `make tools` filled. The default is .tools in the checkout.
//   - HOOKTRAIL_BINARY is the hooktrail binary to test. Without it, the checkout's is built on first use.
//   - HOOKTRAIL_LAB_KEEP, if not empty, keeps the folder with logs and transcripts. [Main] also keeps it after a failure.
package lab
