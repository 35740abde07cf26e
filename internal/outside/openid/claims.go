package openid

import (
	"cmp"
	"errors"
	"strings"

	"flakeward/internal/server/identity"
)

// claimSet is the content of an ID token, or a userinfo answer.
type claimSet map[string]any

// gather reads the ID token, and asks userinfo for what that lacks.
func (c *Client) gather(subject string, token claimSet, userInfo func() (claimSet, error)) (identity.Claims, error) {
	claims := identity.Claims{Subject: subject, Name: token.text("name"), Email: token.text("email"), Verified: token.verified()}
	var hasGroups bool
	claims.Groups, hasGroups = token.list(c.settings.GroupsClaim)
	hasAddress := claims.Email != "" && claims.Verified != nil
	if hasAddress && hasGroups {
		return claims, nil
	}
	info, err := userInfo()
	if err != nil && !hasAddress {
		return claims, err
	}
	claims.Name = cmp.Or(claims.Name, info.text("name"))
	// An address and its verification come from one source, so that neither vouches for another's.
	if !hasAddress && info.text("email") != "" {
		claims.Email, claims.Verified = info.text("email"), info.verified()
	}
	if !hasGroups {
		claims.Groups, hasGroups = info.list(c.settings.GroupsClaim)
		claims.GroupsUnknown = err
	}
	if elsewhere, _ := token["_claim_names"].(map[string]any); !hasGroups && elsewhere[c.settings.GroupsClaim] != nil {
		claims.GroupsUnknown = errors.New("it left them out because there are too many; have it send only those assigned to this application")
	}
	return claims, nil
}

func (s claimSet) text(name string) string {
	text, _ := s[name].(string)
	return strings.TrimSpace(text)
}

// verified reads email_verified, which some providers send as text. Entra never sends it, but can send xms_edov,
// which says that the owner of the address's domain is verified, and may come as "1".
func (s claimSet) verified() *bool {
	for _, name := range []string{"email_verified", "xms_edov"} {
		if value := s[name]; value != nil {
			return new(value == true || value == "true" || value == "1")
		}
	}
	return nil
}

// list reads one name or several. A claim's name may hold dots itself, as a URL does, or be a path such as realm_access.roles.
func (s claimSet) list(name string) (names []string, found bool) {
	switch value := s[name].(type) {
	case string:
		return []string{value}, true
	case []any:
		for _, item := range value {
			if text, ok := item.(string); ok {
				names = append(names, text)
			}
		}
		return names, true
	}
	first, rest, _ := strings.Cut(name, ".")
	if inner, ok := s[first].(map[string]any); ok {
		return claimSet(inner).list(rest)
	}
	return nil, false
}
