package lab

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

func TestTetheredProgramEndsWithItsParent(t *testing.T) {
	shell, err := (&Cluster{Dir: t.TempDir()}).tether("sh")
	if err != nil {
		t.Fatal(err)
	}
	output, held, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	parent := exec.CommandContext(t.Context(), "sh", "-c", `"$0" -c 'echo started; exec sleep 300' & wait`, shell)
	parent.Stdout = held
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	held.Close()
	if err := output.SetReadDeadline(time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait() // It reports the kill.
	// The pipe closes when the program, its last writer, is gone.
	if _, err := io.ReadAll(output); err != nil {
		t.Errorf("the program outlived its parent: %v", err)
	}
}
