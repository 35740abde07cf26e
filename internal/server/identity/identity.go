// Package identity holds what passes between accounts and the client of a single sign-on provider.
package identity

// Challenge is the one-time secrets of a sign-in.
type Challenge struct {
	State, Nonce string
	// Verifier is PKCE's code verifier.
	Verifier string
}

// Claims is what the provider says about a person.
type Claims struct {
	Subject string
	Name    string
	Email   string
	// Verified is nil if the provider did not say whether the address is the person's.
	Verified *bool
	Groups   []string
	// GroupsUnknown is why Groups may be incomplete, or nil.
	GroupsUnknown error
}
