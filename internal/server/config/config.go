// Package config reads and checks the server's settings, from flags and environment variables.
package config

import (
	"errors"
	"net/netip"

	"github.com/spf13/pflag"
)

// Config holds the checked settings of `flakeward serve`.
type Config struct {
	Storage
	Log Log

	Addr    string
	BaseURL string // without a trailing slash

	SMTPURL  string // empty when mail is off
	MailFrom string

	AllowPrivateHosts []string // lower-case host names, IP addresses and CIDRs
	TrustedProxies    []netip.Prefix

	OIDC OIDC

	MetricsAddr  string
	MetricsToken string

	RetentionDays int // 0 keeps all results

	Bucket          *Bucket // nil keeps attachments in the data folder
	AttachmentQuota int64   // bytes for each project
}

// AddFlags declares the flags that Load reads.
func AddFlags(flags *pflag.FlagSet) {
	AddStorageFlags(flags)
	addr.declare(flags, "`host:port` to listen on, by default "+defaultAddr)
	baseURL.declare(flags, "public `URL` for links, by default taken from --addr")
}

// Load reads every setting, a flag before its variable, and reports all that are wrong at once. It writes nothing.
func Load(flags *pflag.FlagSet, getenv func(string) string) (Config, error) {
	from := &source{flags: flags, getenv: getenv}
	c := Config{
		Storage: readStorage(from),
		Log: Log{
			JSON:  read(from, logFormat, parseLogFormat),
			Level: read(from, logLevel, parseLogLevel),
		},
		Addr:              read(from, addr, parseAddr),
		BaseURL:           read(from, baseURL, parseBaseURL),
		SMTPURL:           read(from, smtpURL, parseSMTPURL),
		MailFrom:          read(from, mailFrom, parseMailFrom),
		AllowPrivateHosts: read(from, allowPrivateHosts, listOf(parseHost)),
		TrustedProxies:    read(from, trustedProxies, listOf(parseNetwork)),
		OIDC:              readOIDC(from),
		MetricsAddr:       read(from, metricsAddr, parseAddr),
		MetricsToken:      read(from, metricsToken, atLeast(16)),
		RetentionDays:     read(from, retentionDays, parseRetention),
		Bucket:            read(from, blobURL, parseBlobURL),
		AttachmentQuota:   read(from, attachmentQuota, parseQuota),
	}
	if c.SMTPURL != "" {
		from.require(mailFrom, smtpURL)
	}
	if c.BaseURL == "" {
		c.BaseURL = baseURLFor(c.Addr)
	}
	return c, errors.Join(from.problems...)
}
