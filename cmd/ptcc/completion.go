package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/frame"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "Print a completion script for bash, zsh or fish",
		ArgsUsage: "SHELL",
		Description: `The script lists the commands and their flags. It never runs ptcc or the typed line.

Examples:
  source <(ptcc completion bash)
  ptcc completion fish > ~/.config/fish/completions/ptcc.fish`,
		Action: func(c *cli.Context) error {
			args, err := frame.Args(c, 1, 1)
			if err != nil {
				return err
			}
			switch all := commands(); args[0] {
			case "bash":
				frame.Stdout(c).Print(bashCompletion(all))
			case "zsh":
				frame.Stdout(c).Print("autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion(all))
			case "fish":
				frame.Stdout(c).Print(fishCompletion(all))
			default:
				return frame.Usagef(c, "no completion for %q: choose bash, zsh or fish", args[0])
			}
			return nil
		},
	}
}

func bashCompletion(all []*cli.Command) string {
	var names, cases []string
	for _, command := range all {
		names = append(names, command.Name)
		cases = append(cases, fmt.Sprintf("      %s) offers='%s' ;;",
			command.Name, strings.Join(frame.FlagSpellings(command), " ")))
	}
	return `_ptcc() {
  local typed="${COMP_WORDS[COMP_CWORD]}" offers=
  if [ "$COMP_CWORD" -eq 1 ]; then
    offers='` + strings.Join(names, " ") + ` help --help --version'
  elif [ "${typed#-}" != "$typed" ]; then
    case "${COMP_WORDS[1]}" in
` + strings.Join(cases, "\n") + `
    esac
  fi
  COMPREPLY=($(compgen -W "$offers" -- "$typed"))
}
complete -o default -F _ptcc ptcc
`
}

func fishCompletion(all []*cli.Command) string {
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	var script strings.Builder
	for _, command := range all {
		fmt.Fprintf(&script, "complete -c ptcc -f -n __fish_use_subcommand -a %s -d '%s'\n",
			command.Name, quote.Replace(command.Usage))
		for _, flag := range command.Flags {
			fmt.Fprintf(&script, "complete -c ptcc -n '__fish_seen_subcommand_from %s' -l %s\n",
				command.Name, flag.Names()[0])
		}
	}
	return script.String()
}
