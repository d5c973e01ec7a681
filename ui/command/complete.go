package command

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/schemas"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/ui/internal/safe"
)

// addCompletions teaches the shell the values of the shared flags, on cmd and every command under it.
func addCompletions(cmd *cobra.Command) {
	byFlag := map[string]cobra.CompletionFunc{
		"schema": completeSchemas,
		"where":  completeFilter,
		"off":    commaSeparated(func() []string { return append(ruleNames(false), "extraction", "coercion") }),
		"trust":  commaSeparated(func() []string { return ruleNames(true) }),
		"take":   commaSeparated(func() []string { return ruleNames(true) }),
		"locale": cobra.NoFileCompletions,
	}
	for name, complete := range byFlag {
		if cmd.Flags().Lookup(name) != nil {
			_ = cmd.RegisterFlagCompletionFunc(name, complete) // it fails only for a flag that has its own
		}
	}
	for _, child := range cmd.Commands() {
		addCompletions(child)
	}
}

func firstArgument(names func(*cobra.Command) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return matching(names(cmd), typed), cobra.ShellCompDirectiveNoFileComp
	}
}

func commaSeparated(names func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		candidates := names()
		for i := range candidates {
			candidates[i] = typed[:strings.LastIndexByte(typed, ',')+1] + candidates[i]
		}
		return matching(candidates, typed), cobra.ShellCompDirectiveNoFileComp
	}
}

// matching returns the candidates that start with what was typed. Some come from loaded
// files, and bash expands what it is offered, so those that a shell or a terminal would obey
// are left out.
func matching(candidates []string, typed string) []string {
	return slices.DeleteFunc(candidates, func(text string) bool {
		return !strings.HasPrefix(text, typed) || safe.Line(text) != text || strings.ContainsAny(text[len(typed):], "$`<>(){};&|\\'!")
	})
}

func ruleNames(onlySuggesting bool) (names []string) {
	for _, rule := range engine.Rules() {
		if rule.Suggests || !onlySuggesting {
			names = append(names, rule.Name)
		}
	}
	return names
}

func completeRules(*cobra.Command) []string { return ruleNames(false) }

func completeFixes(cmd *cobra.Command) (names []string) {
	configFile, err := readConfig(cmd)
	if err != nil {
		return nil
	}
	for _, fix := range configFile.Fixes() {
		names = append(names, fix.Name)
	}
	return names
}

// completeSchemas offers the bundled names. Where none fits, the shell offers files.
func completeSchemas(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return matching(schemas.Bundled(), typed), cobra.ShellCompDirectiveDefault
}

// completeFilter offers the filter's fields, and the values that the store holds for them.
func completeFilter(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	const directive = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	var candidates []string
	s, err := openStore(cmd)
	if err != nil {
		for _, field := range filter.Fields() {
			candidates = append(candidates, field.Name+":")
		}
		return matching(candidates, typed), directive
	}
	completions, _ := report.Complete(cmd.Context(), s, typed)
	for _, completion := range completions {
		candidates = append(candidates, strings.TrimRight(completion.Text, " "))
	}
	return matching(candidates, typed), directive
}
