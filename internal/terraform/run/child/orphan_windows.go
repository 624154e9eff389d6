package child

import "os/exec"

// startGuarded only starts Terraform, since Windows has no signal that would stop it gracefully.
func startGuarded(cmd *exec.Cmd) (dismiss func(), err error) { return func() {}, cmd.Start() }
