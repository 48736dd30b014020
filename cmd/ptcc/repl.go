package main

import (
	"log/slog"

	"github.com/urfave/cli/v2"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/host"
	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/repl"
)

func replCommand() *cli.Command {
	return &cli.Command{
		Name:  "repl",
		Usage: "Evaluate forms one by one in a session",
		Description: `A form may span lines. Tab completes names, the arrows and Ctrl-R recall earlier lines,
Ctrl-C stops an evaluation or drops the form being typed, and Ctrl-D leaves. *1, *2 and *3
are the last results. From a pipe there are no prompts, and the status is 1 if any form failed.

Examples:
  ptcc repl
  ptcc repl -p crm.ptc --tools crm.tools.json`,
		Flags: host.Flags(),
		Action: func(c *cli.Context) error {
			if err := host.NoArgs(c); err != nil {
				return err
			}
			config, err := host.Config(c)
			if err != nil {
				return err
			}
			disconnect, err := host.Connect(c, &config, host.Log(c, slog.LevelWarn))
			if err != nil {
				return err
			}
			defer disconnect()
			return repl.Run(c, config)
		},
	}
}
