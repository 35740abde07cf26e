package ui

import (
	"context"
	"maps"

	"github.com/a-h/templ"
)

// Style sets how much attention a button draws.
type Style string

// The button styles. The zero value is an ordinary outlined button.
const (
	Primary     Style = "primary"
	Destructive Style = "destructive"
	Quiet       Style = "quiet"
)

// Action is something a person can do, drawn as a [Button] or a [MenuItem].
// Set one of Href, Dialog, Post and Copy; with none, it submits the form around it.
type Action struct {
	Label string
	Icon  IconName

	Href   string            // go to this address
	Dialog string            // open this address in the dialog
	Post   string            // post to this address at once
	Values map[string]string // the fields sent with Post
	Copy   string            // put this text on the clipboard

	Style    Style
	Small    bool
	IconOnly bool // Label is only spoken, and shown as a tooltip
	External bool // Href opens in a new tab
	Disabled bool
	ID       string
	Attrs    templ.Attributes
}

// OpensDialog returns the attributes that make a link open address in the dialog.
func OpensDialog(address string) templ.Attributes {
	return templ.Attributes{"hx-get": address, "hx-target": "#dialog", "aria-haspopup": "dialog"}
}

// OpensPanel returns the attributes that make a link open address in the side panel.
func OpensPanel(address string) templ.Attributes {
	return templ.Attributes{"hx-get": address, "hx-target": "#panel", "hx-sync": "#panel:replace"}
}

func (a Action) address() string {
	if a.Dialog != "" {
		return a.Dialog
	}
	return a.Href
}

func (a Action) attributes() templ.Attributes {
	attrs := templ.Attributes{}
	if a.ID != "" {
		attrs["id"] = a.ID
	}
	if a.IconOnly {
		attrs["title"] = a.Label
	}
	if a.External {
		attrs["target"], attrs["rel"] = "_blank", "noopener noreferrer"
	}
	if a.Dialog != "" && !a.Disabled {
		maps.Copy(attrs, OpensDialog(a.Dialog))
	}
	if a.Copy != "" {
		attrs["type"], attrs["data-copy"] = "button", a.Copy
	}
	maps.Copy(attrs, a.Attrs)
	return attrs
}

func (a Action) buttonClass() string {
	return templ.Classes("button", templ.KV(string(a.Style), a.Style != ""), templ.KV("small", a.Small), templ.KV("icon-only", a.IconOnly)).String()
}

// FormDialog describes a dialog that holds a form.
type FormDialog struct {
	Title    string
	Subtitle string // what it acts on, such as a test's name
	Action   string // where the form is posted; empty for a dialog that only shows something
	Submit   string // the label of the submit button
	Back     string // where Cancel leads when the dialog is shown as a page
	Error    string // a problem that belongs to no single field
	Danger   bool   // the action destroys something
	Disabled bool   // the form cannot be submitted
	Wide     bool
	Files    bool // the form sends a file
}

func (d FormDialog) formAttributes(ctx context.Context) templ.Attributes {
	attrs := templ.Attributes{}
	if isOverlay(ctx) {
		attrs = templ.Attributes{"hx-post": d.Action, "hx-target": "#dialog", "hx-sync": "this:drop"}
	}
	if d.Files {
		attrs["enctype"] = "multipart/form-data"
	}
	return attrs
}

func (d FormDialog) submit() Action {
	style := Primary
	if d.Danger {
		style = Destructive
	}
	return Action{ID: "dialog-submit", Label: d.Submit, Style: style, Disabled: d.Disabled}
}
