package config

import (
	"errors"
	"strings"
)

// OIDC names the OpenID Connect provider. Issuer is empty when single sign-on is off.
type OIDC struct {
	Issuer                 string // without a trailing slash
	ClientID, ClientSecret string
	GroupsClaim            string   // empty for the usual one
	Scopes                 []string // beyond openid, email and profile; nil to go by what the provider offers
}

func readOIDC(from *source) OIDC {
	o := OIDC{
		Issuer:       read(from, oidcIssuer, parseIssuer),
		ClientID:     read(from, oidcClientID, anyText),
		ClientSecret: read(from, oidcClientSecret, anyText),
		GroupsClaim:  read(from, oidcGroupsClaim, anyText),
		Scopes:       read(from, oidcScopes, listOf(anyText)),
	}
	needed := []setting{oidcIssuer, oidcClientID, oidcClientSecret}
	for _, given := range needed {
		if text, _, _ := from.lookUp(given); text != "" {
			for _, other := range needed {
				from.require(other, given)
			}
			break
		}
	}
	return o
}

// parseIssuer also takes the address of the discovery document, which is what many providers offer to copy.
func parseIssuer(text string) (string, error) {
	u, err := parseHTTPURL(text)
	if err != nil {
		return "", err
	}
	if u.RawQuery != "" || u.Fragment != "" || u.User != nil {
		return "", errors.New("give only a scheme, a host and any path, such as https://id.example.com/realms/staff")
	}
	path := strings.TrimSuffix(strings.TrimRight(u.EscapedPath(), "/"), "/.well-known/openid-configuration")
	return u.Scheme + "://" + strings.ToLower(u.Host) + strings.TrimRight(path, "/"), nil
}
