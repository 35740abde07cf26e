package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheIssuerAsPeoplePasteIt(t *testing.T) {
	const issuer = "https://id.example.com/realms/Staff"
	for _, text := range []string{issuer, issuer + "/", " HTTPS://ID.example.com/realms/Staff ", issuer + "/.well-known/openid-configuration", issuer + "//.well-known/openid-configuration/"} {
		c, err := load(t, env{"OIDC_ISSUER": text, "OIDC_CLIENT_ID": "id", "OIDC_CLIENT_SECRET": "hush\n", "OIDC_SCOPES": "groups, roles"})
		require.NoError(t, err)
		assert.Equal(t, OIDC{Issuer: issuer, ClientID: "id", ClientSecret: "hush", Scopes: []string{"groups", "roles"}}, c.OIDC)
	}
}

func TestHalfAProviderIsNamed(t *testing.T) {
	for want, variables := range map[string]env{
		"FLAKEWARD_OIDC_CLIENT_SECRET: set it too, or unset FLAKEWARD_OIDC_ISSUER": {"OIDC_ISSUER": "https://id.example.com", "OIDC_CLIENT_ID": "id"},
		"FLAKEWARD_OIDC_CLIENT_ID: set it too":                                     {"OIDC_ISSUER": "https://id.example.com", "OIDC_CLIENT_SECRET": "hush"},
		"FLAKEWARD_OIDC_ISSUER: set it too, or unset FLAKEWARD_OIDC_CLIENT_SECRET": {"OIDC_CLIENT_SECRET": "hush"},
		"FLAKEWARD_OIDC_ISSUER: use a URL that starts with":                        {"OIDC_ISSUER": "id.example.com"},
		"FLAKEWARD_OIDC_ISSUER: give only a scheme":                                {"OIDC_ISSUER": "https://id.example.com/authorize?client_id=id"},
	} {
		_, err := load(t, variables)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hush")
	}
}
