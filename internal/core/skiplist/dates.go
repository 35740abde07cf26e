package skiplist

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	timeOfDay = regexp.MustCompile(`(?i)(?:T|,? +(?:at +)?)(\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?) *([ap]m)? *(?:(Z|UTC|GMT)? *([+-]\d\d)?:?(\d\d)?)$`)
	weekday   = regexp.MustCompile(`(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +`)
	ordinal   = regexp.MustCompile(`(?i)(\d)(?:st|nd|rd|th)\b(?: of\b)?`)
	datePause = regexp.MustCompile(`[-/., 年月日년월일]+`)
	september = regexp.MustCompile(`(?i)\bsept\b`)

	// The layouts are for a date whose parts are one space apart.
	plainLayouts      = []string{"2006 1 2", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2006 Jan 2", "2 Jan 06", "2 January 06", "Jan 2 06", "January 2 06"}
	dayFirstLayouts   = []string{"2 1 2006", "2 1 06"}
	monthFirstLayouts = []string{"1 2 2006", "1 2 06"}
)

// writtenDate holds the two readings of a date, which are the same for most spellings. One that is impossible is zero.
type writtenDate struct {
	dayFirst, monthFirst time.Time
	wholeDay             bool
	// dotted is set for 3.4.2027, which is day first wherever it is written so.
	dotted bool
}

// readEnds reads the end dates together, because one that can be read in only one order settles the others.
func (l *List) readEnds() {
	dates := make([]writtenDate, len(l.Entries))
	var dayFirst, monthFirst bool
	for i, entry := range l.Entries {
		dates[i] = readDate(entry.writtenEnd)
		dayFirst = dayFirst || (dates[i].monthFirst.IsZero() && !dates[i].dayFirst.IsZero() && !dates[i].dotted)
		monthFirst = monthFirst || (dates[i].dayFirst.IsZero() && !dates[i].monthFirst.IsZero())
	}
	for i, date := range dates {
		entry := &l.Entries[i]
		switch entry.WholeDay = date.wholeDay; {
		case entry.writtenEnd == "":
		case date.dayFirst.IsZero() && date.monthFirst.IsZero():
			l.refuse(entry.Line, "The end date %s is not a date. Write it as year-month-day, such as 2027-01-31.", quote(entry.writtenEnd))
		case date.dayFirst.IsZero(), monthFirst && !dayFirst && !date.monthFirst.IsZero():
			entry.End = date.monthFirst
		case date.monthFirst.IsZero(), date.dayFirst.Equal(date.monthFirst), (dayFirst || date.dotted) && !monthFirst:
			entry.End = date.dayFirst
		default:
			l.refuse(entry.Line, "The end date %s can be %s or %s. Write it as %s or %s.", quote(entry.writtenEnd),
				date.dayFirst.Format("2 January"), date.monthFirst.Format("January 2"), date.dayFirst.Format(time.DateOnly), date.monthFirst.Format(time.DateOnly))
		}
		entry.writtenEnd = ""
	}
}

func readDate(text string) (date writtenDate) {
	sinceMidnight, timed := time.Duration(0), false
	if found := timeOfDay.FindStringSubmatch(text); found != nil {
		var valid bool
		if sinceMidnight, valid = readTime(found[1], found[2], found[4], found[5]); !valid {
			return date
		}
		// Spreadsheets add a midnight with no zone to a date that had no time.
		text, timed = strings.TrimSuffix(text, found[0]), sinceMidnight != 0 || found[3]+found[4] != ""
	}
	if date.wholeDay = !timed; date.wholeDay {
		sinceMidnight = 24*time.Hour - time.Second
	}
	date.dotted = strings.Contains(text, ".")
	text = september.ReplaceAllString(ordinal.ReplaceAllString(weekday.ReplaceAllString(text, ""), "$1"), "Sep")
	text = strings.TrimSpace(datePause.ReplaceAllString(text, " "))
	if days, err := strconv.Atoi(text); err == nil && len(text) == 5 { // A spreadsheet's date in a cell that is formatted as a number.
		text = time.Date(1899, time.December, 30+days, 0, 0, 0, 0, time.UTC).Format(plainLayouts[0])
	}
	parse := func(layouts []string) time.Time {
		for _, layout := range slices.Concat(plainLayouts, layouts) {
			if day, err := time.Parse(layout, text); err == nil {
				return day.Add(sinceMidnight)
			}
		}
		return time.Time{}
	}
	date.dayFirst, date.monthFirst = parse(dayFirstLayouts), parse(monthFirstLayouts)
	return date
}

// readTime returns how long after midnight in UTC a time is. With no offset it is in UTC.
func readTime(clock, half, offsetHours, offsetMinutes string) (time.Duration, bool) {
	text := fmt.Sprintf("%s%s %s%s", clock, strings.ToUpper(half), cmp.Or(offsetHours, "+00"), cmp.Or(offsetMinutes, "00"))
	for _, layout := range []string{"15:04", "15:04:05", "3:04PM", "3:04:05PM"} {
		if at, err := time.Parse(layout+" -0700", text); err == nil {
			return at.Sub(time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)), true
		}
	}
	return 0, false
}
