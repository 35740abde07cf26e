package config

const defaultAddr = "127.0.0.1:8080"

var (
	addr        = setting{variable: "FLAKEWARD_ADDR", flag: "addr", fallback: defaultAddr}
	baseURL     = setting{variable: "FLAKEWARD_BASE_URL", flag: "base-url"}
	dataDir     = setting{variable: "FLAKEWARD_DATA", flag: "data"}
	databaseURL = setting{variable: "FLAKEWARD_DATABASE_URL", flag: "database-url", secret: true}
	postgresDir = setting{variable: "FLAKEWARD_POSTGRES_DIR"}
	mirror      = setting{variable: "FLAKEWARD_POSTGRES_MIRROR"}
	secretKey   = setting{variable: "FLAKEWARD_SECRET_KEY", secret: true}

	smtpURL  = setting{variable: "FLAKEWARD_SMTP_URL", secret: true}
	mailFrom = setting{variable: "FLAKEWARD_MAIL_FROM"}

	allowPrivateHosts = setting{variable: "FLAKEWARD_ALLOW_PRIVATE_HOSTS"}
	trustedProxies    = setting{variable: "FLAKEWARD_TRUSTED_PROXIES"}

	oidcIssuer       = setting{variable: "FLAKEWARD_OIDC_ISSUER"}
	oidcClientID     = setting{variable: "FLAKEWARD_OIDC_CLIENT_ID"}
	oidcClientSecret = setting{variable: "FLAKEWARD_OIDC_CLIENT_SECRET", secret: true}
	oidcGroupsClaim  = setting{variable: "FLAKEWARD_OIDC_GROUPS_CLAIM"}
	oidcScopes       = setting{variable: "FLAKEWARD_OIDC_SCOPES"}

	metricsAddr   = setting{variable: "FLAKEWARD_METRICS_ADDR"}
	metricsToken  = setting{variable: "FLAKEWARD_METRICS_TOKEN", secret: true}
	logFormat     = setting{variable: "FLAKEWARD_LOG_FORMAT"}
	logLevel      = setting{variable: "FLAKEWARD_LOG_LEVEL"}
	retentionDays = setting{variable: "FLAKEWARD_RETENTION_DAYS", fallback: "90"}

	blobURL         = setting{variable: "FLAKEWARD_BLOB_URL", secret: true}
	attachmentQuota = setting{variable: "FLAKEWARD_ATTACHMENT_QUOTA", fallback: "5GiB"}

	bootstrapEmail    = setting{variable: "FLAKEWARD_BOOTSTRAP_EMAIL"}
	bootstrapPassword = setting{variable: "FLAKEWARD_BOOTSTRAP_PASSWORD", secret: true}
	bootstrapToken    = setting{variable: "FLAKEWARD_BOOTSTRAP_TOKEN", secret: true}
)
