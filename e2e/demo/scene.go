package main

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

// A scene is a claim, the command that backs it, and what the command must come to.
type scene struct {
	// before, if set, changes the cluster first.
	before       func(context.Context, stage) error
	claim        string
	command      []string
	status       int
	shows, hides []string
}

func (s scene) check(result lab.Result) error {
	if result.ExitCode != s.status {
		return fmt.Errorf("the exit status is %d, not %d", result.ExitCode, s.status)
	}
	for _, text := range s.shows {
		if !strings.Contains(result.Output, text) {
			return fmt.Errorf("the output lacks %s", text)
		}
	}
	for _, text := range s.hides {
		if strings.Contains(result.Output, text) {
			return fmt.Errorf("the output holds %s", text)
		}
	}
	return nil
}

type stage struct {
	cluster   *lab.Cluster
	workspace *lab.Workspace
	injector  *injector
	cli       string
	out       io.Writer
}

func (s stage) play(ctx context.Context, scene scene) error {
	if scene.before != nil {
		if err := scene.before(ctx, s); err != nil {
			return err
		}
	}
	fmt.Fprintf(s.out, "\n# %s\n$ %s\n", scene.claim, shellWords(scene.command))
	result, err := s.run(ctx, scene.command)
	if err != nil {
		return err
	}
	if err := scene.check(result); err != nil {
		return fmt.Errorf("that does not hold: %w\n%s", err, result.Output)
	}
	fmt.Fprintln(s.out, strings.TrimRight(gist(result.Stdout)+"\n"+result.Stderr, "\n"))
	return nil
}

// run runs a command as the reader sees it, with the pinned programs in place of their names.
func (s stage) run(ctx context.Context, command []string) (lab.Result, error) {
	var words []string
	for _, word := range command {
		if word == s.cli {
			word = s.workspace.Program
		}
		words = append(words, word)
	}
	switch command[0] {
	case "hooktrail":
		return s.workspace.Hooktrail(ctx, words[1:]...)
	case "kubectl":
		output, err := s.cluster.Person.Kubectl(ctx, words[1:]...)
		return lab.Result{Stdout: output, Output: output}, err
	default:
		return s.workspace.Plain(ctx, words[1:]...)
	}
}

// verdicts find the part of Terraform's output that says what happened or will happen. The first that matches wins.
var verdicts = []*regexp.Regexp{
	regexp.MustCompile(`(?m)^(Apply complete!|No changes\.).*`),
	regexp.MustCompile(`(?ms)^  # \S+ will be .*^Plan: [^\n]*`),
}

// gist shortens Terraform's output.
func gist(output string) string {
	for _, verdict := range verdicts {
		if found := verdict.FindString(output); found != "" {
			return found
		}
	}
	return strings.TrimRight(output, "\n")
}

func shellWords(command []string) string {
	var words []string
	for _, word := range command {
		if strings.ContainsAny(word, `{\ `) {
			word = "'" + word + "'"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}
