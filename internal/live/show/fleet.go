package show

import (
	"fmt"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/live/status"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
)

// Fleet has a line for each XR that isn't complete, under its cause. The gravest causes come first.
func Fleet(survey *status.Survey, style Style) string {
	p := &page{Style: style}
	var causes, missing []string
	byCause := map[string][]*status.XR{}
	for _, x := range survey.XRs {
		if byCause[x.Cause] == nil {
			causes = append(causes, x.Cause)
		}
		byCause[x.Cause] = append(byCause[x.Cause], x)
		missing = append(missing, x.Missing...)
	}
	switch {
	case survey.Total == 0:
		p.paint(span{terminal.Plain, "There is no XR here."})
	case len(survey.XRs) == 0:
		p.paint(span{terminal.Green, "Complete: all " + message.Count(survey.Total, "XR") + "."})
	default:
		p.paint(span{terminal.Bold, fmt.Sprintf("Not complete: %d of %s, for %s.", len(survey.XRs), message.Count(survey.Total, "XR"), message.Count(len(causes), "cause"))})
	}
	if len(survey.Missing) > 0 {
		p.paragraph(terminal.Yellow, "", "Some XRs may be left out, since "+message.List(survey.Missing, mostFields)+".")
	}
	if len(missing) > 0 {
		p.paragraph(terminal.Plain, "", "Some weren't replayed in full, since "+message.List(distinct(missing), mostFields)+".")
	}
	for _, cause := range causes {
		p.gap()
		p.group(cause, byCause[cause])
	}
	return p.String()
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

func (p *page) group(cause string, xrs []*status.XR) {
	p.paragraph(colourOf(xrs[0].Reason), "", strings.TrimSuffix(cause, ".")+" ("+message.Count(len(xrs), "XR")+")")
	var notFound []string
	nameWidth, reasonWidth := 0, 0
	for _, x := range xrs {
		if x.Reason == status.WaitingForValue || x.Reason == status.Unsynced {
			notFound = append(notFound, x.NotFound...)
		}
		nameWidth = max(nameWidth, widthOf(nameInFleet(x)))
		reasonWidth = max(reasonWidth, len(p.lasting(string(x.Reason), x.Since)))
	}
	if len(notFound) > 0 {
		p.paragraph(terminal.Plain, "", "Not found: "+message.List(distinct(notFound), mostFields)+".")
	}
	for _, x := range xrs {
		start := "  " + padded(nameInFleet(x), nameWidth) + padded(p.lasting(string(x.Reason), x.Since), reasonWidth)
		p.paint(span{terminal.Plain, start + pendingIn(x, p.Width-widthOf(start))})
	}
}

func nameInFleet(x *status.XR) string {
	if x.Claim != nil {
		return x.Claim.String()
	}
	return x.String()
}

// pendingIn lists what is pending, the most destructive first, as far as there is room.
func pendingIn(x *status.XR, room int) string {
	var items []string
	for _, action := range []string{status.Delete, status.Replace, status.Update, status.Create} {
		for _, r := range x.Resources {
			if r.Pending == action {
				items = append(items, action+" "+r.Name)
			}
		}
	}
	most := min(len(items), mostFields)
	for most > 1 && widthOf(message.List(items, most)) > room {
		most--
	}
	return message.List(items, most)
}

// JSON writes XRs as data.
func JSON(xrs []*status.XR, missing []string) (string, error) {
	data := struct {
		XRs     []*status.XR `json:"xrs"`
		Missing []string     `json:"missing,omitempty"`
	}{append([]*status.XR{}, xrs...), missing}
	return terminal.JSON(data)
}
