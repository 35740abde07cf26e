package paths

import "strconv"

// Quarantine is the page of one quarantine, in force or not.
func Quarantine(slug string, id int64) string { return quarantines(slug) + segment(id) }

// NewQuarantine is the dialog that quarantines a test. Adding run=NUMBER prefills that run's error.
func NewQuarantine(slug string, testID int64) string {
	return With(quarantines(slug)+"/new", "test", strconv.FormatInt(testID, 10))
}

// BulkQuarantine is the dialog that quarantines the tests given as test=ID.
func BulkQuarantine(slug string) string { return quarantines(slug) + "/bulk" }

// ImportQuarantines is the dialog that imports a skip list.
func ImportQuarantines(slug string) string { return quarantines(slug) + "/import" }

// EditQuarantine is the dialog that extends or edits a quarantine.
func EditQuarantine(slug string, id int64) string { return Quarantine(slug, id) + "/edit" }

// ReleaseQuarantine is the dialog that releases a quarantine.
func ReleaseQuarantine(slug string, id int64) string { return Quarantine(slug, id) + "/release" }

// QuarantineDetails is what a quarantine's row expands to.
func QuarantineDetails(slug string, id int64) string { return Quarantine(slug, id) + "/details" }

// KnownErrors redraws the known errors of a quarantine's dialog.
func KnownErrors(slug string, testID int64) string {
	return With(quarantines(slug)+"/errors", "test", strconv.FormatInt(testID, 10))
}

// Outage is the page of one outage rule, in force or not.
func Outage(slug string, id int64) string { return Project(slug) + "/outages" + segment(id) }

// EndOutage ends an outage rule.
func EndOutage(slug string, id int64) string { return Outage(slug, id) + "/end" }

// NewOutage is the dialog that makes an outage rule.
func NewOutage(slug string) string { return Project(slug) + "/outages/new" }

// NewOutageFor is [NewOutage], filled in with a test's error in a run.
func NewOutageFor(slug string, run, testID int64) string {
	return With(With(NewOutage(slug), "run", strconv.FormatInt(run, 10)), "test", strconv.FormatInt(testID, 10))
}

// NewOutageForGroup is [NewOutage], filled in with an error group's error.
func NewOutageForGroup(slug string, groupID int64) string {
	return With(NewOutage(slug), "group", strconv.FormatInt(groupID, 10))
}

// MarkCritical takes critical=true or critical=false.
func MarkCritical(slug string, testID int64) string { return Test(slug, testID) + "/critical" }

// ControlSettings is the Settings dialog of Test Controls.
func ControlSettings(slug string) string { return Project(slug) + "/controls/settings" }

// StartReplay takes what is typed in the settings form that is saved at the given address.
func StartReplay(form string) string { return form + "/replay" }

// Replay is the page of a replay.
func Replay(slug string, id int64) string { return Project(slug) + "/replays" + segment(id) }

func quarantines(slug string) string { return Project(slug) + "/quarantines" }
