package command

import (
	"errors"
	"math/big"
	"strings"

	"github.com/spf13/cobra"

	"github.com/seam/seam/ui/internal/phrase"
)

// checkCount is what check found in one input. A finding is a reject, or a value with a doubt.
type checkCount struct{ responses, findings int }

// allowance is the value of --allow. The zero value, for no flag, allows no finding.
type allowance struct {
	text    string
	percent *big.Rat
}

func (a *allowance) String() string { return a.text }

func (a *allowance) Type() string { return "share" }

// Set wants the sign, since a bare 0.5 could be half of the responses or one in two hundred.
func (a *allowance) Set(text string) error {
	figure, signed := strings.CutSuffix(text, "%")
	figure = strings.TrimSpace(figure)
	if strings.Trim(figure, "0123456789.") == "" && (signed || figure == "0") {
		if percent, ok := new(big.Rat).SetString(figure); ok && percent.Cmp(big.NewRat(100, 1)) <= 0 {
			a.text, a.percent = figure+"%", percent
			return nil
		}
	}
	return errors.New("give a share from 0% to 100%, with its sign, such as 2% or 0.5%")
}

// judge returns errFindings unless the inputs, taken together, are within the allowance.
func (a *allowance) judge(cmd *cobra.Command, counts []checkCount) error {
	var all checkCount
	anyEmpty := false
	for _, count := range counts {
		all.responses, all.findings = all.responses+count.responses, all.findings+count.findings
		anyEmpty = anyEmpty || count.responses == 0
	}
	switch {
	case a.percent == nil && all.findings == 0:
		return nil
	case a.percent == nil:
		return errFindings
	case anyEmpty:
		remark(cmd, "seam: an empty input fails --allow, since the job that should fill it may have broken")
		return errFindings
	}
	percent := big.NewRat(100*int64(all.findings), int64(all.responses))
	relation, verdict := "within", error(nil)
	if percent.Cmp(a.percent) > 0 {
		relation, verdict = "over", errFindings
	}
	remark(cmd, "Rejected or doubted: %s of %s (%s%%), which is %s the %s allowed.",
		phrase.Count(all.findings), phrase.Plural(all.responses, "response"), percent.FloatString(2), relation, a.text)
	return verdict
}
