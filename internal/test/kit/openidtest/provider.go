// Package openidtest is an OpenID Connect provider on loopback, whose claims a test chooses for each sign-in.
package openidtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v4"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	"flakeward/internal/server/config"
)

const clientID, clientSecret = "flakeward", "s3cret +/"

// Claims is the content of an ID token or a userinfo answer.
type Claims = map[string]any

// Person is who signs in.
type Person struct {
	// Token is laid over the claims that every ID token has.
	Token Claims
	// UserInfo is laid over the subject.
	UserInfo     Claims
	UserInfoDown bool
	// WrongKey signs the token with a key that the provider does not publish.
	WrongKey bool
}

// Verified returns a person with a verified address, and all claims in the ID token.
func Verified(subject, email string, groups ...string) Person {
	return Person{Token: Claims{"sub": subject, "email": email, "email_verified": true, "groups": append([]string{}, groups...)}}
}

type grant struct {
	Person
	request url.Values
}

// Provider is a running provider with one client.
type Provider struct {
	URL string
	// Metadata is the discovery document. Change it only between requests.
	Metadata Claims
	// Away makes it answer as a proxy does whose server is gone.
	Away atomic.Bool

	t                  testing.TB
	key                *ecdsa.PrivateKey
	codes, accessGrant sync.Map
}

// Start returns a provider that stops with the test.
func Start(t testing.TB) *Provider {
	t.Helper()
	p, routes := &Provider{t: t, key: newKey(t)}, http.NewServeMux()
	routes.HandleFunc("GET /.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) { answer(w, http.StatusOK, p.Metadata) })
	routes.HandleFunc("GET /keys", p.keys)
	routes.HandleFunc("POST /token", p.token)
	routes.HandleFunc("GET /userinfo", p.userInfo)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if p.Away.Load() {
			http.Error(w, "<html>Bad gateway</html>", http.StatusBadGateway)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	p.URL, p.Metadata = server.URL, Claims{
		"issuer": server.URL, "authorization_endpoint": server.URL + "/authorize", "token_endpoint": server.URL + "/token",
		"jwks_uri": server.URL + "/keys", "userinfo_endpoint": server.URL + "/userinfo", "id_token_signing_alg_values_supported": []string{"ES256"},
	}
	return p
}

func newKey(t testing.TB) *ecdsa.PrivateKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	return key
}

// Configure points a server's settings at the provider.
func (p *Provider) Configure(c *config.Config) {
	c.OIDC = config.OIDC{Issuer: p.URL, ClientID: clientID, ClientSecret: clientSecret}
}

// Approve signs a person in at the address to which a browser was sent, and returns the one that it is sent back to.
func (p *Provider) Approve(address string, person Person) *url.URL {
	p.t.Helper()
	page, query, _ := strings.Cut(address, "?")
	request, err := url.ParseQuery(query)
	require.NoError(p.t, err)
	require.Equal(p.t, []string{p.URL + "/authorize", clientID, "code", "S256"},
		[]string{page, request.Get("client_id"), request.Get("response_type"), request.Get("code_challenge_method")})
	back, err := url.Parse(request.Get("redirect_uri"))
	require.NoError(p.t, err)
	code := rand.Text()
	p.codes.Store(code, grant{person, request})
	back.RawQuery = url.Values{"code": {code}, "state": {request.Get("state")}}.Encode()
	return back
}

func (p *Provider) keys(w http.ResponseWriter, _ *http.Request) {
	point, _ := p.key.PublicKey.Bytes()
	encode := base64.RawURLEncoding.EncodeToString
	answer(w, http.StatusOK, Claims{"keys": []Claims{{"kty": "EC", "crv": "P-256", "x": encode(point[1:33]), "y": encode(point[33:])}}})
}

func (p *Provider) knowsClient(r *http.Request) bool {
	if methods, _ := p.Metadata["token_endpoint_auth_methods_supported"].([]string); len(methods) == 1 && methods[0] == "client_secret_post" {
		return r.FormValue("client_id") == clientID && r.FormValue("client_secret") == clientSecret
	}
	id, secret, _ := r.BasicAuth()
	return id == clientID && secret == url.QueryEscape(clientSecret)
}

func (p *Provider) token(w http.ResponseWriter, r *http.Request) {
	if !p.knowsClient(r) {
		answer(w, http.StatusUnauthorized, Claims{"error": "invalid_client"})
		return
	}
	stored, _ := p.codes.LoadAndDelete(r.FormValue("code"))
	g, ok := stored.(grant)
	if !ok || g.request.Get("redirect_uri") != r.FormValue("redirect_uri") ||
		g.request.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
		answer(w, http.StatusBadRequest, Claims{"error": "invalid_grant"})
		return
	}
	claims := jwt.MapClaims{"iss": p.Metadata["issuer"], "aud": clientID, "nonce": g.request.Get("nonce"), "iat": time.Now().Unix(), "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, g.Token)
	key, access := p.key, rand.Text()
	if g.WrongKey {
		key = newKey(p.t)
	}
	signed, err := jwt.NewWithClaims(jwt.SigningMethodES256, claims).SignedString(key)
	if err != nil {
		p.t.Error(err)
	}
	p.accessGrant.Store(access, g)
	answer(w, http.StatusOK, Claims{"access_token": access, "token_type": "Bearer", "id_token": signed})
}

func (p *Provider) userInfo(w http.ResponseWriter, r *http.Request) {
	stored, _ := p.accessGrant.Load(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	switch g, ok := stored.(grant); {
	case !ok:
		w.WriteHeader(http.StatusUnauthorized)
	case g.UserInfoDown:
		w.WriteHeader(http.StatusServiceUnavailable)
	default:
		claims := Claims{"sub": g.Token["sub"]}
		maps.Copy(claims, g.UserInfo)
		answer(w, http.StatusOK, claims)
	}
}

func answer(w http.ResponseWriter, status int, body Claims) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
