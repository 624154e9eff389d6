//go:build !linux && !darwin && !windows

package process

import "errors"

func peerID(uintptr) (int, error) { return 0, errors.ErrUnsupported }

// Inspect fails on this system.
func Inspect(int) (Process, error) { return Process{}, errors.ErrUnsupported }
