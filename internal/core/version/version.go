// Package version holds the release number of this build.
package version

// Number is the release, such as 0.1.0. Builds set it with -ldflags "-X flakeward/internal/core/version.Number=…".
var Number = "0.2.0"
