package lab

import (
	"context"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Reader returns a user who may get and list everything, and nothing else. It is made on first use.
func (c *Cluster) Reader(ctx context.Context) (*User, error) {
	c.readerMu.Lock()
	defer c.readerMu.Unlock()
	var err error
	if c.reader == nil {
		c.reader, err = c.addReader(ctx)
	}
	return c.reader, err
}

func (c *Cluster) addReader(ctx context.Context) (*User, error) {
	const name = "reader"
	rbac, meta := c.Deployer.Clientset.RbacV1(), metav1.ObjectMeta{Name: "lab-" + name}
	_, err := rbac.ClusterRoles().Create(ctx, &rbacv1.ClusterRole{
		ObjectMeta: meta,
		Rules:      []rbacv1.PolicyRule{{APIGroups: []string{"*"}, Resources: []string{"*"}, Verbs: []string{"get", "list"}}},
	}, metav1.CreateOptions{})
	if err != nil {
		return nil, err
	}
	_, err = rbac.ClusterRoleBindings().Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: meta,
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: meta.Name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: name}},
	}, metav1.CreateOptions{})
	if err != nil {
		return nil, err
	}
	reader, err := c.AddUser(name)
	if err != nil {
		return nil, err
	}
	return reader, WaitFor(ctx, "the reader's rights", func(ctx context.Context) error {
		_, err := reader.Clientset.CoreV1().Namespaces().Get(ctx, "default", metav1.GetOptions{})
		return err
	})
}
