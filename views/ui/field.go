package ui

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"github.com/a-h/templ"
)

// Field describes a labelled form control.
type Field struct {
	Name  string
	Label string
	Value string
	Help  string
	Error string // marks the control invalid; the first invalid one takes focus

	ID           string // defaults to "field-" and the name; set it when a page has the name twice
	Type         string // for [Input]: text by default, or email, password, url, date, file
	Placeholder  string
	Autocomplete string
	Required     bool
	Disabled     bool
	Autofocus    bool
	Mono         bool // the value is code
	Attrs        templ.Attributes
}

// Option is one choice of a select or radio group.
type Option struct {
	Value string
	Label string
	Help  string // shown by [Radios]
}

// Range bounds a [Number].
type Range struct {
	Min, Max float64
	Decimal  bool   // fractions are allowed
	Unit     string // shown after the control
}

func (r Range) step() string {
	if r.Decimal {
		return "any"
	}
	return "1"
}

// id differs in the dialog, so that its labels never point at a field of the page behind it.
func (f Field) id(ctx context.Context) string {
	if isOverlay(ctx) {
		return cmp.Or(f.ID, "dialog-field-"+f.Name)
	}
	return cmp.Or(f.ID, "field-"+f.Name)
}

func (f Field) describedBy(ctx context.Context) templ.Attributes {
	var ids []string
	if f.Error != "" {
		ids = append(ids, f.id(ctx)+"-error")
	}
	if f.Help != "" {
		ids = append(ids, f.id(ctx)+"-help")
	}
	if len(ids) == 0 {
		return templ.Attributes{}
	}
	return templ.Attributes{"aria-describedby": strings.Join(ids, " ")}
}

func (f Field) attributes(ctx context.Context) templ.Attributes {
	attrs := f.describedBy(ctx)
	maps.Copy(attrs, templ.Attributes{
		"id": f.id(ctx), "name": f.Name, "required": f.Required, "disabled": f.Disabled, "autofocus": f.Autofocus || f.Error != "",
	})
	if f.Error != "" {
		attrs["aria-invalid"] = "true"
	}
	if f.Placeholder != "" {
		attrs["placeholder"] = f.Placeholder
	}
	if f.Autocomplete != "" {
		attrs["autocomplete"] = f.Autocomplete
	}
	if f.Mono {
		attrs["spellcheck"], attrs["autocapitalize"] = "false", "off"
	}
	maps.Copy(attrs, f.Attrs)
	return attrs
}

// Problems holds what is wrong with a form, by field name. The name "" is for the form as a whole.
type Problems map[string]string
