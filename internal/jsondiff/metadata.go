package jsondiff

// WritableMetadata is the part of metadata that admission and clients change, and so all that a record covers of it.
var WritableMetadata = []string{"labels", "annotations", "finalizers", "ownerReferences"}

// RevisionAnnotation is the Deployment controller's counter. Recording it would put a record on every Deployment.
const RevisionAnnotation = "deployment.kubernetes.io/revision"
