package openid_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/outside/openid"
	"flakeward/internal/server/config"
	"flakeward/internal/server/identity"
	"flakeward/internal/test/kit/openidtest"
)

type (
	claims = openidtest.Claims
	person = openidtest.Person
)

func challenge() identity.Challenge {
	return identity.Challenge{State: "state", Nonce: "nonce", Verifier: strings.Repeat("v", 43)}
}

func clientOf(p *openidtest.Provider, changes ...func(*config.OIDC)) *openid.Client {
	var settings config.Config
	p.Configure(&settings)
	for _, change := range changes {
		change(&settings.OIDC)
	}
	return openid.New(settings.OIDC, "http://localhost/back", time.Now)
}

func signIn(t *testing.T, p *openidtest.Provider, who person, changes ...func(*config.OIDC)) (identity.Claims, error) {
	t.Helper()
	client := clientOf(p, changes...)
	address, err := client.SignInURL(t.Context(), challenge())
	if err != nil {
		return identity.Claims{}, err
	}
	return client.Exchange(t.Context(), p.Approve(address, who).Query().Get("code"), challenge())
}

func TestAnAddressAndItsVerificationComeFromOneSource(t *testing.T) {
	t.Parallel()
	p := openidtest.Start(t)
	for name, c := range map[string]struct {
		token, info claims
		email       string
		verified    *bool
	}{
		"as text":             {claims{"email": "a@x.test", "email_verified": "true"}, nil, "a@x.test", new(true)},
		"false as text":       {claims{"email": "a@x.test", "email_verified": "false"}, nil, "a@x.test", new(false)},
		"only in userinfo":    {claims{}, claims{"email": "a@x.test", "email_verified": true}, "a@x.test", new(true)},
		"another in userinfo": {claims{"email": "a@x.test"}, claims{"email": "b@x.test", "email_verified": true}, "b@x.test", new(true)},
		"a bare flag":         {claims{"email": "a@x.test"}, claims{"email_verified": true}, "a@x.test", nil},
		"a flag in the token": {claims{"email_verified": true}, claims{"email": "a@x.test"}, "a@x.test", nil},
		"Entra":               {claims{"email": "a@x.test"}, claims{"email": "a@x.test"}, "a@x.test", nil},
		"xms_edov as a digit": {claims{"email": "a@x.test", "xms_edov": "1"}, nil, "a@x.test", new(true)},
		"xms_edov as a zero":  {claims{"email": "a@x.test", "xms_edov": "0"}, nil, "a@x.test", new(false)},
		"Entra with xms_edov": {claims{"email": "a@x.test", "xms_edov": true}, claims{"email": "a@x.test"}, "a@x.test", new(true)},
	} {
		c.token["sub"] = "1"
		got, err := signIn(t, p, person{Token: c.token, UserInfo: c.info})
		require.NoError(t, err, name)
		assert.Equal(t, identity.Claims{Subject: "1", Email: c.email, Verified: c.verified}, got, name)
	}
}

func TestGroupsAsProvidersSendThem(t *testing.T) {
	t.Parallel()
	p := openidtest.Start(t)
	for claim, who := range map[string]person{
		"":                      {Token: claims{"sub": "1"}, UserInfo: claims{"groups": []string{"qa"}}},
		"team":                  {Token: claims{"sub": "1", "team": "qa"}},
		"realm_access.roles":    {Token: claims{"sub": "1", "realm_access": claims{"roles": []string{"qa"}}}},
		"https://x.test/groups": {Token: claims{"sub": "1", "https://x.test/groups": []string{"qa"}}},
	} {
		got, err := signIn(t, p, who, func(o *config.OIDC) { o.GroupsClaim = claim })
		require.NoError(t, err)
		assert.Equal(t, []string{"qa"}, got.Groups, claim)
		assert.NoError(t, got.GroupsUnknown)
	}
	for why, who := range map[string]person{
		"too many":                     {Token: claims{"sub": "1", "_claim_names": claims{"groups": "src1"}, "_claim_sources": claims{"src1": claims{"endpoint": p.URL}}}},
		"its userinfo endpoint failed": {Token: claims{"sub": "1", "email": "a@x.test", "email_verified": true}, UserInfoDown: true},
	} {
		got, err := signIn(t, p, who)
		require.NoError(t, err)
		assert.ErrorContains(t, got.GroupsUnknown, why)
	}
}

func TestWrongTokensAreRefused(t *testing.T) {
	t.Parallel()
	p := openidtest.Start(t)
	for why, who := range map[string]person{
		"not for this sign-in": {Token: claims{"sub": "1", "nonce": "another"}},
		"audience":             {Token: claims{"sub": "1", "aud": "another"}},
		"different provider":   {Token: claims{"sub": "1", "iss": p.URL + "/another"}},
		"expired":              {Token: claims{"sub": "1", "exp": 1}},
		"signature":            {Token: claims{"sub": "1"}, WrongKey: true},
		"someone else":         {Token: claims{"sub": "1"}, UserInfo: claims{"sub": "2", "email": "a@x.test", "email_verified": true}},
	} {
		_, err := signIn(t, p, who)
		assert.ErrorContains(t, err, why)
	}
}

func TestSettingsFollowTheProviderOrNameTheCause(t *testing.T) {
	t.Parallel()
	p, who := openidtest.Start(t), openidtest.Verified("1", "a@x.test")
	_, err := signIn(t, p, who, func(o *config.OIDC) { o.ClientSecret = "old" })
	assert.EqualError(t, err, "it did not accept FLAKEWARD_OIDC_CLIENT_ID and FLAKEWARD_OIDC_CLIENT_SECRET (invalid_client)")
	_, err = signIn(t, p, who, func(o *config.OIDC) { o.Issuer += "/wrong" })
	assert.ErrorContains(t, err, "no OpenID Connect settings at FLAKEWARD_OIDC_ISSUER (404")

	p.Metadata["issuer"], p.Metadata["token_endpoint_auth_methods_supported"] = p.URL+"/", []string{"client_secret_post"}
	_, err = signIn(t, p, who)
	require.NoError(t, err)

	delete(p.Metadata, "authorization_endpoint")
	_, err = signIn(t, p, who)
	assert.ErrorContains(t, err, "no way for people to sign in")

	p.Metadata["issuer"] = p.URL + "/tenant"
	_, err = signIn(t, p, who)
	assert.ErrorContains(t, err, `it calls itself "`+p.URL+`/tenant"`)
}

func TestGroupsAreAskedForOnlyWhereOffered(t *testing.T) {
	t.Parallel()
	p := openidtest.Start(t)
	scopes := func(chosen ...string) string {
		address, err := clientOf(p, func(o *config.OIDC) { o.Scopes = chosen }).SignInURL(t.Context(), challenge())
		require.NoError(t, err)
		parsed, err := url.Parse(address)
		require.NoError(t, err)
		return parsed.Query().Get("scope")
	}
	assert.Equal(t, "openid email profile", scopes())
	p.Metadata["scopes_supported"] = []string{"openid", "groups"}
	assert.Equal(t, "openid email profile groups", scopes())
	assert.Equal(t, "openid email profile", scopes("openid"))
	assert.Equal(t, "openid email profile roles", scopes("roles"))
}
