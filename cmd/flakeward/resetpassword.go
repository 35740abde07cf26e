package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"flakeward/internal/client/cli"
	"flakeward/internal/server/apperr"
	"flakeward/internal/server/config"
	"flakeward/models/account"
	"flakeward/views/paths"
)

func newResetPasswordCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "reset-password EMAIL",
		Short: "Print a link at which an account's password can be chosen again",
		Long: "Print a link at which an account's password can be chosen again.\n\n" +
			"Run it on the server, with the flags or variables that serve has. The server may be running.\n" +
			"The link also signs you in while passwords are turned off.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			settings, err := config.Load(cmd.Flags(), os.Getenv)
			if err != nil {
				return cli.Usage(err)
			}
			link, err := resetLink(cmd.Context(), settings, args[0], settings.Log.Logger(cmd.ErrOrStderr()))
			if apperr.From(err) != nil {
				return cli.Usage(err)
			}
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Choose a new password for %s at this link. It works once, for an hour.\n%s\n", args[0], link)
			return nil
		},
	}
	config.AddFlags(command.Flags())
	return command
}

func resetLink(ctx context.Context, settings config.Config, email string, log *slog.Logger) (string, error) {
	store, leave, err := joinDatabase(ctx, settings.Storage, log)
	if err != nil {
		return "", err
	}
	defer leave()
	return account.NewResets(account.New(store, settings.OIDC.Issuer), nil, func(code string) string { return settings.BaseURL + paths.PasswordReset(code) }).Link(ctx, email)
}
