// Package openid signs people in through an OpenID Connect provider, by the authorization code flow with PKCE.
package openid

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"flakeward/internal/outside/call"
	"flakeward/internal/server/config"
	"flakeward/internal/server/delivery"
	"flakeward/internal/server/identity"
)

const patience = 10 * time.Second

// Client talks to one provider. It keeps nothing between calls: sign-ins are rare, and reading the provider's
// settings for each finds an outage before a browser is sent into it, and a new key as soon as there is one.
type Client struct {
	settings config.OIDC
	callback string
	now      func() time.Time
	// http may call private addresses, since the operator names the provider.
	http        *http.Client
	discoveries singleflight.Group
}

// New returns a client without calling the provider. callback is the whole address to which browsers come back.
func New(settings config.OIDC, callback string, now func() time.Time) *Client {
	settings.GroupsClaim = cmp.Or(settings.GroupsClaim, "groups")
	return &Client{settings: settings, callback: callback, now: now, http: &http.Client{Timeout: patience}}
}

// SignInURL returns the provider's page for a sign-in.
func (c *Client) SignInURL(ctx context.Context, challenge identity.Challenge) (string, error) {
	_, flow, err := c.discover(ctx)
	if err != nil {
		return "", err
	}
	return flow.AuthCodeURL(challenge.State, oidc.Nonce(challenge.Nonce), oauth2.S256ChallengeOption(challenge.Verifier)), nil
}

// Exchange trades the code that a browser brought back for what the provider says about the person.
func (c *Client) Exchange(ctx context.Context, code string, challenge identity.Challenge) (identity.Claims, error) {
	provider, flow, err := c.discover(ctx)
	if err != nil {
		return identity.Claims{}, err
	}
	ctx = oidc.ClientContext(ctx, c.http)
	tokens, err := flow.Exchange(ctx, code, oauth2.VerifierOption(challenge.Verifier))
	if err != nil {
		return identity.Claims{}, explain("it did not accept the sign-in's code", err)
	}
	signed, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: c.settings.ClientID, Now: c.now}).Verify(ctx, signed)
	if err != nil {
		return identity.Claims{}, explain("its ID token is not valid", err)
	}
	if token.Nonce != challenge.Nonce || token.Subject == "" {
		return identity.Claims{}, errors.New("its ID token is not for this sign-in")
	}
	var inToken claimSet
	if err := token.Claims(&inToken); err != nil {
		return identity.Claims{}, explain("its ID token cannot be read", err)
	}
	return c.gather(token.Subject, inToken, func() (claimSet, error) { return userInfo(ctx, provider, tokens, token.Subject) })
}

func userInfo(ctx context.Context, provider *oidc.Provider, tokens *oauth2.Token, subject string) (claims claimSet, err error) {
	if provider.UserInfoEndpoint() == "" {
		return nil, nil
	}
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err == nil {
		err = info.Claims(&claims)
	}
	if err != nil {
		return nil, explain("its userinfo endpoint failed", err)
	}
	if info.Subject != subject {
		return nil, errors.New("its userinfo endpoint answered about someone else")
	}
	return claims, nil
}

func (c *Client) discover(ctx context.Context) (*oidc.Provider, *oauth2.Config, error) {
	// Callers share the request, so one who leaves must not cancel it.
	ctx = oidc.ClientContext(context.WithoutCancel(ctx), c.http)
	found, err, _ := c.discoveries.Do("", func() (any, error) { return c.readSettings(ctx) })
	if err != nil {
		return nil, nil, err
	}
	provider := found.(*oidc.Provider)
	var offers struct {
		Scopes      []string `json:"scopes_supported"`
		AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
	}
	if err := provider.Claims(&offers); err != nil {
		return nil, nil, explain("its settings cannot be read", err)
	}
	flow := &oauth2.Config{
		ClientID: c.settings.ClientID, ClientSecret: c.settings.ClientSecret, RedirectURL: c.callback,
		Endpoint: provider.Endpoint(), Scopes: c.scopes(offers.Scopes),
	}
	// Left to guess, the library would send a refused code twice, and report only the second answer.
	flow.Endpoint.AuthStyle = oauth2.AuthStyleInHeader
	if slices.Contains(offers.AuthMethods, "client_secret_post") && !slices.Contains(offers.AuthMethods, "client_secret_basic") {
		flow.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return provider, flow, nil
}

// readSettings lets the provider write its issuer with a trailing slash, as its tokens then do.
func (c *Client) readSettings(ctx context.Context) (*oidc.Provider, error) {
	provider, err := oidc.NewProvider(ctx, c.settings.Issuer)
	if other, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok {
		if !strings.EqualFold(strings.TrimSuffix(other.Discovered, "/"), c.settings.Issuer) {
			return nil, fmt.Errorf("it calls itself %q, but FLAKEWARD_OIDC_ISSUER is %q", other.Discovered, c.settings.Issuer)
		}
		provider, err = oidc.NewProvider(ctx, other.Discovered)
	}
	if err != nil {
		return nil, explain("it has no OpenID Connect settings at FLAKEWARD_OIDC_ISSUER", err)
	}
	// An issuer of tokens for machines, such as a CI system's, has settings without these.
	if provider.Endpoint().AuthURL == "" || provider.Endpoint().TokenURL == "" {
		return nil, errors.New("its settings at FLAKEWARD_OIDC_ISSUER offer no way for people to sign in")
	}
	return provider, nil
}

// scopes asks for groups only where that scope is offered: Dex and Okta need it, and Google and Entra refuse it.
func (c *Client) scopes(offered []string) []string {
	scopes, extra := []string{oidc.ScopeOpenID, "email", "profile"}, c.settings.Scopes
	if extra == nil && slices.Contains(offered, "groups") {
		extra = []string{"groups"}
	}
	for _, scope := range extra {
		if !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// explain words a failure for the person signing in. It leaves out the body of an answer, which may be a whole page.
func explain(what string, err error) error {
	if unreached, ok := errors.AsType[*url.Error](err); ok {
		return call.Plainly(unreached.Err)
	}
	detail, _, _ := strings.Cut(err.Error(), ": <")
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		if refused.ErrorCode == "invalid_client" || refused.ErrorCode == "unauthorized_client" {
			what = "it did not accept FLAKEWARD_OIDC_CLIENT_ID and FLAKEWARD_OIDC_CLIENT_SECRET"
		}
		detail = cmp.Or(refused.ErrorDescription, refused.ErrorCode, refused.Response.Status)
	}
	return fmt.Errorf("%s (%s)", what, delivery.CutRunes(delivery.OneLine(detail), 200))
}
