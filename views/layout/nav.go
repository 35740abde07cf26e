package layout

import (
	"flakeward/views/paths"
	"flakeward/views/ui"
)

// Nav names the navigation item that a page belongs under. Its value is the item's label.
type Nav string

// The items of the main navigation.
const (
	NavNone     Nav = ""
	NavProjects Nav = "Projects"
	NavOverview Nav = "Overview"
	NavRuns     Nav = "Runs"
	NavTests    Nav = "Test Explorer"
	NavFlaky    Nav = "Flaky"
	NavErrors   Nav = "Errors"
	NavControls Nav = "Test Controls"
	NavTeams    Nav = "Teams"
	NavEvents   Nav = "Events"
	NavSettings Nav = "Settings"
	NavInbox    Nav = "Inbox"
	NavAccount  Nav = "Account"
	NavPeople   Nav = "People"
	NavSignOn   Nav = "Single sign-on"
	NavJobs     Nav = "Scheduled jobs"
	NavMail     Nav = "Mail"
)

// SettingsTab names a page of a project's settings. Its value is the tab's label.
type SettingsTab string

// The pages of a project's settings.
const (
	SettingsGeneral      SettingsTab = "General"
	SettingsMembers      SettingsTab = "Members"
	SettingsTokens       SettingsTab = "CI tokens"
	SettingsJobs         SettingsTab = "Jobs"
	SettingsDetection    SettingsTab = "Detection"
	SettingsRetries      SettingsTab = "Retries"
	SettingsIntegrations SettingsTab = "Integrations"
)

type navItem struct {
	nav  Nav
	icon ui.IconName
	href string
}

func (f Frame) navItems() []navItem {
	if f.Project == nil {
		items := []navItem{{NavProjects, ui.IconFolder, paths.Home}, {NavAccount, ui.IconUser, paths.Account}}
		return append(items, f.adminItems()...)
	}
	slug := f.Project.Slug
	return []navItem{
		{NavOverview, ui.IconChart, paths.Project(slug)},
		{NavRuns, ui.IconPlay, paths.Runs(slug)},
		{NavTests, ui.IconFlask, paths.Tests(slug)},
		{NavFlaky, ui.IconFlaky, paths.Flaky(slug)},
		{NavErrors, ui.IconAlert, paths.Errors(slug)},
		{NavControls, ui.IconShield, paths.Controls(slug, "")},
		{NavTeams, ui.IconUsers, paths.Teams(slug)},
		{NavEvents, ui.IconHistory, paths.Events(slug)},
		{NavSettings, ui.IconSettings, paths.Settings(slug)},
	}
}

func (f Frame) adminItems() []navItem {
	if f.User == nil || !f.User.Admin {
		return nil
	}
	return []navItem{
		{NavPeople, ui.IconUsers, paths.AdminPeople}, {NavSignOn, ui.IconKey, paths.AdminSingleSignOn},
		{NavJobs, ui.IconClock, paths.AdminJobs}, {NavMail, ui.IconMail, paths.AdminMail},
	}
}

func (f Frame) settingsTabs(active SettingsTab) []ui.Tab {
	if f.Project == nil {
		return nil
	}
	var tabs []ui.Tab
	add := func(tab SettingsTab, path func(string) string) {
		tabs = append(tabs, ui.Tab{Label: string(tab), Href: path(f.Project.Slug), Active: tab == active})
	}
	add(SettingsGeneral, paths.Settings)
	add(SettingsMembers, paths.Members)
	add(SettingsTokens, paths.Tokens)
	add(SettingsJobs, paths.Jobs)
	add(SettingsDetection, paths.Detection)
	add(SettingsRetries, paths.Retries)
	add(SettingsIntegrations, paths.Integrations)
	return tabs
}
