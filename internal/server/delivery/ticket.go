package delivery

import "errors"

// ErrNoTicket means that a ticket does not exist or is hidden from the account.
var ErrNoTicket = errors.New("no such ticket, or the account may not see it")

// NoTicket returns an error that is an [ErrNoTicket], in words that say more.
func NoTicket(why string) error { return noTicket(why) }

type noTicket string

func (n noTicket) Error() string { return string(n) }
func (noTicket) Unwrap() error   { return ErrNoTicket }

// TicketState is what a tracker's own statuses come down to.
type TicketState string

// The states of a ticket.
const (
	TicketOpen TicketState = "open"
	TicketDone TicketState = "done"
	// TicketDropped is closed without a fix, such as a duplicate.
	TicketDropped TicketState = "dropped"
)

// Ticket is an issue in a tracker.
type Ticket struct {
	// ID finds the ticket again, even after a move has changed its key.
	ID    string
	Key   string
	URL   string
	Title string
	State TicketState
}

// TicketDraft is a ticket to create. Its texts are plain: the tracker's client escapes them.
type TicketDraft struct {
	Title string
	// Intro is the product's own opening paragraph. It must hold no user's text.
	Intro string
	// URL leads to the test's page.
	URL string
	// Evidence is shown as preformatted text.
	Evidence string
}
